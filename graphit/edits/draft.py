"""A change in the making: edits to values, which become text replacements at the end."""

from collections import defaultdict
from typing import Any

from graphit.analysis.entries import Entry, KbFile
from graphit.analysis.links import Link
from graphit.analysis.model import Model
from graphit.core.change import Change, FileChange, Path, Replacement
from graphit.core.errors import EditRefusedError
from graphit.core.kinds import PLURALS, Kind
from graphit.edits.comments import dropped_comments, dropped_note, keeping_comments
from graphit.edits.subjects import refuse_unparsed
from graphit.schema.fields import FIELDS
from graphit.syntax.yaml.layout import Layout
from graphit.syntax.yaml.nodes import Mapping
from graphit.syntax.yaml.patch import REMOVE, Patch
from graphit.syntax.yaml.splice import SpliceError, splice, splice_generated


class Draft:
    """Gathers edits to any number of files, and makes one `Change` of them."""

    def __init__(
        self, model: Model, *, keeps_comments: bool = False, is_generated: bool = False
    ) -> None:
        """A comment goes with its key, and a note says so, unless the draft `keeps_comments`.

        A model `is_generated` if graphit has just laid out all its files, and none is on disk yet.
        """
        self.model = model
        self._splice = splice_generated if is_generated else splice
        self._keeps_comments = keeps_comments
        self.notes: list[str] = []
        self._patches: dict[str, Patch] = defaultdict(Patch)

    def set(self, entry: Entry, key: str, value: Any) -> None:
        """None takes the key out."""
        # One value stands for a list of one, and stays written so.
        if isinstance(value, list) and len(value) == 1 and entry.scalar(key):
            value = value[0]
        self._of(entry).at((key,)).value = REMOVE if value is None else value

    def extend(self, entry: Entry, key: str, values: list[Any]) -> None:
        self._of(entry).at((key,)).appended += values

    def remove(self, entry: Entry, within: Path = ()) -> None:
        self._of(entry).at(within).value = REMOVE

    def remove_at(self, path: str, within: Path) -> None:
        self._patches[path].at(within).value = REMOVE

    def respell(self, entry: Entry, link: Link, text: str) -> None:
        self.replace(entry, link.site.path, Replacement(link.word.start, link.word.end, text))

    def replace(self, entry: Entry, within: Path, replacement: Replacement) -> None:
        """A part of one of the entry's values."""
        spans = self._of(entry).at(within).spans
        if replacement not in spans:
            spans.append(replacement)

    def add(self, path: str, kind: Kind, fields: dict[str, Any]) -> None:
        """At the end of that kind's list in a file, which need not exist."""
        # Two tables may each have a dimension of one name.
        if kind != "dimension":
            refuse_unparsed(self.model, fields["name"], "it may exist already", as_key="name")
        db = self.model.db
        section = PLURALS[kind]
        documents = db.file(path).documents if path in db.sources else []
        mappings = [(n, root) for n, root in enumerate(documents) if isinstance(root, Mapping)]
        holding = [n for n, root in mappings if section in root.values] or [n for n, _ in mappings]
        number = holding[-1] if holding else max(len(documents) - 1, 0)
        self._patches[path].at((number, section)).appended.append(in_order(kind, fields))

    def new_values(self, entry: Entry) -> dict[str, Any]:
        """What the entry's edited keys become. None for one that is taken out."""
        values = {}
        for key, patch in self._of(entry).children.items():
            node = entry.node.values.get(str(key))
            value = patch.applied(node.plain() if node else None)
            values[str(key)] = None if value is REMOVE else value
        return values

    def change(self, summary: str, renamed: tuple[tuple[str, str], ...] = ()) -> Change:
        files = (self._file_change(path, patch) for path, patch in sorted(self._patches.items()))
        changed = tuple(file for file in files if file.after != file.before)
        dropped = [comment for file in changed for comment in self._dropped_comments(file)]
        notes = [*self.notes, dropped_note(dropped)] if dropped else self.notes
        return Change(summary, changed, renamed, tuple(notes))

    def _dropped_comments(self, change: FileChange) -> list[str]:
        if change.before is None or self._keeps_comments:
            return []
        whole = [Replacement(0, len(change.before), "")]
        cuts = whole if change.removes_file else change.replacements
        return [each[0] for each in dropped_comments(self.model.db.file(change.path), cuts)]

    def _of(self, entry: Entry) -> Patch:
        patch = self._patches[entry.file.path].at(entry.path)
        patch.order = tuple(FIELDS[entry.kind])
        return patch

    def _file_change(self, path: str, patch: Patch) -> FileChange:
        if path not in self.model.db.sources:
            text = self._new_file(patch.children[0].applied(None))
            return FileChange(path, None, (Replacement(0, 0, text),))
        file = self.model.db.file(path)
        if not file.is_readable:
            raise EditRefusedError(f"{path} cannot be read. `graphit validate` says why.")
        try:
            replacements = self._splice(file.lines, file.documents, patch)
        except SpliceError as error:
            raise EditRefusedError(f"In {path}, {error}.") from None
        if self._keeps_comments:
            replacements = keeping_comments(file, replacements)
        change = FileChange(path, file.text, tuple(replacements))
        is_emptied = bool(file.entries) and not (change.after or "").strip()
        return FileChange(path, file.text, (), removes_file=True) if is_emptied else change

    def _new_file(self, sections: dict[str, Any]) -> str:
        db = self.model.db
        tables = db.names("table")[:1]
        kin = db.first(f"table:{tables[0]}") if tables else None
        model = kin.file if kin else KbFile("", "", "")
        line_break = "\r\n" if "\r\n" in model.text else "\n"
        lines = Layout(model.lines, model.documents).document(sections)
        return "".join(line + line_break for line in lines)


def in_order(kind: Kind, fields: dict[str, Any]) -> dict[str, Any]:
    return {key: fields[key] for key in FIELDS[kind] if fields.get(key) is not None}
