"""The columns that a table or a query gives, and where the values of each come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

TableName = tuple[str, ...]
# An identifier that starts so stands for SQL that is not known, such as what a macro would write.
GAP = "graphit_gap_"
# After `* EXCEPT`, a name that starts so is left out if it is there, and need not be.
IF_THERE = "graphit_if_there_"


class KnownColumns(NamedTuple):
    """The folded columns of a table that a SELECT reads."""

    names: tuple[str, ...]
    may_have_more: bool
    struct_fields: tuple[str, ...] = ()
    """Such as `items.price`."""


class SourceColumn(NamedTuple):
    """A column of a table that a SELECT reads, as folded names."""

    table: TableName
    name: str


class Flow(NamedTuple):
    """Where a value comes from."""

    sources: frozenset[SourceColumn] = frozenset()
    is_copy: bool = False
    is_sure: bool = True
    """False if it may have other sources too."""


CONSTANT = Flow()
UNSURE = Flow(is_sure=False)


def computed(flows: Iterable[Flow]) -> Flow:
    """A new value, made from these."""
    sources: set[SourceColumn] = set()
    is_sure = True
    for flow in flows:
        sources |= flow.sources
        is_sure &= flow.is_sure
    return Flow(frozenset(sources), is_sure=is_sure)


def either(*flows: Flow) -> Flow:
    """One of these values, as in a UNION."""
    return computed(flows)._replace(is_copy=all(flow.is_copy for flow in flows))


class Rest(NamedTuple):
    """The columns whose names are not known. Each is the column of its name in all of `tables`."""

    tables: tuple[TableName, ...] = ()
    flow: Flow = CONSTANT
    """What else each is made from, as the fields of a struct are from the struct."""
    left_out: frozenset[str] = frozenset()

    def column(self, name: str) -> Flow:
        sources = self.flow.sources.union(SourceColumn(table, name) for table in self.tables)
        is_copy = bool(self.tables) and self.flow == CONSTANT
        return Flow(sources, is_copy, self.flow.is_sure)


class OutputColumn(NamedTuple):
    """A column of a result. `name` is folded, and empty for one such as `SUM(x)`."""

    name: str
    flow: Flow
    is_placed: bool = True
    """False if it stands among unknown columns, in an unknown order."""


@dataclass
class Outputs:
    """The columns of a table or of a query's result, in their order."""

    items: list[OutputColumn | Rest] = field(default_factory=list)
    _by_name: dict[str, Flow] | None = None

    @property
    def rests(self) -> list[Rest]:
        return [item for item in self.items if isinstance(item, Rest)]

    @property
    def columns(self) -> list[OutputColumn]:
        return [item for item in self.items if isinstance(item, OutputColumn)]

    def by_name(self) -> dict[str, Flow]:
        if self._by_name is None:
            found = self._by_name = {}
            for name, flow, _ in self.columns:
                if name:
                    found[name] = either(found[name], flow) if name in found else flow
        return self._by_name

    def rests_with(self, name: str) -> list[Rest]:
        return [rest for rest in self.rests if name not in rest.left_out]

    def find(self, name: str) -> Flow | None:
        """None if it has no such column, or if several of its unknown parts might."""
        if name in self.by_name():
            return self.by_name()[name]
        rests = self.rests_with(name)
        return rests[0].column(name) if len(rests) == 1 else None

    def at(self, position: int) -> Flow:
        placed = _placed(self.items)
        return placed[position].flow if 0 <= position < len(placed) else UNSURE

    def whole(self) -> Flow:
        """A value that is made from all of its columns."""
        flows = [column.flow for column in self.columns]
        for rest in self.rests:
            flows.append(rest.flow._replace(is_sure=rest.flow.is_sure and not rest.tables))
        return computed(flows)

    def without(self, names: set[str]) -> "Outputs":
        items: list[OutputColumn | Rest] = []
        for item in self.items:
            if isinstance(item, Rest):
                items.append(item._replace(left_out=item.left_out | names))
            elif item.name not in names:
                items.append(item)
        return Outputs(items)

    def known_only(self) -> "Outputs":
        """For where a name that it does not list may as well be NULL as a column of its table."""
        return Outputs([*self.columns, *(r._replace(tables=(), flow=UNSURE) for r in self.rests)])

    def renamed(self, names: Sequence[str]) -> "Outputs":
        """As by `AS t(a, b)`, which names its first columns."""
        if not names:
            return self
        placed = _placed(self.items)
        items: list[OutputColumn | Rest] = []
        if len(placed) >= len(names):
            items += [
                OutputColumn(name, old.flow) for name, old in zip(names, placed, strict=False)
            ]
            return Outputs(items + self.items[len(names) :])
        rests = self.rests
        unplaced = UNSURE
        if len(rests) == len(self.items) - len(placed) == 1 and not rests[0].tables:
            unplaced = rests[0].flow
        flows = [old.flow for old in placed] + [unplaced] * (len(names) - len(placed))
        items += map(OutputColumn, names, flows)
        return Outputs(items)


def unknown_outputs() -> Outputs:
    return Outputs([Rest(flow=UNSURE)])


def table_outputs(table: TableName, known: KnownColumns) -> Outputs:
    items: list[OutputColumn | Rest] = []
    for name in known.names:
        flow = Flow(frozenset([SourceColumn(table, name)]), is_copy=True)
        items.append(OutputColumn(name, flow, is_placed=not known.may_have_more))
    if known.may_have_more:
        items.append(Rest((table,)))
    return Outputs(items)


def united(left: Outputs, right: Outputs) -> Outputs:
    """A UNION pairs columns by position. Where that is not known, it is taken from their names."""
    head = list(zip(_placed(left.items), _placed(right.items), strict=False))
    left_items = left.items[len(head) :]
    right_items = right.items[len(head) :]
    tail = []
    if left.rests or right.rests:
        tail = list(zip(_placed(left_items[::-1]), _placed(right_items[::-1]), strict=False))
    middle = Outputs(left_items[: len(left_items) - len(tail)])
    others = Outputs(right_items[: len(right_items) - len(tail)])
    items: list[OutputColumn | Rest] = [_paired(*pair) for pair in head]
    if middle.rests and others.rests:
        items += united_by_name(middle, others).items
    elif middle.items:
        for column in middle.columns:
            flow = others.by_name().get(column.name, UNSURE)
            items.append(column._replace(flow=either(column.flow, flow)))
        items += [Rest(flow=UNSURE)] if middle.rests else []
    items += [_paired(*pair) for pair in reversed(tail)]
    return Outputs(items)


def united_by_name(left: Outputs, right: Outputs) -> Outputs:
    is_placed = not (left.rests or right.rests)
    items: list[OutputColumn | Rest] = []
    for name in {**left.by_name(), **right.by_name()}:
        flows = []
        for side in (left, right):
            flows.append(side.find(name) or (UNSURE if side.rests_with(name) else CONSTANT))
        items.append(OutputColumn(name, either(*flows), is_placed))
    rests = left.rests + right.rests
    if len(left.rests) > 1 or len(right.rests) > 1:
        items.append(Rest(flow=UNSURE))
    elif rests:
        tables = tuple(dict.fromkeys(table for rest in rests for table in rest.tables))
        left_out = frozenset.intersection(*(rest.left_out for rest in rests))
        items.append(Rest(tables, computed(rest.flow for rest in rests), left_out))
    return Outputs(items)


def _paired(left: OutputColumn, right: OutputColumn) -> OutputColumn:
    return OutputColumn(left.name, either(left.flow, right.flow))


def _placed(items: list[OutputColumn | Rest]) -> list[OutputColumn]:
    """The first columns, as far as their positions are known."""
    found = []
    for item in items:
        if isinstance(item, Rest) or not item.is_placed:
            break
        found.append(item)
    return found
