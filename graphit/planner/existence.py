"""Conditions on rows. One across a to-many join becomes EXISTS, so that no row is repeated."""

from collections import defaultdict
from collections.abc import Iterable

from sqlglot import exp

from graphit.core.errors import RefusedError
from graphit.core.ids import fold
from graphit.planner.join_shapes import aliases_needed_by
from graphit.planner.markers import meanings_in, rewritten
from graphit.planner.nodes import RowsNode
from graphit.planner.references import PerEntity, Period
from graphit.planner.rendering import Renderer
from graphit.planner.routing import Router
from graphit.semantic.join_graph import Route


def routed_conditions(router: Router, conditions: Iterable[exp.Expr]) -> list[exp.Expr]:
    """Conditions across the same to-many join are met by the same row of it."""
    routed = []
    across: dict[Route, list[exp.Expr]] = defaultdict(list)
    for condition in conditions:
        crossings = {_crossing(route) for route in router.routes_of(condition, may_repeat=True)}
        crossings.discard(())
        if router.ignores_repeats or len(crossings) != 1:
            routed.append(router.routed(condition))
        else:
            across[crossings.pop()].append(condition)
    return routed + [_exists(router, route, each) for route, each in across.items()]


def _crossing(route: Route) -> Route:
    """Up to the first step on which rows may multiply. Empty if there is none."""
    return next((route[: n + 1] for n, step in enumerate(route) if not step.is_to_one), ())


def _exists(router: Router, crossing: Route, conditions: list[exp.Expr]) -> exp.Expr:
    beyond: dict[Route, None] = {}
    router.join(crossing[:-1])
    for route in router.routes_of(exp.and_(*conditions), may_repeat=True):
        if route[: len(crossing)] == crossing:
            beyond.update((route[: n + 1], None) for n in range(len(crossing), len(route)))
        else:
            router.join(route)
    first = router.joining(crossing)
    assert first.on
    joins = tuple(router.joining(route) for route in beyond)
    tests = [_self_contained(router, router.aliased(each)) for each in conditions]

    def exists(rows: RowsNode) -> exp.Expr:
        return exp.Exists(this=Renderer(router.planning.writer).rows(rows, [exp.Literal.number(1)]))

    found = exists(RowsNode(first.right, joins, (first.on, *tests)))
    aliases = {first.alias, *(join.alias for join in joins)}

    def is_inside(node: exp.Expr) -> bool:
        return isinstance(node, exp.Column) and node.table in aliases

    needed = aliases_needed_by(exp.and_(*tests))
    if first.kind == "inner" or not needed.isdisjoint(map(fold, aliases)):
        return found
    # As after a left join, a row with no match is tested against NULLs.
    on_nulls = (rewritten(t, lambda node: exp.Null() if is_inside(node) else None) for t in tests)
    unmatched = exp.Not(this=exists(RowsNode(first.right, (), (first.on,))))
    return exp.or_(found, exp.and_(unmatched, *on_nulls))


def _self_contained(router: Router, condition: exp.Expr) -> exp.Expr:
    calendar = router.planning.calendar
    needs_a_join = any(calendar.custom(each.name) for each in meanings_in(condition, Period))
    if needs_a_join or any(meanings_in(condition, PerEntity)):
        raise RefusedError(
            f"`{router.subject}` cannot be filtered by PER or a calendar's period across a join "
            "on which one row matches many."
        )
    return condition
