"""The walk through a query: its CTEs, the branches of its unions, its FROM and its select list."""

from collections.abc import Mapping

from sqlglot import exp

from graphit.core.ids import fold
from graphit.syntax.sql.lineage.names import SelectNames
from graphit.syntax.sql.lineage.notes import TraceNotes
from graphit.syntax.sql.lineage.outputs import (
    CONSTANT,
    GAP,
    UNSURE,
    Flow,
    KnownColumns,
    OutputColumn,
    Outputs,
    Rest,
    SourceColumn,
    TableName,
    computed,
    either,
    table_outputs,
    united,
    united_by_name,
    unknown_outputs,
)
from graphit.syntax.sql.lineage.reshaping import (
    array_outputs,
    indexed_outputs,
    matched,
    pivoted,
    unnest_outputs,
    values_outputs,
)
from graphit.syntax.sql.lineage.spelled_names import table_name
from graphit.syntax.sql.lineage.stars import expanded
from graphit.syntax.sql.lineage.table_functions import function_outputs, makes_columns

Ctes = dict[str, Outputs]
# In these, a name means a column of the result before it means one of a table.
_CLAUSES_AFTER_SELECT = ("group", "having", "qualify", "order", "sort", "cluster", "distribute")
_CLAUSES_BEFORE_SELECT = ("prewhere", "where", "connect", "limit", "offset")
_JOINED_PARTS = ("this", "using", "expressions", "pivots")
# They hold no data of anyone's.
_BUILT_IN_TABLES = {("system", "numbers"): "number", ("system", "one"): "dummy", ("dual",): "dummy"}
_RECURSION_ROUNDS = 4


class QueryTracer:
    """Gives the outputs of a query, and notes what else the query reads."""

    def __init__(self, dialect: str | None, tables: Mapping[TableName, KnownColumns]) -> None:
        fields = {
            SourceColumn(t, name) for t, each in tables.items() for name in each.struct_fields
        }
        self.notes = TraceNotes(dialect, set(tables), fields)
        self._tables = tables
        self._recursion_depth = 0

    def query(self, node: exp.Expr, ctes: Ctes, outer: SelectNames | None) -> Outputs:
        if clause := node.args.get("with_"):
            ctes = dict(ctes)
            self._with(clause, ctes, outer)
        if isinstance(node, exp.Select):
            return self._select(node, ctes, outer)
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, ctes, outer)
        if isinstance(node, exp.Subquery | exp.Paren):
            return self.query(node.this, ctes, outer)
        names = self._names(ctes, outer)
        if isinstance(node, exp.Values | exp.Table):
            return self._read(node, names, ctes)
        # Such as DuckDB's PIVOT statement, whose columns depend on the rows.
        for table in node.find_all(exp.Table):
            self._table([part.name for part in table.parts], ctes)
        return unknown_outputs()

    def _names(self, ctes: Ctes, outer: SelectNames | None) -> SelectNames:
        return SelectNames(self.notes, outer, lambda node, names: self.query(node, ctes, names))

    def _with(self, clause: exp.With, ctes: Ctes, outer: SelectNames | None) -> None:
        for cte in clause.expressions:
            if cte.args.get("scalar"):
                continue
            name = fold(cte.alias)
            columns = [self.notes.key(each) for each in cte.alias_column_names]
            body = cte.this.unnest()
            self.notes.tables.add((name,))
            if isinstance(body, exp.Union) and name not in ctes and self._reads(body, name):
                ctes[name] = self._recursive(body, name, columns, ctes, outer)
            else:
                ctes[name] = self.query(cte.this, ctes, outer).renamed(columns)

    def _reads(self, union: exp.Union, name: str) -> bool:
        clause = union.find_ancestor(exp.With)
        if (name,) in self._tables and not (clause and clause.recursive):
            return False
        return any(not t.db and fold(t.name) == name for t in union.expression.find_all(exp.Table))

    def _recursive(
        self, body: exp.Union, name: str, columns: list[str], ctes: Ctes, outer: SelectNames | None
    ) -> Outputs:
        if self._recursion_depth > 1:
            return unknown_outputs()
        self._recursion_depth += 1
        outputs = self.query(body.this, {**ctes, name: unknown_outputs()}, outer).renamed(columns)
        # Each round lets a value move on by one column.
        for _ in range(_RECURSION_ROUNDS + len(outputs.items)):
            before = outputs
            outputs = self.query(body, {**ctes, name: before}, outer).renamed(columns)
            if outputs.items == before.items:
                break
        self._recursion_depth -= 1
        return outputs

    def _set_operation(
        self, node: exp.SetOperation, ctes: Ctes, outer: SelectNames | None
    ) -> Outputs:
        # A loop, since hundreds of branches are not rare.
        chain = [node]
        while isinstance(chain[-1].this, exp.SetOperation) and not chain[-1].this.args.get("with_"):
            chain.append(chain[-1].this)
        result = self.query(chain[-1].this, ctes, outer)
        for step in reversed(chain):
            branch = self.query(step.expression, ctes, outer)
            if not step.args.get("by_name"):
                self._note_pairing(result, branch)
            if step.args.get("distinct") or isinstance(step, exp.Intersect):
                self.notes.decides_rows(result)
                self.notes.decides_rows(branch)
            if isinstance(step, exp.Except):
                self.notes.decides_rows(branch)
            elif step.args.get("by_name"):
                result = united_by_name(result.known_only(), branch.known_only())
            else:
                result = united(result, branch)
        return result

    def _note_pairing(self, left: Outputs, right: Outputs) -> None:
        self.notes.paired |= left.whole().sources | right.whole().sources
        if not left.rests and not right.rests and len(left.items) != len(right.items):
            self.notes.uneven_union = (len(left.items), len(right.items))

    def _select(self, select: exp.Select, ctes: Ctes, outer: SelectNames | None) -> Outputs:
        names = self._names(ctes, outer)
        names.windows = {fold(each.name): each for each in select.args.get("windows") or ()}
        names.is_hierarchy = bool(select.args.get("connect"))
        joined = self._from(select, names, ctes)
        if self.notes.dialect == "clickhouse":
            names.aliases = _clickhouse_aliases(select)
        result = Outputs()
        names.is_selecting = True
        group_keys = Outputs()
        for item in select.expressions:
            if select.args.get("kind") == "VALUE" and not item.is_star:
                items = self._value(item.unalias(), names).items
            else:
                items = self._item(item, names, joined)
            result.items += items
            if _groups_by_all(select) and not item.find(exp.AggFunc):
                group_keys.items += items
        names.is_selecting = False
        deciders = [names.flow(c) for key in _CLAUSES_BEFORE_SELECT if (c := select.args.get(key))]
        self.notes.decides_rows(group_keys)
        for join in select.args.get("joins") or ():
            conditions = (c for c in join.iter_expressions() if c.arg_key not in _JOINED_PARTS)
            deciders += map(names.flow, conditions)
        clauses = [clause for key in _CLAUSES_AFTER_SELECT if (clause := select.args.get(key))]
        clauses = [clause for clause in clauses if not _orders_by_all(clause)]
        deciders += [flow for clause in clauses for flow in names.hidden_columns(clause)]
        names.shared |= result.by_name()
        for clause in clauses:
            deciders.append(names.flow(clause))
            deciders += _by_position(clause, result)
        distinct = select.args.get("distinct")
        if distinct and distinct.args.get("on"):
            deciders.append(names.flow(distinct))
        elif distinct:
            self.notes.decides_rows(result)
        self.notes.row_inputs |= computed(deciders).sources
        return result

    def _value(self, value: exp.Expr, names: SelectNames) -> Outputs:
        """`SELECT AS VALUE` makes the fields of a row or a struct the columns of the result."""
        return names.kept_row(value) or Outputs([Rest(flow=computed([names.flow(value)]))])

    def _item(
        self, item: exp.Expr, names: SelectNames, joined: Outputs
    ) -> list[OutputColumn | Rest]:
        key = self.notes.key
        if isinstance(item, exp.Alias):
            name = key(item.alias)
            self.notes.spellings[name] = item.alias
            value = item.this
            flow = names.alias_flow(name, value)
            # After `a AS b`, `b AS c` may well mean a column `b` of the table.
            if type(value) is exp.Column and not value.table and fold(value.name) != name:
                flow = UNSURE if names.may_be_hidden(fold(value.name)) else flow
            if GAP in name:
                return [Rest(flow=UNSURE)]
            names.note_row(name, value, flow)
            names.aliases.setdefault(name, value)
            return [OutputColumn(name, flow)]
        if isinstance(item, exp.Aliases):
            flow = names.flow(item.this)
            return [OutputColumn(key(each.name), flow) for each in item.aliases]
        if isinstance(item, exp.Star | exp.Column | exp.Dot) and item.is_star:
            return expanded(item, names, joined).items
        flow = names.flow(item)
        if makes_columns(item, self.notes.dialect):
            return [Rest(flow=flow)]
        name = key(item.output_name) if not isinstance(item, exp.Literal | exp.Bracket) else ""
        if GAP in name or isinstance(item, exp.Apply) or item.find(exp.Columns):
            return [Rest(flow=UNSURE)]
        return [OutputColumn(name, flow)]

    def _from(self, select: exp.Select, names: SelectNames, ctes: Ctes) -> Outputs:
        start = select.args.get("from_")
        joined = self._read(start.this, names, ctes) if start else Outputs()
        joined = self._joined(joined, select, names, ctes)
        for lateral in select.args.get("laterals") or ():
            joined = Outputs(joined.items + self._read(lateral, names, ctes).items)
        if match := select.args.get("match"):
            joined = matched(joined, match, names)
            names.relations[:] = [(fold(match.alias), joined)]
        return joined

    def _joined(self, joined: Outputs, holder: exp.Expr, names: SelectNames, ctes: Ctes) -> Outputs:
        for join in holder.args.get("joins") or ():
            if join.kind == "ARRAY":
                for array in (join.this, *join.expressions):
                    flow = computed([names.flow(array.unalias())])
                    names.shared[self.notes.key(array.alias_or_name)] = flow
                continue
            right = self._read(join.this, names, ctes)
            keys = [self.notes.key(each.name) for each in join.args.get("using") or ()]
            if join.method == "NATURAL":
                keys = [name for name in joined.by_name() if name in right.by_name()]
                if joined.rests or right.rests:
                    self.notes.unplaced.add("NATURAL JOIN")
            shared: list[OutputColumn | Rest] = []
            for name in keys:
                sides = (names.in_relation(joined, name), names.in_relation(right, name))
                self.notes.row_inputs |= computed(sides).sources
                names.shared[name] = _using(join, *sides)
                shared.append(OutputColumn(name, names.shared[name]))
            if join.kind in ("SEMI", "ANTI") and self.notes.dialect != "clickhouse":
                right = Outputs()
            if keys:
                joined = joined.without(set(keys))
                right = right.without(set(keys))
            joined = Outputs(shared + joined.items + right.items)
            if not isinstance(holder, exp.Select) and (condition := join.args.get("on")):
                self.notes.row_inputs |= names.flow(condition).sources
        return joined

    def _read(self, node: exp.Expr, names: SelectNames, ctes: Ctes) -> Outputs:
        """Add a relation of the FROM clause to `names`."""
        if isinstance(node, exp.Final | exp.Stream) or isinstance(node.this, exp.AtIndex):
            node = node.this
        inner = node.this
        alias = fold(node.alias)
        columns = [self.notes.key(each) for each in node.alias_column_names]
        if isinstance(node, exp.Subquery) and isinstance(inner, exp.Table):
            before = len(names.relations)
            outputs = self._read(inner, names, ctes).renamed(columns)
            if not alias and not node.args.get("pivots"):
                return self._joined(outputs, node, names, ctes)
            del names.relations[before:]
        elif isinstance(node, exp.Subquery):
            # DuckDB and others let it see the relations before it, without LATERAL.
            is_lateral = self.notes.dialect == "duckdb" and not inner.args.get("from_")
            outputs = self.query(inner, ctes, names if is_lateral else names.outer).renamed(columns)
        elif isinstance(node, exp.Lateral) and isinstance(inner, exp.Subquery):
            alias = alias or fold(inner.alias)
            outputs = self.query(inner, ctes, names).renamed(columns)
        elif isinstance(node, exp.Values):
            outputs = values_outputs(node, names)
        elif isinstance(node, exp.AtIndex):
            outputs = indexed_outputs(node, names)
        elif isinstance(node, exp.Unnest):
            outputs = unnest_outputs(node, names)
        elif (parts := table_name(node, self.notes.dialect)) is not None:
            alias = alias or fold(parts[-1] if parts else "")
            outputs = self._array(node, parts, names) or self._table(parts, ctes).renamed(columns)
        elif isinstance(inner, exp.Expr):
            outputs = function_outputs(node, inner, names)
        else:
            outputs = unknown_outputs()
        for pivot in node.args.get("pivots") or ():
            outputs = pivoted(outputs, alias, pivot, names)
            alias = fold(pivot.alias) or alias
        names.relations.append((alias, outputs))
        return self._joined(outputs, node, names, ctes)

    def _array(self, node: exp.Expr, parts: list[str], names: SelectNames) -> Outputs | None:
        """In `(SELECT … FROM o.items)`, `o` may be a table around it, and `items` its array."""
        if len(parts) < 2 or self.notes.dialect not in ("bigquery", "redshift"):
            return None
        holder = names.relation(fold(parts[0]))
        if holder is None or tuple(map(fold, parts)) in self._tables:
            return None
        return array_outputs(node, names.in_relation(holder, self.notes.key(parts[1])), names)

    def _table(self, parts: list[str], ctes: Ctes) -> Outputs:
        name = tuple(map(fold, parts))
        if len(name) == 1 and name[0] in ctes:
            return ctes[name[0]]
        if name in self._tables:
            return table_outputs(name, self._tables[name])
        if name in _BUILT_IN_TABLES:
            return Outputs([OutputColumn(_BUILT_IN_TABLES[name], CONSTANT)])
        if name and not any(GAP in word for word in name):
            self.notes.other_tables.add(name)
        return unknown_outputs()


def _using(join: exp.Join, left: Flow, right: Flow) -> Flow:
    """The one column that `USING` makes of two."""
    if join.side == "LEFT" or (join.kind in ("SEMI", "ANTI") and not join.side):
        return left
    return right if join.side == "RIGHT" else either(left, right)


def _groups_by_all(select: exp.Select) -> bool:
    group = select.args.get("group")
    return bool(group and group.args.get("all"))


def _orders_by_all(clause: exp.Expr) -> bool:
    """It sorts by whichever columns there are, and so needs none of them."""
    keys = [each.this for each in clause.expressions] if isinstance(clause, exp.Order) else []
    return [key.sql().lower() for key in keys] == ["all"]


def _by_position(clause: exp.Expr, result: Outputs) -> list[Flow]:
    """What `GROUP BY 1` and `ORDER BY 2` mean."""
    listed = [*clause.iter_expressions()]
    for each in listed:
        if isinstance(each, exp.Rollup | exp.Cube | exp.GroupingSets | exp.Tuple | exp.Paren):
            listed += each.iter_expressions()
    keys = (each.this if isinstance(each, exp.Ordered) else each for each in listed)
    positions = [int(key.name) - 1 for key in keys if key.is_int]
    columns = result.columns
    return [columns[position].flow for position in positions if 0 <= position < len(columns)]


def _clickhouse_aliases(select: exp.Select) -> dict[str, exp.Expr]:
    """There an alias can stand anywhere, and `WITH 1 AS x` reaches the queries inside."""
    aliases: dict[str, exp.Expr] = {}
    for item in filter(None, (*select.expressions, *map(select.args.get, ("prewhere", "where")))):
        for alias in item.walk(prune=lambda node: isinstance(node, exp.Query)):
            if isinstance(alias, exp.Alias):
                aliases.setdefault(fold(alias.alias), alias.this)
    node: exp.Expr | None = select
    while node:
        clause = node.args.get("with_")
        for cte in clause.expressions if clause else ():
            if cte.args.get("scalar") and not _is_inside(select, cte):
                aliases.setdefault(fold(cte.alias), cte.this)
        node = node.parent
    return aliases


def _is_inside(node: exp.Expr | None, holder: exp.Expr) -> bool:
    while node and node is not holder:
        node = node.parent
    return node is holder
