"""The FROM and WHERE of one SELECT, while they are put together."""

from collections.abc import Iterable

from sqlglot import exp

from graphit.planner.calendar import cut_to
from graphit.planner.calendar_tables import calendar_lookup
from graphit.planner.context import Planning
from graphit.planner.fresh_names import FreshNames
from graphit.planner.join_shapes import with_inner_joins
from graphit.planner.markers import meaning_of, operand_of, rewritten
from graphit.planner.nodes import CteNode, Joining, JoinKind, RowsNode, ScanNode
from graphit.planner.references import Cut, Output, PerEntity, Period
from graphit.planner.terms import with_fill


class RowSet:
    """Rows to which lookups are joined as expressions need them."""

    def __init__(
        self,
        planning: Planning,
        source: ScanNode | CteNode,
        joins: Iterable[Joining] = (),
        conditions: Iterable[exp.Expr] = (),
        per_entity_join: JoinKind = "left",
    ) -> None:
        self._per_entity_join = per_entity_join
        self.planning = planning
        self._source = source
        self._joins = list(joins)
        self._conditions: list[exp.Expr] = []
        own = source.table if isinstance(source, ScanNode) else source.name
        self._fresh = FreshNames([own, *(join.alias for join in self._joins)])
        self._lookups: dict[tuple[object, exp.Expr], str] = {}
        self.where(conditions)

    def node(self) -> RowsNode:
        conditions = tuple(dict.fromkeys(self._conditions))
        return RowsNode(self._source, with_inner_joins(self._joins, conditions), conditions)

    def where(self, conditions: Iterable[exp.Expr]) -> None:
        self._conditions += [self.resolved(each) for each in conditions]

    def join(self, cte: CteNode, kind: JoinKind, on: exp.Expr | None, purpose: str) -> None:
        self._joins.append(Joining(cte, cte.name, kind, on, purpose))

    def join_again(self, cte: CteNode, alias: str, on: exp.Expr, purpose: str) -> None:
        """Under an alias from `fresh_alias`, since it may be joined several times."""
        self._joins.append(Joining(cte, alias, "inner", on, purpose))

    def fresh_alias(self, wish: str) -> str:
        return self._fresh(wish)

    def outputs(self, outputs: Iterable[Output]) -> tuple[Output, ...]:
        return tuple(Output(name, self.resolved(value)) for name, value in outputs)

    def resolved(self, tree: exp.Expr) -> exp.Expr:
        """With its periods and its metrics for each entity as plain SQL."""

        def change(node: exp.Expr) -> exp.Expr | None:
            meaning = meaning_of(node)
            if isinstance(meaning, Period):
                return self._period(meaning.name, self.resolved(operand_of(node)))
            if isinstance(meaning, PerEntity):
                return self._per_entity(meaning, self.resolved(operand_of(node)))
            return None

        return rewritten(tree, change)

    def _period(self, name: str, time: exp.Expr) -> exp.Expr:
        planning = self.planning
        if not planning.calendar.custom(name):
            return planning.calendar.period_of(time, name)
        if (name, time) not in self._lookups:
            days = calendar_lookup(planning, name)
            alias = self._lookups[name, time] = self._fresh(days.name)
            day = cut_to(time, planning.calendar.needs(name))
            on = planning.column(alias, "calendar_day").eq(day)
            self._joins.append(Joining(days, alias, "left", on, f"for its {name}"))
        return planning.column(self._lookups[name, time], "period_name")

    def _per_entity(self, lookup: PerEntity, key: exp.Expr) -> exp.Expr:
        planning = self.planning
        if (lookup, key) not in self._lookups:
            cut = Cut(groupings=(Output(FreshNames([lookup.name])("entity"), lookup.key),))
            result = planning.plan([Output(lookup.name, lookup.formula)], cut)
            cte = planning.named(result, f"{lookup.name}_by_key", "a metric for each entity")
            alias = self._lookups[lookup, key] = self._fresh(cte.name)
            on = planning.column(alias, cut.keys[0]).eq(key)
            self._joins.append(Joining(cte, alias, self._per_entity_join, on, "to filter on it"))
        return with_fill(planning.column(self._lookups[lookup, key], lookup.name), lookup.formula)
