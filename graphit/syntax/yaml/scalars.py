"""Text as a YAML scalar that every reader takes for that same text."""

import re
from functools import cache, lru_cache
from io import StringIO
from typing import Any

import yaml

# How most names, descriptions and paths start. Nothing at such a start is YAML's own.
_PLAIN_START = re.compile(r"\w|\.{0,2}/")
_ENDS_PLAIN = re.compile(r":(?: |\Z)| #")
# What only double quotes can hold: line breaks, controls and marks that readers drop.
_NEEDS_ESCAPE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# Numbers of YAML 1.2, and booleans of 1.1, that PyYAML's resolver does not know.
_ALSO_TYPED = re.compile(r"[-+]?(\.?\d[\d_.]*([eE][-+]?\d+)?|0[ob]\d+|[._]+)|[yYnN]")
_RESOLVER: Any = yaml.resolver.Resolver()


@cache
def _ruamel() -> Any:
    from ruamel.yaml import YAML

    writer = YAML()
    writer.width = 2**31
    return writer


def is_typed(text: str) -> bool:
    """Whether other readers take it, unquoted, for a number, a date, a boolean or null."""
    tag = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False))
    return not tag.endswith(":str") or _ALSO_TYPED.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def can_be_plain(text: str, *, flow: bool) -> bool:
    """
    >>> [can_be_plain(text, flow=False) for text in ("SUM(a, b)", "a: b", "no", "*", "1e3")]
    [True, False, False, False, False]
    """
    if is_typed(text) or _NEEDS_ESCAPE.search(text) or text != text.strip():
        return False
    if _PLAIN_START.match(text):
        return not (_ENDS_PLAIN.search(text) or (flow and re.search(r"[:,?\[\]{}]", text)))
    analysis = _ruamel().emitter.analyze_scalar(text)
    if flow:
        return bool(analysis.allow_flow_plain) and not re.search(r"[:?]", text)
    return bool(analysis.allow_block_plain)


def natural_quote(text: str) -> str:
    prefers_double = "'" in text and not re.search(r'["\\]', text)
    return '"' if prefers_double or _NEEDS_ESCAPE.search(text) else "'"


def scalar_text(value: object, *, flow: bool, quote: str = "") -> str:
    r"""On one line. `quote` is used even where none is needed.

    >>> print(*(scalar_text(each, flow=True) for each in ("a b", "a, b", "null", "a\nb", True)))
    a b 'a, b' 'null' "a\nb" true
    """
    if not isinstance(value, str):
        return "null" if value is None else str(value).lower()
    if not quote and can_be_plain(value, flow=flow):
        return value
    quote = '"' if _NEEDS_ESCAPE.search(value) else quote or natural_quote(value)
    return quote + escaped(value, quote) + quote


def escaped(text: str, style: str) -> str:
    """What stands for `text` inside a scalar of that style."""
    if style != '"':
        return text.replace("'", "''") if style == "'" else text
    if not re.search(r'["\\]', text) and not _NEEDS_ESCAPE.search(text):
        return text
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    stream = StringIO()
    _ruamel().dump([DoubleQuotedScalarString(text)], stream)
    return stream.getvalue().strip()[3:-1]


def literal_block(text: str) -> tuple[str, list[str]] | None:
    """The header and lines of a `|` block, if one can hold the text exactly."""
    body = text.removesuffix("\n")
    if _NEEDS_ESCAPE.search(re.sub("[\n\t]", "", text)) or not body or body != body.strip():
        return None
    return "|" if text.endswith("\n") else "|-", body.split("\n")
