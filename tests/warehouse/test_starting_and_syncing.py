import subprocess

import pytest
from sqlalchemy import Engine, event

import graphit
from tests.support.files import snapshot
from tests.support.postgres import program

SCHEMA = """
    CREATE TABLE users (id integer PRIMARY KEY, name varchar(20));
    CREATE TABLE "order" (
        id integer, part integer, amount decimal(18, 2), "null" text,
        buyer_id integer REFERENCES users (id), seller_id integer REFERENCES users (id),
        PRIMARY KEY (id, part));
    CREATE TABLE lines (order_id integer, part integer, FOREIGN KEY (order_id, part) REFERENCES "order" (id, part));
    CREATE VIEW names AS SELECT name FROM users;
"""
POSTGRES_ONLY = """
    CREATE SCHEMA other;
    CREATE TYPE mood AS ENUM ('Good', 'bad');
    CREATE TABLE other.users (id serial PRIMARY KEY, "Mood" mood, tags text[], doc jsonb,
        n bigint GENERATED ALWAYS AS IDENTITY, CHECK (n > 0));
    CREATE TABLE events (at timestamptz NOT NULL DEFAULT now(), user_id int REFERENCES other.users) PARTITION BY RANGE (at);
    CREATE TABLE events_2024 PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
    CREATE MATERIALIZED VIEW busy AS SELECT user_id, count(*) AS n FROM events GROUP BY 1;
    CREATE INDEX ON events (user_id);
    CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN CREATE TABLE no (x int); RETURN NEW; END $$;
    CREATE TRIGGER t BEFORE INSERT ON users FOR EACH ROW EXECUTE FUNCTION f();
    COMMENT ON TABLE users IS 'People: it''s #1; really';
    COMMENT ON COLUMN other.users."Mood" IS E'Two\\nlines';
"""


def started(cli, folder, *arguments):
    outcome = cli("init", folder, "--from", *arguments)
    assert outcome.status == 0, outcome.err
    assert "warning" not in outcome.err
    kb = graphit.open(folder)
    assert {each.code for each in kb.validate()} <= {"no-domain"}
    return kb


def outline(kb):
    keys = ("primary_key", "description", "source", "quoted", "from", "to")
    return {
        node.id: {key: node.fields[key] for key in keys if key in node.fields}
        for node in kb.nodes()
    }


def test_init_from_each_engine(cli, warehouse, tmp_path):
    warehouse.run(SCHEMA)
    kb = started(cli, tmp_path / "kb", warehouse.url)
    assert [each.name for each in kb.nodes("table")] == ["lines", "names", "order", "users"]
    assert kb.get("table:order").fields["primary_key"] == ["id", "part"]
    assert kb.get("order.amount").fields["type"].replace(" ", "") in (
        "decimal(18,2)",
        "numeric(18,2)",
    )
    assert kb.get("order.null").name == "null"
    assert {r.name: (r.fields["from"], r.fields["to"]) for r in kb.nodes("relationship")} == {
        "order_buyer_id": (["order.buyer_id"], ["users.id"]),
        "order_seller_id": (["order.seller_id"], ["users.id"]),
        "lines_order": (["lines.order_id", "lines.part"], ["order.id", "order.part"]),
    }
    assert b"s3cret" not in b"".join(
        path.read_bytes() for path in kb.root.rglob("*") if path.is_file()
    )
    assert cli("sync", warehouse.url, "--check", kb=kb).status == 0
    kb.add("metric", "total", table="order", sql="SUM(amount)")
    assert (
        cli(
            "sql",
            "total",
            "--by",
            "users.name",
            "--via",
            "order_buyer_id",
            "--run",
            warehouse.url,
            kb=kb,
        ).status
        == 0
    )


def test_a_real_dump_gives_what_the_server_gives(cli, postgres, tmp_path):
    postgres.execute(SCHEMA + POSTGRES_ONLY)
    dump = tmp_path / "schema.sql"
    subprocess.run([program("pg_dump"), "--schema-only", "-f", dump, postgres.url], check=True)
    live, dumped = (
        started(cli, tmp_path / "live", postgres.url),
        started(cli, tmp_path / "dumped", dump),
    )
    assert outline(dumped) == outline(live)
    assert [t.name for t in live.nodes("table")] == [
        "busy",
        "events",
        "lines",
        "names",
        "order",
        "other_users",
        "public_users",
    ]
    assert live.get("public_users").fields["description"] == "People: it's #1; really"
    assert live.get("other_users.mood").fields["description"] == "Two\nlines"
    assert cli("sync", dump, "--check", kb=live).out == "No problems found.\n"
    drift = cli("sync", postgres.url, "--check", "--json", kb=dumped).json["diagnostics"]
    # A dump does not say what types a view's columns have.
    assert {each["id"] for each in drift} == {
        "column:busy.n",
        "column:busy.user_id",
        "column:names.name",
    }
    only = started(cli, tmp_path / "only", postgres.url, "--schema", "public", "--tables", "*e*s")
    assert [t.name for t in only.nodes("table")] == ["events", "lines", "names", "users"]


@pytest.mark.parametrize(
    "ddl",
    [
        "CREATE TABLE `t` (`id` int NOT NULL AUTO_INCREMENT, `a` varchar(9) COMMENT 'Note', PRIMARY KEY (`id`), KEY `k` (`a`)) ENGINE=InnoDB;",
        "create or replace TRANSIENT TABLE DB.PUBLIC.T (ID NUMBER(38,0), A VARCHAR(9) COMMENT 'Note', primary key (ID));",
        "CREATE TABLE `p.d.t` (id INT64, a STRING OPTIONS(description='Note'), PRIMARY KEY (id) NOT ENFORCED);",
        "\ufeffCREATE TABLE t (id int);\r\nALTER TABLE t ADD COLUMN a text;\r\nALTER TABLE t ADD PRIMARY KEY (id);\r\nCOMMENT ON COLUMN t.a IS 'Note'",
    ],
)
def test_ddl_of_other_engines(cli, tmp_path, ddl):
    (tmp_path / "schema.sql").write_bytes(ddl.encode())
    kb = started(cli, tmp_path / "kb", tmp_path / "schema.sql")
    assert [key.lower() for key in kb.get("table:t").fields["primary_key"]] == ["id"]
    assert kb.get("t.a").fields["description"] == "Note"


def test_500_tables_take_few_queries_and_show_progress(cli, warehouse, tmp_path):
    tables = (
        f"CREATE TABLE t{n} (id int PRIMARY KEY, up int REFERENCES t{n // 2} (id));"
        for n in range(1, 500)
    )
    warehouse.run(f"BEGIN; CREATE TABLE t0 (id int PRIMARY KEY); {''.join(tables)} COMMIT;")
    sent = []

    def note(connection, cursor, statement, *rest):
        sent.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    outcome = cli("init", tmp_path / "kb", "--from", warehouse.url)
    event.remove(Engine, "before_cursor_execute", note)
    assert "500 tables, 999 columns and 499 relationships" in outcome.out
    assert "Tables: 500/500" in outcome.err
    assert 0 < len(sent) < 20


DRIFTED = """
    tables:
      - name: t
        columns:
          # The key.
          - {name: id, type: text, description: Mine}  # Mine too.
          - {name: unused, type: integer}
          - {name: used, type: integer}
    metrics:
      - {name: total, sql: SUM(t.used)}
      - {name: twice, sql: total * 2}
"""


def test_check_reports_drift_at_its_lines(cli, make_kb, warehouse):
    warehouse.run("CREATE TABLE t (id integer, added date)")
    before = snapshot((kb := make_kb(DRIFTED)).root)
    outcome = cli("sync", warehouse.url, "--check", "--json", kb=kb)
    assert outcome.status == 1
    assert [(d["code"], d["line"], d["affected"]) for d in outcome.json["diagnostics"]] == [
        ("drift-new-column", 2, []),
        ("drift-type", 5, []),
        ("drift-missing-column", 6, []),
        ("drift-missing-column", 7, ["metric:total", "metric:twice"]),
    ]
    assert "line=7" in cli("sync", warehouse.url, "--check", "--format", "github", kb=kb).out
    run = cli("sync", warehouse.url, "--check", "--format", "sarif", kb=kb).json["runs"][0]
    assert {each["ruleId"] for each in run["results"]} == {
        rule["id"] for rule in run["tool"]["driver"]["rules"]
    }
    assert snapshot(kb.root) == before


def test_sync_is_an_ordinary_edit_that_keeps_what_is_used(cli, make_kb, warehouse):
    warehouse.run("CREATE TABLE t (id integer, added date)")
    before = snapshot((kb := make_kb(DRIFTED)).root)
    outcome = cli("sync", warehouse.url, kb=kb)
    assert outcome.status == 1
    assert "That breaks 2 entries: `total` and `twice`." in outcome.out
    assert (kb.root / "kb.yaml").read_text().splitlines()[3:8] == [
        "      # The key.",
        "      - {name: id, type: integer, description: Mine}  # Mine too.",
        "      - {name: used, type: integer}",
        "      - {name: added, type: date}",
        "metrics:",
    ]
    kb.undo()
    assert snapshot(kb.root) == before


def test_a_type_that_would_break_a_metric_is_held_back(cli, make_kb, warehouse):
    warehouse.run("CREATE TABLE t (id text, unused integer, used text)")
    before = snapshot((kb := make_kb(DRIFTED)).root)
    outcome = cli("sync", warehouse.url, kb=kb)
    assert outcome.status == 1
    assert "Held back" in outcome.err
    assert snapshot(kb.root) == before
