"""What the names in one SELECT mean, and so where the value of an expression comes from."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sqlglot import exp

from graphit.core.ids import fold
from graphit.syntax.sql.lineage.notes import TraceNotes
from graphit.syntax.sql.lineage.outputs import (
    CONSTANT,
    GAP,
    UNSURE,
    Flow,
    OutputColumn,
    Outputs,
    computed,
    united,
)
from graphit.syntax.sql.lineage.spelled_names import (
    called,
    is_lookup,
    is_spelled,
    spelled_parts,
    table_in,
)
from graphit.syntax.sql.lineage.supplied import is_supplied

# BigQuery has no maps, and an array of structs with these fields stands for one.
_MAP_FIELDS = ("key", "value")
_AROUND_A_ROW = (exp.Bracket, exp.ArrayAgg, exp.AnyValue, exp.Limit, exp.Order, exp.IgnoreNulls,
                 exp.Paren, exp.HavingMax, exp.ArgMax, exp.ArgMin, exp.First, exp.Last,
                 exp.Window, exp.FirstValue, exp.LastValue, exp.Lag, exp.Lead)  # fmt: skip
_OF_ROWS = ("row_to_json", "to_json", "to_jsonb", "jsonb_agg", "hstore")
_WITHOUT_LATERAL_ALIASES = ("postgres", "bigquery", "tsql", "fabric", "trino", "presto", "athena")


@dataclass
class SelectNames:
    """The relations and aliases that one SELECT can see."""

    notes: TraceNotes
    outer: "SelectNames | None"
    subquery: "Callable[[exp.Expr, SelectNames], Outputs]"
    relations: list[tuple[str, Outputs]] = field(default_factory=list)
    shared: dict[str, Flow] = field(default_factory=dict)
    """Columns that hide those of the relations: of USING, and of ClickHouse's ARRAY JOIN."""
    aliases: dict[str, exp.Expr] = field(default_factory=dict)
    row_variables: dict[str, Outputs] = field(default_factory=dict)
    """Those of MATCH_RECOGNIZE, which are other names of the one relation."""
    windows: dict[str, exp.Expr] = field(default_factory=dict)
    structs: list[Flow] = field(default_factory=list)
    """Unnested arrays, whose fields a name may be if it is nothing else."""
    is_selecting: bool = False
    is_hierarchy: bool = False
    """It has CONNECT BY."""
    _columns_read: set[str] = field(default_factory=set)
    """The unknown columns that it has read, and so shown to exist."""
    _alias_flows: dict[str, Flow] = field(default_factory=dict)
    _defining: set[str] = field(default_factory=set)

    def flow(self, node: exp.Expr) -> Flow:
        while isinstance(node, exp.Paren):
            node = node.this
        if type(node) is exp.Column:
            return self._column(node)
        if is_spelled(node):
            return self._spelled(node)
        flows = []
        pending = [node]
        while pending:
            node = pending.pop()
            if type(node) is exp.Column:
                flows.append(self._column(node))
            elif is_spelled(node):
                flows.append(self._spelled(node))
            elif is_lookup(node):
                flows.append(self._looked_up(node))
            elif isinstance(node, exp.Dot) and (picked := self._field_of_row(node)):
                flows.append(picked)
            elif isinstance(node, exp.Exists) and not node.expression:
                self.subquery(node.this, self)
            elif isinstance(node, exp.Query | exp.Table):
                flows.append(self.subquery(node, self).whole())
            elif isinstance(node, exp.Columns | exp.PositionalColumn):
                flows.append(UNSURE)
            elif _is_by_position(node):
                flows.append(self._at(node, ""))
            elif isinstance(node, exp.Comprehension):
                flows.append(self._comprehension(node))
            elif isinstance(node, exp.Star):
                if not isinstance(node.parent, exp.Count):
                    flows += [outputs.whole() for _, outputs in self.relations]
            else:
                pending.extend(node.iter_expressions())
                if isinstance(node, exp.Window):
                    pending.extend(self._named_window(node))
                elif isinstance(node, exp.Anonymous) and node.name.startswith(GAP):
                    flows.append(UNSURE)
                elif isinstance(node, exp.Dot) and isinstance(node.expression, exp.Func):
                    flows.append(self._receiver(node))
        return computed(flows)

    def alias_flow(self, name: str, node: exp.Expr) -> Flow:
        """Of the expression that is given this name. Inside it, the name means a column."""
        self._defining.add(name)
        flow = self.flow(node)
        self._defining.discard(name)
        return flow

    def relation(self, name: str) -> Outputs | None:
        for alias, outputs in (*self.relations, *self.row_variables.items()):
            if alias == name:
                return outputs
        if self.outer:
            return self.outer.relation(name)
        listed = (each.by_name().get(name) for _, each in self.relations)
        return self.fields_of(name, next(filter(None, listed), None))

    def fields_of(self, name: str, column: Flow | None) -> Outputs | None:
        """Another column of that name, such as a union of two structs, has another flow."""
        return self.notes.rows.get((name, column._replace(is_copy=False))) if column else None

    def in_relation(self, outputs: Outputs, name: str) -> Flow:
        flow = outputs.find(name)
        if flow is None and not outputs.rests:
            self.notes.missing.add(name)
        return self._noted(name, flow)

    def bare(self, name: str) -> Flow:
        flow = self._bare(name)
        if flow is None and not self._is_in_reach(name):
            self.notes.missing.add(name)
        return self._noted(name, flow)

    def note_row(self, name: str, value: exp.Expr, flow: Flow) -> None:
        """`ARRAY_AGG(t …)[OFFSET(0)] AS name` keeps one row of `t`, and `name.x` is then `t.x`."""
        if outputs := self.kept_row(value):
            key = (name, flow._replace(is_copy=False))
            # The branches of a union may put the same columns in other fields.
            self.notes.rows[key] = united(self.notes.rows.get(key, outputs), outputs)

    def kept_row(self, value: exp.Expr) -> Outputs | None:
        """The row that a value holds. What chooses that row decides the result's rows too."""
        if row := self._row_in(value):
            self.notes.row_inputs |= self._choice_of_row(value).sources
        return row

    def _row_in(self, value: exp.Expr) -> Outputs | None:
        while isinstance(value, _AROUND_A_ROW):
            value = value.this
        if type(value) is exp.Column and not value.table:
            return self._whole_row(fold(value.name))
        fields = value.expressions if isinstance(value, exp.Struct) else []
        if not fields or not all(map(_is_named_field, fields)):
            return None
        values = (each.expression if isinstance(each, exp.PropertyEQ) else each for each in fields)
        names = (self.notes.key(each.name) for each in fields)
        return Outputs(list(map(OutputColumn, names, map(self.flow, values))))

    def _field_of_row(self, dot: exp.Dot) -> Flow | None:
        """`ARRAY_AGG(t ORDER BY y)[OFFSET(0)].x` is made from `t.x` and `y` alone."""
        row = self._row_in(dot.this)
        if row is None or not isinstance(dot.expression, exp.Identifier):
            return None
        column = self.in_relation(row, self.notes.key(dot.expression.name))
        return computed([column, self._choice_of_row(dot.this)])

    def _choice_of_row(self, value: exp.Expr) -> Flow:
        """What decides which row `ARRAY_AGG(t ORDER BY y)[OFFSET(0)]` keeps."""
        flows = []
        while isinstance(value, _AROUND_A_ROW):
            flows += [self.flow(c) for c in value.iter_expressions() if c is not value.this]
            if isinstance(value, exp.Window):
                flows += map(self.flow, self._named_window(value))
            value = value.this
        return computed(flows)

    def _whole_row(self, name: str) -> Outputs | None:
        is_taken = self._is_listed(name) or (name in self.aliases and name not in self._defining)
        outputs = None if is_taken else self.relation(name)
        if self.notes.dialect == "snowflake" or outputs is None:
            return None
        # The table `status` may have a column `status`. Only in BigQuery does the table win.
        return outputs if self.notes.dialect == "bigquery" or not outputs.rests else None

    def _receiver(self, call: exp.Dot) -> Flow:
        """DuckDB's `x.upper()` is `upper(x)`. Anywhere, `s.f(x)` may call a schema's function."""
        parts = list(call.this.flatten()) if isinstance(call.this, exp.Dot) else [call.this]
        if self.notes.dialect != "duckdb" or any(type(p) is not exp.Identifier for p in parts):
            return CONSTANT
        words = [self.notes.key(part.name) for part in parts]
        is_known = self._is_listed(words[0]) or words[0] in self.aliases
        if is_known or not call.expression.expressions or (words[1:] and self.relation(words[0])):
            return self._path(words)
        self.notes.assumed_absent.add(words[0])
        return CONSTANT

    def _comprehension(self, node: exp.Comprehension) -> Flow:
        inner = SelectNames(self.notes, self, self.subquery)
        items = self.flow(node.args["iterator"])
        inner.shared[fold(node.expression.name)] = items
        parts = filter(None, (node.this, node.args.get("condition")))
        return computed([items, *map(inner.flow, parts)])

    def _named_window(self, window: exp.Window) -> list[exp.Expr]:
        base = self.windows.get(fold(window.alias))
        # A window can only be built on one that stands before it.
        if base is None or (
            window.arg_key == "windows" and (base.index or 0) >= (window.index or 0)
        ):
            return []
        return [base]

    def _column(self, column: exp.Column) -> Flow:
        words = [self.notes.key(part.name) for part in column.parts]
        if _is_by_position(column.this):
            return self._at(column.this, fold(column.table))
        if self._is_table_after_in(column, words):
            table = exp.table_(column.name, column.table or None, column.db or None)
            return self.subquery(table, self).whole()
        if words[-1] == "*" and isinstance(column.parent, exp.Count):
            return CONSTANT
        if len(words) == 1 and (row := self._row_as_text(column)):
            return row.whole()
        return self._path(words)

    def _at(self, position: exp.Expr, table: str) -> Flow:
        """Snowflake's `$2` is the second column."""
        found = [each for alias, each in self.relations if table in ("", alias)]
        flow = found[0].at(int(position.name) - 1) if len(found) == 1 else UNSURE
        self.notes.named |= flow.sources
        return flow

    def _row_as_text(self, column: exp.Column) -> Outputs | None:
        """In `to_json(t)` and `t::text`, a table's alias is far likelier than a column."""
        name = fold(column.name)
        user = column.parent.parent if isinstance(column.parent, exp.Order) else column.parent
        if self.notes.dialect not in ("postgres", "duckdb") or user is None:
            return None
        is_wanted = called(user) in _OF_ROWS or isinstance(user, exp.JSONArrayAgg)
        # A longer name that is cast, as in `status::text`, may well be a column.
        is_wanted |= isinstance(user, exp.Cast) and len(name) <= 3
        return self.relation(name) if is_wanted and not self._is_listed(name) else None

    def _spelled(self, node: exp.Expr) -> Flow:
        parts = spelled_parts(node, self.notes.dialect)
        return self._path([self.notes.key(part) for part in parts]) if parts else UNSURE

    def _looked_up(self, call: exp.Expr) -> Flow:
        table, *others = call.expressions
        words = table_in(table, self.notes.dialect)
        if not words:
            return computed([UNSURE, *map(self.flow, others)])
        outputs = self.subquery(exp.table_(words[-1], words[-2] if words[1:] else None), self)
        named = others[0].find_all(exp.Literal) if others and "get" in called(call) else ()
        columns = (self.notes.key(each.name) for each in named if each.is_string)
        found = [self.in_relation(outputs, name) for name in columns]
        return computed([*found, *map(self.flow, others)])

    def _is_table_after_in(self, column: exp.Column, words: list[str]) -> bool:
        """ClickHouse's `x IN t` is `x IN (SELECT * FROM t)`."""
        return (
            isinstance(column.parent, exp.In)
            and column.arg_key != "this"
            and self.notes.dialect in ("clickhouse", "sqlite")
            and tuple(words) in self.notes.tables
            and words[0] not in self.aliases
        )

    def _path(self, words: list[str]) -> Flow:
        """Of a name such as `x`, `t.x` or `t.x.field`."""
        if any(GAP in word for word in words):
            return UNSURE
        for position, word in enumerate(words[:-1]):
            outputs = self.relation(word)
            if outputs is None or (position and self._is_listed(words[0])):
                continue
            if words[position + 1] == "*":
                return outputs.whole()
            flow = self.in_relation(outputs, words[position + 1])
            fields = self.fields_of(words[position + 1], flow)
            if fields and position + 3 == len(words) and words[-1] != "*":
                return self.in_relation(fields, words[-1])
            return flow if position + 2 == len(words) else computed([flow])
        name = words[0]
        is_given = is_supplied(words, self.notes.dialect, is_hierarchy=self.is_hierarchy)
        if (is_given or name in self.notes.variables) and not self._is_listed(name):
            return CONSTANT
        if len(words) > 1:
            return computed([self.bare(name)])
        if name.startswith("$"):
            return UNSURE
        if row := self._whole_row(name):
            return row.whole()
        return self.bare(name)

    def _noted(self, name: str, flow: Flow | None) -> Flow:
        if flow is None:
            self.notes.unplaced.add(name)
            return UNSURE
        self.notes.named |= flow.sources
        if not flow.is_sure:
            self.notes.unsure_names.add(name)
        return flow

    def _is_listed(self, name: str) -> bool:
        return name in self.shared or any(name in each.by_name() for _, each in self.relations)

    def _bare(self, name: str) -> Flow | None:
        dialect = self.notes.dialect
        is_alias = name in self.aliases and name not in self._defining
        if is_alias and dialect == "clickhouse":
            return self._aliased(name)
        if name in self.shared:
            return self.shared[name]
        listed = [each.by_name()[name] for _, each in self.relations if name in each.by_name()]
        if listed:
            # ClickHouse takes the first table that has it, where others refuse.
            return listed[0] if len(set(listed)) == 1 or dialect == "clickhouse" else None
        for struct in self.structs:
            if any(self.notes.has_field(each, name) for each in struct.sources):
                return struct
        rests = [rest for _, each in self.relations for rest in each.rests_with(name)]
        is_column = rests and (dialect in _WITHOUT_LATERAL_ALIASES or name in self._columns_read)
        if is_alias and not is_column:
            if rests:
                self.notes.assumed_absent.add(name)
            return self._aliased(name)
        if not rests:
            return self._field_or_outer(name)
        # A subquery selects its own table's columns, and may filter by those around it.
        is_own = self.is_selecting and (rests[0].tables or name in _MAP_FIELDS)
        if len(rests) > 1 or (self.outer and not is_own and self.outer._is_listed(name)):
            return None
        if self.outer and not is_own and self.outer._may_have(name):
            self.notes.assumed_absent.add(name)
        self._columns_read.add(name)
        return rests[0].column(name)

    def _field_or_outer(self, name: str) -> Flow | None:
        outer = self.outer
        if len(self.structs) != 1 or (outer and outer._is_listed(name)):
            return outer._bare(name) if outer else None
        if outer and name not in _MAP_FIELDS and outer._may_have(name):
            return None
        return self.structs[0]

    def _is_in_reach(self, name: str) -> bool:
        is_here = self._is_listed(name) or self._may_have(name) or bool(self.structs)
        return is_here or bool(self.outer and self.outer._is_in_reach(name))

    def _may_have(self, name: str) -> bool:
        return any(each.rests_with(name) for _, each in self.relations)

    def hidden_columns(self, clause: exp.Expr) -> list[Flow]:
        """The tables' columns that a clause after SELECT reads, though an alias has their name."""
        if self.notes.dialect in ("bigquery", "clickhouse"):
            return []
        flows = []
        for column in clause.walk(prune=lambda node: isinstance(node, exp.Query)):
            name = fold(column.name) if type(column) is exp.Column and not column.table else ""
            if name not in self.aliases:
                continue
            is_sort_key = isinstance(column.parent, exp.Ordered) and column.parent.parent is clause
            is_nested = _is_aggregated(column) and self.aliases[name].find(exp.AggFunc)
            is_column = self._is_listed(name) or name in self._columns_read
            if is_nested or (is_column and not is_sort_key):
                flows.append(self.alias_flow(name, column))
            elif not is_sort_key and self._may_have(name):
                self.notes.assumed_absent.add(name)
        return flows

    def may_be_hidden(self, name: str) -> bool:
        """Whether an unknown column of this name might hide the alias."""
        if name not in self.aliases or name in self._columns_read or self._is_listed(name):
            return False
        if self.notes.dialect in ("clickhouse", *_WITHOUT_LATERAL_ALIASES):
            return False
        return self._may_have(name)

    def _aliased(self, name: str) -> Flow:
        if name not in self._alias_flows:
            self._alias_flows[name] = self.alias_flow(name, self.aliases[name])
        return self._alias_flows[name]


def _is_named_field(field: exp.Expr) -> bool:
    return isinstance(field, exp.PropertyEQ | exp.Column) and not field.is_star


def _is_aggregated(column: exp.Expr) -> bool:
    """In `SUM(x)`, where `x` cannot be an aggregate. In `SUM(x) OVER ()` it can."""
    call = column.find_ancestor(exp.AggFunc, exp.Select)
    return isinstance(call, exp.AggFunc) and not call.find_ancestor(exp.Window)


def _is_by_position(node: exp.Expr) -> bool:
    """Snowflake's `$1`."""
    return isinstance(node, exp.Parameter) and node.name.isdigit()
