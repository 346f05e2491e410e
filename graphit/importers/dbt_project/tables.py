"""A traced project's nodes as the `Project`'s tables, with their columns' lineage."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from graphit.core.ids import fold
from graphit.importers.dbt_project.details import describe_column, describe_table
from graphit.importers.dbt_project.nodes import DbtNode
from graphit.importers.dbt_project.traces import ColumnTrace, Input
from graphit.importers.dbt_project.tracing import TracedDag, snapshot_columns
from graphit.importers.names import free_name
from graphit.importers.parts import Table, TableColumn
from graphit.importers.project import Project

_ABSENT = "It is named by `ref` or `source`, and the project does not define it."
_DOTTED = "A table's name has no dot."
_MOST_REASONS = 3


class NodeTables:
    """`semantic` has the tables that semantic models have made of some nodes already."""

    def __init__(
        self, project: Project, traced: TracedDag, semantic: Mapping[DbtNode, list[Table]]
    ) -> None:
        self.of: dict[DbtNode, Table] = {}
        self._project = project
        self._traced = traced
        self._selected = {
            position: {fold(each.name): each for each in trace.sql.columns}
            for position, trace in traced.traces.items()
        }
        semantic = {
            node: tables for node, tables in semantic.items() if node.position in traced.columns
        }
        for node, tables in semantic.items():
            self.of[node] = min(tables, key=lambda table: fold(table.name) != fold(node.name))
        self._add_tables([node for node in traced.nodes if node not in self.of])
        for node in traced.nodes:
            trace = traced.traces.get(node.position)
            self.of[node].keys["logic"] = trace and trace.logic
            self._fill(node, self.of[node])
        for node in traced.nodes:
            self._link(node, self.of[node])
        for node, tables in semantic.items():
            for table in tables:
                if table is not self.of[node]:
                    _mirror(table, self.of[node])

    def _add_tables(self, nodes: list[DbtNode]) -> None:
        """A model keeps its name. A source gets its source's as a prefix, where it must."""
        dag = self._traced.dag
        taken = {fold(table.name) for table in self._project.tables}
        sharing = Counter(fold(_plain_name(node)) for node in nodes)
        ranked = sorted(
            nodes, key=lambda n: (bool(n.source_name), dag.is_installed(n), not n.is_enabled)
        )
        for node in ranked:
            name = _plain_name(node)
            if node.source_name and (fold(name) in taken or sharing[fold(name)] > 1):
                name = f"{node.source_name}_{name}".replace(".", "_")
            elif fold(name) in taken:
                is_own = node.package in ("", dag.title)
                name = f"{name}_{node.kind}" if is_own else f"{node.package}_{name}"
            name = free_name(name, taken)
            taken.add(fold(name))
            self.of[node] = self._project.add_table(name, node.file)
            if not node.source_name and name != node.full_name:
                reason = "Another table has its name." if "." not in node.full_name else _DOTTED
                new_id = f"table:{fold(name)}"
                self._project.remark(
                    "renamed", node.kind, node.full_name, reason, node.file, new_id
                )

    def _fill(self, node: DbtNode, table: Table) -> None:
        describe_table(table, node, self._traced.dag, self._project)
        known = self._traced.columns[node.position].columns
        for name in (*(each.name for each in known), *(each.name for each in node.catalog or ())):
            table.column(name)
        for key, documented in node.columns.items():
            table.column(key)["name"] = documented["name"]
        listed = {fold(each.name): each for each in (*known, *(node.catalog or ()))}
        for key, column in table.columns.items():
            describe_column(column, node.columns.get(key, {}), listed.get(key))

    def _link(self, node: DbtNode, table: Table) -> None:
        table.upstream += [self.of[parent] for parent in node.parents if parent in self.of]
        trace = self._traced.traces.get(node.position)
        reasons = trace.reasons if trace else [_ABSENT if node.kind == "absent" else node.problem]
        table.keys["untraced"] = " ".join(filter(None, reasons[:_MOST_REASONS]))
        if trace:
            table.on_new_column = partial(self._connect, node)
            table.uses += self._columns(self._traced.uses(node))
            for column in list(table.columns.values()):
                self._connect(node, column)
            passed = (
                self._table_at(position)
                for position in (*trace.sql.passed_through, *trace.other_parents)
            )
            table.upstream += filter(None, passed)
            table.upstream += [each.table for each in table.uses]
            table.may_read += filter(None, map(self._table_at, trace.namesakes))

    def _connect(self, node: DbtNode, column: dict[str, Any]) -> None:
        """Also for a column that only a test or a semantic model shows to exist."""
        key = fold(column["name"])
        sql = self._traced.traces[node.position].sql
        found = self._selected[node.position].get(key)
        if found is None:
            if key in sql.left_out or "." in key or key in snapshot_columns(node):
                return
            inputs = [(position, column["name"]) for position in sql.passed_through]
            found = ColumnTrace(key, inputs, is_copy=len(inputs) == 1, is_sure=True)
        column["upstream"] = self._columns(found.inputs)
        column["passes_on"] = found.is_copy and len(column["upstream"]) == 1
        self.of[node].upstream += [each.table for each in column["upstream"]]

    def _columns(self, inputs: list[Input]) -> list[TableColumn]:
        found = ((self._table_at(position), name) for position, name in inputs)
        return [TableColumn(table, table.column(name)["name"]) for table, name in found if table]

    def _table_at(self, position: int) -> Table | None:
        return self.of.get(self._traced.dag.nodes[position])


def _plain_name(node: DbtNode) -> str:
    name = node.name if node.source_name else node.full_name
    return " ".join(re.sub(r"[.:]", "_", name).split()) or "unnamed"


def _mirror(table: Table, first: Table) -> None:
    """A second semantic model on one dbt model holds the very rows of the first."""

    def connect(column: dict[str, Any]) -> None:
        column["upstream"] = [TableColumn(first, first.column(column["name"])["name"])]
        column["passes_on"] = True

    table.upstream.append(first)
    table.keys["file"] = first.keys.get("file")
    table.on_new_column = connect
    for column in table.columns.values():
        connect(column)
