"""`graphit browse`."""

import sys
from typing import TYPE_CHECKING

import click

from graphit.cli.command import Command
from graphit.cli.completion import completer
from graphit.cli.current_session import open_session
from graphit.cli.output import tell
from graphit.core.wording import printable

if TYPE_CHECKING:
    from graphit.queries.where import Match


@click.command("browse", cls=Command)
@click.argument("words", nargs=-1, metavar="[NAME]", shell_complete=completer())
@click.pass_context
def browse(context: click.Context, words: tuple[str, ...] = ()) -> None:
    """Open the app, at NAME if given."""
    start = None
    project = None
    doubt = ""
    if name := " ".join(words or ()):
        from graphit.api import entries
        from graphit.cli.answers import ask

        found = ask(lambda scope: entries.where(scope, name))
        project = next(iter(found))
        start = found[project][0].id
        doubt = _doubt(name, found[project])
    if sys.stdin.isatty() and sys.stdout.isatty():
        _run_app(start, project, doubt)
    elif start:
        from graphit.cli.commands.show import show

        if doubt:
            tell(doubt, "warning")
        context.invoke(show, words=(start,))
    else:
        from graphit.cli.commands.tree import tree

        context.invoke(tree)


def _doubt(name: str, matches: "list[Match]") -> str:
    """Why the first match may not be what was meant."""
    first = matches[0]
    if first.matched_by == "fuzzy":
        return f"Nothing is called `{name}`. `{first.name}` is a guess."
    namesakes = sum(each.kind == first.kind for each in matches)
    return f"`{name}` fits {namesakes} entries. This is the first." if namesakes > 1 else ""


def _run_app(start: str | None, project: str | None, doubt: str) -> None:
    from graphit.tui.first_view import FirstRead

    session = open_session()
    # SQLite counts the tree's rows on another core while Textual is imported.
    first_read = FirstRead(session.reader, project)
    try:
        from graphit.tui.app import GraphitApp
    finally:
        first_read.release()
    app = GraphitApp(session, start, project, first_read)
    if doubt:
        app.notify(printable(doubt), markup=False, timeout=8)
    app.run()
    if app.failure:
        raise app.failure
