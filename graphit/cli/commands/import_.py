"""`graphit import`."""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from graphit.cli.command import Command
from graphit.cli.options import (
    NO_KB,
    dry_run_option,
    known_dialect,
    local_path,
    no_organise_option,
    option,
    wants_json,
)
from graphit.cli.output import say, say_diff, say_json, styled, tell, tell_how_to_browse
from graphit.core.errors import UsageError
from graphit.core.wording import counted, shell_word

if TYPE_CHECKING:
    from graphit.api.results import EditResult
    from graphit.importers.report import Report

_IMPORTS = ("osi", "dbt", "cube", "snowflake", "lookml")


@click.command(
    "import", cls=Command, kb=NO_KB, reports={"counts": {}, "files": [], "conflicts": []}
)
@click.argument("source", type=click.Path(path_type=Path))
@click.option(
    "--into",
    metavar="DIR",
    help="A new folder, or a KB to add to. Default with --update: the KB that you are in.",
)
@click.option(
    "--format", "form", type=click.Choice(_IMPORTS), help="The source's format. Default: detected."
)
@click.option(
    "--dialect",
    metavar="NAME",
    callback=known_dialect,
    help="The dialect of its SQL. Default: detected.",
)
@click.option("--update", is_flag=True, help="Take the source's changes, and keep those made here.")
@click.option("--prune", is_flag=True, help="Delete what the source has dropped.")
@click.option("--theirs", is_flag=True, help="Settle conflicts the source's way.")
@click.option("--ours", is_flag=True, help="Settle conflicts the KB's way.")
@click.option(
    "--only",
    multiple=True,
    metavar="NAME[:KEY]",
    help="With --theirs or --ours: settle only this conflict.",
)
@click.option(
    "--name",
    metavar="NAME",
    help="Which source this is, in a KB that has several. Default: detected.",
)
@no_organise_option
@dry_run_option
def import_command(
    source: Path,
    into: str | None,
    form: str | None,
    dialect: str | None,
    update: bool,
    prune: bool,
    theirs: bool,
    ours: bool,
    only: tuple[str, ...],
    name: str | None,
    no_organise: bool,
    dry_run: bool,
) -> int:
    """Make a KB from a dbt, Cube, LookML, Snowflake or OSI model.

    --update keeps the KB in step with it. With --dry-run too, it exits with 1 if
    the update would change a file.
    """
    from graphit.api.imports import import_model
    from graphit.cli.progress_line import progress_line
    from graphit.importers.merge.choices import ImportChoices

    # Modules never become garbage, and they are most of what a first collection would look at.
    gc.freeze()
    click.get_current_context().call_on_close(gc.unfreeze)
    into = local_path(into) if into else _current_kb(update=update)
    choices = ImportChoices(
        prune=prune, take=_side(theirs, ours), only=only, name=name, organise=not no_organise
    )
    with progress_line() as progress:
        report, result = import_model(
            source,
            Path(into),
            form,
            dialect,
            update=update,
            dry_run=dry_run,
            choices=choices,
            progress=progress,
        )
    if wants_json():
        say_json({**report.record(), "files": result.files, "written": result.written})
    else:
        words = ["graphit", "import", str(source), "--into", into, "--update"]
        for flag, value in (("--format", form), ("--dialect", dialect), ("--name", name)):
            words += [flag, value] if value else []
        words += ["--prune"] if prune else []
        words += ["--no-organise"] if no_organise else []
        _say_import(report, result, into, " ".join(map(shell_word, words)), dry_run=dry_run)
    return int(update and dry_run and bool(result.files))


def _current_kb(*, update: bool) -> str:
    from graphit.workspace.location import find_root

    if not update and not option("kb"):
        raise UsageError("Name the folder to write the KB in, as in `--into kb`.")
    return os.path.relpath(find_root(option("kb")))


def _side(theirs: bool, ours: bool) -> Literal["ours", "theirs"] | None:
    if theirs and ours:
        raise UsageError("Give --theirs or --ours, not both.")
    if theirs:
        return "theirs"
    return "ours" if ours else None


def _say_import(
    report: "Report", result: "EditResult", into: str, command: str, *, dry_run: bool
) -> None:
    from graphit.cli.import_report import (
        say_conversion,
        say_conversion_briefly,
        say_merge,
        say_totals,
    )
    from graphit.cli.proposal_report import say_proposal_briefly

    if dry_run:
        say_diff(result.diff)
        say_merge(report, command)
        tell("A dry run, so nothing was written." if result.files else "Nothing would change.")
        return
    if result.files:
        say_conversion(report)
    else:
        say_conversion_briefly(report)
    say_proposal_briefly(report.organised)
    say_merge(report, command)
    say_totals(report)
    if result.files:
        place = "this folder" if Path(into) == Path() else styled(into)
        say(f"Wrote {counted(len(result.files), 'file')} in {place}.")
    else:
        say("Nothing had changed.")
    tell_how_to_browse(into)
