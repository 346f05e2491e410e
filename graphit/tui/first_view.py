"""The view that the app paints first, for which it reads as little as it can."""

import sqlite3
from concurrent.futures import Future
from threading import Event, Thread
from typing import Any

from graphit.api.folder_reader import FolderReader
from graphit.api.reader import Reader
from graphit.queries.details import Labels
from graphit.queries.filters import EVERYTHING
from graphit.queries.tree import Tree
from graphit.queries.tree_top import top_rows
from graphit.store.sqlite_reader import SqliteStore
from graphit.tui.view import View, build_view

_SCAN_SECONDS = 0.05
_META_FOR_PAINTING = ("title", "project", "generation")


class _ArrivingStore(SqliteStore):
    """A copy of the index that is still being made. A query waits for it."""

    def __init__(self, original: SqliteStore, copy: Future[SqliteStore]) -> None:
        self._meta = {key: original.meta(key) for key in _META_FOR_PAINTING}
        self._copy = copy

    @property
    def connection(self) -> sqlite3.Connection:  # type: ignore[override]
        return self._copy.result().connection

    def meta(self, key: str) -> Any:
        return self._meta[key] if key in self._meta else super().meta(key)


class FirstRead:
    """Reads the first view in a thread, which starts at once.

    Until `release`, it only reads an index that is current. Anything more needs modules, and two
    threads that import one package can deadlock.
    """

    def __init__(self, reader: Reader, project: str | None) -> None:
        self.view: Future[View] = Future()
        self._copy: Future[SqliteStore] = Future()
        self._released = Event()
        self._scanned = Event()
        # The command line's callbacks would print over the app.
        reader.on_progress = None
        reader.on_warning = None
        Thread(target=self._run, args=(reader, project)).start()
        # Beside another busy thread, the scan of the files would wait for its turn after each one.
        self._scanned.wait(_SCAN_SECONDS)

    def release(self) -> None:
        self._released.set()

    def _hold(self) -> None:
        self._scanned.set()
        self._released.wait()

    def _run(self, reader: Reader, project: str | None) -> None:
        try:
            if isinstance(reader, FolderReader):
                self._copy.set_result(reader.index.read(self._read, self._hold))
            else:
                self._hold()
                store = reader.snapshot(None, project)
                assert store
                self.view.set_result(build_view(store, "domain", EVERYTHING))
        except Exception as error:
            # Whoever waits reports it, as if the read had been its own.
            (self._copy if self.view.done() else self.view).set_exception(error)

    def _read(self, index: SqliteStore) -> SqliteStore:
        """The tree's top level, and then a copy of the index. Both show one state of the files."""
        self._scanned.set()
        # A read is made again if the index proves to be damaged.
        if not self.view.done():
            store = _ArrivingStore(index, self._copy)
            tree = Tree(store, top=top_rows(index))
            problems = index.diagnostics()
            view = View(store, "", Labels(store), problems, "domain", EVERYTHING, tree)
            self.view.set_result(view)
        self._released.wait()
        return index.snapshot()
