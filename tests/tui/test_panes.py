"""The right pane's tabs, the overview, the breadcrumb and the divider."""

import threading
import time

import pytest

from graphit.tui import tabs
from graphit.tui.stoppable_store import StoppedError

NET = "metric:net_revenue"


async def clicks(user, text):
    y, line = next((y, line) for y, line in enumerate(user.screen.splitlines()) if text in line)
    await user.pilot.click(offset=(line.index(text) + 1, y))


async def test_a_tab_stays_as_the_cursor_moves(using, shop):
    async with using(shop, NET) as user:
        await user.presses("i", sees="Without net_revenue, 3 entries break.")
        await user.presses("i", "k")
        assert user.at != NET
        await user.sees(f"Without {user.node.name}, ")
        await user.presses("j", "L", sees="∑ net_revenue ✓ ◀")
        await user.presses("j", "enter", sees="∑ revenue_per_customer ◀")
        await user.presses("right", "right", sees="matched by name")
        await clicks(user, "I Details")
        await user.sees("Worked out from")


async def test_impact_is_of_the_marked_rows_while_there_are_any(using, make_kb):
    kb = make_kb("""
        tables: [{name: t}]
        metrics: [{name: a, sql: SUM(t.x)}, {name: b, sql: SUM(t.y)}, {name: c, sql: a + b}]
    """)
    async with using(kb, "metric:a") as user:
        await user.presses("i", "escape", "space", "space", sees="Without a and b, 1 entry breaks.")
        await user.presses("escape", sees="Without c, nothing breaks.")


async def test_a_slow_tab_holds_up_no_key_and_is_stopped(using, shop, monkeypatch):
    begun, stopped = threading.Event(), threading.Event()

    def endless(subject, store):
        begun.set()
        try:
            for _ in range(3000):
                store.nodes(ids=[NET])
                time.sleep(0.01)
        except StoppedError:
            stopped.set()
            raise

    monkeypatch.setitem(tabs.TABS, "impact", tabs.Tab(endless))
    async with using(shop, NET) as user:
        await user.presses("i", sees="Working it out…")
        await user.until(begun.is_set)
        await user.presses("escape", "k")
        assert user.at != NET
        await user.until(stopped.is_set)
        await user.presses("I", sees=f"{user.node.name}  {user.node.kind}")


async def test_a_long_list_is_cut_until_the_rest_is_asked_for(using, make_kb):
    metrics = ", ".join(f"{{name: m{n:02}, sql: base + {n}}}" for n in range(30))
    kb = make_kb(f"tables: [{{name: t}}]\nmetrics: [{{name: base, sql: SUM(t.x)}}, {metrics}]")
    async with using(kb, "metric:base") as user:
        await user.presses("i", sees="and 5 more")
        await user.presses("G", "enter")
        await user.until(lambda: "and 5 more" not in user.screen)
        await user.presses("G", "enter")
        await user.reaches("metric:m29")


async def test_it_opens_on_an_overview_that_leads_on(using, shop):
    async with using(shop, size=(80, 24)) as user:
        await user.sees("5 domains, 12 tables, ")
        await user.presses("j", sees="▦ customers  table")
        await user.presses("H", sees="Coverage")
        await user.presses("enter", sees="Type to search")
        await user.presses("escape", "G", "enter")
        await user.reaches("domain:finance")
        await user.sees("◆ Finance  domain")


async def test_a_text_that_follows_the_end_key_at_once_opens_at_its_top(using, shop):
    async with using(shop, size=(80, 24)) as user:
        await user.sees("5 domains, 12 tables, ")
        pane = user.main.detail_pane
        pane.action_last()
        pane.show("\n".join(f"line {n} of the next text" for n in range(100)))
        await user.sees("of the next text")
        await user.pilot.pause(0.1)
        assert "line 0 of the next text" in user.screen


async def test_the_breadcrumb_names_the_branches_and_leads_up(using, shop):
    async with using(shop, NET) as user:
        await user.sees("◆ Sales > ▦ orders > # Revenue > ∑ net_revenue")
        await clicks(user, "orders > #")
        await user.reaches("table:orders")


@pytest.mark.parametrize(("size", "axis"), [((140, 40), 0), ((80, 24), 1)])
async def test_the_divider_moves_by_keys_and_by_mouse(using, shop, size, axis):
    async with using(shop, NET, size) as user:

        def edge():
            return user.main.tree_pane.region.bottom_right_inclusive[axis]

        def point(place):
            return (20, place) if axis else (place, 10)

        start = edge()
        await user.presses("less_than_sign")
        await user.until(lambda: edge() < start)
        await user.presses("greater_than_sign")
        await user.until(lambda: edge() == start)
        await user.pilot.mouse_down(offset=point(start))
        await user.pilot.hover(offset=point(start - 4))
        await user.pilot.mouse_up(offset=point(start - 4))
        await user.until(lambda: edge() == start - 4)
        await user.pilot.hover(offset=point(start))
        assert (edge(), user.at) == (start - 4, NET)
