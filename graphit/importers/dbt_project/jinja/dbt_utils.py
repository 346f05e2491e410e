"""The package dbt_utils, for a project in which it is not installed."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from graphit.core.ids import fold
from graphit.importers.dbt_project.jinja.dbt_macros import made_from, reading
from graphit.importers.dbt_project.jinja.gaps import Unknown
from graphit.importers.dbt_project.jinja.rendering import Rendering
from graphit.syntax.sql.lineage.outputs import GAP, IF_THERE

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "safe_divide": reading("numerator", "denominator"),
    "get_url_host": reading("field"),
    "get_url_path": reading("field"),
    "get_url_parameter": reading("field", "-url_parameter"),
    "width_bucket": reading("expr", "min_value", "max_value", "num_buckets"),
    "haversine_distance": reading("lat1", "lon1", "lat2", "lon2", "-unit"),
    "degrees_to_radians": reading("degrees"),
    "current_timestamp_in_utc": reading(),
    **dict.fromkeys(("log_info", "pretty_time", "pretty_log_format"), lambda *_, **__: ""),
    **dict.fromkeys(("_is_relation", "_is_ephemeral"), lambda *_, **__: ""),
}
# They tell more than the installed ones can, where columns or a query's result are not all known.
PREFERRED = ("star", "union_relations", "date_spine", "deduplicate", "get_single_value")


class DbtUtils:
    """Its macros that write columns or whole queries."""

    def __init__(self, rendering: Rendering) -> None:
        self._rendering = rendering
        self._quote = rendering.quote
        for name in ("get_single_value", "get_query_results_as_dict"):
            setattr(self, name, rendering.runs_query(f"dbt_utils.{name}"))

    def get_relations_by_pattern(
        self, schema_pattern: Any, table_pattern: Any, *_: Any, **__: Any
    ) -> Any:
        self._rendering.sandbox.gaps.searches.add((_glob(schema_pattern), _glob(table_pattern)))
        return self._rendering.needs_warehouse("dbt_utils.get_relations_by_pattern")()

    def get_relations_by_prefix(self, schema: Any, prefix: Any, *_: Any, **__: Any) -> Any:
        self._rendering.sandbox.gaps.searches.add((_glob(schema), _glob(f"{prefix}%")))
        return self._rendering.needs_warehouse("dbt_utils.get_relations_by_prefix")()

    def get_column_values(
        self, table: Any, column: Any, order_by: Any = 1, *_: Any, where: Any = None, **__: Any
    ) -> Any:
        query = f"select {column} from {table} where {where or 'true'} order by {order_by}"
        return self._rendering.runs_query("dbt_utils.get_column_values")(query)

    def generate_surrogate_key(self, field_list: Any, *more: Any) -> str:
        return made_from(*([field_list] if isinstance(field_list, str) else field_list), *more)

    surrogate_key = safe_add = safe_subtract = generate_surrogate_key

    def date_spine(self, datepart: Any, start_date: Any, end_date: Any) -> str:
        return f"select {made_from(start_date, end_date)} as date_{datepart}"

    def group_by(self, n: int) -> str:
        return "group by " + ", ".join(str(each + 1) for each in range(min(n, 10_000)))

    def slugify(self, string: Any) -> str:
        words = re.sub(r"[^a-z0-9_]", "", re.sub(r"[ -]+", "_", str(string).lower()))
        return re.sub(r"^(?=\d)", "_", words)

    def get_filtered_columns_in_relation(self, *given: Any, **named: Any) -> list[str]:
        named |= dict(zip(("from", "except"), given, strict=False))
        return self._names(named["from"], named.get("except"))

    def star(self, *given: Any, **named: Any) -> str:
        # Two of its parameters are keywords in Python.
        named |= zip(("from", "relation_alias", "except", "prefix", "suffix"), given, strict=False)
        table = f"{named['relation_alias']}." if named.get("relation_alias") else ""
        prefix = named.get("prefix") or ""
        suffix = named.get("suffix") or ""
        renames = {fold(old): new for old, new in (named.get("rename") or {}).items()}
        known = self._rendering.known_columns(named["from"])
        if known.may_have_more and not (prefix or suffix or renames):
            return table + all_but(self._rendering, named.get("except"))
        items = []
        for name in self._names(named["from"], named.get("except")):
            alias = renames.get(fold(name), f"{prefix}{name}{suffix}")
            items.append(f"{table}{self._quote(name)} as {self._quote(alias)}")
        return ", ".join(items) or "*"

    def union_relations(
        self,
        relations: Iterable[Any],
        column_override: Any = None,
        include: Any = None,
        exclude: Any = None,
        source_column_name: Any = "_dbt_source_relation",
        where: Any = None,
    ) -> str:
        branches = []
        for relation in relations:
            known = self._rendering.known_columns(relation)
            listed = {fold(each.name) for each in known.columns}
            items = [f"'' as {source_column_name}"] if source_column_name else []
            if include:
                for name in include:
                    if fold(name) in listed:
                        items.append(self._quote(name))
                    elif known.may_have_more:
                        items.append(f"{self._rendering.unknown_column()} as {self._quote(name)}")
            else:
                items.append(all_but(self._rendering, exclude))
            condition = f" where {where}" if where else ""
            branches.append(f"(select {', '.join(items)} from {relation}{condition})")
        return " union all by name ".join(branches)

    def deduplicate(self, relation: Any, partition_by: Any, order_by: Any, **_: Any) -> str:
        rank = f"row_number() over (partition by {partition_by} order by {order_by})"
        return f"select * from {relation} where {rank} = 1"

    def pivot(
        self,
        column: Any,
        values: Iterable[Any],
        alias: Any = True,
        agg: Any = "sum",
        cmp: Any = "=",
        prefix: Any = "",
        suffix: Any = "",
        then_value: Any = 1,
        else_value: Any = 0,
        quote_identifiers: Any = True,
        distinct: Any = False,
    ) -> str:
        items = []
        for value in values:
            name = f"{prefix}{value}{suffix}"
            if not quote_identifiers and not isinstance(value, Unknown):
                name = self.slugify(name)
            item = made_from(column, then_value, else_value)
            items.append(f"{item} as {self._quote(name)}" if alias else item)
        return ", ".join(items)

    def unpivot(
        self,
        relation: Any = None,
        cast_to: Any = None,
        exclude: Any = None,
        remove: Any = None,
        field_name: Any = "field_name",
        value_name: Any = "value",
        quote_identifiers: Any = False,
    ) -> str:
        kept = list(exclude or ())
        values = map(self._quote, self._names(relation, [*kept, *(remove or ())]))
        items = [*kept, f"'' as {field_name}", f"{made_from(*values)} as {value_name}"]
        return f"select {', '.join(items)} from {relation}"

    def nullcheck_table(self, relation: Any) -> str:
        return f"select * from {relation}"

    def _names(self, relation: Any, left_out: Any) -> list[str]:
        unwanted = {fold(name) for name in left_out or ()}
        names = (column.name for column in self._rendering.columns_in(relation))
        return [name for name in names if fold(name) not in unwanted]


def all_but(rendering: Rendering, names: Any) -> str:
    """A `*` without these columns, which the table need not have."""
    marked = ", ".join(rendering.quote(f"{IF_THERE}{name}") for name in names or ())
    return f"* except ({marked})" if marked else "*"


def _glob(like: Any) -> str:
    return fold(str(like)).replace("%", "*").replace("_", "?") if GAP not in str(like) else "*"
