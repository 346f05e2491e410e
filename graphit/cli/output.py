"""Writing to the terminal. Users' text passes through `one_line` or `printable` on its way here."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

from graphit.core.glyphs import COLOURS
from graphit.core.kinds import Kind
from graphit.core.wording import one_line, printable


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    text = one_line(text) if text.strip() == text else printable(text)
    if not has_colour(sys.stdout) or not (colour or bold or dim):
        return text
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None)


def in_kind_colour(text: str, kind: Kind, *, bold: bool = False) -> str:
    return styled(text, COLOURS.get(kind), bold=bold or kind == "domain")


def say(*lines: str) -> None:
    say_all(lines)


def say_all(lines: Iterable[str]) -> None:
    with while_anyone_reads():
        sys.stdout.writelines(f"{line}\n" for line in lines)


def say_verbatim(text: str) -> None:
    """For a file's content, whose line ends must stay as they are."""
    with while_anyone_reads():
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())


def flush() -> None:
    with while_anyone_reads():
        sys.stdout.flush()


@contextmanager
def while_anyone_reads() -> Iterator[None]:
    """After a pipe closes, the command runs on unheard, so that its status is still true."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say_json(record: dict[str, Any]) -> None:
    say(json.dumps(record, indent=2 if sys.stdout.isatty() else None))


def tell(message: str, label: str = "", colour: str = "yellow") -> None:
    """On standard error, after what has been said so far."""
    flush()
    if label:
        label = (
            click.style(f"{label}:", fg=colour, bold=True)
            if has_colour(sys.stderr)
            else f"{label}:"
        )
    print(*filter(None, (label, printable(message))), file=sys.stderr)


def say_diff(diff: str) -> None:
    if not sys.stdout.isatty():
        say_verbatim(diff)
        return
    colours = {"+": "green", "-": "red", "@": "cyan"}
    lines = printable(diff).splitlines()
    say_all(styled(n, colours.get(n[:1]), bold=n.startswith(("+++ ", "--- "))) for n in lines)


def aligned(rows: list[tuple[str, ...]]) -> list[str]:
    """Cells may hold colour codes."""
    widths = [max(_width(row[n]) for row in rows) for n in range(len(rows[0]))] if rows else []
    return [
        "  ".join(c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def _width(cell: str) -> int:
    text = click.unstyle(cell)
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
