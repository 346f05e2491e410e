"""New YAML, laid out as its neighbours are."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

from graphit.syntax.yaml.nodes import Mapping, Scalar, Sequence, YamlNode, children
from graphit.syntax.yaml.positions import Lines
from graphit.syntax.yaml.scalars import can_be_plain, literal_block, scalar_text

_LINE_WIDTH = 100
# Examples of layout are filed by key. These pseudo-keys file them by shape as well.
_LIST_OF_NAMES = "\0names"
_BLOCK_LIST = "\0block"
_FLOW_MAPPING = "\0flow"
_Example = tuple[Scalar, YamlNode]


class Layout:
    """`near` is an offset in the file; `like` is the value that new text should look like."""

    def __init__(self, lines: Lines, documents: list[YamlNode], *, blocks: bool = True) -> None:
        self._lines = lines
        self._documents = documents
        self._blocks = blocks

    def document(self, sections: dict[str, Any]) -> list[str]:
        lines: list[str] = []
        for key, value in sections.items():
            lines += [*([""] if lines else []), *self.pair(key, value, 0, 0)]
        return lines

    def pair(
        self, key: str, value: Any, column: int, near: int, like: YamlNode | None = None
    ) -> list[str]:
        head, body = self.value(key, value, column, near, like)
        return [f"{' ' * column}{scalar_text(key, flow=False)}:{head and ' '}{head}", *body]

    def value(
        self, key: str, value: Any, column: int, near: int, like: YamlNode | None = None
    ) -> tuple[str, list[str]]:
        """What follows the key on its line, and the lines below."""
        like = like or self._nearest(key, near)
        if isinstance(value, str):
            was_block = isinstance(like, Scalar) and like.style == "|" and like.start == near
            block = literal_block(value) if self._blocks and ("\n" in value or was_block) else None
            if block:
                indent = " " * (column + 2)
                return block[0], [line and indent + line for line in block[1]]
        elif isinstance(value, dict) and value and not (isinstance(like, Mapping) and like.flow):
            return "", self._mapping(value, column + 2, near, like)
        elif isinstance(value, list) and value:
            if not isinstance(like, Sequence):
                like = self._nearest(_LIST_OF_NAMES, near) if isinstance(value[0], str) else None
            is_block = isinstance(like, Sequence) and not like.flow
            if is_block or isinstance(value[0], dict):
                return "", self._list(key, value, column, near, like)
        return self.inline(value, near, like, flow=False), []

    def item(self, value: Any, prefix: str, near: int, like: YamlNode | None) -> list[str]:
        """`prefix` is the dash with the space around it."""
        if not isinstance(value, dict) or not value:
            return [prefix + self.inline(value, near, like, flow=False)]
        if isinstance(like, Mapping) and like.flow:
            width = max(_LINE_WIDTH, len(prefix) + like.end - like.start)
            texts = "".join(each for each in value.values() if isinstance(each, str))
            # Each key takes a colon, a comma or bracket, and two spaces.
            shortest = len(prefix) + len(texts) + sum(len(str(key)) + 4 for key in value)
            if shortest <= width and "\n" not in texts:
                line = prefix + self.inline(value, near, like, flow=True)
                if len(line) <= width:
                    return [line]
        first, *rest = self._mapping(value, len(prefix), near, like)
        return [prefix + first.lstrip(" "), *rest]

    def inline(self, value: Any, near: int, like: YamlNode | None, *, flow: bool) -> str:
        if isinstance(value, dict):
            pairs = [self.flow_pair(key, each, near, like) for key, each in value.items()]
            return self._bracketed("{}", pairs, like or self._nearest(_FLOW_MAPPING, near))
        if isinstance(value, list):
            model = like.items[-1] if isinstance(like, Sequence) and like.items else like
            items = [self.inline(each, near, model, flow=True) for each in value]
            return self._bracketed("[]", items, like if isinstance(like, Sequence) else None)
        return scalar_text(value, flow=flow, quote=self.quote_of(like, near))

    def flow_pair(self, key: str, value: Any, near: int, like: YamlNode | None) -> str:
        known = like.values.get(key) if isinstance(like, Mapping) else None
        first = like.pairs[0][0] if isinstance(like, Mapping) and like.pairs else None
        written = scalar_text(key, flow=True, quote=first.style if first else "")
        return (
            f"{written}: {self.inline(value, near, known or self._nearest(key, near), flow=True)}"
        )

    def quote_of(self, like: YamlNode | None, near: int) -> str:
        """The quote of an example that could have been written without one."""
        like = like or self._nearest("name", near)
        if isinstance(like, Scalar) and like.style in ("'", '"'):
            before = self._lines.text[self._lines.start_of(like.start) : like.start]
            in_flow = re.search(r"[\[{]", before) is not None
            return like.style if can_be_plain(like.value, flow=in_flow) else ""
        return ""

    def habit(self, node: Scalar, key: Scalar | None, parent: YamlNode) -> str:
        """The most common quote among similar values that could have gone unquoted."""
        same_key = [value for _, value in self._examples.get(key.value, ())] if key else []
        for others in (same_key, children(parent)):
            scalars = [each for each in others if isinstance(each, Scalar) and each is not node]
            free = [each for each in scalars[:200] if not each.style or self.quote_of(each, 0)]
            if free:
                return Counter(each.style for each in free).most_common(1)[0][0]
        return ""

    def gap_before(self, start: int) -> int:
        """How many blank lines stand above the line at `start` and its comments."""
        line = self._lines.line(start) - 1
        blanks = 0
        while line and (text := self._lines.text_of(line).strip())[:1] in ("", "#"):
            if text and blanks:
                break
            line = line - 1
            blanks = blanks + (not text)
        return blanks

    def usual_gap(self) -> int:
        """How many blank lines go between a section's entries. In a new file, one."""
        sections = (each for root in self._documents for each in children(root))
        lists = [each for each in sections if isinstance(each, Sequence) and not each.flow]
        seconds = [each.items[1] for each in lists if len(each.items) > 1]
        blocks = [each for each in seconds if isinstance(each, Mapping) and not each.flow]
        if blocks:
            return self.gap_before(blocks[0].start)
        return 0 if lists else 1

    def _mapping(self, values: dict[str, Any], column: int, near: int, like: Any) -> list[str]:
        known = like.values if isinstance(like, Mapping) else {}
        pairs = (self.pair(str(k), v, column, near, known.get(str(k))) for k, v in values.items())
        return [line for lines in pairs for line in lines]

    def _list(self, key: str, values: list[Any], column: int, near: int, like: Any) -> list[str]:
        model = like.items[-1] if isinstance(like, Sequence) and like.items else None
        if model is None and key == "columns":
            model = Mapping(0, flow=True)
        prefix = " " * column + self._dash(near)
        gap = self.usual_gap() if column == 0 and not getattr(model, "flow", False) else 0
        lines: list[str] = []
        for value in values:
            if lines:
                lines += [""] * gap
            lines += self.item(value, prefix, near, model)
        return lines

    def _dash(self, near: int) -> str:
        if (example := self._nearest_pair(_BLOCK_LIST, near)) is None:
            return "  - "
        key, node = example
        indent = self._lines.column(node.start) - self._lines.column(key.start)
        dash = re.compile(r"- +(?=[^\s#])").match(self._lines.text, node.start)
        return " " * indent + (dash[0] if dash else "- ")

    def _bracketed(self, brackets: str, parts: list[str], like: YamlNode | None) -> str:
        opening = self._lines.text[like.start : like.start + 2] if like and like.end else ""
        pad = " " if parts and opening == brackets[0] + " " else ""
        return f"{brackets[0]}{pad}{', '.join(parts)}{pad}{brackets[1]}"

    def _nearest(self, key: str, near: int) -> YamlNode | None:
        example = self._nearest_pair(key, near)
        return example[1] if example else None

    def _nearest_pair(self, key: str, near: int) -> _Example | None:
        examples = self._examples.get(key)
        if not examples:
            return None
        after = bisect_left(examples, near, key=lambda example: example[0].start)
        around = examples[max(after - 1, 0) : after + 1]
        return min(around, key=lambda example: abs(example[0].start - near), default=None)

    @cached_property
    def _examples(self) -> dict[str, list[_Example]]:
        examples: dict[str, list[_Example]] = defaultdict(list)

        def gather(node: YamlNode) -> None:
            for item in node.items if isinstance(node, Sequence) else ():
                if not item.alias:
                    gather(item)
            for key, value in node.pairs if isinstance(node, Mapping) else ():
                if value.alias or (isinstance(value, Scalar) and value.is_absent):
                    continue
                examples[key.value].append((key, value))
                if isinstance(value, Sequence) and value.items:
                    if isinstance(value.items[0], Scalar):
                        examples[_LIST_OF_NAMES].append((key, value))
                    if not value.flow:
                        examples[_BLOCK_LIST].append((key, value))
                    if isinstance(value.items[0], Mapping) and value.items[0].flow:
                        examples[_FLOW_MAPPING].append((key, value.items[0]))
                gather(value)

        for root in self._documents:
            gather(root)
        return examples


def new_file(sections: dict[str, Any]) -> str:
    """
    >>> print(new_file({"tables": [{"name": "a", "columns": [{"name": "no"}]}]}), end="")
    tables:
      - name: a
        columns:
          - {name: 'no'}
    """
    return "".join(f"{line}\n" for line in Layout(Lines(""), []).document(sections))
