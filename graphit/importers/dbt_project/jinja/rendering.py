"""One rendering of one node: what its Jinja may ask, and what it asked."""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

from graphit.core.ids import fold
from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.jinja.gaps import Unknown
from graphit.importers.dbt_project.jinja.relations import (
    SomeColumns,
    WarehouseColumn,
    WarehouseRelation,
    made_up_schema,
    node_behind,
)
from graphit.importers.dbt_project.jinja.sandbox import Sandbox
from graphit.importers.dbt_project.nodes import (
    TARGET_DATABASE,
    TARGET_SCHEMA,
    DbtNode,
)
from graphit.importers.dbt_project.references import NodeReference, ref_of, source_of
from graphit.importers.dbt_project.traces import NodeColumns
from graphit.importers.dbt_project.warehouses import quoted
from graphit.syntax.sql.lineage.outputs import GAP

NO_VALUE = "has no value."
_NO_DEFAULT = object()


class Rendering:
    """Without `columns` it is dbt's parsing, in which `execute` is false."""

    def __init__(
        self,
        dag: Dag,
        sandbox: Sandbox,
        node: DbtNode,
        variables: Mapping[str, Any],
        columns: Mapping[int, NodeColumns] | None,
    ) -> None:
        self.dag = dag
        self.sandbox = sandbox
        self.node = node
        self.adapter = dag.adapter or dag.guessed_adapter or "postgres"
        self.is_executing = columns is not None
        self.queries: list[str] = []
        """Those that it would run in the warehouse."""
        self.depends_on_executing = False
        self.references: dict[NodeReference, tuple[str, str]] = {}
        """With the name that stands for each in the SQL."""
        self.configs: list[dict[str, Any]] = []
        self.false_variables: list[str] = []
        """Those that were read before `enabled` was set."""
        self.all_false_variables: list[str] = []
        self._variables = variables
        self._columns = columns or {}

    def ref(self, *names: Any, **version: Any) -> WarehouseRelation | Unknown:
        return self.relation(ref_of(*names, **version))

    def source(self, source_name: Any, table_name: Any) -> WarehouseRelation | Unknown:
        return self.relation(source_of(source_name, table_name))

    def this(self) -> WarehouseRelation:
        database, schema = self.node.place
        return self.named_relation(database, schema, self.node.identifier)

    def relation(self, reference: NodeReference) -> WarehouseRelation | Unknown:
        if GAP in str(reference):
            return self.sandbox.unknown("The name in a `ref` or a `source` is not known.")
        node = self.dag.find(reference, self.node.package)
        identifier = node.identifier if node else reference.name
        database, schema = node.place if node else (TARGET_DATABASE, TARGET_SCHEMA)
        # BigQuery would split a name at its dots, even in quotes.
        word = re.sub(r'[."`]', "_", identifier)
        self.references[reference] = (made_up_schema(reference), fold(word))
        text = f"{made_up_schema(reference)}.{self.quote(word)}"
        return WarehouseRelation(text, database, schema, identifier, reference)

    def named_relation(
        self, database: Any = None, schema: Any = None, identifier: Any = None, *_: Any, **__: Any
    ) -> WarehouseRelation:
        """Whatever a macro looks for in the warehouse is taken to be there."""
        words = [str(word) for word in (database, schema, identifier) if word]
        known = tuple(fold(word) for word in words if word != TARGET_DATABASE)
        found = [node for node in self.dag.in_warehouse(known) if node is not self.node]
        reference = None
        if found:
            node = found[0]
            reference = NodeReference(node.name, node.package, node.source_name, node.version)
        text = ".".join(map(self.quote, words))
        return WarehouseRelation(text, database, schema, identifier, reference)

    def existing(self, relation: Any) -> Any:
        """The model's own table is not there in its first run."""
        if isinstance(relation, WarehouseRelation) and relation.identifier == self.node.identifier:
            self.sandbox.branches.note_setting()
        return relation

    def quote(self, name: Any) -> str:
        return quoted(str(name), self.adapter)

    def variable(self, name: str, default: Any = _NO_DEFAULT) -> Any:
        value = deepcopy(self._variables[name]) if name in self._variables else default
        # A macro's branch for a list makes no sense while the list is empty.
        is_empty = isinstance(value, list | dict) and not value
        if not is_empty or name in self.node.code:
            self.sandbox.branches.note_setting()
        if name in self.node.switches:
            return True
        if value is _NO_DEFAULT:
            return self.sandbox.unknown(f"The var `{name}` {NO_VALUE}")
        if name in self._variables and isinstance(value, str) and "{" in value:
            return self.sandbox.rendered(value)
        if value is False:
            self.all_false_variables.append(name)
            if not any("enabled" in each for each in self.configs):
                self.false_variables.append(name)
        return value

    def has_variable(self, name: str) -> bool:
        self.sandbox.branches.note_setting()
        return name in self._variables

    def known_columns(self, relation: Any) -> NodeColumns:
        self.depends_on_executing = True
        reference = node_behind(relation)
        node = self.dag.find(reference, self.node.package) if reference else None
        return self._columns.get(node.position if node else -1, NodeColumns((), True))

    def columns_in(self, relation: Any) -> list[WarehouseColumn]:
        known = self.known_columns(relation)
        columns = [WarehouseColumn(c.name, c.type, self.quote(c.name)) for c in known.columns]
        if known.may_have_more and self.is_executing:
            return SomeColumns(columns, self.sandbox.gaps)
        return columns

    def unknown_column(self) -> Unknown:
        return self.sandbox.unknown(SomeColumns.REASON)

    def runs_query(self, name: str) -> Callable[..., Any]:
        def run(*given: Any, **named: Any) -> Any:
            self.queries += map(str, (*given, *named.values())[:1])
            return self.needs_warehouse(name)()

        return run

    def needs_warehouse(self, name: str) -> Callable[..., Any]:
        return lambda *_, **__: self.sandbox.unknown(f"`{name}` needs the warehouse.")
