"""Users' text in Markdown, where it must stay text."""

import re

from graphit.core.wording import one_line


def code_span(text: str) -> str:
    """
    >>> code_span("a `b`")
    '`` a `b` ``'
    """
    ticks, pad = _longer_than_any_in(text, 1), " " * ("`" in text)
    return f"{ticks}{pad}{one_line(text)}{pad}{ticks}"


def _longer_than_any_in(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
