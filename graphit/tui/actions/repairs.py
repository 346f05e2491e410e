"""Actions that make a change which graphit itself proposed."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from graphit.api.curation import declined_in
from graphit.api.results import EditResult
from graphit.core.diagnostics import Diagnostic
from graphit.suggest.survey import Suggestion
from graphit.tui.actions.changes import changes_files, make_change, require_files
from graphit.tui.actions.context import ActionContext
from graphit.tui.dialogs.suggestion_picker import SuggestionPicker
from graphit.tui.selection import Selection

if TYPE_CHECKING:
    from graphit.api.edits import Edits
    from graphit.suggest.organise.proposal import Proposal


@changes_files
async def apply_fix(context: ActionContext, selection: Selection) -> None:
    """Fixes the chosen problem, or else the first problem of the chosen entries that has a fix."""
    if selection.problem:
        problems = [selection.problem]
    else:
        ids = set(selection.ids)
        problems = [each for each in context.view.problems if each.id in ids]
    if fixable := [each for each in problems if each.fix]:
        await make_change(context, lambda edits: _fix_preview(edits, fixable[0]))
    else:
        context.status.say("graphit has no fix for this. e edits the entry, and o opens its file.")


def _fix_preview(edits: "Edits", problem: Diagnostic) -> EditResult:
    """A fix's title, such as "Change it to Sales", makes sense only with its place."""
    preview = edits.fix(problem, dry_run=True)
    return replace(preview, summary=f"{preview.summary}, in {problem.file} at line {problem.line}")


async def review_proposal(context: ActionContext, selection: Selection) -> None:
    """Shows the domains and topics that `organise` would give, to be corrected first."""
    await require_files(context, [])
    session = context.session

    def propose() -> "Proposal":
        from graphit.api.organising import proposal_for

        return proposal_for(session)

    async def preview(reviewed: "Proposal") -> EditResult:
        from graphit.api.organising import organise

        job = partial(organise, session, reviewed, dry_run=True)
        return await context.status.off_thread("Checking", job)

    async def apply(change: EditResult) -> bool:
        return await make_change(context, lambda _: change, always_ask=True)

    async with context.change_lock:
        proposal = await context.status.off_thread("Thinking", propose)
        if not proposal.groups:
            reason = "finds no place for what lacks" if proposal.left else "finds nothing without"
            context.status.say(f"graphit {reason} a domain or a topic.")
            return
        from graphit.tui.dialogs.proposal_review import ProposalReview

        await context.loader.reload()
        await context.ask(ProposalReview(proposal, context.view, preview, apply))


async def review_suggestions(context: ActionContext, selection: Selection) -> None:
    """The list comes back after each one, until it is closed. A catalog's list can be read too."""
    while suggestions := await _suggestions(context):
        picked = await context.ask(SuggestionPicker(suggestions))
        if picked is None:
            return
        if picked.is_declined:
            await _decline(context, picked.suggestion)
        else:
            await _accept(context, picked.suggestion)
    context.status.say("There is nothing to suggest.")


async def _accept(context: ActionContext, suggestion: Suggestion) -> None:
    async with context.change_lock:
        await context.navigator.jump(suggestion.ids[0])
        await require_files(context, [suggestion.ids[0]])
        await make_change(
            context, lambda edits: edits.accept([suggestion], dry_run=True), always_ask=True
        )


async def _decline(context: ActionContext, suggestion: Suggestion) -> None:
    async with context.change_lock:
        await require_files(context, [suggestion.ids[0]])
        await make_change(context, lambda edits: edits.decline([suggestion], dry_run=True))


async def _suggestions(context: ActionContext) -> list[Suggestion]:
    """By text and structure only, since embedding a KB could keep the list waiting."""
    from graphit.suggest.runner import suggest

    view = context.view

    def job() -> list[Suggestion]:
        declined = declined_in(context.session.reader)
        return suggest(view.store, node_filter=view.node_filter, declined=declined)

    return await context.status.off_thread("Thinking", job)
