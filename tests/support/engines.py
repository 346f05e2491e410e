"""The same DDL in each real engine."""

import sqlite3
from contextlib import closing

import duckdb
import pytest


class Warehouse:
    def __init__(self, engine, request, folder):
        self.engine = engine
        if engine == "postgres":
            self._database = request.getfixturevalue("postgres")
            self.url = self._database.url
        else:
            self.path = folder / f"ware house.{engine}"
            self.url = f"{engine}:///{self.path}"

    def run(self, script):
        if self.engine == "postgres":
            self._database.execute(script)
        elif self.engine == "duckdb":
            with duckdb.connect(self.path) as connection:
                connection.execute(script)
        else:
            with closing(sqlite3.connect(self.path)) as connection:
                connection.executescript(script)


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def warehouse(request, tmp_path):
    return Warehouse(request.param, request, tmp_path)
