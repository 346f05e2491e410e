"""Every action's keys and words. The bindings, palette, footer and help are all made from this."""

from typing import Literal, NamedTuple

from textual.binding import Binding

ActionGroup = Literal["Move", "Look", "Change", "App"]
# What carries an action out: a function in `actions`, the main screen, the tree, or any pane.
ActionOwner = Literal["actions", "screen", "tree", "pane"]


class Action(NamedTuple):
    """Something that a key does, as the user reads about it."""

    name: str
    keys: str
    """Textual's names, with commas between."""
    title: str
    help: str
    group: ActionGroup
    footer: int = 0
    """Its rank for a place in the footer. With 0 it is never there."""
    owner: ActionOwner = "actions"
    takes_typing: bool = False
    """Later keys wait until it is ready for them, so `/revenue` loses no letter."""
    takes_marks: bool = False
    """While rows are marked it is for those, and not for the cursor's."""

    @property
    def shown_keys(self) -> list[str]:
        return [_SHOWN.get(key, key) for key in self.keys.split(",")]

    @property
    def command(self) -> str:
        """The Textual action that starts it."""
        if self.owner == "actions":
            return f"perform({self.name!r})"
        return self.name


_SHOWN = {
    "up": "↑", "down": "↓", "left": "←", "right": "→", "slash": "/", "question_mark": "?",
    "asterisk": "*", "colon": ":", "left_square_bracket": "[", "right_square_bracket": "]",
    "escape": "esc", "alt+left": "alt+←", "alt+right": "alt+→",
    "less_than_sign": "<", "greater_than_sign": ">", "plus": "+", "equals_sign": "=",
    "minus": "-", "full_stop": ".",
}  # fmt: skip

ACTIONS = (
    Action("cursor_up", "up,k", "Up", "The row or link above", "Move", owner="pane"),
    Action("cursor_down", "down,j", "Down", "The row or link below", "Move", owner="pane"),
    Action(
        "close",
        "left,h",
        "Close",
        "Close a branch, or go to its parent. In the right pane, the tab before",
        "Move",
        owner="tree",
    ),
    Action(
        "open",
        "right,l",
        "Open",
        "Open a branch. In the right pane, the next tab",
        "Move",
        owner="tree",
    ),
    Action("open_all", "plus,equals_sign", "Open all", "Open every branch", "Move", owner="tree"),
    Action("close_all", "minus", "Close all", "Close every branch", "Move", owner="tree"),
    Action("first", "home,g", "First", "The first row", "Move", owner="pane"),
    Action("last", "end,G", "Last", "The last row", "Move", owner="pane"),
    Action(
        "choose",
        "enter",
        "Go",
        "Follow a link, or a * or linked row to its home",
        "Move",
        owner="pane",
    ),
    Action("next_pane", "tab", "Pane", "To the next pane", "Move", 6, owner="screen"),
    Action("back", "left_square_bracket,alt+left", "Back", "To where you jumped from", "Move"),
    Action(
        "forward",
        "right_square_bracket,alt+right",
        "Forward",
        "To where you went back from",
        "Move",
    ),
    Action(
        "leave",
        "escape",
        "Leave",
        "Back to the tree, or clear the marks or the filters",
        "Move",
        owner="screen",
    ),
    Action(
        "search",
        "slash",
        "Search",
        "By name, words or meaning, through typos",
        "Look",
        2,
        takes_typing=True,
    ),
    Action("regroup", "v", "View", "The next grouping of the tree", "Look", 7),
    Action(
        "filter",
        "f",
        "Filter",
        "By kind, domain, topic, owner, mark or any field",
        "Look",
        7,
        takes_typing=True,
    ),
    Action(
        "details", "I", "Details", "What it means, and how it is worked out", "Look", 0, "screen"
    ),
    Action(
        "lineage",
        "L",
        "Lineage",
        "What it is built from, and what is built on it",
        "Look",
        10,
        "screen",
    ),
    Action("impact", "i", "Impact", "What breaks if it goes", "Look", 10, "screen"),
    Action(
        "explore",
        "E",
        "Links",
        "Explore its links, with how and where each is known",
        "Look",
        0,
        "screen",
    ),
    Action("overview", "H", "Overview", "The KB's size, gaps and problems", "Look", 0, "screen"),
    Action(
        "path", "J", "Join path", "How its table joins another, as SQL", "Look", takes_typing=True
    ),
    Action(
        "copy_query", "s", "Copy query", "Copy the metric's whole query", "Look", takes_marks=True
    ),
    Action(
        "preview",
        "R",
        "Query",
        "Ask for a metric's numbers, as a table and a chart",
        "Look",
        3,
        takes_typing=True,
        takes_marks=True,
    ),
    Action(
        "switch_project",
        "P",
        "Project",
        "Open another project of a catalog",
        "Look",
        takes_typing=True,
    ),
    Action("problems", "p", "Problems", "Show or hide the problems", "Look", 9, owner="screen"),
    Action("copy", "y", "Copy", "Copy the SQL, or else the id", "Look", takes_marks=True),
    Action("copy_id", "Y", "Copy id", "Copy the id", "Look", takes_marks=True),
    Action("mark", "space", "Mark", "Mark the row, to change several at once", "Change", 6, "tree"),
    Action("mark_range", "m", "Mark range", "Mark from the last mark to here", "Change", 0, "tree"),
    Action(
        "mark_branch", "M", "Mark branch", "Mark all that is in the branch", "Change", 0, "tree"
    ),
    Action("edit", "e", "Edit", "Open the entry in a form", "Change", 3, takes_typing=True),
    Action(
        "set_domain",
        "d",
        "Domain",
        "Set the table's domain",
        "Change",
        4,
        takes_marks=True,
        takes_typing=True,
    ),
    Action("new", "n", "New", "Add an entry", "Change", 11, takes_typing=True),
    Action(
        "rename",
        "r",
        "Rename",
        "Rename it, and every reference to it",
        "Change",
        13,
        takes_typing=True,
    ),
    Action(
        "delete",
        "x,delete",
        "Delete",
        "Delete it, after showing what goes with it",
        "Change",
        takes_marks=True,
    ),
    Action(
        "topics",
        "t",
        "Topics",
        "Add or remove a topic, for an asset or a branch",
        "Change",
        takes_marks=True,
        takes_typing=True,
    ),
    Action(
        "reference",
        "asterisk",
        "Reference",
        "Show it under another table too, or remove a * row",
        "Change",
        takes_marks=True,
        takes_typing=True,
    ),
    Action(
        "verify",
        "V",
        "Verify",
        "Mark it as verified, or take that back",
        "Change",
        takes_marks=True,
    ),
    Action(
        "deprecate",
        "D",
        "Deprecate",
        "Deprecate it, or take that back",
        "Change",
        takes_marks=True,
        takes_typing=True,
    ),
    Action(
        "set_owner", "O", "Owner", "Set its owner", "Change", takes_marks=True, takes_typing=True
    ),
    Action(
        "repeat",
        "full_stop",
        "Repeat",
        "Give it the last domain, topic, owner or mark",
        "Change",
        takes_marks=True,
        takes_typing=True,
    ),
    Action(
        "organise", "A", "Organise", "Review the domains and topics that graphit proposes", "Change"
    ),
    Action("fix", "a", "Apply fix", "Apply the fix of the problem at hand", "Change"),
    Action(
        "suggestions", "S", "Suggestions", "Accept or decline joins, domains and topics", "Change"
    ),
    Action("undo", "u", "Undo", "Take back the last change", "Change", 8),
    Action("redo", "U,ctrl+r", "Redo", "Make the undone change again", "Change"),
    Action("open_editor", "o", "Open in editor", "Open the file at its line in $EDITOR", "Change"),
    Action(
        "shrink_tree",
        "less_than_sign",
        "Smaller tree",
        "Move the divider towards the tree",
        "App",
        0,
        "screen",
    ),
    Action(
        "grow_tree",
        "greater_than_sign",
        "Larger tree",
        "Move the divider away from the tree",
        "App",
        0,
        "screen",
    ),
    Action("switch_theme", "T", "Theme", "Switch between light and dark", "App"),
    Action("palette", "colon,ctrl+p", "Commands", "Find an action by name", "App", 12),
    Action("help", "question_mark", "Help", "All keys and marks", "App", 1),
    Action("quit", "q", "Quit", "Leave graphit", "App", 1),
)
ACTIONS_BY_NAME = {action.name: action for action in ACTIONS}


def bindings(*owners: ActionOwner, in_order: bool = False) -> list[Binding]:
    """Keys that are `in_order` have priority, which keeps them in the order typed.

    Escape has none, so that the tree is asked first whether it has marks to clear.
    """
    return [
        Binding(
            action.keys,
            action.command,
            action.title,
            show=False,
            priority=in_order and action.name != "leave",
        )
        for action in ACTIONS
        if action.owner in owners
    ]
