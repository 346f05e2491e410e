"""Asking git."""

import subprocess

from graphit.core.errors import UnavailableError


def git(root: str, *arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *arguments], cwd=root, input=given, capture_output=True
        )
    except FileNotFoundError:
        raise UnavailableError("This needs git, which is not installed.") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UnavailableError(f"git says: {reason.removeprefix('fatal: ')}")
    return done.stdout
