"""Giving many tables their domains: one by one, and from `organise`'s proposal."""

import pytest

from graphit.api.knowledge_base import session_of
from tests.support.files import snapshot

DOMAINS = {
    "Customers": "accounts addresses contacts customers tickets",
    "Finance": "budgets invoices ledger_entries payments refunds",
    "Marketing": "ad_clicks campaigns emails leads sessions",
    "Product": "categories products reviews suppliers",
    "Sales": "carts discounts order_items orders shipments",
}
DOMAIN_OF = {table: domain for domain, tables in DOMAINS.items() for table in tables.split()}


def domains_in(kb):
    return {node.name: node.fields.get("domain_id") for node in kb.nodes("table")}


async def test_24_tables_go_into_five_domains_in_under_80_keys(using, make_kb):
    """From the app's start. In the tree's order, a table's domain is rarely that of the last."""
    text = "domains:\n" + "".join(f"  - name: {name}\n" for name in DOMAINS)
    kb = make_kb(text + "tables:\n" + "".join(f"  - name: {name}\n" for name in DOMAIN_OF))
    pressed = []

    async def press(*keys, sees=None):
        pressed.extend(keys)
        await user.presses(*keys, sees=sees)

    async with using(kb, size=(80, 24)) as user:
        await press("G")
        last = None
        for _ in DOMAIN_OF:
            table = user.node.name
            if DOMAIN_OF[table] == last:
                await press("full_stop")
            else:
                await press("d", sees="enter pick")
                await press(DOMAIN_OF[table][0].lower(), "enter")
            last = DOMAIN_OF[table]
            await user.until(lambda t=table: user.main.view.node(f"table:{t}").home_domain)
    assert domains_in(kb) == DOMAIN_OF
    assert len(DOMAIN_OF) == 24
    assert len(pressed) < 80


async def test_keys_need_not_wait_for_the_saves(using, make_kb):
    kb = make_kb("""
        domains: [{name: Care}]
        tables: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}]
    """)
    async with using(kb) as user:
        await user.presses("j")
        async with user.main.context.change_lock:
            await user.presses("d", sees="Domain of the table a")
            await user.presses(*"Ops", "enter")
            await user.reaches("table:b")
            await user.presses("full_stop")
            await user.reaches("table:c")
        await user.sees("Moved b to Ops.")
        await user.presses("d", sees="c will move from Uncategorized to Ops.")
        await user.presses("enter", sees="Moved c to Ops.")
        await user.presses("space", "space", "d", sees="Domain of 2 tables")
        await user.presses("c", "enter", sees="Moved 2 tables to Care.")
    assert domains_in(kb) == {"a": "Ops", "b": "Ops", "c": "Ops", "d": "Care", "e": "Care"}


async def test_keys_that_arrive_all_at_once_keep_their_order(using, make_kb):
    """As from a slow connection."""
    kb = make_kb("""
        domains: [{name: Care}, {name: Extra}]
        tables: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}]
    """)
    async with using(kb, "table:a") as user:
        user.rushes("jd↓⏎.dOpx⌫s⏎  dc⏎")
        await user.sees("Moved 2 tables to Care.")
    assert list(domains_in(kb).values()) == [None, "Extra", "Extra", "Ops", "Care", "Care"]


async def test_keys_typed_ahead_of_the_saves_do_what_they_would_do_after_them(using, make_kb):
    kb = make_kb("""
        domains: [{name: Capacity}]
        tables: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}]
    """)
    async with using(kb, "table:a") as user:
        async with user.main.context.change_lock:
            # `t` is in Capacity too, and `j` would be a new name.
            user.rushes("dTime⏎dJobs⏎dt⏎  dj⏎dc⏎OAnn⏎kOBob⏎kOa⏎")
            await user.reaches("table:e")
            await user.until(lambda: len(user.main.context.unsaved) == 8)
        await user.sees("Gave e to Ann.")
    assert list(domains_in(kb).values()) == [
        "Time", "Jobs", "Time", "Jobs", "Jobs", "Capacity", None,
    ]  # fmt: skip


@pytest.fixture
def unsorted(make_kb):
    areas = ("billing", "crm", "web")
    names = [f"{area}.{area}_{each}" for area in areas for each in ("one", "two", "three")]
    tables = (f"  - {{name: {name.partition('.')[2]}, source: {name}}}\n" for name in names)
    return make_kb("tables:\n" + "".join(tables))


async def test_a_proposal_is_renamed_merged_and_trimmed_before_it_is_applied(using, unsorted):
    before = snapshot(unsorted.root)
    async with using(unsorted, size=(80, 24)) as user:
        await user.presses("A", sees="Organise into 3 domains")
        await user.presses("r", sees="Rename the domain Billing")
        await user.presses(*"Money", "enter", sees="◆ Money 3 tables")
        await user.presses("j", "m", sees="Merge Web into")
        await user.presses("c", "enter", sees="Organise into 2 domains")
        await user.presses("x", sees="Organise into 1 domain")
        await user.presses("u", "home", "l", "j", "x", sees="Left as they are 1")
        await user.presses("m", sees="Move crm_three to")
        await user.presses("m", "enter", sees="◆ Money 4 tables")
        await user.presses("escape", sees="Leave the review?")
        await user.presses("n", sees="◆ Money 4 tables")
        user.rushes("⏎xm")
        await user.sees("enter apply · esc cancel")
        assert snapshot(unsorted.root) == before
        await user.presses("enter", sees="Organised into 2 domains.")
    found = domains_in(unsorted)
    assert found["crm_one"] is None
    assert found["crm_three"] == found["billing_one"] == "Money"
    assert found["web_one"] == found["crm_two"] != "Money"
    unsorted.undo()
    assert snapshot(unsorted.root) == before


async def test_escape_stops_the_wait_for_a_proposals_changes(using, unsorted):
    before = snapshot(unsorted.root)
    async with using(unsorted) as user:
        await user.presses("A", sees="Organise into 3 domains")
        # Another read of the index is under way, so the changes cannot be worked out yet.
        with session_of(unsorted).reader.index._lock:
            await user.presses("enter", sees="Working out the changes")
            await user.presses("escape", "x", sees="Organise into 2 domains")
        await user.presses("enter", sees="enter apply · esc cancel")
        assert snapshot(unsorted.root) == before
        await user.presses("enter", sees="Organised into 2 domains.")


async def test_with_nothing_to_place_there_is_no_review(using, make_kb):
    async with using(make_kb("domains: [{name: D}]\ntables: [{name: t, domain_id: D}]")) as user:
        await user.presses("A", sees="nothing without a domain")
