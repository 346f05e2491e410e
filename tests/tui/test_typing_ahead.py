"""What is typed before a window has opened goes into that window, and never to the tree as keys."""

from graphit.api.session import Session
from graphit.tui.app import GraphitApp
from tests.support.files import snapshot
from tests.tui.conftest import User

KB = """
    tables: [{name: orders, columns: [{name: amount}, {name: status}]}]
    metrics:
      - {name: revenue, sql: SUM(orders.amount), description: Tax}
      - {name: sales, sql: COUNT(orders.amount)}
"""


def metrics_in(kb):
    return {node.name: node.fields for node in kb.nodes("metric")}


async def test_search_leads_on_to_the_query_pane_and_its_pickers(using, make_kb):
    kb = make_kb(KB)
    before = snapshot(kb.root)
    async with using(kb) as user:
        user.main.context.warehouse_url = "sqlite:///:memory:"
        user.rushes("/sales⏎Rbstatus⏎mrevenue⏎")
        await user.sees("Metrics  sales, revenue")
        assert "By       orders.status" in user.screen
    assert snapshot(kb.root) == before


async def test_prompts_and_forms_get_every_letter(using, make_kb):
    kb = make_kb(KB)
    async with using(kb, "metric:revenue") as user:
        user.rushes("rVAT⏎")
        await user.reaches("metric:vat")
        user.rushes("e + 1⎙")
        await user.sees("Changed the SQL")
        await user.reaches("metric:vat")
        await user.presses("e", "shift+tab", "shift+tab", *" due", "ctrl+s")
        await user.sees("Changed the description")
        await user.reaches("metric:vat")
        user.rushes("DUse sales⏎")
        await user.sees("Deprecated VAT")
        await user.reaches("metric:vat")
        user.rushes("nmetric⏎Vend")
        await user.sees("Name              Vend")
    assert metrics_in(kb)["VAT"]["sql"] == "SUM(orders.amount) + 1"
    assert metrics_in(kb)["VAT"]["description"] == "Tax due"
    assert metrics_in(kb)["VAT"]["deprecated"] == "Use sales"
    assert not metrics_in(kb)["VAT"].get("verified")


async def test_keys_wait_until_the_kb_has_been_read(make_kb):
    kb = make_kb(KB)
    kb.edit("metric", "revenue", owner="finance")
    before = snapshot(kb.root)
    session = Session.on_folder(kb.root)
    app = GraphitApp(session)
    # While the lock is held, the app's thread cannot read the KB.
    session.reader.lock.acquire()
    async with app.run_test(size=(140, 40)) as pilot:
        user = User(pilot)
        try:
            user.main.context.warehouse_url = "sqlite:///:memory:"
            user.rushes("/revenue⏎Rbstatus⏎msales⏎")
            await pilot.pause()
            assert user.main.view is None and app.screen is user.main
        finally:
            session.reader.lock.release()
        await user.sees("Metrics  revenue, sales")
    assert snapshot(kb.root) == before


BROKEN = """
    domains: [{name: Sales}]
    tables: [{name: orders, domain_id: Sales, columns: [{name: amount}]}]
    metrics:
      - {name: first, sql: SUM(orders.amount)}
      - {name: second, sql: SUM(orders.amont)}
      - {name: third, sql: MAX(orders.amoun)}
"""


async def test_quick_keys_after_p_are_for_the_chosen_problem_and_its_entry(using, make_kb):
    kb = make_kb(BROKEN)
    async with using(kb, "metric:first") as user:
        user.rushes("pppjV")
        await user.sees("Marked third as verified")
    assert [node.name for node in kb.nodes("metric") if node.verified] == ["third"]


async def test_the_cursor_stays_on_its_problem_when_another_comes_before_it(using, make_kb):
    kb = make_kb(BROKEN)
    async with using(kb) as user:
        await user.presses("p", "j", sees="Problems (2)")
        file = kb.root / "kb.yaml"
        file.write_text(file.read_text().replace("SUM(orders.amount)", "SUM(orders.amout)"))
        await user.sees("Problems (3)")
        await user.presses("a", sees="Problems (2)")
    assert metrics_in(kb)["third"]["sql"] == "MAX(orders.amount)"
