"""Giving tables a domain and assets a topic, in a KB that exists."""

from dataclasses import dataclass, fields

from graphit.api.editor import Editor
from graphit.api.organising_plan import plan_proposal
from graphit.api.results import EditResult
from graphit.api.session import Session
from graphit.core.change import Change
from graphit.edits.subjects import refuse_unreadable
from graphit.index.snapshot import Snapshot
from graphit.suggest.declined import read_declined
from graphit.suggest.organise.proposal import Proposal, ProposedGroup
from graphit.suggest.organise.runner import propose
from graphit.suggest.survey import Survey


@dataclass(frozen=True, kw_only=True)
class Organised(EditResult):
    """The edit that `organise` made or would make, and the proposal that it carries out."""

    proposal: Proposal

    @property
    def domains(self) -> tuple[ProposedGroup, ...]:
        return self.proposal.domains

    @property
    def topics(self) -> tuple[ProposedGroup, ...]:
        return self.proposal.topics


def proposal_for(session: Session) -> Proposal:
    declined = read_declined(session.require_folder().root)
    return propose(session.read(Survey.of_store), declined)


def organise(session: Session, proposal: Proposal | None, *, dry_run: bool) -> Organised:
    """As one edit. What has got a domain or a topic since the proposal was made keeps it."""
    carried_out = Proposal()

    def plan(snapshot: Snapshot) -> Change:
        nonlocal carried_out
        refuse_unreadable(snapshot.model, "the domains and topics there are not known")
        change, carried_out = plan_proposal(snapshot.model, proposal or proposal_for(session))
        return change

    result = Editor(session.require_folder()).make(plan, dry_run=dry_run)
    values = {each.name: getattr(result, each.name) for each in fields(result)}
    return Organised(**values, proposal=carried_out)
