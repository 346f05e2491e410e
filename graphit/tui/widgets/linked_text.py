"""Scrolling text in which each name is a link, for the keyboard and the mouse alike."""

from typing import ClassVar, NamedTuple

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from graphit.tui.keys import bindings
from graphit.tui.text.labels import link_target

_CURSOR = Style(reverse=True, bold=True)


class _Link(NamedTuple):
    line: int
    target: str


class Layout(NamedTuple):
    """A text, broken into lines of some width."""

    content: RenderableType
    width: int
    lines: list[list[Segment]]
    links: list[_Link]


def lay_out(content: RenderableType, width: int) -> Layout:
    # A console is locked while it renders, so the app's own would hold up its painting.
    console = Console(width=width, highlight=False, markup=False, emoji=False, legacy_windows=False)
    lines = console.render_lines(content, pad=False)
    links = [
        _Link(number, target)
        for number, line in enumerate(lines)
        for segment in line
        if (target := link_target(segment.style))
    ]
    return Layout(content, width, lines, list(dict.fromkeys(links)))


class LinkedText(ScrollView, can_focus=True):
    """Scrolling text with a cursor that moves from link to link."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("pane")]

    class Followed(Message):
        """The user chose a link."""

        def __init__(self, target: str) -> None:
            super().__init__()
            self.target = target

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._base_style = Style()
        self._text = Layout("", 0, [], [])
        self._current = 0

    @property
    def text_width(self) -> int:
        return max(self.scrollable_content_region.width, 10)

    @property
    def _links(self) -> list[_Link]:
        return self._text.links

    @property
    def current_target(self) -> str | None:
        return self._links[self._current].target if self._links else None

    def show(self, content: RenderableType, *, keep_place: bool = False) -> None:
        self.adopt(lay_out(content, self.text_width), keep_place=keep_place)

    def adopt(self, layout: Layout, *, keep_place: bool = False) -> None:
        self._text = layout
        self._current = min(self._current, max(len(layout.links) - 1, 0))
        self.virtual_size = Size(layout.width, len(layout.lines))
        if not keep_place:
            self._current = 0
            self.scroll_to(y=0, animate=False, immediate=True)
        self.refresh()

    def fit_width(self) -> None:
        if self._text.width != self.text_width:
            self.adopt(lay_out(self._text.content, self.text_width), keep_place=True)

    def go_to_link(self, target: str) -> None:
        """The first link stands in for one that is not there."""
        targets = [link.target for link in self._links]
        self._move_to(targets.index(target) if target in targets else 0)

    def centre_on_link(self, target: str) -> None:
        """Scrolls only if the link would be out of sight, or nearly so."""
        self.go_to_link(target)
        if self._links:
            line = self._links[self._current].line
            top = line - self.size.height // 2 if line > self.size.height - 3 else 0
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def follow(self, target: str) -> None:
        self.post_message(self.Followed(target))

    def on_resize(self) -> None:
        self.fit_width()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works this out anew each time that it is asked.
        self._base_style = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        segments = self._text.lines[line] if line < len(self._text.lines) else []
        if self.has_focus and self._links and self._links[self._current].line == line:
            target = self._links[self._current].target
            segments = [_with_cursor(segment, target) for segment in segments]
        return Strip(segments).adjust_cell_length(self.size.width).apply_style(self._base_style)

    def on_click(self, event: events.Click) -> None:
        if target := link_target(event.style):
            self.follow(target)

    def action_choose(self) -> None:
        if target := self.current_target:
            self.follow(target)

    def action_cursor_down(self) -> None:
        self._step(1)

    def action_cursor_up(self) -> None:
        self._step(-1)

    def action_first(self) -> None:
        self._move_to(0)
        self.scroll_home(animate=False, immediate=True)

    def action_last(self) -> None:
        self._move_to(len(self._links) - 1)
        # At once: after the next refresh, another text may be showing.
        self.scroll_end(animate=False, immediate=True)

    def _step(self, direction: int) -> None:
        """To the next link. Where that is far off, the text between is scrolled through first."""
        position = self._current + direction
        if 0 <= position < len(self._links):
            edge = self.scroll_offset.y
            if direction > 0:
                edge += self.size.height
            lines_past_edge = (self._links[position].line - edge) * direction
            if lines_past_edge < 2:
                self._move_to(position)
                return
        self.scroll_relative(y=direction, animate=False, immediate=True)

    def _move_to(self, position: int) -> None:
        if self._links:
            self._current = position
            line = Region(0, self._links[position].line, 1, 1)
            self.scroll_to_region(line, animate=False, immediate=True)
            self.refresh()


def _with_cursor(segment: Segment, target: str) -> Segment:
    if segment.style and link_target(segment.style) == target:
        return Segment(segment.text, segment.style + _CURSOR)
    return segment
