"""The list of diagnostics."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList

from graphit.core.diagnostics import Diagnostic
from graphit.core.wording import one_line
from graphit.tui.actions import bindings
from graphit.tui.detail_text import problem_text

_MOST_LISTED = 300


class ProblemsPane(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("any")]

    def __init__(self) -> None:
        super().__init__(id="problems")
        self.display = False
        self._problems: list[Diagnostic] = []
        self.border_subtitle = "enter go there · a apply fix · o open in editor"

    @property
    def problem(self) -> Diagnostic | None:
        is_listed = self.highlighted is not None and self.highlighted < len(self._problems)
        return self._problems[self.highlighted or 0] if is_listed else None

    def show(self, problems: list[Diagnostic]) -> None:
        position = self.highlighted or 0
        self._problems = sorted(problems, key=lambda each: each.severity)[:_MOST_LISTED]
        self.set_options(
            [_line(each) for each in self._problems] or [Text("No problems.", "green")]
        )
        self.highlighted = min(position, self.option_count - 1)
        shown = f"first {_MOST_LISTED} of " * (len(problems) > _MOST_LISTED)
        self.border_title = Content(f"Problems ({shown}{len(problems):,})")

    def action_choose(self) -> None:
        self.action_select()


def _line(problem: Diagnostic) -> Text:
    text = problem_text(problem).append(f"  {one_line(problem.file)}:{problem.line}", "dim")
    return text.append(f"  Fix: {one_line(problem.fix.title)}", "green") if problem.fix else text
