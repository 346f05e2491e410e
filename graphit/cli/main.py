"""The `graphit` command. A command's module is imported only when it is needed."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from graphit.cli.base import exit_status, kb_options
from graphit.cli.output import flush, tell
from graphit.core.errors import GraphitError
from graphit.core.version import __version__

# Headings, then modules, then commands, in the order of the help.
COMMANDS: dict[str, dict[str, tuple[str, ...]]] = {
    "Read": {"browsing": ("browse", "demo"), "reading": ("tree", "where", "list", "show")},
    "Ask": {
        "searching": ("search", "feedback", "context"),
        "traversing": ("explore", "impact", "path"),
        "curating": ("suggest", "stats"),
        "measuring": ("sql",),
        "serving": ("mcp",),
    },
    "Check": {"checking": ("validate", "diff", "explain", "schema")},
    "Change": {"changing": ("edit", "add", "rename", "delete", "undo", "redo")},
    "In and out": {"starting": ("init", "sync"), "exchanging": ("import", "export")},
    "Shared catalog": {"publishing": ("publish", "unpublish", "projects", "grant")},
}
_MODULES = {
    name: module for group in COMMANDS.values() for module, names in group.items() for name in names
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"graphit.cli.{_MODULES[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from graphit.core.wording import did_you_mean, nearest

            ctx.fail(
                f"No command is called `{args[0]}`.{did_you_mean(nearest(args[0], list(_MODULES)))}"
            )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, modules in COMMANDS.items():
            commands = (self.get_command(ctx, name) for names in modules.values() for name in names)
            with formatter.section(heading):
                rows = [(f"{c.name:<9}", c.get_short_help_str(66)) for c in commands if c]
                formatter.write_dl(rows)


@click.group(
    "graphit",
    cls=_LazyGroup,
    invoke_without_command=True,
    params=[*kb_options()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="graphit %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Know what your company's numbers mean.

    With no command, opens the app on the nearest KB. Try `graphit demo`.
    """
    if context.invoked_subcommand is None:
        from graphit.cli.browsing import browse

        context.invoke(browse)


def run(arguments: list[str] | None = None) -> int:
    """The exit status."""
    try:
        status = cli.main(arguments, "graphit", standalone_mode=False)
        flush()
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return 130
    except GraphitError as error:
        tell(str(error), "error", "red")
        return exit_status(error)
    except OSError as error:
        tell(
            ": ".join(filter(None, (error.filename, error.strerror or str(error)))), "error", "red"
        )
        return 2
    except Exception as error:
        if os.environ.get("GRAPHIT_DEBUG"):
            raise
        advice = "This is a bug in graphit. GRAPHIT_DEBUG=1 shows where."
        tell(f"{type(error).__name__}: {error}. {advice}", "error", "red")
        return 2
    return status if isinstance(status, int) else 0


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Only at its start can Python be told that arguments and file names are UTF-8.
        os.execv(sys.executable, [sys.executable, "-PX", "utf8", "-m", "graphit", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A load makes millions of objects and frees few, so frequent collections only cost time.
    gc.set_threshold(200_000, 20, 100)
    status = run()
    gc.freeze()
    sys.exit(status)
