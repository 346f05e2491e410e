"""`tree`, `where`, `list` and `show`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from graphit.cli.base import Command, complete_kind, completer, filter_names, read, wants_json
from graphit.cli.describing import detail_lines, fact_lines, tree_lines
from graphit.cli.output import aligned, in_kind_colour, say_all, say_json, styled, tell
from graphit.core.errors import NotFoundError
from graphit.core.ids import fold
from graphit.core.kinds import KINDS, parse_kind
from graphit.formats.json_records import edge_record, node_record, node_summary
from graphit.queries.details import Item, Names, Section, details, home_of, plain, whereabouts
from graphit.queries.lookup import find
from graphit.queries.tree import GROUPINGS, Grouping, Tree
from graphit.queries.where import Match, where
from graphit.store.protocol import Store


def _report(answer: dict[str, Any] | list[str]) -> None:
    if isinstance(answer, dict):
        say_json(answer)
    else:
        say_all(answer)


@click.command("tree", cls=Command, reports={"placements": []}, filters=True)
@click.option("--by", type=click.Choice(list(GROUPINGS)), default="domain", help="The grouping.")
@click.option("--depth", type=click.IntRange(1), metavar="N", help="How many levels to show.")
def tree_command(by: Grouping = "domain", depth: int | None = None) -> None:
    """Print the tree: Domain > Table > Topic > Asset."""

    def answer(store: Store) -> dict[str, Any] | list[str]:
        tree = Tree(store, by, only := filter_names().resolved(store))
        if wants_json():
            return {"placements": [placement._asdict() for placement in tree.placements]}
        lines = list(tree_lines(tree, Names(store), depth))
        if not lines:
            tell(
                "Nothing fits the filters."
                if only.is_on
                else "This KB is empty. Try `graphit add`."
            )
        return lines

    _report(read(answer))


@click.command("where", cls=Command, reports={"matches": []}, filters=True)
@click.argument("words", nargs=-1, required=True, metavar="X", shell_complete=completer())
@click.option("--exact", is_flag=True, help="Never guess.")
def where_command(words: tuple[str, ...], exact: bool) -> None:
    """Say where X lives. X is a name, a synonym, table.column or an id."""
    text = " ".join(words)

    def answer(store: Store) -> dict[str, Any] | list[str]:
        only = filter_names().resolved(store)
        matches = where(store, text, exact=exact, only=only)
        if not matches:
            near = "" if exact else " or close to"
            raise NotFoundError(
                f"Nothing {'in these filters ' * only.is_on}is called{near} `{text}`."
            )
        if wants_json():
            return {"matches": [asdict(match) for match in matches]}
        guess = [f"Nothing is called {styled(text, bold=True)}. This is a guess:", ""]
        lines = list(_match_lines(Names(store), matches))
        return [*guess, *lines] if matches[0].matched_by == "fuzzy" else lines

    _report(read(answer))


def _match_lines(names: Names, matches: list[Match]) -> Iterator[str]:
    names.fetch(each for match in matches for each in (match.id, match.via))
    for match in matches:
        node = names[match.id]
        notes = [node.kind, *(["deprecated"] if node.deprecated else [])]
        notes += [f'via the synonym "{names[match.via].name}"'] if match.via else []
        yield from [""] * (match is not matches[0])
        title = in_kind_colour(names.label(node.id), node.kind, bold=True)
        yield f"{title}  {styled(', '.join(notes), dim=True)}"
        defined = Section("Defined", [Item((f"{node.file}:{node.line}",))])
        yield from fact_lines([*whereabouts(names, node), defined])


@click.command("list", cls=Command, reports={"nodes": []}, filters=True)
@click.argument("kind", required=False, shell_complete=complete_kind)
def list_command(kind: str | None) -> None:
    """List the entries, or those of one KIND."""

    def answer(store: Store) -> dict[str, Any] | list[str]:
        only = filter_names().resolved(store)
        kinds = [parse_kind(kind)] if kind else only.kinds or [k for k in KINDS if k != "column"]
        nodes = [node for node in store.nodes(kinds=kinds) if only.admits(node)]
        nodes.sort(key=lambda node: (KINDS.index(node.kind), fold(node.id)))
        if wants_json():
            return {"nodes": [node_summary(node) for node in nodes]}
        names = Names(store)
        names.fetch(node.id for node in nodes)
        rows = [
            (
                in_kind_colour(names.label(node.id), node.kind),
                styled(node.kind, dim=True),
                styled(plain(home[0].parts) if (home := home_of(names, node)) else ""),
                styled(f"{node.file}:{node.line}", dim=True),
            )
            for node in nodes
        ]
        if not rows:
            tell("There are none.")
        return aligned(list(rows))

    _report(read(answer))


@click.command("show", cls=Command, reports={"node": None, "edges": []})
@click.argument("words", nargs=-1, required=True, metavar="NAME", shell_complete=completer())
@click.option("--kind", metavar="KIND", help="For a name that several kinds have.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0, help="Hide weaker edges.")
def show_command(words: tuple[str, ...], kind: str | None, min_confidence: float) -> None:
    """Show an entry, what it depends on and what uses it."""

    def answer(store: Store) -> dict[str, Any] | list[str]:
        node = find(store, " ".join(words), parse_kind(kind) if kind else None)
        if not wants_json():
            return list(detail_lines(details(store, node, min_confidence=min_confidence)))
        edges = dict.fromkeys([*store.edges(sources=[node.id]), *store.edges(targets=[node.id])])
        record = node_record(node)
        if node.kind == "table":
            columns = store.nodes(tables=[node.id], kinds=["column"])
            record["columns"] = [
                c.fields for c in sorted(columns, key=lambda c: c.line) if c.declared
            ]
        return {
            "node": record,
            "edges": [edge_record(edge) for edge in edges if edge.confidence >= min_confidence],
        }

    _report(read(answer))
