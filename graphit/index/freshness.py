"""The index, kept in step with the files. Whatever state it is in, the answer is the same."""

import sqlite3
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from graphit.core.file_graph import FileDependencies, Source
from graphit.index.database import DatabaseCopy, DatabaseFile
from graphit.index.state import IndexState, begin_writing, commit_state, read_state
from graphit.schema.settings import SETTINGS_FILE
from graphit.store.sqlite_reader import SqliteStore
from graphit.workspace.journal import write_mark
from graphit.workspace.overlay import SavedFiles
from graphit.workspace.recovery import settle
from graphit.workspace.scanner import FileStat, Rules

if TYPE_CHECKING:
    from graphit.analysis.db import ParseCache
    from graphit.index.snapshot import Snapshot

T = TypeVar("T")
Stats = Mapping[str, FileStat]
Hook = Callable[[], object]
_ATTEMPTS = 4


class _LastLoad(NamedTuple):
    """A snapshot is of use for as long as the index stays in the state that it was loaded in."""

    snapshot: "Snapshot"
    state: IndexState


class Index:
    """A store that is brought up to date with the files before each read."""

    def __init__(
        self, files: SavedFiles, database: DatabaseFile | DatabaseCopy, lock: threading.RLock
    ) -> None:
        self._files = files
        self._database = database
        self._lock = lock
        self._cache: ParseCache | None = None
        self._last: _LastLoad | None = None

    def read(self, query: Callable[[SqliteStore], T], if_stale: Hook | None = None) -> T:
        """Run a query on one consistent and current state. `if_stale` runs before any load."""

        def job(connection: sqlite3.Connection) -> T:
            self._refresh(connection, load=False, if_stale=if_stale)
            answer = query(SqliteStore(connection))
            # A search may have indexed text. Keeping that only saves time, so it may fail.
            with suppress(sqlite3.OperationalError):
                connection.commit()
            return answer

        with self._lock:
            return self._database.run(job)

    def load(self) -> "Snapshot":
        """The current files, ready to be resolved and edited."""
        with self._lock:
            self._database.run(lambda connection: self._refresh(connection, load=True))
            assert self._last
            return self._last.snapshot

    def adopt(self, before: "Snapshot", after: "Snapshot") -> None:
        """Keep the graphs that checking an edit has derived already."""
        with self._lock:
            if self._last is None or self._last.snapshot is not before or after.is_whole:
                return
            state = self._last.state
            stats = {}
            for path, source in after.sources.items():
                is_untouched = source is before.sources.get(path)
                stats[path] = FileStat(state.signatures[path] if is_untouched else "")
            self._database.run(lambda connection: self._store(connection, after, state, stats))

    def _refresh(
        self, connection: sqlite3.Connection, *, load: bool, if_stale: Hook | None = None
    ) -> None:
        """Ends inside a read transaction."""
        for attempt in range(_ATTEMPTS):
            mark = settle(self._files.root)
            connection.rollback()
            connection.execute("BEGIN")
            state = read_state(connection)
            stats = self._files.scan(state.rules)
            if self._cache:
                self._cache.trim(stats.keys())
            is_current = self._is_current(connection, state, stats)
            is_loaded = self._last is not None and self._last.state.generation == state.generation
            if is_current and (is_loaded or not load):
                return
            if if_stale:
                if_stale()
            rules = self._exclusions(stats)
            if list(rules) != list(state.rules):
                stats = self._files.scan(rules)
            sources = {path: self._files.read(path, each) for path, each in stats.items()}
            # Files that were read while an edit was being written may be half old and half new.
            if write_mark(self._files.root) != mark and attempt < _ATTEMPTS - 1:
                continue
            if self._derive(connection, sources, state._replace(rules=rules), stats, load=load):
                connection.execute("BEGIN")
                return
        raise sqlite3.OperationalError("the index stays locked by other commands")

    def _is_current(self, connection: sqlite3.Connection, state: IndexState, stats: Stats) -> bool:
        if state.generation is None or stats.keys() != state.digests.keys():
            return False
        new_signatures = []
        for path, file_stat in stats.items():
            if file_stat.signature and file_stat.signature == state.signatures[path]:
                continue
            if self._files.read(path, file_stat).digest != state.digests[path]:
                return False
            if file_stat.signature:
                new_signatures.append((file_stat.signature, path))
        if new_signatures:
            # This only spares the next command a read, so a busy or read-only index may go without.
            with suppress(sqlite3.OperationalError):
                update = "UPDATE files SET signature = ? WHERE file = ?"
                connection.executemany(update, new_signatures)
                connection.commit()
                connection.execute("BEGIN")
        return True

    def _exclusions(self, stats: Stats) -> Rules:
        """Those that the settings have now."""
        from graphit.analysis.settings_file import exclusion_rules, read_settings

        if SETTINGS_FILE not in stats:
            return []
        settings, _ = read_settings(self._files.read(SETTINGS_FILE, stats[SETTINGS_FILE]))
        return exclusion_rules(settings.exclude)

    def _derive(
        self,
        connection: sqlite3.Connection,
        sources: dict[str, Source],
        state: IndexState,
        stats: Stats,
        *,
        load: bool,
    ) -> bool:
        """False when another command wrote the index first."""
        from graphit.analysis.db import ParseCache
        from graphit.index.parallel_build import parts_of
        from graphit.index.snapshot import Snapshot, needs_whole_load

        dependencies = self._dependencies(connection, state)
        # Deriving takes a while, and must not keep other commands from writing.
        connection.rollback()
        # An edit needs the parsed files in this process, so it cannot use workers.
        if not load and needs_whole_load(sources, dependencies):
            with parts_of(sources) as parts:
                if parts:
                    return _store_parts(connection, parts, sources, state, stats)
        self._cache = self._cache or ParseCache()
        snapshot = Snapshot(sources, dependencies, self._cache)
        if load and dependencies and state.digests == _digests(sources):
            self._last = _LastLoad(snapshot, state)
            return True
        return self._store(connection, snapshot, state, stats)

    def _dependencies(
        self, connection: sqlite3.Connection, state: IndexState
    ) -> dict[str, FileDependencies]:
        """From the last load where that still holds, since decoding them is slow."""
        from graphit.store.sqlite_writer import read_dependencies

        if state.generation is None:
            return {}
        if self._last and self._last.state.generation == state.generation:
            return self._last.snapshot.dependencies
        return read_dependencies(connection)

    def _store(
        self, connection: sqlite3.Connection, snapshot: "Snapshot", state: IndexState, stats: Stats
    ) -> bool:
        from graphit.store import sqlite_writer

        # Derive first, so that the index is locked only while rows are written.
        pieces = snapshot.derived.values()
        if not begin_writing(connection, state):
            return False
        if snapshot.is_whole:
            sqlite_writer.rebuild(connection, snapshot.differing, pieces)
        else:
            sqlite_writer.update(connection, snapshot.differing, pieces, snapshot.removed)
        new_state = commit_state(connection, snapshot.sources, state.rules, stats)
        self._last = _LastLoad(snapshot, new_state)
        return True


def _store_parts(
    connection: sqlite3.Connection,
    parts: list[str],
    sources: Mapping[str, Source],
    state: IndexState,
    stats: Stats,
) -> bool:
    from graphit.store import sqlite_writer

    with sqlite_writer.attached(connection, parts) as names:
        if not begin_writing(connection, state):
            return False
        sqlite_writer.rebuild(connection, {}, (), names)
        commit_state(connection, sources, state.rules, stats)
    return True


def _digests(sources: Mapping[str, Source]) -> dict[str, str]:
    return {path: source.digest for path, source in sources.items()}
