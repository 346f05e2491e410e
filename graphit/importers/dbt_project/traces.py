"""What tracing finds out about a node."""

from collections.abc import Sequence
from typing import NamedTuple

from graphit.core.ids import fold
from graphit.importers.dbt_project.nodes import CatalogColumn

# A table's number, and the name of one of its columns.
Input = tuple[int, str]


class NodeColumns(NamedTuple):
    """The columns that a node is known to have."""

    columns: tuple[CatalogColumn, ...]
    may_have_more: bool

    def including(self, more: list[CatalogColumn]) -> "NodeColumns":
        by_name = {fold(each.name): each for each in self.columns}
        for each in more:
            by_name.setdefault(fold(each.name), each)
        return self._replace(columns=tuple(by_name.values()))


class ColumnTrace(NamedTuple):
    """A column that a model's SQL selects."""

    name: str
    inputs: list[Input]
    is_copy: bool
    is_sure: bool


class SqlTrace(NamedTuple):
    """What a model's SQL makes of its tables, which go by numbers. It is plain JSON."""

    columns: list[ColumnTrace]
    uses: list[Input]
    """The columns that it needs for more than its own columns' values."""
    passed_through: list[int]
    """Each column that it does not list is that column of all these tables."""
    left_out: list[str]
    may_have_more: bool
    unplaced: list[str]
    missing: list[str]
    assumed_absent: list[str]
    other_tables: list[list[str]]
    gaps: list[int]
    """The numbers of the gaps that stand in it outside of strings and comments."""
    problem: str | None

    @property
    def reads(self) -> list[Input]:
        return [*self.uses, *(each for column in self.columns for each in column.inputs)]


class ModelTrace(NamedTuple):
    """A model's trace, in which tables go by their nodes' positions."""

    sql: SqlTrace
    reasons: list[str]
    """Why it is not whole."""
    cached: dict[str, SqlTrace]
    other_reads: Sequence[Input] = ()
    """What it reads of itself, in other runs and in hooks. These show no column to exist."""
    incremental_reads: Sequence[Input] = ()
    """Those of them that each run but the first makes. These do show a column to exist."""
    other_parents: Sequence[int] = ()
    """The tables that its hooks and its Jinja's queries name."""
    namesakes: Sequence[int] = ()
    """The nodes that have the name of a table which it reads without `ref` or `source`."""
    logic: str | None = None
    """A digest of what it computes."""


def no_trace(problem: str | None, gaps: list[int] | None = None) -> SqlTrace:
    return SqlTrace([], [], [], [], True, [], [], [], [], gaps or [], problem)


def renumbered(trace: SqlTrace, numbers: list[int | None]) -> SqlTrace:
    """With other numbers for its tables. A table whose number is None is left out."""

    def moved(inputs: list[Input]) -> list[Input]:
        found = ((numbers[table], name) for table, name in inputs)
        return [(table, name) for table, name in found if table is not None]

    tables = (numbers[table] for table in trace.passed_through)
    return trace._replace(
        columns=[each._replace(inputs=moved(each.inputs)) for each in trace.columns],
        uses=moved(trace.uses),
        passed_through=[table for table in tables if table is not None],
    )
