"""The change that gives tables a domain and assets a topic. It needs no index."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from graphit.analysis.model import Model
from graphit.analysis.rows import Rows
from graphit.core.change import Change
from graphit.core.errors import EditRefusedError
from graphit.core.ids import key_of
from graphit.core.model import Edge, Node
from graphit.core.wording import counted, listed
from graphit.edits.batch import plan_several
from graphit.edits.subjects import declared
from graphit.suggest.declined import Declined
from graphit.suggest.organise.proposal import Proposal, edits_for
from graphit.suggest.organise.runner import propose
from graphit.suggest.survey import Survey


def plan_organising(
    model: Model, only: Collection[str], declined: Declined
) -> tuple[Change, Proposal]:
    """For files that no index holds yet. `only` has the ids of the entries to place."""
    return plan_proposal(model, propose(_survey(model), declined, only))


def organised_files(files: Mapping[str, str], model: Model) -> tuple[dict[str, str], Proposal]:
    """For the files of a new KB, as graphit has laid them out. `model` is theirs."""
    change, proposal = plan_proposal(model, propose(_survey(model)), is_generated=True)
    return {**files, **{file.path: file.after or "" for file in change.files}}, proposal


def plan_proposal(
    model: Model, proposal: Proposal, *, is_generated: bool = False
) -> tuple[Change, Proposal]:
    """Also the part of the proposal that the change carries out."""
    closed = [i for group in proposal.groups for i in group.members if not _is_open(model, i)]
    proposal = proposal.without(closed)
    parts = [
        counted(len(groups), groups[0].kind)
        for groups in (proposal.domains, proposal.topics)
        if groups
    ]
    steps = (step for group in proposal.groups for step in edits_for(group, group.members))
    summary = f"Organise into {listed(parts)}" if parts else "Organise"
    return plan_several(model, steps, summary, is_generated=is_generated), proposal


def _is_open(model: Model, node_id: str) -> bool:
    """An empty list, or a value that is not valid, was still written by someone."""
    with suppress(EditRefusedError):
        entry = declared(model, node_id, key_of(node_id))
        key = "domain_id" if entry.kind == "table" else "topics"
        return key not in entry.node.values
    return False


def _survey(model: Model) -> Survey:
    nodes: list[Node] = []
    edges: list[Edge] = []
    for file in map(model.db.file, sorted(model.db.sources)):
        rows = Rows(model, file, ())
        for entry in filter(model.counts, file.entries):
            try:
                rows.add(entry)
            except Exception:
                # As in a load, which reports it, one entry's failure costs that entry.
                rows.add_failed(entry)
        rows.finish()
        nodes += rows.nodes
        edges += rows.edges
    return Survey(nodes, edges, model.settings.dialect)
