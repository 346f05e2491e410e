"""All models traced, each after its parents, and the columns that this shows each node to have."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from graphit.core.ids import fold
from graphit.importers.dbt_project.config_columns import configured_columns
from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.jinja.renderer import DbtRenderer
from graphit.importers.dbt_project.logic import LogicDigests
from graphit.importers.dbt_project.model_tracer import ModelTracer, TraceTask
from graphit.importers.dbt_project.nodes import CatalogColumn, DbtNode, is_on
from graphit.importers.dbt_project.parsing import parse_models
from graphit.importers.dbt_project.statements import words_in
from graphit.importers.dbt_project.trace_cache import TraceCache
from graphit.importers.dbt_project.traces import Input, ModelTrace, NodeColumns
from graphit.importers.dbt_project.warehouses import DIALECTS
from graphit.importers.dbt_project.workers import workers
from graphit.importers.keys import Keys
from graphit.importers.surroundings import Progress
from graphit.syntax.sql.lineage.notes import ANY_COLUMN

_SNAPSHOT_COLUMNS = ("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")


class TracedDag:
    """The nodes that are imported, with the trace and the columns of each, by its position."""

    def __init__(
        self,
        dag: Dag,
        renderer: DbtRenderer,
        cache: TraceCache,
        dialect: str | None,
        progress: Progress,
    ) -> None:
        self.dag = dag
        self.traces: dict[int, ModelTrace] = {}
        self._cache = cache
        rendered = parse_models(dag, renderer, progress)
        self.nodes = _imported(dag)
        self.columns = {node.position: _declared(node) for node in self.nodes if not node.is_query}
        generations = _generations(self.nodes)
        models = [node for each in generations for node in each if node.is_query]
        tracer = ModelTracer(dag, renderer, rendered, dict(self.columns), cache)
        digests = LogicDigests(dag, dialect)
        earlier = _earlier_models(generations)

        def job(task: TraceTask) -> ModelTrace:
            return tracer.trace(task)._replace(logic=digests.of(dag.nodes[task[0]]))

        def first_task(node: DbtNode) -> TraceTask:
            return self._task(
                node, [p for p in node.parents if p in earlier[node] or not p.is_query]
            )

        with workers(job, sum(len(n.compiled or n.code) for n in models)) as pool:
            for node, trace in pool.each_after(earlier, first_task):
                self._keep(node, trace)
                self.columns[node.position] = self._selected(node)
                progress("Tracing columns", len(self.traces), len(models))
            self.traces = {node.position: self.traces[node.position] for node in models}
            # What one model reads from a table may tell where a name in another model belongs.
            before = dict(self.columns)
            self._spread(models)
            again = [node for node in models if self._reads_otherwise(node, before)]
            traces = pool.map([self._task(node, node.parents) for node in again])
            for node, trace in zip(again, traces, strict=True):
                self._keep(node, trace)
                self._learn(node.position, self._selected(node).columns)
        self._spread(models)

    def _task(self, node: DbtNode, parents: list[DbtNode]) -> TraceTask:
        positions = (parent.position for parent in parents)
        return node.position, {p: self.columns[p] for p in positions if p in self.columns}

    def _keep(self, node: DbtNode, trace: ModelTrace) -> None:
        self._cache.used |= trace.cached
        self.traces[node.position] = trace

    def _reads_otherwise(self, node: DbtNode, before: dict[int, NodeColumns]) -> bool:
        """Whether its parents have gained columns that may change what its names mean."""
        sql = self.traces[node.position].sql
        if not (sql.unplaced or sql.assumed_absent):
            return False
        gained: set[str] = set()
        for position in (each.position for each in node.parents if each.position in before):
            new = self.columns[position].columns[len(before[position].columns) :]
            gained.update(fold(each.name) for each in new)
        if sql.unplaced or ANY_COLUMN in sql.assumed_absent:
            return bool(gained)
        return not gained.isdisjoint(sql.assumed_absent)

    def _selected(self, node: DbtNode) -> NodeColumns:
        sql = self.traces[node.position].sql
        declared = _declared(node)
        names = self._spelled(node, [each.name for each in sql.columns])
        known = NodeColumns(tuple(map(CatalogColumn, names)), sql.may_have_more)
        known = known.including([CatalogColumn(name) for name in snapshot_columns(node)])
        if not known.may_have_more:
            types = {fold(each.name): each.type for each in declared.columns}
            typed = (each._replace(type=types.get(fold(each.name))) for each in known.columns)
            return known._replace(columns=tuple(typed))
        known = declared.including(list(known.columns))
        keys = self._configured(node, known)
        return known.including([CatalogColumn(name) for name in keys])

    def _spelled(self, node: DbtNode, names: list[str]) -> list[str]:
        """What `*` brings is traced by its folded name, and `UserID` must stay so."""
        parents = (self.columns[p.position] for p in node.parents if p.position in self.columns)
        theirs = (each.name for parent in parents for each in parent.columns)
        mixed = {fold(name): name for name in theirs if name not in (name.lower(), name.upper())}
        written = words_in(node.code) if mixed else set()
        return [name if name in written else mixed.get(name, name) for name in names]

    def uses(self, node: DbtNode) -> list[Input]:
        """All that a model needs besides the inputs of its columns."""
        trace = self.traces[node.position]
        keys = self._configured(node, self.columns[node.position])
        found = list(trace.sql.uses)
        for position, name in (*trace.other_reads, *((node.position, key) for key in keys)):
            known = self.columns.get(position, NodeColumns((), True))
            if any(fold(each.name) == fold(name) for each in known.columns):
                found.append((position, name))
        # Without what a key is made from, the whole model fails too.
        own = {fold(name): name for position, name in found if position == node.position}
        inputs = {fold(each.name): each.inputs for each in trace.sql.columns}
        for key, name in own.items():
            passed = [(position, name) for position in trace.sql.passed_through]
            if key not in (*trace.sql.left_out, *snapshot_columns(node)):
                found += inputs.get(key, passed)
        return found

    def _configured(self, node: DbtNode, known: NodeColumns) -> list[str]:
        dialect = DIALECTS.get(self.dag.adapter or self.dag.guessed_adapter or "")
        return configured_columns(node, known, dialect)

    def _spread(self, models: list[DbtNode]) -> None:
        """A table has the columns that others read from it, and `*` hands them on both ways."""
        for node in reversed(models):
            sql = self.traces[node.position].sql
            read: dict[int, list[CatalogColumn]] = defaultdict(list)
            for table, name in (*sql.reads, *self.traces[node.position].incremental_reads):
                read[table].append(CatalogColumn(name))
            own = {fold(each.name) for each in sql.columns}.union(
                sql.left_out, snapshot_columns(node)
            )
            for table in sql.passed_through:
                columns = self.columns[node.position].columns
                read[table] += [CatalogColumn(c.name) for c in columns if fold(c.name) not in own]
            for table, names in read.items():
                self._learn(table, names)
        for node in models:
            sql = self.traces[node.position].sql
            for table in sql.passed_through:
                columns = self.columns.get(table, NodeColumns((), True)).columns
                kept = [CatalogColumn(c.name) for c in columns if fold(c.name) not in sql.left_out]
                self._learn(node.position, kept)

    def _learn(self, position: int, columns: Sequence[CatalogColumn]) -> None:
        if position in self.columns and self.columns[position].may_have_more:
            self.columns[position] = self.columns[position].including(list(columns))


def snapshot_columns(node: DbtNode) -> list[str]:
    """Those that dbt adds to a snapshot's own."""
    if node.kind != "snapshot":
        return []
    names = list(_SNAPSHOT_COLUMNS)
    if node.config.get("hard_deletes") == "new_record":
        names.append("dbt_is_deleted")
    renames = Keys(node.config.get("snapshot_meta_column_names"))
    return [fold(renames.peek(name) or name) for name in names]


def _declared(node: DbtNode) -> NodeColumns:
    """What the catalog, a seed's header or the documentation lists."""
    if node.catalog:
        return NodeColumns(tuple(node.catalog), may_have_more=False)
    columns = (CatalogColumn(c["name"], Keys(c).peek("data_type")) for c in node.columns.values())
    # A documented `a.b` is a field of the struct `a`.
    own = tuple(each for each in columns if "." not in each.name)
    is_contract = is_on(Keys(node.config.get("contract")).original.get("enforced"))
    return NodeColumns(own, may_have_more=not (own and is_contract))


def _imported(dag: Dag) -> list[DbtNode]:
    """All but what is disabled in a package or beside an enabled namesake, unless it is read."""
    enabled = {(node.source_name, node.name, node.version) for node in dag.nodes if node.is_enabled}
    kept: set[DbtNode] = set()
    for node in dag.nodes:
        is_replaced = (node.source_name, node.name, node.version) in enabled
        if node.kind == "absent" or node.has_no_file:
            continue
        if node.is_enabled or not (dag.is_installed(node) or is_replaced):
            kept.update((node, *node.parents))
    kept.update(node for exposure in dag.exposures for node in exposure.nodes)
    return [node for node in dag.nodes if node in kept]


def _earlier_models(generations: list[list[DbtNode]]) -> dict[DbtNode, list[DbtNode]]:
    """For each model, the parents that are traced before it. Those in a ring with it are not."""
    earlier: dict[DbtNode, list[DbtNode]] = {}
    for generation in generations:
        models = (node for node in generation if node.is_query)
        earlier |= {node: [p for p in node.parents if p in earlier] for node in models}
    return earlier


def _generations(nodes: list[DbtNode]) -> list[list[DbtNode]]:
    """Each node comes after its parents."""
    known = set(nodes)
    sorter = TopologicalSorter({node: known.intersection(node.parents) for node in nodes})
    try:
        sorter.prepare()
    except CycleError:
        return _generations_with_rings(nodes)
    generations = []
    while ready := sorter.get_ready():
        generations.append(sorted(ready, key=lambda node: node.position))
        sorter.done(*ready)
    return generations


def _generations_with_rings(nodes: list[DbtNode]) -> list[list[DbtNode]]:
    """Models in a ring, which the branches of their Jinja can make, share a generation."""
    import networkx as nx

    graph: nx.DiGraph[DbtNode] = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from([(p, node) for node in nodes for p in node.parents if p in graph])
    rings = nx.condensation(graph)
    layers = nx.topological_generations(rings)
    members = (
        [node for ring in layer for node in rings.nodes[ring]["members"]] for layer in layers
    )
    return [sorted(layer, key=lambda node: node.position) for layer in members]
