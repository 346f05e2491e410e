"""The list of diagnostics."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from graphit.core.diagnostics import Diagnostic
from graphit.core.wording import one_line
from graphit.tui.keys import bindings
from graphit.tui.text.labels import problem_text

_MAX_LISTED = 300


class ProblemsPane(OptionList):
    """The KB's errors and then its warnings. It is hidden until it is opened."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("pane", in_order=True)]

    class ProblemChosen(Message):
        """The user pressed Enter on a problem, or clicked it."""

        def __init__(self, problem: Diagnostic) -> None:
            super().__init__()
            self.problem = problem

    def __init__(self) -> None:
        super().__init__(id="problems")
        self.display = False
        self.border_subtitle = "enter go there · a apply fix · o open in editor"
        self._problems: list[Diagnostic] = []
        self._listed: list[Diagnostic] = []

    @property
    def problem(self) -> Diagnostic | None:
        """The problem under the cursor."""
        if self.highlighted is None or not self._listed:
            return None
        return self._listed[self.highlighted]

    def show(self, problems: list[Diagnostic]) -> None:
        self._problems = problems
        if self.display:
            self._fill()

    def open(self) -> None:
        self.display = True
        self._fill()

    def close(self) -> None:
        self.display = False

    def _fill(self) -> None:
        chosen = self.problem and _identity(self.problem)
        self._listed = sorted(self._problems, key=lambda each: each.severity)[:_MAX_LISTED]
        # The cursor stays on its problem, since `a` would otherwise fix another.
        same = (n for n, each in enumerate(self._listed) if _identity(each) == chosen)
        row = self.highlighted or 0
        position = min(same, key=lambda n: abs(n - row), default=row)
        self.set_class(not self._listed, "empty")
        self.set_options([_line(each) for each in self._listed] or ["No problems."])
        self.highlighted = min(position, self.option_count - 1)
        count = f"{len(self._problems):,}"
        if len(self._problems) > _MAX_LISTED:
            count = f"first {_MAX_LISTED} of {count}"
        self.border_title = Content(f"Problems ({count})")

    def action_choose(self) -> None:
        self.action_select()

    def on_option_list_option_selected(self) -> None:
        if self.problem:
            self.post_message(self.ProblemChosen(self.problem))


def _identity(problem: Diagnostic) -> tuple[str | None, ...]:
    """Without its line, which other edits move."""
    return problem.file, problem.id, problem.message


def _line(problem: Diagnostic) -> Text:
    text = problem_text(problem).append(f"  {one_line(problem.file)}:{problem.line}", "dim")
    if problem.fix:
        text.append(f"  Fix: {one_line(problem.fix.title)}", "green")
    return text
