"""Tables and columns that a query names in a function's argument, as in `IDENTIFIER('orders')`."""

import re

from sqlglot import exp
from sqlglot.errors import SqlglotError

# The functions that give a table's own columns, with the position of the argument that names it.
_TABLE_READERS = {"table_changes": 0, "query_table": 0, "remote": 1, "remotesecure": 1,
                  "cluster": 1, "clusterallreplicas": 1}  # fmt: skip
_LOOKUP = re.compile(r"dict(get\w*|has|isin)|joinget(ornull)?")


def called(node: exp.Expr) -> str:
    """The name of a function, and nothing for another node."""
    if isinstance(node, exp.Anonymous):
        return node.name.lower()
    return node.sql_name().lower() if isinstance(node, exp.Func) else ""


def is_spelled(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.lower() == "identifier" and len(node.expressions) == 1
    if isinstance(node, exp.TableFromRows):
        return isinstance(node.this, exp.Literal | exp.Parameter | exp.Column)
    return isinstance(node, exp.DynamicIdentifier) and not node.expressions


def spelled_parts(node: exp.Expr, dialect: str | None) -> list[str]:
    """The words of the name. Empty if it is only known when the query runs."""
    return _in_string(node.expressions[0] if type(node) is exp.Anonymous else node.this, dialect)


def table_name(node: exp.Expr, dialect: str | None) -> list[str] | None:
    """Of a relation in FROM. None if it is no table, and empty if it is only known when it runs."""
    if isinstance(node, exp.Table):
        if isinstance(node.this, exp.Identifier | exp.Dot):
            return [part.name for part in node.parts]
        node = node.this
    if isinstance(node, exp.Anonymous) and called(node) in _TABLE_READERS:
        for argument in node.expressions[_TABLE_READERS[called(node)] :]:
            return table_in(argument, dialect)
    return spelled_parts(node, dialect) if is_spelled(node) else None


def is_lookup(node: exp.Expr) -> bool:
    """ClickHouse's `dictGet(table, column, key)` and its like."""
    return type(node) is exp.Anonymous and bool(
        node.expressions and _LOOKUP.fullmatch(called(node))
    )


def table_in(argument: exp.Expr, dialect: str | None) -> list[str]:
    """The words of a table's name, bare or in a string. Empty if it is neither."""
    if isinstance(argument, exp.Column):
        return [part.name for part in argument.parts]
    return _in_string(argument, dialect)


def _in_string(text: exp.Expr, dialect: str | None) -> list[str]:
    if not text.is_string:
        return []
    try:
        return [part.name for part in exp.to_table(text.name, dialect=dialect).parts]
    except (SqlglotError, ValueError):
        return []
