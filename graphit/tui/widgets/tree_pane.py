"""The tree. A branch is filled when it is first opened."""

from collections.abc import Callable, Iterable
from typing import ClassVar, NamedTuple

from rich.style import Style
from rich.text import Text, TextType
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.reactive import var
from textual.widgets import Tree as TreeWidget
from textual.widgets.tree import TreeNode

from graphit.core.ids import kind_of
from graphit.core.model import Node
from graphit.queries.lookup import nodes_by_id
from graphit.queries.tree import COLUMNS, FOLDED, GROUPINGS, Row, Trail
from graphit.tui.keys import bindings
from graphit.tui.marks import Marks, can_be_marked, like, rows_of_branch
from graphit.tui.text.labels import MARKED, row_text
from graphit.tui.view import View

# The first level opens by itself while its rows fit on a screen or two.
_OPEN_UP_TO = 60
_NO_LABEL = Text()


class _LostRow(NamedTuple):
    """A row whose entry vanished under the cursor, and where the cursor went instead."""

    row: Row
    stand_in: Trail


class TreePane(TreeWidget[Row]):
    """The KB as a tree. It keeps its cursor, marks and open branches from view to view."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("pane", "tree", in_order=True),
        Binding("escape", "clear_marks", show=False, priority=True),
    ]
    ICON_NODE = "▸ "
    ICON_NODE_EXPANDED = "▾ "

    marked_count = var(0)

    class CursorMoved(Message):
        """The cursor may be on another row. Read `row`, as it may have moved again since."""

    class RowChosen(Message):
        """The user pressed Enter on a row that has nothing to open."""

        def __init__(self, row: Row) -> None:
            super().__init__()
            self.row = row

    def __init__(self) -> None:
        super().__init__("", id="tree")
        self.show_root = False
        self.guide_depth = 2
        self.auto_expand = False
        self._view: View | None = None
        self._shown: dict[Trail, TreeNode[Row]] = {}
        self._lost: _LostRow | None = None
        # Branches stay in here while another grouping, a filter or a closed parent hides them.
        self._opened: set[Trail] = set()
        self._groupings_seen: set[tuple[str, str]] = set()
        self._height_wanted: int | None = None
        self.marks = Marks()

    @property
    def row(self) -> Row | None:
        """The row under the cursor."""
        node = self.get_node_at_line(max(self.cursor_line, 0))
        return node.data if node else None

    @property
    def selected_rows(self) -> tuple[Row, ...]:
        """The cursor's row. The actions that take marks ask for those themselves."""
        row = self.row
        return (row,) if row else ()

    def show(self, view: View) -> None:
        row = self.row
        # A typo in a file hides its entries. Once it is mended, the cursor returns to its entry.
        if self._lost and row and row.trail == self._lost.stand_in:
            row = self._lost.row
        self._lost = None
        height_of_cursor = max(self.cursor_line, 0) - self.scroll_offset.y
        if self._view and view.project != self._view.project:
            self.marks = Marks()
        self.marks.renew(view.store)
        self.marked_count = len(self.marks)
        self._rebuild(view)
        if row:
            self._restore_cursor(view, row)
            # Rows come and go above the cursor, and the eye should not have to look for it.
            self._scroll_cursor_to(height_of_cursor)
        else:
            self.go_to(())
        self.border_title = Content(GROUPINGS[view.by])

    def reveal(self, node: Node, near: Trail = ()) -> bool:
        """Put the cursor on a node's home row. False when this view has none."""
        if self._view is None:
            return False
        trail = self._view.tree.trail_to(node, near)
        return trail is not None and self.go_to(trail)

    def go_to(self, trail: Trail) -> bool:
        """Put the cursor as far along the trail as rows exist. True if that is its end."""
        node = None
        for length in range(1, len(trail) + 1):
            if node:
                self._fill(node.expand())
            if trail[:length] not in self._shown:
                break
            node = self._shown[trail[:length]]
        self._number_lines()
        top = self.scroll_offset.y
        self.move_cursor(node or self.get_node_at_line(0))
        if not top <= self.cursor_line < top + self.size.height:
            self.centre()
        self.call_after_refresh(self._scroll_to_cursor)
        # Textual says nothing when another row takes the cursor's line.
        self.post_message(self.CursorMoved())
        return trail in self._shown

    def centre(self) -> None:
        """Scroll the cursor's row to the middle."""
        self._scroll_cursor_to(None)

    def _scroll_cursor_to(self, height: int | None) -> None:
        """To that many lines below the top, or with None to the middle."""
        self._height_wanted = height

        def scroll() -> None:
            # Of several requests before one refresh, the last counts.
            wanted = self._height_wanted
            lines = self.size.height
            wanted = lines // 2 if wanted is None else max(min(wanted, lines - 1), 0)
            self.scroll_to(y=self.cursor_line - wanted, animate=False, immediate=True, force=True)

        scroll()
        # New rows can be scrolled to only once the pane has been laid out again.
        self.call_after_refresh(scroll)

    def _rebuild(self, view: View) -> None:
        for trail, node in self._shown.items():
            if node.is_expanded:
                self._opened.add(_branch_key(trail))
            elif node.allow_expand:
                self._opened.discard(_branch_key(trail))
        is_new_grouping = (view.project, view.by) not in self._groupings_seen
        is_rearranged = self._view is None or not view.is_arranged_like(self._view)
        if is_rearranged and (is_new_grouping or view.node_filter.is_on):
            self._opened |= {_branch_key(trail) for trail in view.tree.first_to_open(_OPEN_UP_TO)}
        if not view.node_filter.is_on:
            self._groupings_seen.add((view.project, view.by))
        self._view = view
        self._shown = {}
        self.clear().root.expand()
        self._open_where(lambda row: _branch_key(row.trail) in self._opened)

    def _open_where(self, opens: Callable[[Row], bool]) -> None:
        """From the top down, so a branch under a closed one is not asked about."""
        with self.prevent(TreeWidget.NodeExpanded, TreeWidget.NodeHighlighted):
            pending = self._fill(self.root)
            while pending:
                node = pending.pop()
                if node.data and node.allow_expand and opens(node.data):
                    pending += self._fill(node.expand())
            self._number_lines()

    def _restore_cursor(self, view: View, row: Row) -> None:
        """To the row itself, else to its entry wherever that went, else to an entry above it."""
        if view.tree.has(row.trail) and self.go_to(row.trail):
            return
        nodes = nodes_by_id(view.store, row.trail)
        for part in reversed(row.trail):
            if part in nodes and self.reveal(nodes[part], row.trail):
                break
        else:
            self.go_to(())
        if row.trail[-1] not in nodes and self.row:
            self._lost = _LostRow(row, self.row.trail)

    def _number_lines(self) -> None:
        """Textual gives new rows their line numbers only when it is asked for a line."""
        self.get_node_at_line(0)

    def _scroll_to_cursor(self) -> None:
        self.scroll_to_line(max(self.cursor_line, 0), animate=False)

    def watch_show_vertical_scrollbar(self, is_shown: bool) -> None:
        """Textual moves the thumb only while it shows, and a reveal may scroll before that."""
        if is_shown:
            self.vertical_scrollbar.position = self.scroll_y

    def on_resize(self) -> None:
        self.call_after_refresh(self._scroll_to_cursor)

    def _fill(self, parent: TreeNode[Row]) -> list[TreeNode[Row]]:
        assert self._view
        if not parent.children:
            for row in self._view.tree.children(parent.data.trail if parent.data else ()):
                self._shown[row.trail] = parent.add(_NO_LABEL, row, allow_expand=row.has_children)
        return list(parent.children)

    def on_tree_node_expanded(self, event: TreeWidget.NodeExpanded[Row]) -> None:
        if event.node.data and self._shown.get(event.node.data.trail) is event.node:
            self._fill(event.node)

    def on_tree_node_highlighted(self) -> None:
        self.post_message(self.CursorMoved())

    def render_label(self, node: TreeNode[Row], base_style: Style, style: Style) -> Text:
        if node.data is None or self._view is None:
            return Text()
        icon = super().render_label(node, base_style, style) if node.allow_expand else Text()
        if node.data in self.marks:
            icon.append(f"{MARKED} ", "bold yellow")
        icon = icon or Text("  ")
        guides = self.guide_depth * (len(node.data.trail) - 1)
        # A line is not drawn again when the scrollbar comes, so its column is always left free.
        room = self.size.width - 1 - guides - icon.cell_len
        label = row_text(node.data, self._view.names, room)
        label.stylize(style)
        return Text.assemble(icon, label)

    def process_label(self, label: TextType) -> Text:
        # Labels are made as they are drawn, and Textual's own handling is slow on 10,000 rows.
        return _NO_LABEL

    def get_label_width(self, node: TreeNode[Row]) -> int:
        # Nothing scrolls sideways, so no label need be made before it is seen.
        return 0

    def action_open(self) -> None:
        if (node := self.cursor_node) and node.allow_expand:
            if node.is_expanded:
                self.action_cursor_down()
            self._open(node)

    def _open(self, node: TreeNode[Row]) -> None:
        """A table that has nothing but columns shows them at once."""
        below = self._fill(node.expand())
        if len(below) == 1 and below[0].data and below[0].data.trail[-1] == COLUMNS:
            self._fill(below[0].expand())

    def action_close(self) -> None:
        if (node := self.cursor_node) and node.is_expanded:
            node.collapse()
        elif node and node.parent is not self.root:
            self.move_cursor(node.parent)

    def action_choose(self) -> None:
        if (node := self.cursor_node) and node.is_expanded:
            node.collapse()
        elif node and node.allow_expand:
            self._open(node)
        elif node and node.data:
            self.post_message(self.RowChosen(node.data))

    def action_open_all(self) -> None:
        """Columns and the other folded groups stay as they are."""
        height = self.cursor_line - self.scroll_offset.y
        self._open_where(lambda row: row.trail[-1] not in FOLDED)
        self._scroll_cursor_to(height)

    def action_close_all(self) -> None:
        row = self.row
        self._opened.clear()
        with self.prevent(TreeWidget.NodeCollapsed):
            for node in self._shown.values():
                if node.is_expanded:
                    node.collapse()
        self.go_to(row.trail[:1] if row else ())

    def mark(self, rows: Iterable[Row]) -> None:
        self.marks.add(rows)
        self._show_marks()

    def unmark(self, rows: Iterable[Row]) -> None:
        self.marks.remove(rows)
        self._show_marks()

    def _show_marks(self) -> None:
        if self.marked_count != len(self.marks):
            self.marked_count = len(self.marks)
            # Textual keeps the lines that it has drawn until it is told to drop them.
            self._invalidate()

    def watch_marked_count(self, count: int) -> None:
        self.border_subtitle = "m range · M branch · esc unmark" if count else ""

    def action_mark(self) -> None:
        """A group has no entry of its own, so it stands for its rows."""
        row = self.row
        if row and row.node is None:
            self.action_mark_branch()
        elif row:
            if can_be_marked(row):
                self.marks.switch([row])
                self._show_marks()
            else:
                self.app.clear_notifications()
                self.notify(f"It is only {row.role} here, and is marked at its home.")
            self.action_cursor_down()

    def action_mark_range(self) -> None:
        """From the row that was marked last to the cursor."""
        rows = [self.get_node_at_line(line) for line in range(self.last_line + 1)]
        shown = [node.data for node in rows if node and node.data]
        lines = {row.trail: line for line, row in enumerate(shown)}
        marked = (row.trail for row in reversed(self.marks.rows))
        start = next((lines[trail] for trail in marked if trail in lines), None)
        if start is None:
            self.action_mark()
        else:
            first, last = sorted((start, self.cursor_line))
            self.mark(like(shown[start], shown[first : last + 1]))

    def action_mark_branch(self) -> None:
        """On a row that has nothing below it, the branch is its parent's."""
        if self._view and (row := self.row):
            trail = row.trail if row.has_children else row.trail[:-1]
            self.marks.switch(rows_of_branch(self._view.tree, trail))
            self._show_marks()

    def action_clear_marks(self) -> None:
        self.unmark(self.marks.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # With no marks, Escape goes on to the screen, which clears the filters.
        return action != "clear_marks" or bool(self.marks)

    def action_first(self) -> None:
        self.action_scroll_home()

    def action_last(self) -> None:
        self.action_scroll_end()


def _branch_key(trail: Trail) -> Trail:
    """The trail without its domain, so that a table stays open when it moves to another."""
    if len(trail) > 1 and kind_of(trail[0]) != "topic" and kind_of(trail[1]) == "table":
        return trail[1:]
    return trail
