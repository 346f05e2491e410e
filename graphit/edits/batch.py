"""Several additions and edits as one change."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from graphit.analysis.model import Model
from graphit.core.change import Change
from graphit.core.ids import key_of, make_id
from graphit.core.kinds import Kind
from graphit.edits.draft import Draft
from graphit.edits.edit import edit_entry
from graphit.edits.file_choice import home_file
from graphit.edits.subjects import declared

_ADDED_IF_NEW: tuple[Kind, ...] = ("domain", "topic", "memory", "synonym")


class IfMissing(NamedTuple):
    """A value that fills a gap, and is left out if someone has filled that since."""

    text: str


def plan_several(
    model: Model,
    steps: Iterable[tuple[Kind, str | None, Mapping[str, Any]]],
    summary: str,
    *,
    is_generated: bool = False,
) -> Change:
    """Each step edits the entry with its id or, with no id, adds one.

    A domain, topic, memory or synonym is only added if it is new. Later steps can add to its lists.
    """
    draft = Draft(model, is_generated=is_generated)
    additions: list[tuple[Kind, dict[str, Any]]] = []
    new: dict[str, dict[str, Any]] = {}
    for kind, node_id, fields in steps:
        if node_id in new:
            for key, value in fields.items():
                new[node_id].setdefault(key.removeprefix("add_"), []).append(value)
        elif node_id:
            entry = declared(model, node_id, key_of(node_id))
            edit_entry(draft, entry, _without_filled(fields, entry.fields))
        elif kind not in _ADDED_IF_NEW:
            additions.append((kind, dict(fields)))
        elif not model.names.entry(kind, fields["name"]):
            new_id = make_id(kind, fields["name"])
            if new_id not in new:
                new[new_id] = dict(fields)
                additions.append((kind, new[new_id]))
    for kind, fields in additions:
        draft.add(home_file(model, kind, fields), kind, fields)
    return draft.change(summary)


def _without_filled(fields: Mapping[str, Any], present: Mapping[str, Any]) -> dict[str, Any]:
    kept = {}
    for key, value in fields.items():
        if not isinstance(value, IfMissing):
            kept[key] = value
        elif not present.get(key, "").strip():
            kept[key] = value.text
    return kept
