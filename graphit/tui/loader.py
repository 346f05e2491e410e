"""Keeping the view in step with the files."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from graphit.api.reader import Reader
from graphit.core.errors import GraphitError
from graphit.queries.filters import EVERYTHING, Filter
from graphit.queries.tree import GROUPINGS, Grouping
from graphit.tui.status import Status
from graphit.tui.view import View, build_view


class ViewLoader:
    """Owns the current view. It builds each new one off the app's thread, for `show`."""

    def __init__(
        self,
        reader: Reader,
        project: str | None,
        first_read: Future[View],
        status: Status,
        show: Callable[[View], None],
    ) -> None:
        self.view: View | None = None
        self._reader = reader
        self._project = project
        self._status = status
        self._show = show
        self._lock = asyncio.Lock()
        self._last_failure = ""
        self._first_read = first_read

    def wait_for_first_view(self, seconds: float) -> None:
        """Block for at most that long, and show the first view if it is then ready."""
        if wait([self._first_read], seconds).done:
            self._adopt(self._first_read.result())

    async def watch(self) -> None:
        """Reload whenever the files change, until cancelled."""
        while True:
            await asyncio.sleep(self._reader.watch_seconds)
            await self.reload()

    async def reload(self) -> None:
        """Only the first read may raise. After that, a failure is said once and the view stays."""
        async with self._lock:
            if self.view is None:
                self._adopt(await self._status.off_thread("Reading", self._first_read.result))
                return
            try:
                view = await self._status.off_thread("Reading", partial(self._read, self.view))
            except GraphitError as error:
                if str(error) != self._last_failure:
                    self._status.say_error(str(error))
                self._last_failure = str(error)
                return
            self._last_failure = ""
            self._adopt(view)

    async def open_project(self, project: str) -> None:
        self._project = project
        await self.reload()

    async def rearrange(
        self, *, by: Grouping | None = None, node_filter: Filter | None = None
    ) -> None:
        async with self._lock:
            if old := self.view:
                chosen = old.node_filter if node_filter is None else node_filter
                job = partial(build_view, old.store, by or old.by, chosen)
                self._adopt(await self._status.off_thread("Sorting", job))

    async def next_grouping(self) -> None:
        """Passes over a grouping with no rows, as the flat list of a KB that has only tables."""
        async with self._lock:
            if old := self.view:
                order = list(GROUPINGS)
                after = order.index(old.by) + 1
                for by in order[after:] + order[:after]:
                    job = partial(build_view, old.store, by, old.node_filter)
                    view = await self._status.off_thread("Sorting", job)
                    if view.tree.children() or not old.tree.children():
                        self._adopt(view)
                        return

    def _read(self, old: View) -> View | None:
        """The KB as it is now, arranged as the current view is. None if nothing has changed."""
        store = self._reader.snapshot(old.store.meta("generation"), self._project)
        if store is None:
            return None
        # A filter names one project's domains and topics.
        if store.meta("project") != old.store.meta("project"):
            return build_view(store, old.by, EVERYTHING)
        return build_view(store, old.by, old.node_filter)

    def _adopt(self, view: View | None) -> None:
        if view:
            self.view = view
            self._show(view)
