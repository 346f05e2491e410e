"""What breaks if something goes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from graphit.core.ids import fold, kind_of
from graphit.core.kinds import CONSUMER_KINDS, KINDS, Kind
from graphit.core.model import Node
from graphit.core.wording import quoted
from graphit.queries.dependents import dependents, struct_readers
from graphit.queries.details import Labels
from graphit.queries.edge_filter import ANY_EDGE, EdgeFilter
from graphit.queries.filters import EVERYTHING, Filter
from graphit.queries.lookup import find_meant, named, own_names_first
from graphit.semantic.stored import as_table
from graphit.store.protocol import Store

_NAMED_IN_SQL = ("table", "column", "dimension", "metric")
_STRUCT_CAVEAT = "Lineage follows whole columns, so what reads the struct around a field may break."
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, kw_only=True)
class Affected:
    """An entry or a column that breaks, and why."""

    id: str
    name: str
    kind: Kind
    confidence: float
    """The lowest confidence along the most confident path to it."""
    path: list[str]
    """The ids on the path from the removed node to this one."""
    home_domain: str | None
    owner: str | None
    """Its own, else its table's, else its domain's."""
    file: str
    line: int
    may_break: bool = False
    """True if it is not sure to: its path goes through something whose columns are not traced."""


class _Way(NamedTuple):
    confidence: float
    path: list[str]
    past: str | None


class Impact(NamedTuple):
    """What breaks without the subjects."""

    subjects: list[Node]
    affected: list[Affected]
    caveats: list[str]
    """Why more than that may break."""


def subject_of(store: Store, text: str) -> Node:
    """What a name means here.

    A column wins over a dimension of the same name, since the dimension breaks with it.
    """
    kinds = {node.kind for node in own_names_first(named(store, text), text)}
    prefers_column = "column" in kinds and ("." in text or "metric" not in kinds)
    return find_meant(store, text, "column" if prefers_column else None)


def impact(
    store: Store,
    subjects: Iterable[Node],
    *,
    edge_filter: EdgeFilter = ANY_EDGE,
    node_filter: Filter = EVERYTHING,
) -> Impact:
    """By domain, then owner."""
    names = Labels(store)
    subjects = list(subjects)
    names.fetch(node.id for node in subjects)
    tables = [node.id for node in subjects if node.kind == "table"]
    columns = {n.id: n.primary_table for n in store.nodes(tables=tables, kinds=["column"])}
    ways = {}
    for each in dependents(store, [*(node.id for node in subjects), *columns], edge_filter):
        path = each.path
        if table := columns.get(path[0]):
            path.insert(0, table)
        ways[each.id] = _Way(each.confidence, path, each.past)
    for node in subjects:
        if node.kind in ("column", "dimension") and node.primary_table:
            key = names[node.primary_table].fields.get("primary_key", ())
            own = as_table(names[node.primary_table])
            is_key = fold(node.name) in (fold(each.rpartition(".")[2]) for each in key)
            if is_key or node.id in (own.time, *own.periods):
                ways[node.primary_table] = _Way(1.0, [node.id, node.primary_table], None)
    names.fetch(ways)
    _add_tables_of_columns(names, ways, tables)
    found = [_affected(names, names[i], ways[i]) for i in ways if node_filter.admits(names[i])]
    going = [*subjects, *(names[each] for each in ways)]
    caveats = [*_past_untraced(names, ways), *_caveats(store, names, going)]
    if not tables and struct_readers(store, (node.id for node in subjects)):
        caveats.insert(0, _STRUCT_CAVEAT)
    return Impact(subjects, sorted(found, key=_place), caveats)


def _add_tables_of_columns(names: Labels, ways: dict[str, _Way], going: list[str]) -> None:
    """A table has to change with any of its columns. What reads only its other columns is safe."""
    for node_id, way in sorted(ways.items(), key=lambda item: len(item[1].path)):
        table = names[node_id].primary_table
        if kind_of(node_id) != "column" or table is None or table in going:
            continue
        if table not in ways or ways[table].confidence < way.confidence:
            ways[table] = way._replace(path=[*way.path, table])


def _past_untraced(names: Labels, ways: dict[str, _Way]) -> Iterator[str]:
    readers = [names[each] for each in sorted({way.past for way in ways.values() if way.past})]
    if tables := [node for node in readers if node.kind == "table"]:
        reasons = {node.fields.get("untraced", "").strip().rstrip(".") for node in tables}
        reason = reasons.pop() if len(reasons) == 1 else ""
        yield (
            f"Not all that is read by {quoted(node.name for node in tables)} is traced"
            f"{f' ({reason})' if reason else ''}, so what is built from there may break."
        )
    if consumers := [node.name for node in readers if node.kind in CONSUMER_KINDS]:
        yield f"It is not known which columns of a table are read by {quoted(consumers)}."


def _caveats(store: Store, names: Labels, going: list[Node]) -> Iterator[str]:
    if not store.has_lineage():
        yield (
            "An older graphit published this project, without lineage or the joins of its metrics. "
            "Publish it again to see what breaks through those."
        )
    if enforced := [node.name for node in going if node.fields.get("enforced")]:
        yield f"Queries would count the rows that {quoted(enforced)} now leaves out."
    ids = {node.id for node in going}
    usable = {fold(node.name) for node in going if node.kind in _NAMED_IN_SQL}
    suspects = []
    for node in store.unread():
        text = node.fields.get("external") or node.fields.get("sql", "")
        if node.id not in ids and not usable.isdisjoint(_WORD.findall(fold(text))):
            suspects.append(names.label(node.id))
    if suspects:
        yield (
            f"{quoted(suspects)} may break too. graphit cannot resolve what is external or has an "
            "error, and one of these names stands there."
        )


def _affected(names: Labels, node: Node, way: _Way) -> Affected:
    holder = names.owner_holder(node)
    return Affected(
        id=node.id,
        name=node.name,
        kind=node.kind,
        confidence=way.confidence,
        path=way.path,
        home_domain=node.home_domain,
        owner=holder.fields["owner"] if holder else None,
        file=node.file,
        line=node.line,
        may_break=way.past is not None,
    )


def _place(each: Affected) -> tuple[object, ...]:
    group = (not each.home_domain, each.home_domain, not each.owner, each.owner)
    return *group, len(each.path), KINDS.index(each.kind), each.id
