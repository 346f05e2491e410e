import io
import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import graphit
from graphit.cli.main import run
from tests.support.files import EXAMPLE, SHOP, copy_kb, write_files
from tests.support.model import cached_model
from tests.support.postgres import throwaway_server

pytest_plugins = ["tests.support.engines"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    for name in [
        *(n for n in os.environ if n.startswith("GRAPHIT_")),
        "NO_COLOR",
        "VISUAL",
        "EDITOR",
    ]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GRAPHIT_DEBUG", "1")
    monkeypatch.setenv("GRAPHIT_MODEL", "off")
    monkeypatch.setenv("GRAPHIT_CONFIG", str(tmp_path_factory.mktemp("config")))


@pytest.fixture
def make_kb(tmp_path):
    """A KB of the given files, or of one file kb.yaml."""

    def make(files, name="kb"):
        write_files(tmp_path / name, {"kb.yaml": files} if isinstance(files, str) else files)
        return graphit.open(tmp_path / name)

    return make


@pytest.fixture
def example(tmp_path):
    return copy_kb(EXAMPLE / "kb", tmp_path / "example")


@pytest.fixture
def shop(tmp_path):
    return copy_kb(SHOP, tmp_path / "shop")


@pytest.fixture(scope="session")
def postgres_server():
    with throwaway_server() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    """A new, empty database."""
    return postgres_server.new_database()


@pytest.fixture
def with_model(monkeypatch):
    monkeypatch.setenv("GRAPHIT_MODEL", cached_model())


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch):
    """Runs a command in this process, on `kb` if one is given."""

    def command(*arguments, kb=None, typed=""):
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with redirect_stdout(out), redirect_stderr(err):
            status = run([*(["--kb", str(kb.root)] if kb else []), *map(str, arguments)])
        out.flush()
        return Outcome(status, out.buffer.getvalue().decode(), err.getvalue())

    return command
