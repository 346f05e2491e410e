"""A PostgreSQL server of the tests' own, on loopback, in a temporary folder."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tests.support.files import unavailable

PASSWORD = "hunter2-s3cret"
_numbers = count(1)


def program(name):
    """From PATH, or from where Debian keeps the server's programs."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not initdb:
        unavailable("PostgreSQL's programs (initdb, pg_ctl) are not on PATH")
    return Path(initdb).resolve().with_name(name)


class Database(NamedTuple):
    port: int
    name: str
    role: str = "admin"

    @property
    def url(self):
        return f"postgresql://{self.role}:{PASSWORD}@127.0.0.1:{self.port}/{self.name}"

    def connect(self):
        import psycopg

        return psycopg.connect(self.url, autocommit=True)

    def execute(self, statement, *values):
        with self.connect() as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else cursor.rowcount

    def need_pgvector(self):
        if not self.execute("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
            unavailable("this PostgreSQL has no pgvector")

    def new_database(self):
        name = f"db{next(_numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self._replace(name=name)

    def new_role(self, *, may_create=False):
        """The same database, as a role with no privileges."""
        role = f"role{next(_numbers)}"
        self.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")
        if may_create:
            self.execute(f"GRANT CREATE ON DATABASE {self.name} TO {role}")
        return self._replace(role=role)


@contextmanager
def throwaway_server(*settings):
    # The server refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    initdb, pg_ctl = program("initdb"), program("pg_ctl")
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, data = probe.getsockname()[1], Path(folder, "data")
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(initdb, "-D", data, "-U", "admin", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync")  # fmt: skip
        own = (
            f"port={port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "fsync=off",
        )
        options = " ".join(f"-c {each}" for each in (*own, *settings))
        run(pg_ctl, "-D", data, "-o", options, "-l", "log", "-w", "start")
        try:
            yield Database(port, "postgres")
        finally:
            run(pg_ctl, "-D", data, "-m", "immediate", "-w", "stop")
