"""A dbt project, loaded and traced, and then put into a `Project` beside its semantic layer."""

from collections.abc import Mapping

from graphit.importers.dbt_project.exposures import add_exposures
from graphit.importers.dbt_project.loading import load_folder, load_manifest
from graphit.importers.dbt_project.nodes import DbtNode
from graphit.importers.dbt_project.summary import lineage_report
from graphit.importers.dbt_project.table_keys import add_keys, add_tested_joins
from graphit.importers.dbt_project.tables import NodeTables
from graphit.importers.dbt_project.trace_cache import TraceCache
from graphit.importers.dbt_project.tracing import TracedDag
from graphit.importers.dbt_project.warehouses import DIALECTS
from graphit.importers.parts import Table
from graphit.importers.project import Project
from graphit.importers.sources import SourceFile, is_dbt_project


class WholeProject:
    """`files` are those that hold the semantic layer."""

    def __init__(self, project: Project, files: list[SourceFile]) -> None:
        self._project = project
        around = project.surroundings
        self.folder = around.source if around.source.is_dir() else around.source.parent
        dialect = project.report.dialect
        manifest = next((file for file in files if file.is_manifest), None)
        if manifest and not any(is_dbt_project(file.path) for file in files):
            self.dag, self.renderer = load_manifest(self.folder / manifest.path, dialect)
            self.files = [SourceFile(manifest.path, documents=(self.dag.semantic_layer,))]
        else:
            self.dag, self.renderer = load_folder(self.folder, files, dialect)
            self.files = [file for file in files if self._is_dbts(file)]
        project.title = self.dag.title
        if around.is_new:
            project.report.dialect = dialect or DIALECTS.get(self.dag.adapter or "")
        cache = TraceCache(around.traces)
        self._traced = TracedDag(
            self.dag, self.renderer, cache, project.report.dialect, around.progress
        )
        around.traces = cache.used

    def _is_dbts(self, file: SourceFile) -> bool:
        """A repository holds other YAML too, such as profiles.yml."""
        if is_dbt_project(file.path):
            return False
        return file.format == "dbt" or self.folder / file.path not in self.dag.stray_files

    def add_tables(self, semantic: Mapping[DbtNode, list[Table]]) -> None:
        """`semantic` has the tables that semantic models have made of some nodes."""
        project = self._project
        for kind, name, reason, file in self.dag.skipped:
            project.remark("skipped", kind, name, reason, file)
        semantic_tables = set(project.tables)
        tables = NodeTables(project, self._traced, semantic).of
        for node, table in tables.items():
            add_keys(project, node, table)
        add_tested_joins(project, self.dag, tables, semantic_tables)
        add_exposures(project, self.dag, tables)
        if tables:
            project.report.lineage = lineage_report(self._traced, tables)
