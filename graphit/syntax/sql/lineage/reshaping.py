"""The columns of relations that are made from others' values: UNNEST, FLATTEN and PIVOT."""

import re

from sqlglot import exp

from graphit.core.ids import fold
from graphit.syntax.sql.lineage.names import SelectNames
from graphit.syntax.sql.lineage.outputs import (
    GAP,
    UNSURE,
    Flow,
    OutputColumn,
    Outputs,
    Rest,
    computed,
)


def values_outputs(values: exp.Values, names: SelectNames) -> Outputs:
    flow = computed(map(names.flow, values.expressions))
    columns = [names.notes.key(name) for name in values.alias_column_names]
    if not columns and names.notes.dialect in ("snowflake", "postgres"):
        width = len(values.expressions[0].expressions)
        columns = [f"column{position + 1}" for position in range(width)]
    return Outputs([Rest(flow=flow)]).renamed(columns)


def unnest_outputs(unnest: exp.Unnest, names: SelectNames) -> Outputs:
    key = names.notes.key
    flows = [computed([names.flow(array)]) for array in unnest.expressions]
    whole = computed(flows)
    columns = [key(name) for name in unnest.alias_column_names or [unnest.alias] if name]
    if len(flows) != len(columns):
        flows = [whole] * len(columns)
    items: list[OutputColumn | Rest] = list(map(OutputColumn, columns, flows))
    offset = unnest.args.get("offset")
    if offset:
        name = offset.name if isinstance(offset, exp.Expr) else "offset"
        items.append(OutputColumn(key(name), whole))
    # The elements may be structs, whose fields are then columns.
    fields = _written_columns(unnest, names, whole)
    if fields and len(columns) == 1:
        names.notes.rows[columns[0], whole] = Outputs([*fields])
    if fields and not columns:
        items[:0] = fields
    elif not columns or (names.notes.dialect == "bigquery" and not _is_used(columns[0], unnest)):
        items.append(Rest(flow=whole))
    elif names.notes.dialect == "bigquery":
        names.structs.append(whole)
    return Outputs(items)


def _written_columns(unnest: exp.Unnest, names: SelectNames, whole: Flow) -> list[OutputColumn]:
    """In an array that is written out, each field is made from the values in its position."""
    fields = [names.notes.key(name) for name in _written_fields(unnest)]
    rows = unnest.expressions[0].expressions
    are_rows = all(isinstance(row, exp.Struct | exp.Tuple) for row in rows)
    if not are_rows or {len(row.expressions) for row in rows} != {len(fields)}:
        return [OutputColumn(name, whole) for name in fields]
    values = zip(*(row.expressions for row in rows), strict=True)
    flows = (computed(map(names.flow, each)) for each in values)
    return list(map(OutputColumn, fields, flows))


def _written_fields(unnest: exp.Unnest) -> list[str]:
    """Those of `[STRUCT(1 AS x), …]`, or of `ARRAY<STRUCT<x INT64>>[…]`."""
    array = unnest.expressions[0]
    if isinstance(array, exp.Cast):
        element = next(iter(array.to.expressions), array.to)
        return [each.name for each in element.expressions if isinstance(each, exp.ColumnDef)]
    if isinstance(array, exp.Array) and array.expressions:
        first = array.expressions[0]
        fields = first.expressions if isinstance(first, exp.Struct) else []
        return [each.name for each in fields if isinstance(each, exp.PropertyEQ | exp.Column)]
    return []


def indexed_outputs(node: exp.AtIndex, names: SelectNames) -> Outputs:
    """Of Redshift's `t.items AS item AT position`."""
    flow = computed([names.flow(node.this.unalias())])
    given = (node.this.alias_or_name, node.expression.name)
    return Outputs([OutputColumn(names.notes.key(name), flow) for name in given])


def array_outputs(node: exp.Expr, array: Flow, names: SelectNames) -> Outputs:
    """Of an array that stands in FROM without UNNEST."""
    element = computed([array])
    alias = names.notes.key(node.alias or node.name)
    return Outputs([OutputColumn(alias, element), Rest(flow=element)])


def _is_used(alias: str, unnest: exp.Unnest) -> bool:
    columns = (unnest.parent_select or unnest).find_all(exp.Column)
    return any(fold(column.parts[0].name) == alias for column in columns)


def pivoted(source: Outputs, alias: str, pivot: exp.Pivot, around: SelectNames) -> Outputs:
    names = SelectNames(around.notes, around.outer, around.subquery, [(alias, source)])
    key = names.notes.key
    fields = [each for each in pivot.fields if isinstance(each, exp.In)]
    made: list[OutputColumn | Rest] = []
    if pivot.args.get("unpivot"):
        read = [value for each in fields for value in each.expressions]
        for each in fields:
            made.append(OutputColumn(key(each.this.name), computed(map(names.flow, read))))
        targets = [name for each in pivot.expressions for name in each.find_all(exp.Identifier)]
        for position, target in enumerate(targets):
            values = [_part_of(value.unalias(), position) for value in read]
            made.append(OutputColumn(key(target.name), computed(map(names.flow, values))))
    else:
        read = [*pivot.expressions, *(each.this for each in fields)]
        keys = [names.flow(each.this) for each in fields]
        flows = [computed([names.flow(each), *keys]) for each in pivot.expressions]
        is_listed = not any(each.find(exp.PivotAny, exp.Query) for each in fields)
        for query in filter(None, (each.find(exp.Query) for each in fields)):
            names.notes.row_inputs |= names.flow(query).sources
        columns = pivot.args.get("columns") or ()
        if flows and columns and is_listed and not any(GAP in n.name for n in columns):
            for position, name in enumerate(columns):
                made.append(OutputColumn(key(name.name), flows[position % len(flows)]))
        else:
            made.append(Rest(flow=computed(flows) if flows else UNSURE))
    used = {key(column.name) for each in read for column in each.find_all(exp.Column)}
    kept = source.without(used)
    if not pivot.args.get("unpivot"):
        names.notes.decides_rows(kept)
    result = Outputs(kept.items + made)
    return result.renamed([key(name) for name in pivot.alias_column_names])


def matched(source: Outputs, match: exp.MatchRecognize, around: SelectNames) -> Outputs:
    """Of MATCH_RECOGNIZE. Each variable of its pattern stands for rows of `source`."""
    names = SelectNames(around.notes, around.outer, around.subquery, [("", source)])
    pattern = match.args.get("pattern")
    for variable in re.findall(r"\w+", pattern.name if pattern else ""):
        names.row_variables[fold(variable)] = source
    keys = match.args.get("partition_by") or []
    deciders = filter(None, (*keys, match.args.get("order"), *(match.args.get("define") or ())))
    names.notes.row_inputs |= computed(map(names.flow, deciders)).sources
    measures = [each.this for each in match.args.get("measures") or ()]
    is_each_row = match.text("rows").upper().startswith("ALL")
    own = measures if is_each_row else [*keys, *measures]
    made = [OutputColumn(names.notes.key(e.alias_or_name), names.flow(e.unalias())) for e in own]
    return Outputs([*(source.items if is_each_row else ()), *made])


def _part_of(value: exp.Expr, position: int) -> exp.Expr:
    """`UNPIVOT ((a, b) FOR k IN ((a1, b1), …))` fills each column from its part of each tuple."""
    parts: list[exp.Expr] = value.expressions if isinstance(value, exp.Tuple) else []
    return parts[position] if position < len(parts) else value
