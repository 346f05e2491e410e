"""Everything that is built on some nodes, directly or through others."""

from collections.abc import Iterable
from typing import NamedTuple

from graphit.core.ids import key_of, kind_of
from graphit.core.kinds import CONSUMER_KINDS
from graphit.core.model import CONFIDENCE, DEPENDENCY_EDGES, Edge
from graphit.queries.edge_filter import ANY_EDGE, EdgeFilter
from graphit.queries.lookup import nodes_by_id
from graphit.semantic.stored import untraced_inputs
from graphit.store.protocol import Store

_UNTRACED = CONFIDENCE["INFERRED"]


class Dependent(NamedTuple):
    """A node that is built on another, and the way from that one to it."""

    id: str
    confidence: float
    """The lowest confidence along the most confident path to it."""
    edges: tuple[Edge, ...]
    """From the starting node outwards."""
    past: str | None = None
    """The first node on the way that only may read what comes before it."""

    @property
    def path(self) -> list[str]:
        return [self.edges[0].target, *(edge.source for edge in self.edges)]


def dependents(
    store: Store, starts: Iterable[str], edge_filter: EdgeFilter = ANY_EDGE
) -> list[Dependent]:
    best = {start: Dependent(start, 1.0, ()) for start in starts}
    frontier = set(best)
    while frontier:
        edges = store.edges(targets=frontier, kinds=DEPENDENCY_EDGES)
        # What reads a table that goes as a whole is reached from that table.
        parts = [each for each in frontier if not _is_gone(best.get(_table_of(each)))]
        unsure = dict.fromkeys([*untraced_readers(store, parts), *struct_readers(store, parts)])
        known = {each: best[each] for each in frontier}
        frontier = set()
        # Through the member first: a table's edge is only the summary of that.
        for edge in sorted([*edges, *unsure], key=lambda each: kind_of(each.target) == "table"):
            if not edge_filter.admits(edge):
                continue
            below = known[edge.target]
            confidence = min(below.confidence, edge.confidence)
            past = below.past or (edge.source if edge in unsure or _may_read(edge) else None)
            found = Dependent(edge.source, confidence, (*below.edges, edge), past)
            if edge.source not in best or _strength(best[edge.source]) < _strength(found):
                best[edge.source] = found
                frontier.add(edge.source)
    return sorted((each for each in best.values() if each.edges), key=lambda each: each.id)


def _may_read(edge: Edge) -> bool:
    is_between_tables = edge.kind == "derived_from" and kind_of(edge.target) == "table"
    return is_between_tables and edge.provenance == "INFERRED"


def _table_of(column_id: str) -> str:
    return f"table:{key_of(column_id).partition('.')[0]}"


def _is_gone(table: Dependent | None) -> bool:
    return table is not None and table.confidence >= _UNTRACED


def _strength(dependent: Dependent) -> tuple[bool, float]:
    return dependent.past is None and dependent.confidence >= _UNTRACED, dependent.confidence


def untraced_readers(store: Store, ids: Iterable[str]) -> list[Edge]:
    """A table or an exposure that reads a table in an unknown way may read any column of it."""
    columns = {
        _table_of(each): each for each in sorted(ids, reverse=True) if kind_of(each) == "column"
    }
    edges = store.edges(targets=columns, kinds=["derived_from", "depends_on"]) if columns else []
    edges = [edge for edge in edges if kind_of(edge.source) in ("table", *CONSUMER_KINDS)]
    readers = nodes_by_id(store, (edge.source for edge in edges)) if edges else {}
    unknown = (edge for edge in edges if edge.target in untraced_inputs(readers[edge.source]))
    return [_as_unsure(edge, columns[edge.target]) for edge in unknown]


def struct_readers(store: Store, ids: Iterable[str]) -> list[Edge]:
    """Lineage follows whole columns, so what reads `address` may read its field `address.city`."""
    fields = {struct: each for each in sorted(ids, reverse=True) for struct in _structs_of(each)}
    edges = store.edges(targets=fields, kinds=DEPENDENCY_EDGES) if fields else []
    return [_as_unsure(edge, fields[edge.target]) for edge in edges]


def _structs_of(node_id: str) -> list[str]:
    """
    >>> _structs_of("column:users.address.geo.lat")
    ['column:users.address', 'column:users.address.geo']
    """
    words = node_id.split(".") if kind_of(node_id) == "column" else []
    return [".".join(words[:end]) for end in range(2, len(words))]


def _as_unsure(edge: Edge, column: str) -> Edge:
    confidence = min(edge.confidence, _UNTRACED)
    return edge._replace(target=column, provenance="INFERRED", confidence=confidence)
