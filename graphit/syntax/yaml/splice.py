"""A patch to the fewest text replacements. The result is parsed and compared before it is given."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from graphit.core.change import Replacement, apply_replacements
from graphit.syntax.yaml.cuts import Cuts, Span, content_end
from graphit.syntax.yaml.faults import YamlError
from graphit.syntax.yaml.layout import Layout
from graphit.syntax.yaml.nodes import Mapping, Scalar, Sequence, YamlNode, children, written_span
from graphit.syntax.yaml.patch import KEEP, REMOVE, Patch, comparable, smallest_patch
from graphit.syntax.yaml.positions import Lines
from graphit.syntax.yaml.reader import read_yaml
from graphit.syntax.yaml.scalar_styles import respelt

_DASH = re.compile(r"(?<![^\r\n]) *(-)(?=\s|\Z)")
_BLOCK_HEADER = re.compile(r"[|>][\d+-]*")


class SpliceError(Exception):
    """The patch cannot be written without changing something else."""


def splice(lines: Lines, documents: list[YamlNode], patch: Patch) -> list[Replacement]:
    """The patch's first steps are the numbers of documents.

    >>> lines, patch = Lines("a: x  # why\\n"), Patch()
    >>> patch.at((0, "a")).value = "no"
    >>> apply_replacements(lines.text, splice(lines, read_yaml(lines.text), patch))
    "a: 'no'  # why\\n"
    """
    text = lines.text
    plain = [root.plain() for root in documents] or [None]
    expected = patch.applied(plain)
    # A new `|` block can swallow comments below it. Quotes cannot.
    for blocks in (True, False):
        splicer = _Splicer(lines, Layout(lines, documents, blocks=blocks))
        splicer.file(documents, patch)
        replacements = _without_overlap(splicer.cuts.replacements())
        try:
            result = [root.plain() for root in read_yaml(apply_replacements(text, replacements))]
        except YamlError:
            continue
        # At the end of a file with no final line break, a block's text has none either.
        loose = not text.endswith(("\n", "\r")) and not blocks
        if _content(result, loose=loose) == _content(expected, loose=loose):
            return replacements
    raise SpliceError(_reason(lines, documents, splicer.touched))


def splice_generated(lines: Lines, documents: list[YamlNode], patch: Patch) -> list[Replacement]:
    """For the text of `new_file`. It has no anchors, comments or habits, so it is not compared."""
    splicer = _Splicer(lines, Layout(lines, []))
    splicer.file(documents, patch)
    return _without_overlap(splicer.cuts.replacements())


def _content(documents: list[Any], *, loose: bool) -> list[Any]:
    """A first document that is emptied is no document any more."""
    return [each for root in documents if (each := comparable(root, loose_ends=loose))]


def _without_overlap(replacements: list[Replacement]) -> list[Replacement]:
    result: list[Replacement] = []
    for start, end, text in replacements:
        reached = result[-1].end if result else 0
        result.append(Replacement(max(start, reached), max(end, reached), text))
    return result


def _reason(lines: Lines, documents: list[YamlNode], touched: list[Span]) -> str:
    pending = list(documents)
    while pending:
        node = pending.pop(0)
        if not node.alias:
            pending += children(node)
        elif any(start <= node.end and node.start <= end for start, end in touched):
            name = lines.text[node.alias[0] + 1 : node.alias[1]]
            return (
                f"this value is shared through the anchor `&{name}`, so the change would reach "
                f"line {lines.line(node.alias[0])} too. Give that line a value of its own first"
            )
    return "its YAML is laid out in a way that this change would damage. Edit it by hand"


class _Slot(NamedTuple):
    """Where a value stands."""

    parent: Mapping | Sequence
    key: Scalar | None
    column: int
    """The column of its key or its dash."""


class _Splicer:
    def __init__(self, lines: Lines, layout: Layout) -> None:
        self._lines = lines
        self._layout = layout
        self.cuts = Cuts(lines)
        self.touched: list[Span] = []
        # The new value of each node, to check that its aliases are meant to change with it.
        self._outcomes: dict[tuple[type, int], Any] = {}

    def file(self, documents: list[YamlNode], patch: Patch) -> None:
        for number, child in sorted(patch.children.items()):
            root = documents[int(number)] if documents else None
            if isinstance(root, Mapping) and root.pairs:
                self._mapping(root, child, is_root=True)
            elif isinstance(root, Mapping):
                text = self._layout.inline(child.applied(None), 0, None, flow=True)
                self.cuts.replace(root.start, root.end, text)
            else:
                self._first_sections(child.applied(None))

    def _first_sections(self, sections: dict[str, Any]) -> None:
        end = len(self._lines.text)
        eol = self.cuts.line_break(end)
        lead = eol if self._lines.start_of(end) < end else ""
        self.cuts.replace(
            end, end, lead + "".join(n + eol for n in self._layout.document(sections))
        )

    def _value(self, node: YamlNode, patch: Patch, slot: _Slot) -> None:
        if node.alias:
            if not self._follows_anchor(node, patch):
                self._rewrite(node, patch.applied(node.plain()), slot)
            return
        if patch.value is not KEEP:
            patch = smallest_patch(node, patch.value)
        if patch == Patch():
            return
        outcome = patch.applied(node.plain())
        self._outcomes[type(node), node.start] = outcome
        if isinstance(node, Scalar):
            self._scalar(node, outcome, patch, slot)
        elif patch.value is not KEEP or not self._keeps_a_member(node, patch):
            self._rewrite(node, outcome, slot)
        elif isinstance(node, Mapping):
            self._mapping(node, patch)
        else:
            self._sequence(node, patch, slot)

    def _follows_anchor(self, node: YamlNode, patch: Patch) -> bool:
        plain = node.plain()
        anchored = self._outcomes.get((type(node), node.start), plain)
        return bool(comparable(anchored) == comparable(patch.applied(plain)))

    def _keeps_a_member(self, node: Mapping | Sequence, patch: Patch) -> bool:
        steps: Collection[str | int]
        if isinstance(node, Mapping):
            steps = [key.value for key, _ in node.pairs]
        else:
            steps = range(len(node.items))
        return any(
            step not in patch.children or patch.children[step].value is not REMOVE for step in steps
        )

    def _scalar(self, node: Scalar, value: Any, patch: Patch, slot: _Slot) -> None:
        written = None
        if isinstance(value, str) and not node.is_null:
            habit = self._layout.habit(node, slot.key, slot.parent)
            column = None if slot.parent.flow else slot.column
            written = respelt(self._lines, node, value, patch.spans, column, habit)
        if written is None:
            self._rewrite(node, value, slot)
        else:
            self.touched.append((node.start, node.end))
            self.cuts.replace(node.start, node.end, written)

    def _rewrite(self, node: YamlNode, value: Any, slot: _Slot) -> None:
        cuts = self.cuts
        lines = self._lines
        (start, _) = written_span(node)
        end = content_end(lines, node)
        self.touched.append((start, end))
        like = None if isinstance(node, Scalar) and node.is_absent else node
        if slot.key is None or slot.parent.flow:
            head = self._layout.inline(value, start, like, flow=slot.parent.flow)
            body = list[str]()
        elif isinstance(node, Sequence) and node.flow:
            head = self._layout.inline(value, start, like, flow=False)
            body = []
        else:
            head, body = self._layout.value(slot.key.value, value, slot.column, start, like)
        header = None if node.alias else _BLOCK_HEADER.match(lines.text, start)
        if slot.key and lines.line(start) > lines.line(slot.key.end) and not header:
            colon = lines.text.index(":", slot.key.end) + 1
            cuts.replace(colon, colon, head and f" {head}")
            cuts.replace(lines.end_of(colon), lines.end_of(end), cuts.below(start, body))
        elif header:
            cuts.replace(start, header.end(), head)
            cuts.replace(lines.end_of(start), lines.end_of(end), cuts.below(start, body))
        else:
            before = start if head else len(lines.text[:start].rstrip(" "))
            space = " " if head and lines.text[start - 1] in ":-" else ""
            cuts.replace(before, end, space + head)
            cuts.add_lines(end, body)

    def _mapping(self, node: Mapping, patch: Patch, *, is_root: bool = False) -> None:
        column = self._lines.column(node.start) - 1
        written = {key.value for key, _ in node.pairs}
        removed: list[int] = []
        for position, (key, value) in enumerate(node.pairs):
            child = patch.children.get(key.value)
            if child is None:
                continue
            slot = _Slot(node, key, column)
            if not _removes(child, value):
                if node.values[key.value] is value:
                    self._value(value, child, slot)
            elif is_root and isinstance(value, Sequence) and value.flow:
                self._rewrite(value, [], slot)
            elif _is_merged(node, key.value):
                self._rewrite(value, None, slot)
            else:
                self.touched.append((key.start, written_span(value)[1]))
                removed.append(position)
        added = {}
        for name, child in patch.children.items():
            merged = node.values.get(str(name))
            if name not in written and not (merged and self._follows_anchor(merged, child)):
                outcome = child.applied(merged.plain() if merged else None)
                if outcome is not REMOVE or merged:
                    added[str(name)] = None if outcome is REMOVE else outcome
                    self.touched.append((node.start, node.start))
        self._edit_keys(node, removed, added, patch.order, is_root=is_root)

    def _edit_keys(
        self, node: Mapping, removed: list[int], added: dict[str, Any], order: tuple[str, ...],
        *, is_root: bool,
    ) -> None:  # fmt: skip
        cuts = self.cuts
        column = self._lines.column(node.start) - 1
        kept = [n for n in range(len(node.pairs)) if n not in removed]
        texts: dict[int, list[str]] = {}
        for key in sorted(added, key=lambda key: order.index(key) if key in order else len(order)):
            earlier = order[: order.index(key)] if key in order else ()
            before = [n for n in kept if node.pairs[n][0].value in earlier] or kept
            after = before[-1] if before else len(node.pairs) - 1
            near = node.pairs[after][0].start
            if node.flow:
                new = [self._layout.flow_pair(key, added[key], near, node)]
            else:
                new = self._layout.pair(key, added[key], column, near)
                if is_root:
                    gap = self._layout.gap_before(near) if len(node.pairs) > 1 else 1
                    new = [""] * gap + new
            texts.setdefault(after, []).extend(new)
        if node.flow:
            if removed or texts:
                cuts.edit_flow(
                    [(k.start, written_span(v)[1]) for k, v in node.pairs], removed, texts
                )
            return
        for position, new in texts.items():
            end = content_end(self._lines, node.pairs[position][1])
            cuts.add_lines(cuts.with_inner_comments(end, column), new)
        for position in removed:
            self._drop_pair(node, position, min(kept, default=len(node.pairs)), is_root=is_root)

    def _drop_pair(self, node: Mapping, position: int, first_kept: int, *, is_root: bool) -> None:
        cuts = self.cuts
        lines = self._lines
        key, value = node.pairs[position]
        end = content_end(lines, value)
        if is_root and isinstance(value, Sequence) and not value.alias:
            # Comments that stand free between the entries stay.
            self._drop_items(value, range(len(value.items)), key)
            cuts.drop_lines(key.start, key.start)
            is_leading = position < first_kept < len(node.pairs)
            cuts.drop_gap(lines.line(key.start), lines.line(end), is_leading=is_leading)
        elif (
            position >= first_kept
            or not lines.text[lines.start_of(node.start) : node.start].strip()
        ):
            cuts.drop_lines(key.start, end)
        elif position == first_kept - 1:
            # The first key shares its line with the dash, so what follows moves up.
            following = lines.text_of(lines.line(end) + 1)
            cuts.replace(
                node.start, lines.after(end) + len(following) - len(following.lstrip()), ""
            )

    def _sequence(self, node: Sequence, patch: Patch, slot: _Slot) -> None:
        column = self._lines.column(node.start) - 1
        removed = []
        for position in sorted(int(step) for step in patch.children):
            item = node.items[position]
            child = patch.children[position]
            if child.value is REMOVE:
                self.touched.append(written_span(item))
                removed.append(position)
            else:
                self._value(item, child, _Slot(node, None, column))
        last = max(set(range(len(node.items))) - set(removed))
        like = node.items[last]
        near = written_span(node.items[last])[0]
        self.touched += [(node.start, node.start)] if patch.appended else []
        if node.flow:
            texts = [self._layout.inline(each, near, like, flow=True) for each in patch.appended]
            self.cuts.edit_flow([self._with_anchor(i) for i in node.items], removed, {last: texts})
            return
        self._drop_items(node, removed, slot.key)
        if patch.appended:
            self._append(node, last, patch.appended, is_section=slot.column == 0)

    def _append(self, node: Sequence, last: int, values: list[Any], *, is_section: bool) -> None:
        like = node.items[last]
        dash = self._dash(node, last)
        column = self._lines.column(dash) - 1
        spacing = re.compile(r"- +(?=[^\s#])").match(self._lines.text, dash)
        prefix = " " * column + (spacing[0] if spacing else "- ")
        gap = self._layout.usual_gap() if is_section and not getattr(like, "flow", True) else 0
        gap = self._layout.gap_before(dash) if last else gap
        rows = (self._layout.item(value, prefix, dash, like) for value in values)
        end = self.cuts.with_inner_comments(content_end(self._lines, like), column)
        self.cuts.add_lines(end, [line for each in rows for line in (*[""] * gap, *each)])

    def _drop_items(self, node: Sequence, removed: Collection[int], key: Scalar | None) -> None:
        gone = set(removed)
        first_kept = next((n for n in range(len(node.items)) if n not in gone), -1)
        for position in removed:
            above = key.start if key else None
            if position:
                above = content_end(self._lines, node.items[position - 1])
            self.cuts.drop_entry(
                self._dash(node, position),
                content_end(self._lines, node.items[position]),
                self._lines.line(above or 0),
                is_leading=position < first_kept,
            )

    def _dash(self, node: Sequence, position: int) -> int:
        if position == 0:
            return node.start
        match = _DASH.search(self._lines.text, content_end(self._lines, node.items[position - 1]))
        assert match
        return match.start(1)

    def _with_anchor(self, node: YamlNode) -> tuple[int, int]:
        start, end = written_span(node)
        before = self._lines.text[self._lines.start_of(start) : start]
        anchor = re.search(r"[&!][^\s,\[\]{}]* +$", before)
        return start - len(anchor[0]) if anchor else start, end


def _removes(patch: Patch, node: YamlNode) -> bool:
    if isinstance(node, Sequence) and patch.value is KEEP and patch.children and not patch.appended:
        gone = sum(child.value is REMOVE for child in patch.children.values())
        return gone == len(node.items)
    return patch.value is REMOVE


def _is_merged(node: Mapping, key: str) -> bool:
    """Whether `<<` would bring the key back if it were taken out."""
    merges = [value for name, value in node.pairs if name.value == "<<"]
    bases = [b for each in merges for b in (each.items if isinstance(each, Sequence) else [each])]
    return any(isinstance(base, Mapping) and key in base.values for base in bases)
