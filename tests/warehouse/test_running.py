import socket
import sys

import pytest

from tests.support.files import snapshot
from tests.support.postgres import PASSWORD

KB = """
    tables:
      - name: t
        columns: [{name: label, type: text}, {name: n, type: integer}]
      - {name: endless, sql: "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT n FROM r"}
    metrics:
      - {name: total, sql: "SUM(t.n) WHERE t.label NOT LIKE '%:x%'"}
      - {name: forever, table: endless, sql: COUNT(*)}
      - {name: writes, sql: "MAX(NEXTVAL('s')) + SUM(t.n)"}
"""
DATA = """CREATE TABLE t (label text, n integer);
          INSERT INTO t VALUES ('[bold]a, "b"', 1), ('c', 2), ('c', 3), ('d', 4);"""


@pytest.fixture
def kb(make_kb):
    return make_kb(KB)


def test_a_result_as_a_table_csv_or_json(cli, kb, warehouse, monkeypatch):
    warehouse.run(DATA)
    monkeypatch.setenv("GRAPHIT_WAREHOUSE", warehouse.url)
    asked = ("sql", "total", "--by", "label", "--run")
    assert '[bold]a, "b"       1' in cli(*asked, kb=kb).out
    assert (
        cli(*asked, "--format", "csv", kb=kb).out == 'label,total\n"[bold]a, ""b""",1\nc,5\nd,4\n'
    )
    cut = cli(*asked, "--limit", 2, "--json", kb=kb)
    assert (cut.json["columns"], cut.json["rows"][1:], cut.json["cut"]) == (
        ["label", "total"],
        [["c", 5]],
        True,
    )
    assert "first 2 rows" in cut.err


def test_a_slow_query_is_given_up(cli, kb, warehouse):
    warehouse.run(DATA)
    outcome = cli("sql", "forever", "--run", warehouse.url, "--timeout", 0.5, kb=kb)
    assert (outcome.status, outcome.err) == (
        2,
        "error: No answer in 0.5 s. --timeout allows more.\n",
    )


@pytest.mark.parametrize("warehouse", ["duckdb", "postgres"], indirect=True)
def test_the_connection_is_read_only(cli, kb, warehouse):
    warehouse.run(f"{DATA} CREATE SEQUENCE s;")
    outcome = cli("sql", "writes", "--run", warehouse.url, kb=kb)
    assert outcome.status == 2
    assert "read-only" in outcome.err


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
@pytest.mark.parametrize("command", ["sql total --run", "sync", "init new --from"])
def test_a_mistyped_path_creates_nothing(cli, kb, tmp_path, monkeypatch, engine, command):
    monkeypatch.chdir(tmp_path)
    before = snapshot(tmp_path)
    outcome = cli(*command.split(), f"{engine}:///typo.db", kb=kb)
    assert (outcome.status, outcome.err) == (2, "error: There is no database file typo.db.\n")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("password", [PASSWORD, "p%40ss%2Ford", "100%sure", "p@127.0.0.1"])
@pytest.mark.parametrize(
    "command", ["sql total --run", "sync", "publish --org o", "projects", "where x --org o --kb"]
)
def test_a_failure_is_one_line_without_the_password(cli, kb, command, password):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://me:{password}@127.0.0.1:{closed.getsockname()[1]}/db"
        outcome = cli(*command.split(), url, kb=kb)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert password not in outcome.err + outcome.out


def test_a_wrong_password_is_not_shown(cli, kb, postgres):
    outcome = cli("sync", postgres.url.replace(PASSWORD, "not-this-one"), kb=kb)
    assert outcome.status == 2
    assert "authentication failed" in outcome.err
    assert "not-this-one" not in outcome.err


def test_a_missing_driver_is_named(cli, kb, monkeypatch):
    monkeypatch.setitem(sys.modules, "snowflake", None)
    outcome = cli("sync", "snowflake://me:pw@account/db", kb=kb)
    assert (outcome.status, outcome.err) == (
        2,
        "error: snowflake needs its driver: `pip install snowflake-sqlalchemy`.\n",
    )
