"""The line above the panes and the line below them."""

from rich.style import Style
from rich.table import Table
from rich.text import Text
from textual.widget import Widget

from graphit.core import glyphs
from graphit.core.diagnostics import Diagnostic
from graphit.core.wording import counted, one_line
from graphit.tui.actions import ACTIONS

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class TitleBar(Widget):
    """The KB's name and its problems, or the work in progress."""

    def __init__(self) -> None:
        super().__init__(id="title")
        self._title, self._errors, self._warnings = "", 0, 0
        self._work: list[str] = []
        self._ticks = 0

    def on_mount(self) -> None:
        self.auto_links = False
        self._timer = self.set_interval(0.1, self._tick, pause=True)

    def show(self, title: str, problems: list[Diagnostic]) -> None:
        self._title, self._errors = title, sum(each.severity == "error" for each in problems)
        self._warnings = len(problems) - self._errors
        self.refresh()

    def start(self, work: str) -> None:
        self._work.append(work)
        self._timer.resume()

    def finish(self, work: str) -> None:
        self._work.remove(work)
        if not self._work:
            self._timer.pause()
            self._ticks, was_shown = 0, self._ticks > 1
            if was_shown:
                self.refresh()

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks > 1:
            self.refresh()

    def render(self) -> Table:
        right = Text()
        # Work that ends within a blink is not worth a flicker.
        if self._work and self._ticks > 1:
            right.append(f"{_SPINNER[self._ticks % len(_SPINNER)]} {self._work[0]}…  ")
        if self._errors:
            right.append(f"{glyphs.BROKEN} {counted(self._errors, 'error')}  ", "bold red")
        if self._warnings:
            right.append(f"! {counted(self._warnings, 'warning')}  ", "yellow")
        right.stylize(Style.from_meta({"@click": "screen.problems"}))
        bar = Table.grid(expand=True)
        bar.add_column(no_wrap=True, ratio=1)
        bar.add_column(no_wrap=True)
        bar.add_row(Text.assemble((" graphit ", "dim"), (one_line(self._title), "bold")), right)
        return bar


class KeyBar(Widget):
    """As many keys as fit, by rank. Help always does."""

    def on_mount(self) -> None:
        self.auto_links = False

    def render(self) -> Text:
        room, chosen = self.size.width, set()
        for action in sorted((a for a in ACTIONS if a.footer), key=lambda a: a.footer):
            room -= len(f" {action.shown_keys[0]} {action.title} ")
            chosen.update([action] if room >= 0 or action.name == "help" else [])
        text = Text(no_wrap=True)
        for action in filter(chosen.__contains__, ACTIONS):
            item = Text.assemble((f" {action.shown_keys[0]}", "bold yellow"), f" {action.title} ")
            item.stylize(Style.from_meta({"@click": f"screen.{action.name}"}))
            text.append_text(item)
        return text
