"""The terminal app."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import SystemCommand
from textual.screen import Screen

from graphit.api.session import Session
from graphit.tui.base_app import BaseApp
from graphit.tui.dialogs.dialog import Dialog
from graphit.tui.first_view import FirstRead
from graphit.tui.keys import ACTIONS
from graphit.tui.preferences import save_theme
from graphit.tui.screen import MainScreen

if TYPE_CHECKING:
    from graphit.api.knowledge_base import KnowledgeBase

_ABOUT_THE_APP = {key for each in ACTIONS if each.group == "App" for key in each.keys.split(",")}


class GraphitApp(BaseApp):
    """The app on a KB or a catalog. `start` is the id of the node that the cursor starts on."""

    TITLE = "graphit"

    def __init__(
        self,
        source: "KnowledgeBase | Session",
        start: str | None = None,
        project: str | None = None,
        first_read: FirstRead | None = None,
    ) -> None:
        super().__init__()
        if not isinstance(source, Session):
            from graphit.api.knowledge_base import session_of

            source = session_of(source)
        self._session = source
        self._start = start
        self._project = project
        self._first_read = first_read
        self._early_keys: list[events.Key] | None = []
        """Those that wait for the tree. None once it is ready."""

    def get_default_screen(self) -> MainScreen:
        first_read = self._first_read or FirstRead(self._session.reader, self._project)
        first_read.release()
        self.main = MainScreen(self._session, self._start, self._project, first_read.view)
        return self.main

    def on_mount(self) -> None:
        self.watch(self, "theme", save_theme, init=False)

    async def on_event(self, event: events.Event) -> None:
        """If `/` were dropped while the KB is read, the words after it would run as commands."""
        waiting = self._early_keys
        if waiting is not None and isinstance(event, events.Key) and not event.is_forwarded:
            needs_tree = self.screen is self.main and event.key not in _ABOUT_THE_APP
            if (waiting or needs_tree) and event.key != "ctrl+q":
                waiting.append(event)
                return
        await super().on_event(event)

    def on_main_screen_ready(self) -> None:
        keys = self._early_keys or []
        self._early_keys = [] if keys else None
        # Each as a message of its own, since a window hands back its result between messages.
        for key in keys:
            self.call_later(super().on_event, key)
        if keys:
            # More may be in the queue already, and must not overtake these.
            self.call_later(self.on_main_screen_ready)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is not self.main:
            return
        for action in ACTIONS:
            if action.owner in ("screen", "actions") and action.name != "palette":
                run = partial(self.main.run_action, action.command)
                yield SystemCommand(f"{action.title}  ({action.shown_keys[0]})", action.help, run)

    async def action_quit(self) -> None:
        """Ctrl+Q closes a window first, so that a changed form can ask."""
        if isinstance(self.screen, Dialog):
            self.screen.action_leave()
        else:
            self.exit()
