import os
from pathlib import Path

import duckdb
import pytest

from graphit.api.session import Session
from graphit.tui.actions.registry import HANDLERS
from graphit.tui.keys import ACTIONS
from graphit.tui.screen import MainScreen

NET = "metric:net_revenue"
WRITES = os.environ.get("GRAPHIT_SNAPSHOTS") == "write"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
@pytest.mark.parametrize(
    ("name", "key", "shows"),
    [("tree", "f20", "Help"), ("lineage", "L", "Feeds 1 metric"), ("form", "e", "Home  ")],
)
async def test_snapshot(using, shop, size, name, key, shows):
    """GRAPHIT_SNAPSHOTS=write renews them."""
    path = Path(__file__).with_name("snapshots") / f"{name}-{size[0]}x{size[1]}.txt"
    async with using(shop, NET, size) as user:
        await user.presses(key, sees=shows)
        if WRITES:
            await user.pilot.pause(1)
            path.write_text(user.screen, encoding="utf-8")
        await user.until(lambda: user.screen == path.read_text(encoding="utf-8"))


def test_every_action_exists_and_no_key_is_ambiguous():
    keys = [key for action in ACTIONS for key in action.keys.split(",")]
    assert len(keys) == len(set(keys))
    assert {"ctrl+h", "ctrl+i", "ctrl+m"}.isdisjoint(keys)
    assert {a.name for a in ACTIONS if a.owner == "actions"} == HANDLERS.keys()
    on_screen = [a.name for a in ACTIONS if a.owner == "screen"]
    assert [name for name in on_screen if not hasattr(MainScreen, f"action_{name}")] == []


async def test_search_links_and_history(using, example):
    async with using(example) as user:
        await user.finds("turnovr", NET)
        await user.sees("SUM(orders.amount)")
        await user.presses("y")
        assert user.app.clipboard == example.get(NET).fields["sql"]
        await user.presses("tab", "enter")
        await user.reaches("column:orders.amount")
        await user.presses("left_square_bracket")
        await user.reaches(NET)
        await user.presses("right_square_bracket")
        await user.reaches("column:orders.amount")
        await user.until(lambda: example._reader.learned().weights == {NET: 0.55})


async def test_a_link_can_be_clicked(using, example):
    async with using(example, NET) as user:
        await user.sees("Monetization, Revenue")
        y, line = next(
            (y, line) for y, line in enumerate(user.screen.splitlines()) if "campaigns *" in line
        )
        await user.pilot.click(offset=(line.rindex("campaigns *") + 1, y))
        await user.reaches("table:campaigns")


async def test_groupings_keep_the_selection_and_filters_stay_visible(using, example):
    async with using(example, NET) as user:
        for grouping in ("topic", "table", "flat", "domain"):
            await user.presses("v")
            await user.until(lambda g=grouping: user.main.view.by == g)
            assert user.at == NET
        await user.presses("f", sees="Filter")
        await user.presses(*"rule", "enter")
        await user.sees("kind: rule")
        assert user.at != NET
        await user.presses("escape")
        await user.until(lambda: not user.main.view.node_filter.is_on)


async def test_a_starred_row_leads_home_and_is_not_edited(using, example):
    async with using(example) as user:
        for keys in (["enter"], ["e"]):
            user.main.tree_pane.go_to(("domain:marketing", "table:campaigns", "topic:revenue", NET))
            await user.sees("net_revenue *")
            assert user.row.role == "referenced"
            await user.presses(*keys)
            if keys == ["e"]:
                await user.sees("changed at its home: Sales > orders")
                await user.presses("enter")
            await user.until(lambda: user.row.role == "home" and user.at == NET)


async def test_files_changed_outside_reload_and_keep_the_cursor(using, example):
    path = example.root / "sales.yaml"
    async with using(example, NET) as user:
        path.write_text(path.read_text().replace("SUM(orders.amount)", "MAX(orders.amount)"))
        await user.sees("MAX(orders.amount)")
        assert user.at == NET
        (example.root / "new.yaml").write_text("tables: [")
        await user.sees("1 error")
        await user.presses("p", sees="new.yaml:1")
        assert user.at == NET


async def test_users_text_is_never_markup(using, make_kb):
    kb = make_kb(r"""
        tables: [{name: "[/]", description: "[bold]x[/] [@click=app.quit]\e[2J"}]
        metrics: [{name: "[red]m", table: "[/]", sql: COUNT(*), topics: ["[/b]"]}]
    """)
    async with using(kb, "table:[/]") as user:
        await user.sees("[bold]x[/] [@click=app.quit]\\x1b[2J")
        await user.finds("[red]", "metric:[red]m")
        for key, text in (("L", "∑ [red]m ◀"), ("i", "Without [red]m"), ("E", "# [/b]")):
            await user.presses(key, "escape", sees=text)
        for key, text in (
            ("e", "Metric [red]m"),
            ("x", "Delete metric [red]m"),
            ("t", "[/b]"),
        ):
            await user.presses(key, sees="esc ")
            assert text in user.screen
            await user.presses("escape")
            await user.reaches("metric:[red]m")


async def test_help_palette_theme_and_an_empty_kb(using, make_kb):
    async with using(make_kb({"graphit.yaml": ""}), size=(80, 24)) as user:
        await user.sees("graphit import")
        assert "? Help" in user.screen.splitlines()[-1]
        await user.presses("question_mark", sees="The row or link above")
        await user.presses("escape", "colon", *"theme", sees="Switch between light and dark")
        await user.presses("enter")
        await user.until(lambda: not user.app.current_theme.dark)
    async with using(make_kb({"graphit.yaml": ""})) as user:
        assert not user.app.current_theme.dark


async def test_impact_links_joins_and_a_metrics_number(using, make_kb, tmp_path):
    kb = make_kb("""
        tables: [{name: t, primary_key: id}, {name: u, primary_key: id}]
        relationships: [{name: r, from: t.u_id, to: u.id}]
        metrics: [{name: total, sql: SUM(t.a)}, {name: twice, sql: total * 2}]
    """)
    with duckdb.connect(tmp_path / "w.duckdb") as connection:
        connection.execute("CREATE TABLE t AS SELECT 2121 AS a")
    async with using(kb, "metric:total") as user:
        await user.presses("E", sees="kb.yaml:3")
        await user.presses("escape", "i", sees="1 entry breaks")
        await user.presses("enter")
        await user.reaches("metric:twice")
        await user.presses("s", sees="Copied the query")
        assert user.app.clipboard == kb.sql("twice")
        await user.presses("J", sees="Join t to")
        await user.presses("u", "enter", sees="LEFT JOIN u")
        await user.presses("escape", "R", sees="warehouse's URL")
        user.app.screen.query_one("Input").value = f"duckdb:///{tmp_path}/w.duckdb"
        await user.presses("enter", sees="4,242")
        assert "LIMIT" not in user.screen


async def test_a_catalog_is_browsed_and_says_where_to_edit(using, cli, postgres, example, shop):
    for kb, name in ((example, "first"), (shop, "second")):
        cli("publish", postgres.url, "--org", "acme", "--project", name, kb=kb)
    session = Session.on_catalog(postgres.url, "acme")
    async with using(session) as user:
        await user.sees("acme / first")
        await user.presses("slash", *"churn_rate", sees="∑ churn_rate  metric")
        assert "second:" in user.screen
        await user.presses("enter")
        await user.reaches("metric:churn_rate")
        await user.sees("acme / second")
        await user.presses("V", sees="tables/customers.yaml")
        await user.presses("P", sees="Project")
        await user.presses("enter", sees="acme / first")
    session.close()


async def test_the_cursor_returns_once_a_broken_file_is_mended(using, example):
    path = example.root / "sales.yaml"
    text = path.read_text()
    async with using(example, NET) as user:
        path.write_text(text + "\n[")
        await user.until(lambda: user.at != NET)
        path.write_text(text)
        await user.reaches(NET)


@pytest.mark.parametrize("theme", ["textual-dark", "textual-light"])
async def test_each_named_colour_stands_out(using, example, theme):
    def light(colour):
        weights = zip(colour[:3], (0.2126, 0.7152, 0.0722), strict=True)
        return 0.05 + sum((value / 255) ** 2.2 * weight for value, weight in weights)

    async with using(example) as user:
        user.app.theme = theme
        await user.pilot.pause()
        behind = light(user.main.tree_pane.styles.background)
        for colour in map(user.app.ansi_theme.ansi_colors.__getitem__, range(1, 7)):
            shown = light(colour)
            assert max(shown / behind, behind / shown) >= 3


@pytest.mark.parametrize(
    ("name", "said"), [("net_revenu", "`net_revenue` is a guess"), ("id", "This is the first")]
)
def test_browse_says_when_its_start_is_in_doubt(cli, shop, name, said):
    assert said in cli("browse", name, kb=shop).err
    assert cli("browse", "net_revenue", kb=shop).err == ""
