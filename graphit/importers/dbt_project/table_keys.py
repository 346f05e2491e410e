"""Primary keys and joins, from tests and constraints."""

from collections import Counter
from collections.abc import Iterable, Mapping

from graphit.core.ids import fold
from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.nodes import DataTest, DbtNode
from graphit.importers.parts import Join, Table
from graphit.importers.project import Project
from graphit.syntax.sql.names import sql_name


def add_keys(project: Project, node: DbtNode, table: Table) -> None:
    """A key constraint wins, then `unique` with `not_null`, then a test of several columns."""
    filled = {fold(name) for test in node.tests if test.name == "not_null" for name in test.columns}

    def rank(test: DataTest) -> int | None:
        if test.name == "primary_key":
            return 0
        if test.name == "unique" and filled.issuperset(map(fold, test.columns)):
            return 1 if fold(test.columns[0]).endswith(("id", "key", "_sk", "_pk")) else 2
        return 3 if test.name == "combination" else None

    unique = [test for test in node.tests if test.name in ("primary_key", "unique", "combination")]
    order = list(table.columns)
    # A manifest has its tests in no order, so the columns' own decides between equals.
    unique.sort(key=lambda test: (len(test.columns), _position(order, test.columns[0])))
    table.unique_keys += [_sql(project, table, test.columns) for test in unique]
    candidates = [test for test in unique if rank(test) is not None]
    if candidates and not table.primary_key:
        best = min(candidates, key=lambda test: rank(test) or 0)
        table.primary_key = _sql(project, table, best.columns)


def add_tested_joins(
    project: Project, dag: Dag, tables: Mapping[DbtNode, Table], semantic: set[Table]
) -> None:
    """None of them opens a new way between tables that the semantic layer joins."""
    joins = _tested_joins(project, dag, tables)
    if not semantic or not joins:
        project.joins += joins
        return
    import networkx as nx

    declared: nx.Graph[Table] = nx.Graph()
    declared.add_nodes_from(semantic)
    declared.add_edges_from((join.left, join.right) for join in project.joins)
    walks: nx.DiGraph[Table] = nx.DiGraph()
    walks.add_nodes_from(project.tables)
    walks.add_edges_from(declared.to_directed().edges)
    for join in sorted(joins, key=lambda each: each.left in semantic):
        if join.left in semantic:
            linked = nx.node_connected_component(declared, join.left) - {join.left}
            if linked & {join.right, *nx.descendants(walks, join.right)}:
                if not declared.has_edge(join.left, join.right):
                    reason = "The semantic layer's entities link its tables in another way."
                    project.remark(
                        "skipped", "relationships test", join.full_name, reason, join.origin
                    )
                continue
        join.one_way = (join.left in semantic) != (join.right in semantic)
        walks.add_edge(join.left, join.right)
        if not join.one_way:
            walks.add_edge(join.right, join.left)
        project.joins.append(join)


def _tested_joins(project: Project, dag: Dag, tables: Mapping[DbtNode, Table]) -> list[Join]:
    joins = {}
    for node, table in tables.items():
        for test in sorted((each for each in node.tests if each.to), key=lambda t: t.columns):
            assert test.to
            target = dag.find(test.to, node.package)
            if target is None or target not in tables:
                reason = f"It leads to `{test.to.name}`, which the project does not define."
                name = f"{table.name}.{test.columns[0]}"
                project.remark("skipped", "relationships test", name, reason, node.file)
                continue
            right = tables[target]
            sides = _sql(project, table, test.columns), _sql(project, right, test.to_columns)
            pairs = list(zip(*sides, strict=True))
            name = f"{table.name}_to_{right.name}"
            join = Join(name=name, origin=node.file, left=table, right=right, pairs=pairs)
            joins[table, right, tuple(pairs)] = join, test
    sharing = Counter(join.name for join, _ in joins.values())
    for join, test in joins.values():
        if sharing[join.name] > 1:
            join.name += f"_by_{'_'.join(test.columns)}"
    return [join for join, _ in joins.values()]


def _position(order: list[str], name: str) -> int:
    return order.index(fold(name)) if fold(name) in order else len(order)


def _sql(project: Project, table: Table, names: Iterable[str]) -> list[str]:
    return [sql_name(table.column(name)["name"], project.report.dialect) for name in names]
