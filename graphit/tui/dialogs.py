"""Small windows over the browser: a question, a line of text, a list to pick from."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from graphit.core.errors import GraphitError
from graphit.core.ids import loose_key
from graphit.core.wording import one_line, printable
from graphit.tui.linked_text import LinkedText

T = TypeVar("T")
_MOST_CHOICES = 100


class Dialog(ModalScreen[T | None]):
    """Escape leaves with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave")]

    def frame(self, title: str, keys: str, classes: str = "") -> Vertical:
        box = Vertical(classes=f"dialog {classes}")
        box.border_title, box.border_subtitle = Content(one_line(title)), Content(keys)
        return box

    def action_leave(self) -> None:
        self.leave_with(None)

    def leave_with(self, result: T | None) -> None:
        # A second key can arrive before the first has closed the window.
        if self.is_active:
            # Textual cancels them only after the widgets that they write to are gone.
            self.workers.cancel_node(self)
            self.dismiss(result)


class Question(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "agree", priority=True),
        Binding("n,q", "leave"),
    ]

    def __init__(self, title: str, body: RenderableType, agree: str) -> None:
        super().__init__()
        self._title, self._body, self._agree = title, body, agree

    def compose(self) -> ComposeResult:
        with self.frame(self._title, f"enter {self._agree} · esc cancel", "reading"):
            yield LinkedText()

    def on_mount(self) -> None:
        self.query_one(LinkedText).show(self._body)

    def action_agree(self) -> None:
        self.leave_with(True)


class Reading(Dialog[str]):
    """Leaves with the link that was followed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,L", "leave")]

    def __init__(self, title: str, body: RenderableType, start: str = "") -> None:
        super().__init__()
        self._title, self._body, self._start = title, body, start

    def compose(self) -> ComposeResult:
        keys = "↑↓ move · enter go there · esc close" if self._start else "↑↓ scroll · esc close"
        with self.frame(self._title, keys, "reading"):
            yield LinkedText()

    def on_mount(self) -> None:
        text = self.query_one(LinkedText)
        text.show(self._body)
        self.call_after_refresh(text.go_to_link, self._start)

    def on_linked_text_followed(self, event: LinkedText.Followed) -> None:
        event.stop()
        self.leave_with(event.target)


class Prompt(Dialog[bool]):
    """Stays, with what was typed, until `submit` returns true."""

    def __init__(
        self,
        title: str,
        text: str,
        submit: Callable[[str], Awaitable[bool]],
        *,
        is_secret: bool = False,
    ) -> None:
        super().__init__()
        self._is_secret = is_secret
        self._title, self._text, self._submit = title, text, submit

    def compose(self) -> ComposeResult:
        with self.frame(self._title, "enter go on · esc cancel"):
            yield Input(one_line(self._text), password=self._is_secret, compact=True)
            yield Static(classes="note")

    @work(exclusive=True)
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            if await self._submit(event.value):
                self.leave_with(True)
        except GraphitError as error:
            self.query_one(Static).update(Text(printable(str(error)), "red"))


class Choice(NamedTuple):
    value: str
    label: Text
    note: str = ""
    """Shown below the list while the choice is highlighted."""


class Picker(Dialog[str]):
    """A list that narrows as one types. `create` offers what was typed as a new choice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,ctrl+n", "move('cursor_down')"),
        Binding("up,ctrl+p", "move('cursor_up')"),
        Binding("pagedown", "move('page_down')"),
        Binding("pageup", "move('page_up')"),
    ]

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice] = (),
        create: Callable[[str], Choice] | None = None,
    ) -> None:
        super().__init__()
        self._title, self._choices, self._create = title, choices, create
        self._listed: Sequence[Choice] = []

    def compose(self) -> ComposeResult:
        with self.frame(self._title, "↑↓ move · enter pick · esc cancel", "picker"):
            yield Input(placeholder="Type to search", compact=True)
            options = OptionList(compact=True)
            options.can_focus = False
            yield options
            yield Static(classes="note")

    def on_mount(self) -> None:
        self.narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self.narrow(event.value)

    def narrow(self, text: str) -> None:
        typed = loose_key(text.strip())
        keys = {each.value: loose_key(each.label.plain) for each in self._choices}
        found = [each for each in self._choices if typed in keys[each.value]]
        found.sort(key=lambda each: bool(typed) and not keys[each.value].endswith(f" {typed}"))
        is_new = typed and not any(key.endswith(f" {typed}") for key in keys.values())
        new = [self._create(text.strip())] if self._create and is_new else []
        self.offer([*found[:_MOST_CHOICES], *new], "Nothing fits.")

    def offer(self, choices: Sequence[Choice], otherwise: str) -> None:
        self._listed = choices
        options = self.query_one(OptionList).set_options(each.label for each in choices)
        options.highlighted = 0 if choices else None
        self.query_one(Static).update(Text(printable(choices[0].note if choices else otherwise)))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self._listed):
            self.query_one(Static).update(Text(printable(self._listed[event.option_index].note)))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.leave_with(self._listed[event.option_index].value)

    def on_input_submitted(self) -> None:
        self.pick()

    def pick(self) -> None:
        if (position := self.query_one(OptionList).highlighted) is not None:
            self.leave_with(self._listed[position].value)

    async def action_move(self, way: str) -> None:
        await self.query_one(OptionList).run_action(way)
