"""A plan as one sqlglot SELECT, with a CTE for each named result."""

from collections.abc import Iterable

from sqlglot import exp

from graphit.core.ids import fold
from graphit.planner.dialects import SqlWriter
from graphit.planner.dialects.series import RECURSIVE_COLUMNS, series
from graphit.planner.fresh_names import FreshNames
from graphit.planner.join_shapes import lookup_chains
from graphit.planner.nodes import (
    AggregateNode,
    CteNode,
    Joining,
    OrderLimitNode,
    ProjectNode,
    ResultNode,
    RowsNode,
    ScanNode,
    SeriesNode,
    UnionNode,
)
from graphit.planner.references import Output

_WAYS = {
    "left": {"side": "LEFT"},
    "full": {"side": "FULL", "kind": "OUTER"},
    "inner": {"kind": "INNER"},
    "cross": {"kind": "CROSS"},
}
# A key of a table's `meta`: it is one of the plan's CTEs.
_IS_CTE = "graphit_cte"


class Renderer:
    """Renders one plan."""

    def __init__(self, writer: SqlWriter) -> None:
        self._writer = writer
        self._ctes: dict[CteNode, exp.Expr] = {}

    def plan(self, plan: OrderLimitNode) -> exp.Select:
        select = self._result(plan.input)
        assert isinstance(select, exp.Select)
        if plan.order:
            select.set("order", exp.Order(expressions=[each.copy() for each in plan.order]))
        if plan.limit:
            select.limit(plan.limit, copy=False)
        ctes = [self._cte(cte, query) for cte, query in self._ctes.items()]
        if ctes:
            is_recursive = any(cte.args["alias"].columns for cte in ctes)
            # Oracle recurses without the word.
            says_so = is_recursive and self._writer.target != "oracle"
            select.set("with_", exp.With(expressions=ctes, recursive=says_so or None))
            self._hide_no_table(select, ctes)
        return select

    def rows(self, rows: RowsNode, values: Iterable[exp.Expr]) -> exp.Select:
        select = exp.Select(expressions=list(values)).from_(self._source(rows.source), copy=False)
        # DuckDB runs left joins as they are written, each over all the rows of the first table.
        if self._writer.target == "duckdb":
            select.set("joins", [self._chain(*each) for each in lookup_chains(rows.joins)])
        else:
            select.set("joins", [self._join(each) for each in rows.joins])
        if rows.conditions:
            select.where(*(each.copy() for each in rows.conditions), copy=False)
        return select

    def _result(self, node: ResultNode, name: str = "") -> exp.Expr:
        match node:
            case AggregateNode(rows, keys, values):
                select = self.rows(rows, self._aliased((*keys, *values)))
                # A constant would be taken for the number of a column.
                if varying := [key.value.copy() for key in keys if key.value.find(exp.Column)]:
                    select.set("group", exp.Group(expressions=varying))
                return select
            case ProjectNode(source, outputs, is_distinct):
                if source is None:
                    return exp.Select(expressions=self._aliased(outputs))
                select = self.rows(source, self._aliased(outputs))
                return select.distinct(distinct=is_distinct, copy=False)
            case UnionNode(inputs):
                first, *others = (self._result(each) for each in inputs)
                for other in others:
                    first = exp.Union(this=first, expression=other, distinct=True)
                return first
            case SeriesNode(bounds, grain):
                return series(self._source(bounds), self._table(name), grain, self._writer.target)

    def _cte(self, cte: CteNode, query: exp.Expr) -> exp.CTE:
        """Some warehouses want a recursive one's columns listed."""
        alias = exp.TableAlias(this=self._writer.identifier(cte.name))
        if isinstance(cte.input, SeriesNode) and isinstance(query, exp.Union):
            alias.set("columns", [exp.to_identifier(name) for name in RECURSIVE_COLUMNS])
        return exp.CTE(this=query, alias=alias)

    def _aliased(self, outputs: Iterable[Output]) -> list[exp.Expr]:
        return [
            exp.Alias(this=value.copy(), alias=self._writer.identifier(name))
            for name, value in outputs
        ]

    def _source(self, source: ScanNode | CteNode, alias: str | None = None) -> exp.Expr:
        if isinstance(source, ScanNode):
            return source.source.copy()
        if source not in self._ctes:
            self._ctes[source] = self._result(source.input, source.name)
        table = self._table(source.name)
        if alias not in (None, source.name):
            table.set("alias", exp.TableAlias(this=self._writer.identifier(alias or "")))
        return table

    def _table(self, name: str) -> exp.Table:
        table = exp.Table(this=self._writer.identifier(name))
        table.meta[_IS_CTE] = True
        return table

    def _join(self, join: Joining) -> exp.Join:
        on = join.on.copy() if join.on else None
        return exp.Join(this=self._source(join.right, join.alias), on=on, **_WAYS[join.kind])

    def _chain(self, first: Joining, *further: Joining) -> exp.Join:
        join = self._join(first)
        if further:
            join.this.set("joins", [self._join(each) for each in further])
            join.set("this", exp.Subquery(this=join.this))
        return join

    def _hide_no_table(self, select: exp.Select, ctes: list[exp.CTE]) -> None:
        """A CTE that has the name of a table in the warehouse gets another."""
        tables = list(select.find_all(exp.Table))
        physical = {fold(each.name) for each in tables if _IS_CTE not in each.meta}
        fresh = FreshNames([*physical, *(cte.alias for cte in ctes)])
        for cte in ctes:
            old = cte.alias
            if fold(old) not in physical:
                continue
            new = self._writer.identifier(fresh(old))
            cte.args["alias"].set("this", new)
            for table in tables:
                if _IS_CTE in table.meta and table.name == old:
                    table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this))
                    table.set("this", new.copy())
