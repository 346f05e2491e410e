"""With real roles that have no privileges but those that `graphit grant` gives."""

import psycopg
import pytest

TABLES = ("projects", "nodes", "edges", "placements", "diagnostics", "vectors", "grants")


@pytest.fixture
def grant(cli, postgres):
    def run(role, *rights, org="acme", by=postgres):
        return cli("grant", by.url, "--org", org, "--role", role.role, *rights).status

    return run


@pytest.fixture
def writer(postgres, grant, publish, make_kb):
    """It may publish to acme. rival has a project too."""
    kb, role = (
        make_kb("tables: [{name: t}]\nmetrics: [{name: secret, sql: SUM(t.a)}]"),
        postgres.new_role(),
    )
    assert grant(role, "--publish") == grant(postgres.new_role(), org="rival") == 0
    publish(kb, org="rival"), publish(kb, to=role)
    return role


def test_graphit_keeps_to_the_roles_organisation(cli, writer, ask, example):
    assert ask("where", "secret", of=writer).status == 0
    assert ask("where", "secret", of=writer, org="rival")[:2] == (2, "")
    assert [each["org"] for each in cli("projects", writer.url, "--json").json["projects"]] == [
        "acme"
    ]
    assert cli("publish", writer.url, "--org", "rival", kb=example).status == 1
    assert cli("unpublish", writer.url, "--org", "rival", "--project", "kb").status == 1
    assert ask("where", "secret", org="rival").status == 0


@pytest.mark.parametrize("table", TABLES)
def test_raw_sql_keeps_to_it_too(postgres, writer, table):
    if table == "vectors":
        postgres.need_pgvector()
        postgres.execute(
            "INSERT INTO graphit.vectors SELECT org, project, 'x', 'x', 1, '[1]' FROM graphit.projects"
        )
    theirs = f"SELECT t::text FROM graphit.{table} t WHERE org = 'rival' ORDER BY 1"
    before = postgres.execute(theirs)
    assert before
    assert writer.execute(f"SELECT DISTINCT org FROM graphit.{table}") == [("acme",)]
    for statement in (
        f"UPDATE graphit.{table} SET org = 'rival'",
        f"TRUNCATE graphit.{table}",
        f"ALTER TABLE graphit.{table} DISABLE ROW LEVEL SECURITY",
        f"SET row_security = off; SELECT * FROM graphit.{table}",
        f"INSERT INTO graphit.{table} VALUES ('rival', '{writer.role}')",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            writer.execute(statement)
    if table != "grants":
        assert writer.execute(f"DELETE FROM graphit.{table}") > 0
    assert postgres.execute(theirs) == before


def test_a_reader_only_reads_and_rights_can_be_taken_back(
    cli, postgres, writer, grant, ask, example
):
    reader = postgres.new_role()
    assert ask("where", "secret", of=reader).status != 0
    assert grant(reader, by=writer) == 1
    assert grant(reader) == 0
    assert ask("where", "secret", of=reader).status == 0
    assert "may not publish" in cli("publish", reader.url, "--org", "acme", kb=example).err
    # Publishing rights elsewhere open the tables for writing, but not these rows.
    assert grant(reader, "--publish", org="own") == 0
    assert reader.execute("DELETE FROM graphit.nodes") == 0
    assert grant(reader, "--revoke") == 0
    assert ask("where", "secret", of=reader)[:2] == (2, "")


def test_a_member_has_its_groups_rights(postgres, writer, ask):
    member = postgres.new_role()
    postgres.execute(f"GRANT {writer.role} TO {member.role}")
    assert ask("where", "secret", of=member).status == 0
