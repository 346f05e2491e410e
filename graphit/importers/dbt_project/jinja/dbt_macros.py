"""The macros that come with dbt, most of which hide how warehouses spell a function."""

from collections.abc import Callable, Iterable
from typing import Any

from graphit.importers.dbt_project.jinja.rendering import Rendering
from graphit.importers.dbt_project.nodes import TARGET_DATABASE, TARGET_SCHEMA


def made_from(*values: Any) -> str:
    """SQL that reads these values and parses in every dialect."""
    return f"dbt_function({', '.join(str(value) for value in values if value is not None)})"


def reading(*parameters: str) -> Callable[..., str]:
    """A macro whose result is made from its arguments, except from those marked with `-`."""

    def macro(*given: Any, **named: Any) -> str:
        pairs = [*zip(parameters, given, strict=False), *named.items()]
        return made_from(*(value for name, value in pairs if name in parameters and name[0] != "-"))

    return macro


def _constant(text: Any) -> Callable[..., Any]:
    return lambda *_, **__: text


_TYPES = {"string": "text", "timestamp": "timestamp", "float": "float", "numeric": "numeric(28, 6)",
          "bigint": "bigint", "int": "integer", "boolean": "boolean"}  # fmt: skip
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"type_{name}": _constant(sql) for name, sql in _TYPES.items()},
    "current_timestamp": _constant(made_from()),
    "current_timestamp_backcompat": _constant(made_from()),
    "current_timestamp_in_utc_backcompat": _constant(made_from()),
    "snapshot_get_time": _constant(made_from()),
    "date": _constant(made_from()),
    "except": _constant("except distinct"),
    "intersect": _constant("intersect distinct"),
    "should_store_failures": _constant(False),
    "any_value": reading("expression"),
    "array_append": reading("array", "new_element"),
    "array_concat": reading("array_1", "array_2"),
    "bool_or": reading("expression"),
    "cast": reading("field", "-type"),
    "cast_bool_to_text": reading("field"),
    "date_trunc": reading("-datepart", "date"),
    "dateadd": reading("-datepart", "interval", "from_date_or_timestamp"),
    "datediff": reading("first_date", "second_date", "-datepart"),
    "equals": reading("expr1", "expr2"),
    "hash": reading("field"),
    "last_day": reading("date", "-datepart"),
    "length": reading("expression"),
    "position": reading("substring_text", "string_text"),
    "replace": reading("field", "old_chars", "new_chars"),
    "right": reading("string_text", "length_expression"),
    "safe_cast": reading("field", "-type"),
    "split_part": reading("string_text", "delimiter_text", "part_number"),
}


class DbtMacros:
    """Those that take more than a line, or that ask about the node."""

    def __init__(self, rendering: Rendering) -> None:
        self._rendering = rendering
        self.run_query = rendering.runs_query("run_query")
        self.load_result = rendering.needs_warehouse("load_result")
        self.get_columns_in_query = rendering.runs_query("get_columns_in_query")
        self.get_columns_in_relation = rendering.columns_in

    def is_incremental(self) -> bool:
        self._rendering.sandbox.branches.note_setting()
        return False

    def should_full_refresh(self) -> bool:
        self._rendering.sandbox.branches.note_setting()
        return False

    def statement(self, *_: Any, caller: Callable[[], str] = str, **__: Any) -> str:
        self._rendering.queries.append(caller())
        return ""

    set_sql_header = statement

    def function(self, *names: Any) -> Any:
        return "dbt_function"

    def load_relation(self, relation: Any) -> Any:
        return self._rendering.existing(relation)

    load_cached_relation = load_relation

    def concat(self, fields: Iterable[Any]) -> str:
        return made_from(*fields)

    def array_construct(self, inputs: Iterable[Any] = (), data_type: Any = None) -> str:
        return made_from(*inputs)

    def string_literal(self, value: Any) -> str:
        return f"'{value}'"

    def escape_single_quotes(self, expression: Any) -> str:
        return str(expression).replace("'", "")

    def listagg(
        self,
        measure: Any,
        delimiter_text: Any = None,
        order_by_clause: Any = None,
        limit_num: Any = None,
    ) -> str:
        return f"array_agg({measure} {order_by_clause or ''})"

    def date_spine(self, datepart: Any, start_date: Any, end_date: Any) -> str:
        return f"select {made_from(start_date, end_date)} as date_{datepart}"

    def generate_series(self, upper_bound: Any) -> str:
        return "select 1 as generated_number"

    def generate_schema_name(self, custom_schema_name: Any = None, node: Any = None) -> str:
        return "_".join(filter(None, (TARGET_SCHEMA, custom_schema_name)))

    def generate_schema_name_for_env(self, custom_schema_name: Any, node: Any = None) -> Any:
        return custom_schema_name or TARGET_SCHEMA

    def generate_database_name(self, custom_database_name: Any = None, node: Any = None) -> Any:
        return custom_database_name or TARGET_DATABASE

    def generate_alias_name(self, custom_alias_name: Any, node: Any) -> Any:
        return custom_alias_name or node["alias"]
