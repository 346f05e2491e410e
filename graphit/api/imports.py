"""Writing an imported model: as a new KB, or as one edit of a KB that exists."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from graphit.analysis.db import ParseCache
from graphit.api.kept_traces import keep_traces, kept_traces
from graphit.api.organising_plan import organised_files
from graphit.api.results import EditResult
from graphit.api.session import Session
from graphit.core.change import Change, FileChange, Replacement
from graphit.core.errors import UsageError
from graphit.core.ids import fold, key_of, kind_of
from graphit.importers.conversion import Conversion, convert
from graphit.importers.merge.choices import ImportChoices
from graphit.importers.merge.record import record_text
from graphit.importers.merge.record_choice import choose_record
from graphit.importers.merge.record_files import RecordFile, read_records
from graphit.importers.merge.writing import source_record
from graphit.importers.parts import Formula
from graphit.importers.report import Report
from graphit.importers.surroundings import ImportSurroundings, Progress, silent
from graphit.importers.verify import errors_in
from graphit.index.snapshot import Snapshot
from graphit.schema.settings import SETTINGS_FILE
from graphit.workspace.new_kb import create_files, settings_text
from graphit.workspace.scanner import scan

_NO_CHOICES = ImportChoices()


class ImportResult(NamedTuple):
    """The edit that an import made, and its report, with the keys of `graphit import --json`."""

    result: EditResult
    report: dict[str, Any]


def import_model(
    source: Path,
    into: Path,
    form: str | None,
    dialect: str | None,
    *,
    update: bool,
    dry_run: bool,
    choices: ImportChoices = _NO_CHOICES,
    progress: Progress = silent,
) -> tuple[Report, EditResult]:
    if into.exists() and not into.is_dir():
        raise UsageError(f"{into} is a file. --into takes a folder.")
    if (into / SETTINGS_FILE).exists():
        session = Session.on_folder(into)
        return import_into(
            session,
            source,
            form,
            dialect,
            choices,
            update=update,
            dry_run=dry_run,
            progress=progress,
        )
    around = ImportSurroundings(source, into, progress=progress)
    conversion = convert(around, form, dialect, {})
    project = conversion.project
    # YAML that is in the folder already, such as the source itself, is no part of the new KB.
    others = sorted(scan(os.path.realpath(into), ())) if into.is_dir() else []
    excluded = ["/" + re.sub(r"([*?\[\\ ])", r"\\\1", path) for path in others]
    name = project.title or into.resolve().name
    settings = settings_text(name, project.report.dialect, exclude=excluded, **project.settings)
    record = source_record(conversion)
    project.report.record_file = choose_record([], record, choices.name).path
    files = {
        SETTINGS_FILE: settings,
        **(_organised(conversion) if choices.organise else conversion.files),
        project.report.record_file: record_text(record),
    }
    create_files(str(into), files, dry_run=dry_run)
    if not dry_run:
        keep_traces(os.path.realpath(into), around.traces)
    changes = (FileChange(path, None, (Replacement(0, 0, text),)) for path, text in files.items())
    return project.report, EditResult(
        summary=f"Import {name}",
        written=not dry_run,
        moves=[],
        messages=[],
        warnings=[],
        ids=[entry.id for entry in conversion.entries],
        _change=Change(f"Import {name}", tuple(changes)),
        _nodes=[],
    )


def import_into(
    session: Session,
    source: Path,
    form: str | None,
    dialect: str | None,
    choices: ImportChoices,
    *,
    update: bool,
    dry_run: bool,
    progress: Progress = silent,
) -> tuple[Report, EditResult]:
    # A first import has nothing to merge, and these take long to load.
    from graphit.api.editor import Editor
    from graphit.api.import_merge import ImportMerge

    if not update and (choices.prune or choices.take):
        raise UsageError(f"--{choices.take or 'prune'} goes with --update.")
    folder = session.require_folder()
    own = session.read(lambda store: store.dialect())
    records = read_records(folder.root)
    homes = _recorded_homes(records) or _homes_here(session)
    around = ImportSurroundings(
        source, Path(folder.root), False, progress, kept_traces(folder.root)
    )
    conversion = convert(around, form, dialect or own, homes)
    file = choose_record(records, source_record(conversion), choices.name)
    right_homes = _recorded_homes([file]) if file.text else _homes_here(session)
    if _would_name_otherwise(conversion, right_homes):
        conversion = convert(around, form, dialect or own, right_homes)
    if not dry_run:
        keep_traces(folder.root, around.traces)
    report = conversion.project.report
    report.record_file = file.path
    others = [each for each in records if each is not file]
    if file.text is None and not choices.name:
        report.other_records = [each.name for each in others if each.record.format == report.format]

    def plan(snapshot: Snapshot) -> Change:
        merge = ImportMerge(conversion, file, others, choices, update=update)
        change = merge.plan(snapshot, folder.root)
        if report.dialect != own:
            raise UsageError(
                f"This model's SQL is {report.dialect}. Set `dialect: {report.dialect}` in "
                f"{SETTINGS_FILE} first, or import into a new folder."
            )
        return change

    return report, Editor(folder).make(plan, dry_run=dry_run)


def _organised(conversion: Conversion) -> dict[str, str]:
    if conversion.is_own_export:
        return conversion.files
    report = conversion.project.report
    files, report.organised = organised_files(conversion.files, conversion.model)
    if report.errors:
        # The new keys add lines, which moves the errors.
        report.errors = errors_in(files, report.dialect, ParseCache())[0]
    return files


def _recorded_homes(files: Iterable[RecordFile]) -> dict[str, str]:
    """The table of each metric. One that has a plain name keeps it when a namesake comes."""
    return {
        key_of(node_id): fold(str(each.fields["table"]))
        for file in files
        for node_id, each in file.record.entries.items()
        if kind_of(node_id) == "metric" and "table" in each.fields
    }


def _homes_here(session: Session) -> dict[str, str]:
    metrics = session.read(lambda store: store.nodes(kinds=["metric"]))
    return {key_of(n.id): key_of(n.primary_table) for n in metrics if n.primary_table}


def _would_name_otherwise(conversion: Conversion, homes: dict[str, str]) -> bool:
    project = conversion.project
    shared = (fold(m.name) for m in project.metrics if len(project.namesakes(Formula, m.name)) > 1)
    return any(project.earlier_homes.get(name) != homes.get(name) for name in shared)
