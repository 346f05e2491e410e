import pytest

SALES = """
    tables: [{name: orders, source: dw.core.orders, columns: [{name: amount}, {name: tax}]}]
    metrics:
      - {name: revenue, sql: SUM(orders.amount)}
      - {name: tax_paid, sql: SUM(orders.tax)}
"""
FINANCE = """
    tables:
      - {name: bookings, source: CORE.ORDERS, columns: [{name: amount}, {name: tax}]}
      - {name: archive, source: old.orders, columns: [{name: amount}]}
    metrics:
      - {name: revenue, sql: SUM(bookings.amount - bookings.tax)}
      - {name: vat, table: bookings, sql: sum( tax )}
      - {name: archived, sql: SUM(archive.amount)}
      - {name: tax_pain, sql: MAX(archive.amount)}
"""


@pytest.fixture(autouse=True)
def two_teams(publish, make_kb):
    publish(make_kb(SALES, "sales")), publish(make_kb(FINANCE, "finance"))


def found(outcome, key):
    return [(each["project"], each["id"]) for each in outcome.json[key]]


def test_answers_span_the_organisation_and_name_their_project(ask):
    both = [("finance", "metric:revenue"), ("sales", "metric:revenue")]
    assert found(ask("where", "revenue", "--json"), "matches") == both
    assert found(ask("search", "revenue", "--json"), "results")[:2] == both
    assert found(ask("where", "revenue", "--json", "--project", "sales"), "matches") == both[1:]
    assert "Project finance" in ask("where", "revenue").out
    assert "# Project sales" in ask("context", "tax paid").out


def test_no_project_guesses_while_another_has_the_name(ask):
    assert found(ask("where", "tax_paid", "--json"), "matches") == [("sales", "metric:tax_paid")]


def test_impact_follows_a_physical_table_into_other_projects(ask):
    assert found(ask("impact", "orders.amount", "--json"), "affected") == [
        ("finance", "metric:revenue"),
        ("sales", "metric:revenue"),
    ]


def test_suggest_compares_the_teams_metrics(ask):
    suggestions = ask("suggest", "--only", "shared", "--only", "conflict", "--json").json[
        "suggestions"
    ]
    assert [(each["kind"], each["ids"], each["projects"]) for each in suggestions] == [
        ("conflict", ["metric:revenue"] * 2, ["finance", "sales"]),
        ("shared", ["metric:vat", "metric:tax_paid"], ["finance", "sales"]),
    ]


@pytest.mark.parametrize(
    "command", ["tree", "list", "show revenue", "explore revenue", "stats", "validate", "suggest"]
)
def test_each_reading_command_prints_both(ask, command):
    outcome = ask(*command.split())
    assert outcome.status == 0
    assert "finance" in outcome.out and "sales" in outcome.out


def test_what_needs_one_project_or_files_says_so(ask):
    assert "--project: finance or sales" in ask("sql", "revenue").err
    assert "It has: finance and sales" in ask("tree", "--project", "hr").err
    for command in ("diff", "undo", "validate --fix", "rename metric vat x"):
        assert "read-only" in ask(*command.split()).err
