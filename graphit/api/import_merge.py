"""An import into a KB that exists, worked out in memory step by step, and given as one change."""

from collections.abc import Callable, Sequence

from graphit.analysis.model import Model
from graphit.api.organising_plan import plan_organising
from graphit.api.review import Review
from graphit.core.change import Change
from graphit.core.errors import EditRefusedError, NotFoundError
from graphit.core.ids import key_of, kind_of
from graphit.core.wording import quoted, shell_word
from graphit.edits.rename import refuse_capture
from graphit.edits.subjects import refuse_unreadable
from graphit.importers.conversion import Conversion
from graphit.importers.merge import prune, reporting, verified, waiting, writing
from graphit.importers.merge.choices import EVERY_FILE, ImportChoices, fits
from graphit.importers.merge.decisions import Decisions
from graphit.importers.merge.names import follow_renames
from graphit.importers.merge.pairs import pair_entries
from graphit.importers.merge.record import Record
from graphit.importers.merge.record_choice import ids_here, was_imported
from graphit.importers.merge.record_files import RecordFile
from graphit.importers.merge.reporting import MergeEffects
from graphit.importers.merge.source_place import keep_recorded_place
from graphit.importers.merge.versions import RecordedVersion, Version
from graphit.index.revisions import store_of
from graphit.index.snapshot import Snapshot, file_changes
from graphit.queries.redefinitions import reached_by
from graphit.schema.settings import SETTINGS_FILE
from graphit.suggest.declined import read_declined

_DEFINITIONS = ("table", "metric", "dimension", "relationship")
_READERS = ("metric", "query", "exposure")


class ImportMerge:
    """Merges one conversion into one state of a KB, and fills the conversion's report."""

    def __init__(
        self,
        conversion: Conversion,
        file: RecordFile,
        others: Sequence[RecordFile],
        choices: ImportChoices,
        *,
        update: bool,
    ) -> None:
        self._is_update = update
        self._conversion = conversion
        self._file = file
        self._choices = choices
        self._of_others = ids_here(others)
        self._source = writing.source_record(conversion)
        self._theirs = Version(conversion.model)
        if not choices.takes_place:
            keep_recorded_place(file.record, self._source, conversion.project.surroundings)

    def plan(self, start: Snapshot, root: str) -> Change:
        ours = Version(start.model)
        refuse_unreadable(start.model, "the entries there would count as deleted")
        record = self._record(ours)
        fields = {node_id: each.fields for node_id, each in record.entries.items() if each.fields}
        base = RecordedVersion(fields, self._conversion.model.settings)
        is_first = self._file.text is None
        pairs = pair_entries(record, base, ours, self._theirs, self._of_others, is_first=is_first)
        renaming = _Renaming(start)
        followed = follow_renames(pairs.values(), self._theirs, self._choices, renaming.edit)
        if followed:
            ours = Version(renaming.snapshot.model)

        # A change that adds an error waits, and the rest is tried again without it.
        held: dict[str, str] = {}
        while True:
            decisions = Decisions(pairs, base, ours, self._theirs, self._choices)
            waiting.hold_back(decisions, held)
            end, effects = self._carry_out(renaming.snapshot, decisions)
            try:
                _review(renaming.snapshot, end).refuse_new_errors()
                break
            except EditRefusedError as error:
                causes = waiting.causes(decisions, error.diagnostics, effects.after)
                if causes.keys() <= held.keys():
                    raise
                held |= causes

        self._refuse_unread_source(decisions)
        renamed = {pair.our_id or "": old_id for old_id, pair in followed}
        self._refuse_idle_patterns([*decisions.settled, *((i, "name") for i in renamed.values())])
        report = self._conversion.project.report
        report.remarks += reporting.remarks(
            effects, renamed, self._of_others, had_no_record=report.had_no_record
        )
        report.conflicts += reporting.conflicts(effects)
        reporting.note_other_calendar(start.settings, self._conversion)
        files = file_changes(start, self._organised(end, decisions, root))
        forgotten = effects.fates.pruned | effects.fates.adopted
        new = writing.next_record(decisions, self._source, forgotten)
        if files or decisions.settled or writing.has_news(self._file.record, new):
            files.append(self._file.change_to(new))
        summary = f"Import {self._conversion.project.title or 'a model'}"
        return Change(summary, tuple(file for file in files if file.after != file.before))

    def _organised(self, end: Snapshot, decisions: Decisions, root: str) -> Snapshot:
        """Only what this import adds, since the rest may lack a domain or a topic on purpose."""
        added = {each.our_id for each in decisions.all.values() if each.action == "add"}
        added = {each for each in added if kind_of(each) in ("table", "metric", "dimension")}
        if not added or not self._choices.organise or self._conversion.is_own_export:
            return end
        change, proposal = plan_organising(end.model, added, read_declined(root))
        self._conversion.project.report.organised = proposal
        return _changed(end, change)

    def _record(self, ours: Version) -> Record:
        if not self._is_update:
            self._refuse_overlap(ours)
        elif self._file.text is None and was_imported(ours, self._source, self._of_others):
            self._conversion.project.report.had_no_record = True
            return writing.unsettled(self._source)
        return self._file.record

    def _refuse_overlap(self, ours: Version) -> None:
        shared = [i for i in self._theirs.fields if i in ours.fields and kind_of(i) in _DEFINITIONS]
        if shared or self._file.text is not None:
            what = quoted(map(key_of, shared), limit=3) or f"this source, in {self._file.path}"
            raise EditRefusedError(
                f"This KB already has {what}. Nothing was overwritten. "
                "Pass --update to merge the two, or import into another folder."
            )

    def _carry_out(self, start: Snapshot, decisions: Decisions) -> tuple[Snapshot, MergeEffects]:
        end = _changed(start, writing.plan_decisions(decisions))
        after = decisions.ours if end is start else Version(end.model)
        changed = [each.our_id for each in decisions.all.values() if each.taken]
        redefined = verified.redefined(decisions.ours, after, changed) | decisions.recoded()
        marks = {} if end is start else verified.outdated_marks(decisions.ours, after, redefined)
        fates = prune.fates(decisions, after, self._of_others, self._choices)
        marks = _marks_under_rules(start, end, decisions.ours, after, redefined, fates) | marks
        for decision in (each for each in decisions.all.values() if each.action == "merge"):
            # A source that has the mark itself vouches for its own change.
            if self._theirs.fields[decision.pair.id].get("verified") and not decision.conflicts:
                marks.pop(decision.our_id, None)
        marks = {i: cause for i, cause in marks.items() if i not in fates.pruned}
        end = _changed(end, verified.plan_unverify(after, marks))
        if fates.pruned:
            end = _changed(end, prune.plan_prune(Version(end.model), fates.pruned))
        return end, MergeEffects(decisions, after, redefined, marks, fates)

    def _refuse_unread_source(self, decisions: Decisions) -> None:
        """A slip in one of the source's files would look as if all that it held were dropped."""
        known = {*self._file.record.unread, *self._choices.only}
        skipped = self._conversion.project.report.of("skipped")
        new = [each for each in skipped if each.kind == "file" and each.name not in known]
        if new and decisions.loses_something():
            raise EditRefusedError(
                f"The source's {new[0].name} is not read, and some of what the source had is "
                f"missing. {new[0].reason}\nNothing was changed. Mend the file or, to go on "
                f"without it, pass `--theirs --only {shell_word(new[0].name)}`."
            )

    def _refuse_idle_patterns(self, settled: list[tuple[str, str | None]]) -> None:
        for pattern in sorted(set(self._choices.only) - {EVERY_FILE, *self._source.unread}):
            if not any(fits(pattern, *each) for each in settled):
                raise NotFoundError(f"`{pattern}` names no conflict. Nothing was changed.")


class _Renaming:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def edit(self, plan: Callable[[Model], Change]) -> Change:
        change = plan(self.snapshot.model)
        review = Review(self.snapshot, change)
        paths = sorted(review.after.graphs.keys() - {SETTINGS_FILE})
        refuse_capture(self.snapshot.model, review.after.model, paths, change)
        review.refuse_new_errors()
        self.snapshot = review.after
        return change


def _marks_under_rules(
    start: Snapshot,
    end: Snapshot,
    before: Version,
    after: Version,
    redefined: set[str],
    fates: prune.Fates,
) -> dict[str, str]:
    """As `verified.outdated_marks`, for the readers of rows that an enforced rule filters."""
    old_rules, new_rules = verified.enforced_rules(before), verified.enforced_rules(after)
    marked = {i for i, keys in before.fields.items() if keys.get("verified") and i in after.fields}
    if not marked or not (old_rules or new_rules):
        return {}
    ids = {i for i in redefined if end is not start and verified.reaches_users(before, after, i)}
    ids |= old_rules ^ (new_rules - fates.pruned)
    marks = {}
    for snapshot in (start, end) if ids else ():
        for each in reached_by(store_of(snapshot), ids).values():
            is_filtered = any(kind_of(i) == "rule" for i in each.path[:-1])
            if is_filtered and each.id in marked and kind_of(each.id) in _READERS:
                marks[each.id] = each.path[0]
    return marks


def _changed(snapshot: Snapshot, change: Change) -> Snapshot:
    return snapshot.changed(change) if change.files else snapshot


def _review(before: Snapshot, after: Snapshot) -> Review:
    return Review(before, Change("", tuple(file_changes(before, after))))
