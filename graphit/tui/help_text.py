"""What `?` shows."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from graphit.core import glyphs
from graphit.core.kinds import KINDS
from graphit.tui.actions import ACTIONS

MARKS = {
    glyphs.REFERENCED: "Referenced: also shown here, and at home under another table",
    glyphs.LINKED: "Linked: reads several tables. → names its home",
    "[Sales]": "Another domain that it shows in",
    glyphs.VERIFIED: "Verified",
    glyphs.DEPRECATED: "Deprecated",
    glyphs.BROKEN: "Has an error",
    "~": "A weak edge: graphit is not sure of it",
}


def help_text() -> RenderableType:
    parts: list[RenderableType] = []
    for group in dict.fromkeys(action.group for action in ACTIONS):
        rows = {" ".join(a.shown_keys): a.help for a in ACTIONS if a.group == group}
        parts += [Text(group, "bold"), _table(rows), ""]
    kinds = [
        Text.assemble((glyphs.GLYPHS[k], glyphs.COLOURS.get(k, "")), f"\xa0{k}") for k in KINDS
    ]
    return Group(*parts, Text("Marks", "bold"), _table(MARKS), "", Text("  ").join(kinds))


def _table(rows: dict[str, str]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(width=11, style="yellow")
    table.add_column()
    for keys, meaning in rows.items():
        table.add_row(Text(f"  {keys}"), Text(meaning))
    return table
