"""`graphit browse`."""

import sys

import click

from graphit.cli.command import Command
from graphit.cli.completion import completer
from graphit.cli.current_session import open_session


@click.command("browse", cls=Command)
@click.argument("words", nargs=-1, metavar="[NAME]", shell_complete=completer())
@click.pass_context
def browse(context: click.Context, words: tuple[str, ...] = ()) -> None:
    """Open the app, at NAME if given."""
    start = None
    project = None
    if name := " ".join(words or ()):
        from graphit.api import entries
        from graphit.cli.answers import ask

        found = ask(lambda scope: entries.where(scope, name))
        project = next(iter(found))
        start = found[project][0].id
    if sys.stdin.isatty() and sys.stdout.isatty():
        _run_app(start, project)
    elif start:
        from graphit.cli.commands.show import show

        context.invoke(show, words=(start,))
    else:
        from graphit.cli.commands.tree import tree

        context.invoke(tree)


def _run_app(start: str | None, project: str | None) -> None:
    from graphit.tui.first_view import FirstRead

    session = open_session()
    # SQLite counts the tree's rows on another core while Textual is imported.
    first_read = FirstRead(session.reader, project)
    try:
        from graphit.tui.app import GraphitApp
    finally:
        first_read.release()
    app = GraphitApp(session, start, project, first_read)
    app.run()
    if app.failure:
        raise app.failure
