"""A widget for each shape of key, and its value."""

import csv
from collections.abc import Callable
from io import StringIO
from typing import Any

from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Select, TextArea

from graphit.core.wording import masked
from graphit.queries.completion import Completion
from graphit.queries.lookup import names_starting
from graphit.schema.fields import NAMED_KINDS, Field
from graphit.store.protocol import Store
from graphit.tui.sql_field import SqlField, TextField

_LONG = ("description", "text", "external")
_MEMBER_KEYS = {"from": "column", "to": "column", "columns": "column", "canonical": "metric"}


class _NameSuggester(Suggester):
    """Completes the last name of a list."""

    def __init__(self, store: Store, kind: str) -> None:
        super().__init__(case_sensitive=True)
        self._store, self._kind = store, kind

    async def get_suggestion(self, value: str) -> str | None:
        typed = value.rpartition(",")[2].lstrip()
        names = names_starting(self._store, typed, self._kind) if typed else []
        return value + masked(names[0][len(typed) :]) if names else None


def widget_for(
    field: Field, value: Any, store: Store, kind: str, table: Callable[[], str]
) -> Widget:
    if field.key == "sql":
        completion = Completion(store, with_metrics=kind == "metric")
        return SqlField(value or "", completion, table, store.dialect())
    if field.key in _LONG:
        return TextField(value or "")
    if field.shape == "flag":
        return Checkbox(yes_or_no(bool(value)), bool(value), compact=True)
    if field.shape == "choice":
        options = [(choice, choice) for choice in field.choices]
        return Select(options, prompt="(default)", value=value or Select.NULL, compact=True)
    if isinstance(value, list):
        stream = StringIO()
        for name in value:
            csv.writer(stream, lineterminator=", ").writerow([name])
        value = stream.getvalue().removesuffix(", ")
    named = NAMED_KINDS.get(field.key) or _MEMBER_KEYS.get(field.key)
    return Input(
        masked("true" if value is True else value or "").replace("\n", " "),
        placeholder=field.help,
        suggester=_NameSuggester(store, named) if named else None,
        select_on_focus=False,
        compact=True,
    )


def yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def value_of(field: Field, widget: Widget) -> Any:
    """None when it is empty."""
    if isinstance(widget, TextArea):
        # Space at the end of a line cannot be seen, and would cost a `|` block its style.
        return "\n".join(line.rstrip() for line in widget.text.rstrip().split("\n")) or None
    if isinstance(widget, Select):
        return widget.selection
    assert isinstance(widget, Input | Checkbox)
    if isinstance(widget, Input) and field.shape == "list":
        names = next(csv.reader([widget.value], skipinitialspace=True), [])
        return [name.strip() for name in names if name.strip()] or None
    return (widget.value.strip() if isinstance(widget, Input) else widget.value) or None
