"""What `organise` proposes, to correct before it is applied."""

from collections.abc import Awaitable, Callable
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.worker import Worker

from graphit.api.results import EditResult
from graphit.core import glyphs
from graphit.core.errors import GraphitError
from graphit.core.ids import kind_of, make_id
from graphit.core.wording import counted, listed, one_line, printable
from graphit.suggest.organise.proposal import GroupKind, Proposal, ProposedGroup
from graphit.tui.dialogs.dialog import Dialog
from graphit.tui.dialogs.name_picker import NamePicker
from graphit.tui.dialogs.picker import Choice
from graphit.tui.dialogs.prompt import Prompt
from graphit.tui.dialogs.question import Question
from graphit.tui.text.labels import node_text
from graphit.tui.view import View

_KEYS = "→ open · r rename · m merge or move · x leave out · u undo · enter apply"
# Stands for a group's id on the lines of the entries that get no place.
_LEFT = "left"


class _Line(NamedTuple):
    group: ProposedGroup | None
    """None for the entries that are left as they are."""
    member: str | None = None

    @property
    def branch(self) -> str:
        return self.group.id if self.group else _LEFT


class ProposalReview(Dialog[bool]):
    """The proposed domains and topics. It stays open until `apply` returns true."""

    DEFAULT_CSS = """
    ProposalReview OptionList {
        height: 1fr;
        background: $surface;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        scrollbar-size-vertical: 1;
        &:focus { background-tint: $foreground 0%; }
        &:focus > .option-list--option-highlighted { background: $primary 45%; color: $text; }
    }
    ProposalReview #reason { height: 4; border-top: solid $foreground 25%; color: $text-muted; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "step(1)"),
        Binding("k", "step(-1)"),
        Binding("right,l", "open", priority=True),
        Binding("left,h", "close", priority=True),
        Binding("r", "rename"),
        Binding("m", "move"),
        Binding("x,delete", "leave_out"),
        Binding("u", "undo"),
        Binding("enter,ctrl+s", "apply", priority=True),
        Binding("q", "leave"),
    ]

    def __init__(
        self,
        proposal: Proposal,
        view: View,
        preview: Callable[[Proposal], Awaitable[EditResult]],
        apply: Callable[[EditResult], Awaitable[bool]],
    ) -> None:
        super().__init__()
        self._proposal = proposal
        self._earlier: list[Proposal] = []
        self._names = view.names
        self._declared = view.store.nodes(kinds=["domain", "topic"])
        self._preview = preview
        self._apply = apply
        self._open: set[str] = set()
        self._lines: list[_Line] = []
        self._is_applying = False
        self._previewing: Worker[None] | None = None
        """Only this step can be cancelled: the next one may be writing."""

    def compose(self) -> ComposeResult:
        with self.frame("Organise", _KEYS, "review") as frame:
            # The app's rules for every dialog outrank a widget's own.
            frame.styles.width = 130
            frame.styles.height = "92%"
            yield OptionList(compact=True)
            yield Static(id="reason")

    def on_mount(self) -> None:
        self._list()

    @property
    def _line(self) -> _Line | None:
        position = self.query_one(OptionList).highlighted
        return None if position is None else self._lines[position]

    def _list(self, branch: str | None = None) -> None:
        """The cursor goes to that group, or else keeps its place."""
        proposal = self._proposal
        self._lines = []
        for group in (*proposal.groups, *([None] if proposal.left else [])):
            self._lines.append(_Line(group))
            if self._lines[-1].branch in self._open:
                self._lines += [_Line(group, each) for each in self._members(self._lines[-1])]
        options = self.query_one(OptionList)
        branches = [line.branch for line in self._lines]
        position = branches.index(branch) if branch in branches else options.highlighted or 0
        options.set_options(map(self._label, self._lines))
        options.highlighted = min(position, len(self._lines) - 1)
        sizes = [counted(len(proposal.domains), "domain"), counted(len(proposal.topics), "topic")]
        self.query_one(".review").border_title = Content(f"Organise into {listed(sizes)}")

    def _members(self, line: _Line) -> list[str]:
        return line.group.members if line.group else list(self._proposal.left)

    def _label(self, line: _Line) -> Text:
        if line.member:
            node = self._names[line.member]
            return Text("    ").append_text(node_text(node, self._names.label(node.id)))
        members = self._members(line)
        is_open = line.branch in self._open
        text = Text("▾ " if is_open else "▸ ")
        if group := line.group:
            noun = "table" if group.kind == "domain" else "asset"
            text.append(f"{glyphs.GLYPHS[group.kind]} {one_line(group.name)}", "bold")
            text.append(f" {counted(len(members), noun)}")
        else:
            text.append("Left as they are", "italic").append(f" {len(members):,}")
        if not is_open:
            names = listed(dict.fromkeys(self._names[each].name for each in members), limit=12)
            text.append(f"  {one_line(names)}", "dim")
        return text

    def on_option_list_option_highlighted(self) -> None:
        if (line := self._line) is None:
            return
        reason = "These get no domain or topic. Open the list, and m gives one of them a place."
        if line.group:
            reason = str(line.group.reasons[line.member]) if line.member else line.group.reason
        self._note(Text(printable(reason)))

    def on_option_list_option_selected(self) -> None:
        if (line := self._line) and not line.member:
            self._open ^= {line.branch}
            self._list(line.branch)

    def _note(self, text: Text) -> None:
        self.query_one("#reason", Static).update(text)

    def _change(self, proposal: Proposal, branch: str | None = None) -> None:
        self._earlier.append(self._proposal)
        self._proposal = proposal
        self._list(branch)

    async def action_step(self, by: int) -> None:
        await self.query_one(OptionList).run_action("cursor_down" if by > 0 else "cursor_up")

    def action_open(self) -> None:
        if line := self._line:
            self._open.add(line.branch)
            self._list()

    def action_close(self) -> None:
        if line := self._line:
            self._open.discard(line.branch)
            self._list(line.branch)

    def action_rename(self) -> None:
        line = self._line
        if line is None or (group := line.group) is None:
            return

        async def rename(name: str) -> bool:
            self._rename(group, name)
            return True

        self.app.push_screen(Prompt(f"Rename the {group.kind} {group.name}", group.name, rename))

    def _rename(self, group: ProposedGroup, name: str) -> None:
        """Another group's name merges the two."""
        renamed = self._proposal.renamed(group.kind, group.name, name)
        self._change(renamed, make_id(group.kind, name))

    def action_move(self) -> None:
        """Merges a group into another, or moves one entry."""
        if (line := self._line) is None:
            return
        group, member = line

        def picked(name: str | None) -> None:
            if name and member:
                self._change(self._proposal.moved([member], name))
            elif name and group:
                self._rename(group, name)

        if member:
            kind: GroupKind = "domain" if kind_of(member) == "table" else "topic"
            title = f"Move {self._names.label(member)} to"
        elif group:
            kind = group.kind
            title = f"Merge {group.name} into"
        else:
            return
        self.app.push_screen(self._group_picker(title, kind, but=line.branch), picked)

    def _group_picker(self, title: str, kind: GroupKind, but: str) -> NamePicker[str]:
        """Offers the proposed groups, and those that the KB has."""
        names = {each.id: each.name for each in self._proposal.groups if each.kind == kind}
        names = {node.id: node.name for node in self._declared if node.kind == kind} | names
        choices = [
            Choice(name, Text(f"{glyphs.GLYPHS[kind]} {one_line(name)}"))
            for group_id, name in names.items()
            if group_id != but
        ]
        return NamePicker(
            title, choices, lambda name: Choice(name, Text(f"+ New {kind} “{one_line(name)}”"))
        )

    def action_leave_out(self) -> None:
        if (line := self._line) and line.group:
            ids = [line.member] if line.member else line.group.members
            self._change(self._proposal.without(ids))

    def action_undo(self) -> None:
        if self._earlier:
            self._proposal = self._earlier.pop()
            self._list()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # A correction made now would be missing from the diff that is being worked out.
        return not self._is_applying or action in ("step", "open", "close", "leave")

    def action_apply(self) -> None:
        self._is_applying = True
        self._note(Text("Working out the changes. Nothing is written until you agree to them."))
        self._previewing = self._run_apply()

    @work
    async def _run_apply(self) -> None:
        try:
            change = await self._preview(self._proposal)
            self._previewing = None
            if await self._apply(change):
                self.leave_with(True)
            else:
                self.on_option_list_option_highlighted()
        except GraphitError as error:
            self._note(Text(printable(str(error)), "red"))
        finally:
            self._is_applying = False
            self._previewing = None

    def action_leave(self) -> None:
        if self._previewing:
            self._previewing.cancel()
            self._is_applying = False
            self._previewing = None
            self.on_option_list_option_highlighted()
            return
        if self._is_applying:
            return
        if not self._earlier:
            self.leave_with(None)
            return
        body = Text("Your changes to the proposal will be lost. Nothing has been written.")
        self.app.push_screen(
            Question("Leave the review?", body, "leave"),
            lambda agrees: self.leave_with(None) if agrees else None,
        )
