"""One model, from its template and its parents' columns to its trace. Workers do this."""

from collections.abc import Mapping

from graphit.core.ids import fold
from graphit.core.wording import quoted
from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.jinja.renderer import DbtRenderer, Rendered
from graphit.importers.dbt_project.model_sql import EPHEMERAL, UNKNOWN_COLUMNS
from graphit.importers.dbt_project.nodes import TARGET, TARGET_DATABASE, DbtNode
from graphit.importers.dbt_project.other_reads import OtherReads
from graphit.importers.dbt_project.statements import declared_variables
from graphit.importers.dbt_project.trace_cache import TraceCache
from graphit.importers.dbt_project.traces import (
    ModelTrace,
    NodeColumns,
    SqlTrace,
    no_trace,
    renumbered,
)
from graphit.importers.dbt_project.varying import VaryingCode
from graphit.importers.dbt_project.warehouses import DIALECTS
from graphit.syntax.sql.lineage.outputs import KnownColumns, TableName

# A node's position, and the columns of its parents by theirs.
TraceTask = tuple[int, dict[int, NodeColumns]]


class ModelTracer:
    """`rendered` has the models whose SQL is the same whatever their parents' columns are."""

    def __init__(
        self,
        dag: Dag,
        renderer: DbtRenderer,
        rendered: Mapping[DbtNode, Rendered],
        known: Mapping[int, NodeColumns],
        cache: TraceCache,
    ) -> None:
        self._dag = dag
        self._renderer = renderer
        self._rendered = rendered
        self._known = known
        self._cache = cache
        self._varying = VaryingCode(dag)
        self._dialect = DIALECTS.get(dag.adapter or dag.guessed_adapter or "")

    def trace(self, task: TraceTask) -> ModelTrace:
        node = self._dag.nodes[task[0]]
        columns = {**self._known, **task[1]}
        if problem := _why_unreadable(node):
            return ModelTrace(no_trace(problem), [problem], {})
        usual = None
        if node.compiled:
            trace = self._from_manifest(node, columns)
            if self._varying.may_read_more(node, trace.sql, columns):
                usual = self._template(node, columns)
        else:
            usual = self._template(node, columns)
            trace = self._from_template(node, usual, columns)

        def trace_of(rendered: Rendered) -> ModelTrace:
            if rendered is usual and not node.compiled:
                return trace
            return self._from_template(node, rendered, columns)

        return OtherReads(self._dag, self._renderer, node, columns, trace_of).added_to(trace, usual)

    def _from_manifest(self, node: DbtNode, columns: Mapping[int, NodeColumns]) -> ModelTrace:
        compiled = self._traced(node, node.compiled or "", _compiled_names(node), columns, [], [])
        if compiled.sql.other_tables or compiled.sql.problem:
            # An adapter may compile a source to something else, such as a file's name.
            rendered = self._from_template(node, self._template(node, columns), columns)
            if not rendered.reasons:
                return rendered._replace(cached=compiled.cached | rendered.cached)
        return compiled

    def _template(self, node: DbtNode, columns: Mapping[int, NodeColumns]) -> Rendered:
        return self._rendered.get(node) or self._renderer.render(node, node.code, columns)

    def _from_template(
        self, node: DbtNode, rendered: Rendered, columns: Mapping[int, NodeColumns]
    ) -> ModelTrace:
        if rendered.failure:
            return ModelTrace(no_trace(rendered.failure), [rendered.failure], {})
        names: dict[TableName, DbtNode] = {}
        for reference, name in rendered.references.items():
            if found := self._dag.find(reference, node.package):
                names[name] = found
        gaps = rendered.gaps
        trace = self._traced(node, rendered.text, names, columns, gaps.reasons, gaps.doubts)
        hinted = [each for search in gaps.searches for each in self._dag.matching(*search)]
        if trace.sql.gaps and (trace.sql.problem or trace.sql.unplaced):
            # The gap may be a whole query, over tables that its macro was told by name.
            hinted += [each for each in self._dag.nodes if fold(each.name) in gaps.mentions]
        others = sorted(each.position for each in hinted if each is not node)
        return trace._replace(namesakes=[*trace.namesakes, *others])

    def _traced(
        self,
        node: DbtNode,
        sql: str,
        names: dict[TableName, DbtNode],
        columns: Mapping[int, NodeColumns],
        gaps: list[str],
        doubts: list[str],
    ) -> ModelTrace:
        code = "\n".join((node.code, *node.hooks))
        variables = declared_variables(code) if self._dialect in ("bigquery", None) else []

        def traced() -> tuple[str, SqlTrace]:
            tables = {name: _folded(each, columns) for name, each in names.items()}
            return self._cache.trace(sql, self._dialect, tables, variables)

        cached = dict([traced()])
        (trace,) = cached.values()
        # A table may be named as the warehouse has it, in place of `ref` or `source`.
        written = ((tuple(name), self._in_warehouse(node, name)) for name in trace.other_tables)
        if more := {name: found for name, found in written if found}:
            names |= more
            key, trace = traced()
            cached[key] = trace
        reasons = [*(gaps[number] for number in trace.gaps if number < len(gaps)), *doubts]
        if trace.other_tables:
            shown = ([word for word in name if TARGET not in word] for name in trace.other_tables)
            tables = quoted(map(".".join, shown), limit=3)
            reasons.append(f"It reads tables without `ref` or `source`: {tables}.")
        if trace.problem and not (reasons and trace.problem == UNKNOWN_COLUMNS):
            reasons.append(trace.problem)
        if not reasons and trace.missing:
            reasons.append(
                f"It reads columns that its tables lack: {quoted(trace.missing, limit=3)}."
            )
        if not reasons and trace.unplaced:
            reasons.append(
                f"No one table is known to hold some names: {quoted(trace.unplaced, limit=3)}."
            )
        unsure = [each.name for each in trace.columns if not each.is_sure]
        if not reasons and unsure:
            reasons.append(f"Some columns may have other sources: {quoted(unsure, limit=3)}.")
        numbers = [None if each is node else each.position for each in names.values()]
        own = [(node.position, name) for table, name in trace.reads if numbers[table] is None]
        namesakes = [n for name in trace.other_tables for n in self._dag.namesakes(name[-1])]
        others = [each.position for each in namesakes if each is not node]
        trace = renumbered(trace, numbers)._replace(
            may_have_more=trace.may_have_more or bool(doubts)
        )
        return ModelTrace(
            trace, list(dict.fromkeys(reasons)), cached, other_reads=own, namesakes=others
        )

    def _in_warehouse(self, node: DbtNode, name: list[str]) -> DbtNode | None:
        if name == [fold(word) for word in (*node.place, node.identifier)]:
            return node
        found = self._dag.in_warehouse(tuple(word for word in name if word != TARGET_DATABASE))
        found = [each for each in found if each in node.parents] or found
        if len(name) == 1:
            found = [each for each in node.parents if fold(each.identifier) == name[0]]
        return found[0] if found else None


def _why_unreadable(node: DbtNode) -> str | None:
    if node.is_python:
        return "It is a Python model, which graphit never runs."
    if node.has_no_file:
        return "YAML describes it, and the project has no file that builds it."
    return node.problem


def _compiled_names(node: DbtNode) -> dict[TableName, DbtNode]:
    names: dict[TableName, DbtNode] = {}
    for each in (node, *node.parents):
        if each.config.get("materialized") == "ephemeral":
            names[(fold(EPHEMERAL + each.name),)] = each
            names[(fold(EPHEMERAL + each.identifier),)] = each
        else:
            names[tuple(map(fold, each.relation))] = each
    return names


def _folded(node: DbtNode, columns: Mapping[int, NodeColumns]) -> KnownColumns:
    known = columns.get(node.position, NodeColumns((), may_have_more=True))
    names = tuple(fold(each.name) for each in known.columns)
    return KnownColumns(names, known.may_have_more, tuple(k for k in node.columns if "." in k))
