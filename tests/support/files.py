import os
import shutil
import subprocess
from pathlib import Path
from textwrap import dedent

import pytest

import graphit

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "tests/data/example"
SHOP = PROJECT / "kb_examples/shop"
CORPUS = PROJECT.parent / "shared/corpus"


def unavailable(reason):
    """Skip, except in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def corpus(path=""):
    if not CORPUS.is_dir():
        unavailable("the corpus of real models is not at ../shared/corpus")
    return CORPUS / path


def write_files(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
        (root / name).write_bytes(data)


def copy_kb(source, target):
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".graphit"))
    return graphit.open(target)


def snapshot(root):
    """Every byte of the user's, by path."""
    paths = (path for path in sorted(Path(root).rglob("*")) if path.is_file())
    named = {path.relative_to(root).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if ".graphit/" not in name}


def changed_lines(result):
    lines = result.diff.splitlines()
    return [n for n in lines if n.startswith(("+", "-")) and not n.startswith(("+++", "--- "))]


def cases(name):
    """The cases of a fixture file. Each starts with `=== title`, and has `--- part` below that."""
    text = (PROJECT / "tests/fixtures" / name).read_text(encoding="utf-8")
    found = []
    for block in f"\n{text}".split("\n=== ")[1:]:
        title, _, body = block.rstrip("\n").partition("\n")
        parts = [part.partition("\n") for part in f"\n{body}".split("\n--- ")]
        named = {heading: f"{content}\n" if content else "" for heading, _, content in parts}
        found.append(pytest.param(named, id=title))
    return found


def git(folder, *arguments):
    identity = (
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    )
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Change")
    return git(folder, "rev-parse", "HEAD")
