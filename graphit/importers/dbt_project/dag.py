"""All that was read of a dbt project, and how its names find its nodes."""

import fnmatch
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from graphit.core.ids import fold
from graphit.importers.dbt_project.nodes import DbtExposure, DbtNode
from graphit.importers.dbt_project.packages import Package
from graphit.importers.dbt_project.references import NodeReference


@dataclass
class Dag:
    """The nodes of a project and of its packages."""

    title: str | None = None
    adapter: str | None = None
    """dbt's name for the warehouse, where the project or the user names it."""
    guessed_adapter: str | None = None
    basis: str = ""
    """What it was read from, in words."""
    packages: dict[str, Package] = field(default_factory=dict)
    nodes: list[DbtNode] = field(default_factory=list)
    disabled: list[DbtNode] = field(default_factory=list)
    """Those that a manifest lists apart. They are not imported."""
    exposures: list[DbtExposure] = field(default_factory=list)
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    skipped: list[tuple[str, str, str, str]] = field(default_factory=list)
    """The kind, the name, the reason and the file of each thing that is left out."""
    semantic_layer: dict[str, Any] = field(default_factory=dict)
    """That of a manifest. A folder's is read from its YAML."""
    stray_files: set[Path] = field(default_factory=set)
    """Those of a project that lie where dbt does not look."""
    described_in: dict[tuple[Path, str], list[DbtNode]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """The nodes of each entry in YAML, by its file and its name."""
    _by_name: dict[tuple[str, str], list[DbtNode]] = field(
        default_factory=lambda: defaultdict(list)
    )
    _by_identifier: dict[str, list[DbtNode]] = field(default_factory=dict)

    def add(self, node: DbtNode) -> DbtNode:
        node.position = len(self.nodes)
        self.nodes.append(node)
        self._by_name[node.source_name, node.name].append(node)
        return node

    def find(self, reference: NodeReference, asker: str) -> DbtNode | None:
        """An enabled node wins, then one of the package that asks, then one of a root project."""
        found = [
            node
            for node in self._by_name.get((reference.source_name, reference.name), ())
            if reference.package in ("", node.package)
            and (node.version == reference.version if reference.version else node.is_latest)
        ]

        def rank(node: DbtNode) -> tuple[bool, ...]:
            is_installed = self.is_installed(node)
            is_undefined = node.kind == "absent" or node.has_no_file
            return is_undefined, not node.is_enabled, node.package != asker, is_installed

        return min(found, key=rank, default=None)

    def resolve(self, reference: NodeReference, asker: str) -> DbtNode:
        """What is defined nowhere is added as absent, so that its readers still lead to it."""
        return self.find(reference, asker) or self.add(
            DbtNode(
                kind="absent",
                package=reference.package,
                name=reference.name,
                source_name=reference.source_name,
                version=reference.version,
                is_latest=reference.version is None,
            )
        )

    def package_at(self, file: Path) -> Package:
        """The root project that a file is in, or else the first."""
        roots = [each for each in self.packages.values() if each.root is None]
        holders = (each for each in roots if each.folder and file.is_relative_to(each.folder))
        return next(holders, roots[0])

    def is_installed(self, node: DbtNode) -> bool:
        package = self.packages.get(node.package)
        return package is not None and package.root is not None

    def index_relations(self) -> None:
        """Call it once the nodes' relations are settled."""
        self._by_identifier = defaultdict(list)
        for node in self.nodes:
            self._by_identifier[fold(node.identifier)].append(node)

    def namesakes(self, name: str) -> list[DbtNode]:
        """The nodes that a table of this folded name may be, whatever its schema."""
        found = self._by_identifier.get(name) or self._by_identifier.get(PurePath(name).stem, [])
        if name.endswith("*") and name != "*":
            # BigQuery's wildcard table.
            found = self.matching("*", name)
        elif not found:
            # One shard of a source that is such a table.
            wildcards = (name[:end] + "*" for end in range(1, len(name) + 1))
            found = [node for each in wildcards for node in self._by_identifier.get(each, ())]
        return [node for node in found if node.config.get("materialized") != "ephemeral"]

    def matching(self, schema: str, table: str) -> list[DbtNode]:
        """The nodes whose relations may fit these globs."""
        names = fnmatch.filter(self._by_identifier, table)
        nodes = (node for name in names for node in self._by_identifier[name])
        # A schema that only the profile knows may be any, so there the table's name must tell.
        return [
            node
            for node in nodes
            if fnmatch.fnmatchcase(fold(node.place[1]), schema)
            or (len(node.relation) < 2 and table != "*")
        ]

    def in_warehouse(self, name: tuple[str, ...]) -> list[DbtNode]:
        """The nodes with this folded name, which must have a schema. Sources come first."""
        found = []
        for node in self._by_identifier.get(name[-1], ()) if len(name) > 1 else ():
            pairs = zip(node.relation[::-1], name[::-1], strict=False)
            if len(node.relation) > 1 and all(fold(own) == word for own, word in pairs):
                found.append(node)
        return sorted(found, key=lambda node: node.kind != "source")
