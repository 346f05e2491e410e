"""Quicker ways to write the same joins. A warehouse reorders inner joins, but seldom left ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlglot import exp

from graphit.core.ids import fold
from graphit.planner.markers import conjuncts
from graphit.planner.nodes import Joining, ScanNode

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.ILike)


def with_inner_joins(
    joins: Sequence[Joining], conditions: Iterable[exp.Expr]
) -> tuple[Joining, ...]:
    """A left join is an inner one where a later test drops each row that found no match."""
    if any(join.kind == "full" for join in joins):
        return tuple(joins)
    needed = {alias for each in conditions for alias in aliases_needed_by(each)}
    shaped = []
    for join in reversed(joins):
        if join.kind == "left" and fold(join.alias) in needed:
            join = replace(join, kind="inner")
        if join.kind == "inner" and join.on:
            needed |= aliases_needed_by(join.on)
        shaped.append(join)
    return tuple(reversed(shaped))


def lookup_chains(joins: Iterable[Joining]) -> list[list[Joining]]:
    """Runs of left joins whose tables give the same rows if they are joined to each other first."""
    chains: list[list[Joining]] = []
    for join in joins:
        if chains and _extends(chains[-1], join):
            chains[-1].append(join)
        else:
            chains.append([join])
    return chains


def _extends(chain: list[Joining], join: Joining) -> bool:
    if not (join.on and _is_lookup(chain[0]) and _is_lookup(join)):
        return False
    earlier = {fold(each.alias) for each in chain}
    read = {_alias_of(column) for column in join.on.find_all(exp.Column)}
    if not read <= {*earlier, fold(join.alias)}:
        return False
    # A test that NULLs can pass would match a row for which the chain found nothing.
    return not earlier.isdisjoint(aliases_needed_by(join.on))


def _is_lookup(join: Joining) -> bool:
    return join.kind == "left" and not join.alters_rows and isinstance(join.right, ScanNode)


def aliases_needed_by(condition: exp.Expr) -> set[str]:
    """Those, folded, that must have a row for it to be true."""
    values = (value for test in conjuncts(condition) for value in _never_null(test))
    return {alias for value in values if (alias := _alias_of(value))}


def _never_null(test: exp.Expr) -> list[exp.Expr]:
    """The operands that are not NULL where the test is true."""
    if isinstance(test, _COMPARISONS):
        # `x > ALL (…)` is true of no rows, whatever x is.
        return [] if test.find(exp.All, exp.Any) else [test.this, test.expression]
    if isinstance(test, exp.Between | exp.In):
        return [test.this]
    if isinstance(test, exp.Not) and isinstance(negated := test.this.unnest(), exp.Is):
        is_null_test = isinstance(negated.expression, exp.Null) and not negated.args.get("negate")
        return [negated.this] if is_null_test else []
    return [test]


def _alias_of(value: exp.Expr) -> str | None:
    """Of a column, by itself or cast."""
    while isinstance(value, exp.Paren | exp.Cast):
        value = value.this
    return fold(value.table) if isinstance(value, exp.Column) and not value.db else None
