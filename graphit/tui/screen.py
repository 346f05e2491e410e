"""The main screen."""

from concurrent.futures import Future
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message
from textual.screen import Screen

from graphit.api.session import Session
from graphit.queries.filters import EVERYTHING
from graphit.queries.tree import Row
from graphit.tui.actions.context import ActionContext
from graphit.tui.keys import ACTIONS_BY_NAME, bindings
from graphit.tui.loader import ViewLoader
from graphit.tui.navigator import Navigator
from graphit.tui.selection import Selection, is_away_from_home
from graphit.tui.status import Status
from graphit.tui.text.placeholders import ACTION_LINK
from graphit.tui.view import View
from graphit.tui.widgets.breadcrumb import Breadcrumb
from graphit.tui.widgets.detail_pane import OVERVIEW, DetailPane
from graphit.tui.widgets.filter_bar import FilterBar
from graphit.tui.widgets.key_bar import KeyBar
from graphit.tui.widgets.linked_text import LinkedText
from graphit.tui.widgets.panes import Panes
from graphit.tui.widgets.title_bar import TitleBar
from graphit.tui.widgets.tree_pane import TreePane

if TYPE_CHECKING:
    from graphit.tui.widgets.problems_pane import ProblemsPane

_WORTH_WAITING_SECONDS = 0.15


class MainScreen(Screen[None]):
    """Lays out the widgets, gives each the view, and turns keys and messages into actions."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("screen", "actions", in_order=True)]

    class Ready(Message):
        """The tree shows the KB, and its cursor is where it starts."""

    def __init__(
        self, session: Session, start: str | None, project: str | None, first_view: Future[View]
    ) -> None:
        super().__init__()
        self._start = start
        self._folder_name = session.root.name if session.root else ""
        self.title_bar = TitleBar()
        self._status = Status(self.title_bar)
        self._loader = ViewLoader(session.reader, project, first_view, self._status, self._show)
        self.filter_bar = FilterBar()
        self.tree_pane = TreePane()
        self.detail_pane = DetailPane(session.reader, opens_on_overview=start is None)
        self._panes = Panes(self.tree_pane, self.detail_pane)
        self._breadcrumb = Breadcrumb()
        self._problems: ProblemsPane | None = None
        self._navigator = Navigator(self.tree_pane, self._loader, self._status)
        self.context = ActionContext(self, session, self._loader, self._navigator, self._status)

    @property
    def view(self) -> View | None:
        """None until the KB has been read."""
        return self._loader.view

    @property
    def selection(self) -> Selection:
        problem = self._problems.problem if self._problems and self._is_in_problems else None
        if problem is None or self.view is None:
            return Selection(self.tree_pane.selected_rows)
        node = self.view.node(problem.id)
        rows = (Row((node.id,), node.name, node, None, None, False),) if node else ()
        return Selection(rows, problem)

    @property
    def _is_in_problems(self) -> bool:
        # A widget's own `has_focus` lags behind quick keys.
        return self._problems is not None and self.focused is self._problems

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield self.filter_bar
        yield self._breadcrumb
        yield self._panes
        yield KeyBar()

    def on_mount(self) -> None:
        self._panes.fit(self.app.size.width)
        # Painting the empty panes first would only delay a tree that is nearly there.
        self._loader.wait_for_first_view(_WORTH_WAITING_SECONDS)
        if self.view is None:
            self.detail_pane.show_loading()
        self.tree_pane.focus()
        self.watch(self.tree_pane, "marked_count", self._show_details, init=False)
        # Scrolling to a row needs the panes' sizes.
        self.call_after_refresh(self.run_worker, self._start_and_watch)

    async def _start_and_watch(self) -> None:
        if self.view is None:
            await self._loader.reload()
        await self._navigator.follow(self._start)
        self._show_details()
        self.post_message(self.Ready())
        self.call_after_refresh(self.detail_pane.start)
        await self._loader.watch()

    def _show(self, view: View) -> None:
        self.tree_pane.show(view)
        self.title_bar.show(view.store.title() or self._folder_name, view.problems)
        self.filter_bar.show(view)
        if self._problems:
            self._problems.show(view.problems)
        self._show_details()

    def _show_details(self) -> None:
        if self.view:
            row = self.tree_pane.row
            self._breadcrumb.show(self.view, row)
            marked = Selection(self.tree_pane.marks.rows).nodes
            self.detail_pane.show_row(self.view, row, marked)
            self._share_room()

    def _share_room(self) -> None:
        is_empty = self.view is not None and self.tree_pane.row is None
        self._panes.give_room_to_read(is_empty or self.focused is self.detail_pane)

    def on_resize(self, event: events.Resize) -> None:
        self._panes.fit(event.size.width)

    def on_descendant_focus(self) -> None:
        self._share_room()

    def on_breadcrumb_chosen(self, event: Breadcrumb.Chosen) -> None:
        self.tree_pane.focus().go_to(event.trail)

    def on_tree_pane_cursor_moved(self) -> None:
        self._show_details()

    def on_tree_pane_row_chosen(self, event: TreePane.RowChosen) -> None:
        if event.row.node and is_away_from_home(event.row):
            self.context.start(self._navigator.jump(event.row.node.id))
        else:
            self.detail_pane.leave_overview()
            self.detail_pane.focus()

    async def on_linked_text_followed(self, event: LinkedText.Followed) -> None:
        if event.target.startswith(ACTION_LINK):
            await self.run_action(ACTIONS_BY_NAME[event.target.removeprefix(ACTION_LINK)].command)
        else:
            from_overview = self.detail_pane.tab == OVERVIEW
            self.detail_pane.leave_overview()
            self.context.start(self._navigator.jump(event.target, focus_tree=from_overview))

    def on_problems_pane_problem_chosen(self, event: "ProblemsPane.ProblemChosen") -> None:
        problem = event.problem
        if self.view and (node := self.view.node(problem.id)):
            self.context.start(self._navigator.jump(node.id, focus_tree=True))
        else:
            place = f"{problem.file} at line {problem.line}"
            self._status.say(f"This is in no entry. Press o to open {place}.")

    async def action_perform(self, name: str) -> None:
        # The actions and their dialogs are imported at the first key, not before the first paint.
        from graphit.tui.actions.registry import perform

        await perform(ACTIONS_BY_NAME[name], self.context, self.selection)

    def action_details(self) -> None:
        self._go_to_tab("details")

    def action_lineage(self) -> None:
        self._go_to_tab("lineage")

    def action_impact(self) -> None:
        self._go_to_tab("impact")

    def action_explore(self) -> None:
        self._go_to_tab("explore")

    def action_overview(self) -> None:
        self._go_to_tab(OVERVIEW)

    def _go_to_tab(self, tab: str) -> None:
        """The same key leads back to the tree, and the tab stays."""
        is_there = self.focused is self.detail_pane and self.detail_pane.tab == tab
        self.detail_pane.show_tab(tab)
        self.set_focus(self.tree_pane if is_there else self.detail_pane)

    def action_shrink_tree(self) -> None:
        self._panes.move_divider(-1)

    def action_grow_tree(self) -> None:
        self._panes.move_divider(1)

    def action_next_pane(self) -> None:
        self.focus_next()

    async def action_problems(self) -> None:
        if self.view is None:
            return
        if self._problems is None:
            # Made on first use, since even a hidden pane delays the first paint.
            from graphit.tui.widgets.problems_pane import ProblemsPane

            self._problems = ProblemsPane()
            self._problems.show(self.view.problems)
            await self.mount(self._problems, after=self._panes)
        if self._is_in_problems:
            self.set_focus(self.tree_pane)
            self._problems.close()
        else:
            self._problems.open()
            self.set_focus(self._problems)

    async def action_leave(self) -> None:
        if self._is_in_problems:
            await self.action_problems()
        elif self.detail_pane.has_focus:
            self.tree_pane.focus()
        elif self.view and self.view.node_filter.is_on:
            self.context.start(self._loader.rearrange(node_filter=EVERYTHING))
