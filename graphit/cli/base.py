"""What all commands share: the KB, `--json`, filters, and how a failure is reported."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from graphit.cli.output import say_json, tell
from graphit.core.errors import EditRefusedError, GraphitError, NotFoundError, RefusedError
from graphit.core.kinds import KINDS
from graphit.core.wording import counted
from graphit.formats.json_records import diagnostic_record
from graphit.queries.filters import FilterNames
from graphit.store.sqlite_reader import SqliteStore
from graphit.workspace.knowledge_base import KnowledgeBase

T = TypeVar("T")


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value not in (None, ()):
        context.meta[str(option.name)] = value


def shared_option(*names: str, **settings: Any) -> click.Option:
    """Its value is read through a function of this module, not passed to the command."""
    return click.Option(list(names), expose_value=False, callback=_remember, **settings)


def kb_option() -> click.Option:
    explanation = "The KB's folder. Default: GRAPHIT_KB, or the nearest with a graphit.yaml."
    return shared_option("--kb", metavar="PATH", help=explanation, is_eager=True)


class Command(click.Command):
    """`reports` has the JSON keys to print, empty, when the command fails with status 1."""

    def __init__(
        self, *args: Any, reports: dict[str, Any] | None = None, filters: bool = False, **rest: Any
    ) -> None:
        super().__init__(*args, **rest)
        self._reports = reports
        self.params += _filter_options() if filters else []
        if reports is not None:
            self.params.append(shared_option("--json", is_flag=True, help="Print one JSON object."))
        self.params.append(kb_option())

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (NotFoundError, RefusedError) as error:
            if wants_json():
                found = error.diagnostics if isinstance(error, EditRefusedError) else []
                extra = (
                    {"diagnostics": [diagnostic_record(each) for each in found]} if found else {}
                )
                say_json({**(self._reports or {}), "error": str(error), **extra})
            raise


def exit_status(error: GraphitError) -> int:
    return 1 if isinstance(error, NotFoundError | RefusedError) else 2


def _filter_options() -> list[click.Option]:
    kinds = {"shell_complete": complete_kind}
    return [
        shared_option(
            "--kind", "only_kinds", multiple=True, metavar="KIND", help="Only this kind.", **kinds
        ),
        *(
            shared_option(
                f"--{kind}",
                f"only_{kind}s",
                multiple=True,
                metavar="NAME",
                help=f"Only what is in this {kind}.",
                shell_complete=completer(kind),
            )
            for kind in ("domain", "table", "topic")
        ),
        shared_option(
            "--verified/--unverified", default=None, help="Only what is, or is not, verified."
        ),
    ]


def filter_names() -> FilterNames:
    meta = click.get_current_context().meta
    lists = (meta.get(f"only_{plural}", ()) for plural in ("kinds", "domains", "tables", "topics"))
    kinds, domains, tables, topics = lists
    return FilterNames(kinds, domains, tables, topics, meta.get("verified"))


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def open_kb(path: str | None = None) -> KnowledgeBase:
    return KnowledgeBase(path or click.get_current_context().meta.get("kb"))


def read(query: Callable[[SqliteStore], T]) -> T:
    """Answer from the KB, with one warning if it has errors."""

    def warned(store: SqliteStore) -> T:
        meta = click.get_current_context().meta
        if (errors := store.error_count()) and not meta.get("warned"):
            meta["warned"] = True
            tell(
                f"This KB has {counted(errors, 'error')}. `graphit validate` shows more.", "warning"
            )
        return query(store)

    return open_kb()._read(warned)


def complete_kind(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [kind for kind in KINDS if kind.startswith(start)]


def completer(
    kind: str | None = None,
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Completes the KB's names: of this kind, else of the command's KIND, else of any."""

    def complete(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
        from graphit.queries.lookup import names_starting

        try:
            kb = KnowledgeBase(context.meta.get("kb"))
            return kb._read(lambda s: names_starting(s, start, kind or context.params.get("kind")))
        except GraphitError:
            return []

    return complete
