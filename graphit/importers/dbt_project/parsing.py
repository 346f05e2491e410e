"""Each model rendered as dbt parses it, which tells its config and its parents."""

import re
from typing import Any, NamedTuple

from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.jinja.renderer import DbtRenderer, Rendered
from graphit.importers.dbt_project.nodes import DbtNode, is_on
from graphit.importers.dbt_project.references import (
    NodeReference,
    read_python_model,
    references_in_template,
)
from graphit.importers.dbt_project.workers import workers
from graphit.importers.surroundings import Progress
from graphit.syntax.sql.lineage.outputs import GAP

_META_DEPTH = 8
_HAS_QUERY = re.compile(rf"(?i)\b(select|from)\b|{GAP}")


class ParsedModel(NamedTuple):
    """What one rendering of a model tells."""

    configs: list[dict[str, Any]]
    references: list[NodeReference]
    switches: tuple[str, ...] = ()
    is_switched_off: bool = False
    rendered: Rendered | None = None


def parse_models(dag: Dag, renderer: DbtRenderer, progress: Progress) -> dict[DbtNode, Rendered]:
    """Settles configs, parents and relations. Returns the SQL that need not be rendered again."""
    nodes = [n for n in dag.nodes if n.is_query and not n.is_from_manifest and not n.has_no_file]
    parsed = {}

    def job(position: int) -> ParsedModel:
        return _parse(dag.nodes[position], renderer)

    with workers(job, sum(len(node.code) for node in nodes)) as pool:
        for node, result in zip(nodes, pool.map([node.position for node in nodes]), strict=True):
            parsed[node] = result
            progress("Reading models", len(parsed), len(nodes))
    for node, result in parsed.items():
        node.switches = result.switches
        node.false_variables = list(result.switches)
        for config in result.configs:
            node.configure(config)
        if result.is_switched_off:
            node.config["enabled"] = False
    for node, result in parsed.items():
        if node.is_enabled or not dag.is_installed(node):
            parents = (dag.resolve(each, node.package) for each in result.references)
            node.parents = [parent for parent in dict.fromkeys(parents) if parent is not node]
    for node in dag.nodes:
        if not node.relation and node.kind != "absent":
            _locate(node, renderer)
    dag.index_relations()
    final = ((node, result.rendered) for node, result in parsed.items())
    return {node: each for node, each in final if each and not each.depends_on_executing}


def _parse(node: DbtNode, renderer: DbtRenderer) -> ParsedModel:
    if node.is_python:
        references, config = read_python_model(node.code)
        return ParsedModel([config], references)
    rendered = renderer.render(node, node.code)
    references = [*rendered.references]
    first = renderer.rendering
    switches = tuple(dict.fromkeys((*node.false_variables, *first.false_variables)))
    is_switched_off = not _is_enabled(first.configs, default=node.is_enabled)
    if switches and is_switched_off:
        # It is only ever built with other vars, and with these its SQL may be nonsense.
        node.switches = switches
        rendered = renderer.render(node, node.code)
    unset = renderer.rendering.all_false_variables
    is_empty = not (rendered.depends_on_executing or _HAS_QUERY.search(rendered.text))
    if unset and is_empty and not rendered.failure:
        node.switches = tuple(dict.fromkeys((*node.switches, *unset)))
        rendered = renderer.render(node, node.code)
    configs = [_plain(config, _META_DEPTH) for config in renderer.rendering.configs]
    references += [*rendered.references, *references_in_template(node.code)]
    return ParsedModel(configs, references, node.switches, is_switched_off, rendered)


def _is_enabled(configs: list[dict[str, Any]], *, default: bool) -> bool:
    return is_on(next((each["enabled"] for each in configs[::-1] if "enabled" in each), default))


def _plain(value: Any, depth: int) -> Any:
    """Only data: a config can hold anything that Jinja can."""
    if isinstance(value, dict) and depth:
        return {str(key): _plain(each, depth - 1) for key, each in value.items()}
    if isinstance(value, list | tuple) and depth:
        return [_plain(each, depth - 1) for each in value]
    if isinstance(value, str):
        return None if GAP in value else str(value)
    return value if isinstance(value, int | float) else None


def _locate(node: DbtNode, renderer: DbtRenderer) -> None:
    def custom(*keys: str) -> str | None:
        values = (str(node.config.get(key) or "").strip() for key in keys)
        return next(filter(None, values), None)

    database = custom("target_database") or renderer.name_in_warehouse(
        node, "database", custom("database", "project", "catalog")
    )
    schema = custom("target_schema") or renderer.name_in_warehouse(
        node, "schema", custom("schema", "dataset")
    )
    if node.unknown_configs.keys() & {"schema", "dataset"}:
        schema = None
    alias = renderer.name_in_warehouse(node, "alias", custom("alias"))
    node.locate(database, schema, alias or node.identifier)
