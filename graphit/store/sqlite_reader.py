"""The store protocol over SQLite."""

import json
import sqlite3
from typing import Any

from graphit.core.change import Replacement
from graphit.core.diagnostics import Diagnostic, Fix
from graphit.core.model import Edge, Node, Placement
from graphit.store import sqlite_search
from graphit.store.protocol import AnyOf
from graphit.store.search_text import TextField


class SqliteStore:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def meta(self, key: str) -> Any:
        row = self.connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return decode(row[0]) if row else None

    def title(self) -> str | None:
        title: str | None = self.meta("title")
        return title

    def dialect(self) -> str | None:
        dialect: str | None = self.meta("dialect")
        return dialect

    def nodes(
        self,
        *,
        ids: AnyOf = None,
        kinds: AnyOf = None,
        keys: AnyOf = None,
        tables: AnyOf = None,
        files: AnyOf = None,
        most: int | None = None,
    ) -> list[Node]:
        criteria = {"id": ids, "key": keys, "primary_table": tables, "file": files}
        # A kind is never the most selective criterion, so the plus keeps SQLite off its index.
        criteria["+kind" if any(v is not None for v in criteria.values()) else "kind"] = kinds
        # Where some must be left out, columns go first.
        order = f"kind = 'column', id, file, line LIMIT {most:d}" if most else "id, file, line"
        rows = self._select(", ".join(Node._fields), "nodes", criteria, order)
        nodes: list[Node] = []
        for node_id, kind, name, file, line, table, domain, declared, broken, own, derived in rows:
            # Each file that uses an undeclared name gives it a node.
            if not nodes or nodes[-1].id != node_id:
                flags = bool(declared), bool(broken)
                values = decode(own), decode(derived)
                nodes.append(
                    Node(node_id, kind, name, file, line, table or None, domain, *flags, *values)
                )
        return nodes

    def keys(self) -> list[str]:
        query = "SELECT DISTINCT key FROM nodes WHERE key IS NOT NULL ORDER BY key"
        return [key for (key,) in self.connection.execute(query)]

    def holding(self, word: str) -> dict[str, TextField]:
        sqlite_search.catch_up(self.connection, lambda file: self.nodes(files=[file]))
        return sqlite_search.holding(self.connection, word)

    def edges(
        self, *, sources: AnyOf = None, targets: AnyOf = None, kinds: AnyOf = None
    ) -> list[Edge]:
        criteria = {"source": sources, "target": targets, "kind": kinds}
        rows = self._select(", ".join(Edge._fields), "edges", criteria, "source, file, line, rowid")
        unique: dict[tuple[str, ...], Edge] = {}
        for row in rows:
            unique.setdefault(row[:3], Edge(*row))
        return list(unique.values())

    def placements(self, *, ids: AnyOf = None) -> list[Placement]:
        columns = 'id, role, domain, "table", topic'
        return list(
            map(Placement._make, self._select(columns, "placements", {"id": ids}, "id, rowid"))
        )

    def diagnostics(self, *, ids: AnyOf = None, files: AnyOf = None) -> list[Diagnostic]:
        columns = 'code, severity, message, file, line, "column", id, excerpt, fix'
        order = 'file, line, "column", code, message'
        rows = self._select(columns, "diagnostics", {"id": ids, "file": files}, order)
        return [
            Diagnostic(
                code=code, severity=severity, message=message, file=file, line=line, column=column,
                id=node_id, excerpt=excerpt, fix=_fix(*decode(fix)) if fix else None,
            )
            for code, severity, message, file, line, column, node_id, excerpt, fix in rows
        ]  # fmt: skip

    def error_count(self) -> int:
        query = "SELECT count(*) FROM diagnostics WHERE severity = 'error'"
        return int(self.connection.execute(query).fetchone()[0])

    def snapshot(self) -> "SqliteStore":
        """A copy in memory, which later changes leave alone."""
        copy = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        self.connection.backup(copy)
        return SqliteStore(copy)

    def _select(
        self, columns: str, table: str, criteria: dict[str, AnyOf], order: str
    ) -> list[Any]:
        given = {name: list(values) for name, values in criteria.items() if values is not None}
        tests = [f"{name} IN (SELECT value FROM json_each(?))" for name in given]
        query = f"SELECT {columns} FROM {table} WHERE {' AND '.join(tests) or 1} ORDER BY {order}"
        return self.connection.execute(query, [json.dumps(v) for v in given.values()]).fetchall()


def decode(text: str) -> Any:
    if text == "{}":
        return {}
    try:
        return json.loads(text)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("the index holds damaged values") from error


def _fix(title: str, safe: bool, replacement: Any, remove: Any, topic: str | None) -> Fix:
    return Fix(
        title, safe, replacement and Replacement(*replacement), remove and tuple(remove), topic
    )
