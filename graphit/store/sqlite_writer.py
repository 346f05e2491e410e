"""Filling the SQLite index, file by file. Each update is one transaction."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from graphit.core.ids import loose_key
from graphit.core.ledger import FileGraph, Ledger
from graphit.store.row_store import GRAPH_TABLES, RowStore, decode
from graphit.store.sqlite_reader import SqliteStore

_TABLES: dict[str, dict[str, type]] = {
    "meta": {"key": str, "value": str},
    "files": {"file": str, "signature": str, "digest": str},
    "ledgers": {"file": str, "digest": str, "exports": str, "reads": str},
    "searched": {"file": str},
    **GRAPH_TABLES,
}
_INDEXES = {
    "ledgers": ("file",),
    "searched": ("file",),
    "nodes": ("id", "key", "kind", "primary_table", "file"),
    "edges": ("source", "target", "file"),
    "placements": ("id", "file"),
    "diagnostics": ("id", "file"),
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def read_ledgers(connection: sqlite3.Connection) -> dict[str, Ledger]:
    rows = connection.execute("SELECT file, digest, exports, reads FROM ledgers")
    return {file: Ledger(digest, decode(a), decode(b)) for file, digest, a, b in rows}


def rebuild(connection: sqlite3.Connection, graphs: Iterable[tuple[str, FileGraph]]) -> None:
    """Replace whatever is there, of any version."""
    from sqlite_utils import Database

    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    for (name,) in connection.execute(listing).fetchall():
        connection.execute('DROP TABLE IF EXISTS "{}"'.format(name.replace('"', '""')))
    # sqlite-utils commits as it goes, so it draws up the schema in a database of its own.
    blueprint = Database(memory=True)
    for table, columns in _TABLES.items():
        blueprint.create_table(table, columns)
        for column in _INDEXES.get(table, ()):
            blueprint.table(table).create_index([column])
    statements = blueprint.execute("SELECT type, sql FROM sqlite_master").fetchall()
    blueprint.close()
    for statement in (sql for kind, sql in statements if kind == "table"):
        connection.execute(statement)
    _insert_graphs(connection, graphs)
    # Indexes are quicker to make once the rows are in.
    for statement in (sql for kind, sql in statements if kind == "index"):
        connection.execute(statement)


def copy_in_memory(store: RowStore, meta: Mapping[str, Any]) -> SqliteStore:
    connection = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
    rebuild(connection, ())
    for table in GRAPH_TABLES:
        _insert(connection, table, store.rows(table))
    connection.execute("INSERT INTO ledgers (file) SELECT DISTINCT file FROM nodes")
    set_meta(connection, meta)
    connection.commit()
    return SqliteStore(connection)


def update(
    connection: sqlite3.Connection, graphs: Mapping[str, FileGraph], removed: Collection[str]
) -> None:
    paths = [(path,) for path in (*graphs, *removed)]
    for table in _INDEXES:
        connection.executemany(f"DELETE FROM {table} WHERE file = ?", paths)
    _insert_graphs(connection, graphs.items())


def set_meta(connection: sqlite3.Connection, values: Mapping[str, Any]) -> None:
    connection.execute("DELETE FROM meta")
    _insert(connection, "meta", ((key, _encode(value)) for key, value in values.items()))


def set_files(connection: sqlite3.Connection, rows: Iterable[tuple[str, str, str]]) -> None:
    connection.execute("DELETE FROM files")
    _insert(connection, "files", rows)


def _insert_graphs(connection: sqlite3.Connection, graphs: Iterable[tuple[str, FileGraph]]) -> None:
    for path, (ledger, nodes, edges, placements, diagnostics) in graphs:
        record = (path, ledger.digest, _encode(ledger.exports), _encode(ledger.reads))
        _insert(connection, "ledgers", [record])
        node_rows = (
            (
                *node[:5],
                node.primary_table or "",
                *node[6:9],
                _encode(node.fields),
                _encode(node.derived) if node.derived else "{}",
                None if node.kind == "unresolved" else loose_key(node.name),
            )
            for node in nodes
        )
        _insert(connection, "nodes", node_rows)
        _insert(connection, "edges", edges)
        _insert(connection, "placements", ((*placement, path) for placement in placements))
        diagnostic_rows = (
            (d.code, d.severity, d.message, d.file, d.line, d.column, d.id, d.excerpt,
             d.fix and _encode(d.fix))
            for d in diagnostics
        )  # fmt: skip
        _insert(connection, "diagnostics", diagnostic_rows)


def _insert(connection: sqlite3.Connection, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
    marks = ", ".join("?" * len(_TABLES[table]))
    connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
