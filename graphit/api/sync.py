"""Starting a KB from a database or its DDL, and keeping it in step."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphit.analysis.db import ParseCache
from graphit.api.editor import Editor
from graphit.api.organising_plan import organised_files, plan_organising
from graphit.api.results import EditResult
from graphit.api.session import Session
from graphit.core import limits
from graphit.core.change import Change
from graphit.core.diagnostics import Diagnostic
from graphit.core.errors import EditRefusedError, UnavailableError, UsageError
from graphit.core.ids import key_of
from graphit.core.progress import Progress
from graphit.core.urls import is_url
from graphit.core.wording import listed
from graphit.importers.verify import model_of
from graphit.index.snapshot import Snapshot, file_changes
from graphit.queries.lookup import tables_of
from graphit.schema.settings import SETTINGS_FILE
from graphit.suggest.declined import read_declined
from graphit.suggest.organise.proposal import Proposal
from graphit.warehouse.drift.findings import Drift
from graphit.warehouse.drift.survey import SyncChoices, find_drift, plan_sync
from graphit.warehouse.starting_files import StartingFiles, chosen
from graphit.warehouse.structure import Structure
from graphit.workspace.new_kb import create_files, frame_files

_ENGINES = {".duckdb": "duckdb", ".sqlite": "sqlite", ".sqlite3": "sqlite", ".db": "sqlite"}


class Synced(NamedTuple):
    """The edit that a sync made, the drift that it mended, and the drift that is left."""

    result: EditResult
    mended: list[Drift]
    left: list[Drift]
    blockers: list[Diagnostic]
    """The errors that mending some of those that are left would have added."""


def read_structure(
    source: str, dialect: str | None, schemas: Sequence[str], progress: Progress
) -> Structure:
    if is_url(source):
        from graphit.warehouse.introspection import read_database

        return read_database(source, schemas, progress)
    from graphit.warehouse.ddl import read_ddl

    path = Path(source)
    # It may be a mistyped URL with a password in it, so only a .sql name is repeated.
    if not path.is_file():
        shown = f"There is no file {source}" if path.suffix == ".sql" else "That is no file"
        raise UnavailableError(
            f"{shown}, and no URL such as duckdb:///file or postgresql://host/name."
        )
    if engine := _ENGINES.get(path.suffix):
        raise UsageError(f"Give a database as a URL: {engine}:///{source}")
    if path.stat().st_size > limits.FILE_BYTES:
        raise UsageError(f"{source} is over {limits.FILE_BYTES >> 20} MiB. Dump the schema alone.")
    try:
        return read_ddl(path.read_text(encoding="utf-8-sig"), dialect)
    except UnicodeDecodeError:
        raise UsageError(f"{source} is not UTF-8 text. Save it as that.") from None


def refuse_existing(folder: str) -> None:
    if os.path.exists(os.path.join(folder, SETTINGS_FILE)):
        raise EditRefusedError(f"{folder} is a KB already. `graphit sync` keeps it in step.")


def start_from(
    folder: str,
    structure: Structure,
    schemas: Sequence[str],
    patterns: Sequence[str],
    progress: Progress,
    *,
    organise: bool = True,
) -> tuple[list[str], Counter[str], Proposal]:
    starting = StartingFiles(structure, chosen(structure, schemas, patterns))
    files = starting.files(progress)
    proposal = Proposal()
    if organise:
        files, proposal = organised_files(files, model_of(files, structure.dialect, ParseCache()))
    files = frame_files(folder, structure.dialect) | files
    create_files(folder, files)
    return list(files), starting.counts, proposal


def drift(
    session: Session, structure: Structure, choices: SyncChoices, just_added: Collection[str] = ()
) -> list[Drift]:
    """How the KB differs from the warehouse."""
    folder = session.require_folder()
    with folder.lock:
        snapshot = folder.index.load()
        ignored = snapshot.settings.sync_ignore
        return session.read(
            lambda store: find_drift(store, snapshot.model, structure, choices, ignored, just_added)
        )


def sync(session: Session, structure: Structure, choices: SyncChoices, *, dry_run: bool) -> Synced:
    """Mends every table, except those whose changes would break a definition."""
    editor = Editor(session.require_folder())
    root = session.require_folder().root
    drifts = drift(session, structure, choices)
    waiting: set[str] = set()
    blockers: list[Diagnostic] = []
    while True:
        ready = [each for each in drifts if each.table not in waiting]
        try:
            result = editor.make(partial(_plan, ready, choices, root), dry_run=dry_run)
            break
        except EditRefusedError as error:
            tables = _tables_of_errors(session, error.diagnostics)
            if not any(each.table in tables for each in ready):
                raise
            waiting |= tables
            blockers += error.diagnostics
    mended = [each for each in ready if each.mend and each.mend.done]
    left = [each for each in drifts if not (each.mend and each.mend.done) or each.table in waiting]
    if result.written:
        # The edit has moved lines, so the places of what is left are looked up again.
        added = {each.subject for each in mended if each.problem.code == "drift-new-column"}
        left = drift(session, structure, choices, added)
    return Synced(result, mended, left, blockers)


def _plan(drifts: Sequence[Drift], choices: SyncChoices, root: str, snapshot: Snapshot) -> Change:
    change = plan_sync(snapshot.model, drifts)
    added = {each.table for each in drifts if each.mend and each.problem.code == "drift-new-table"}
    if not added or not choices.organise:
        return change
    synced = snapshot.changed(change)
    organising, proposal = plan_organising(synced.model, added, read_declined(root))
    if not organising.files:
        return change
    notes = (
        f"In the domain {group.name}: {listed(map(key_of, group.members), limit=12)}."
        for group in proposal.domains
    )
    files = file_changes(snapshot, synced.changed(organising))
    return change._replace(files=tuple(files), notes=(*change.notes, *notes))


def _tables_of_errors(session: Session, errors: Sequence[Diagnostic]) -> set[str]:
    ids = [each.id for each in errors if each.id]
    nodes = session.read(lambda store: store.nodes(ids=ids))
    return {table for node in nodes for table in tables_of(node)}
