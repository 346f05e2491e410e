"""The columns of a model that its config names, and that dbt cannot build it without."""

from collections.abc import Iterator
from typing import Any

from sqlglot import exp

from graphit.core.ids import fold
from graphit.importers.dbt_project.nodes import DbtNode
from graphit.importers.dbt_project.statements import words_in
from graphit.importers.dbt_project.traces import NodeColumns
from graphit.syntax.sql.parser import SqlError, parse_query

# These hold nothing but columns and expressions.
_KEYS = ("unique_key", "updated_at", "check_cols")
# These hold other words too, so they show no column to exist.
_LAYOUT = ("partition_by", "partitioned_by", "cluster_by", "clustered_by", "liquid_clustered_by",
           "order_by", "primary_key", "sort", "dist", "indexes", "event_time",
           "merge_update_columns", "incremental_predicates", "predicates",
           "engine", "ttl", "sharding_key", "zorder")  # fmt: skip
COLUMN_CONFIGS = (*_KEYS, *_LAYOUT, "strategy")
_UNUSED_BY_STRATEGY = {"timestamp": "check_cols"}


def configured_columns(node: DbtNode, known: NodeColumns, dialect: str | None) -> list[str]:
    materialized = node.config.get("materialized") if node.kind == "model" else "snapshot"
    if materialized in (None, "view", "ephemeral"):
        return []
    unused = _UNUSED_BY_STRATEGY.get(str(node.config.get("strategy")))
    keys = [] if materialized == "table" else [key for key in _KEYS if key != unused]
    expressions = [text for key in keys for text in _texts(node.config.get(key)) if text != "all"]
    named = [name for text in expressions for name in _columns_in(text, dialect)]
    layout = [text for key in _LAYOUT for text in _texts(node.config.get(key))]
    words = words_in(" ".join(layout)).union(map(fold, (*layout, *expressions, *named)))
    found = [each.name for each in known.columns if fold(each.name) in words]
    return [*found, *named] if known.may_have_more else found


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([value.get("field"), value.get("columns")])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def _columns_in(expression: str, dialect: str | None) -> list[str]:
    try:
        tree = parse_query(f"select {expression}", dialect)
    except SqlError:
        return []
    return [each.name for each in tree.find_all(exp.Column) if not each.table]
