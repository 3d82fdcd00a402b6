"""Accepting and discarding a task's work, and what the user is told of it."""

from collections.abc import Callable, Sequence
from functools import partial

from nightshift_desktop.api_types import DecisionView, TaskView, TogetherView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.review import decision_words as words
from nightshift_desktop.review.decisions import NeedsForce
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import labelled, tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub, Offer
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.labels import short_path
from nightshift_desktop.ui.window.parts.panels import card
from nightshift_desktop.ui.window.parts.sheet import Sheet
from nightshift_desktop.ui.window.task_status import has_branch, label_of, title_of


def accept(hub: Hub, task: TaskView) -> None:
    """Accepts at once, unless the work did not end well, would break the base, or brings others along."""

    async def preview(service: Service) -> tuple[list[DecisionView], str]:
        try:
            return await service.branches.accept(task["id"], dry_run=True), ""
        except NeedsForce as objection:
            return await service.branches.accept(task["id"], force=True, dry_run=True), objection.cause

    def carry_out(force: bool) -> None:
        hub.call(hub, lambda service: service.branches.accept(task["id"], force=force), partial(_tell, hub))

    def ask(previewed: tuple[list[DecisionView], str]) -> None:
        plan, objection = previewed
        landing = [one for one in plan if one["review"] == "accepted"]
        needs_attention = has_branch(task) and (task["status"] != "done" or task["needsAttention"])
        if objection or needs_attention or plan[-1]["warning"]:
            text = objection or labelled(title_of(task), label_of(task))
            _ask(hub, tr("Accept it anyway?"), text, plan, tr("Accept"), lambda: carry_out(bool(objection)))
        elif len(landing) > 1:
            text = tr("It builds on other tasks, which are merged with it.")
            _ask(hub, tr("Accept them all?"), text, plan, tr("Accept"), lambda: carry_out(False))
        else:
            carry_out(False)

    hub.call(hub, preview, ask)


def accept_all(hub: Hub, together: TogetherView) -> None:
    """Lists what would land and what would stay, and then lands nothing that was not listed."""

    def land(task_ids: list[str]) -> None:
        hub.call(
            hub,
            lambda service: service.branches.accept_all(together["folder"], only=task_ids),
            partial(_tell, hub),
        )

    def ask(plan: list[DecisionView]) -> None:
        landing = [one["id"] for one in plan if one["ok"] and one["review"] == "accepted"]
        if not landing:
            _tell(hub, plan)
            return
        text = tr("These will be merged into {base}, in {folder}:")
        text = text.format(base=together["base"], folder=short_path(together["folder"]))
        _ask(hub, tr("Accept them all?"), text, plan, tr("Accept all"), lambda: land(landing))

    # A task with unsent comments stays, and the service reads them from their file.
    hub.drafts.save()
    shown = words.landable(together)
    hub.call(
        hub, lambda service: service.branches.accept_all(together["folder"], dry_run=True, only=shown), ask
    )


def undo(hub: Hub, task: TaskView) -> None:
    """Lists what undoing the accept would take out, and asks."""

    def ask(plan: list[DecisionView]) -> None:
        if not _refused(hub, plan):
            text = tr("Your later commits stay, and nothing that was pushed is rewritten.")
            _ask(hub, tr("Undo the accept?"), text, plan, tr("Undo"), lambda: _undo(hub, [task["id"]]))

    hub.call(hub, lambda service: service.branches.undo([task["id"]], dry_run=True), ask)


def discard(hub: Hub, task: TaskView) -> None:
    """Discards without asking, since the branch can be brought back."""

    def tell(decision: DecisionView) -> None:
        hub.offered.emit(Offer(_summary([decision]), "accent", tr("Undo"), lambda: restore(hub, task)))

    hub.call(hub, lambda service: service.branches.discard(task["id"]), tell)


def restore(hub: Hub, task: TaskView) -> None:
    """Brings back what was discarded."""
    hub.call(hub, lambda service: service.branches.restore(task["id"]), lambda done: _refused(hub, [done]))


def bring_up_to_date(hub: Hub, task: TaskView) -> None:
    """Queues the task again, for its own agent to resolve the conflict."""
    hub.call(hub, lambda service: service.branches.update(task["id"]))


def _ask(
    hub: Hub, title: str, text: str, plan: Sequence[DecisionView], button: str, act: Callable[[], None]
) -> None:
    """Asks whether to carry out the decisions of a dry run."""
    blocks = []
    for one in plan:
        outcome = words.outcome_in_words(one, dry_run=True)
        blocks.append(Block("heading", labelled(outcome, one["title"])))
        blocks += [Block("line", files) for files in [words.files_in_words(one)] if files]
        blocks += [Block("line", remark, "warn") for remark in (one["reason"], one["warning"]) if remark]
    _confirm(hub, title, text, blocks, button, act)


def _confirm(
    hub: Hub, title: str, text: str, blocks: list[Block], button: str, act: Callable[[], None]
) -> None:
    listed = BlocksView()
    listed.setMinimumHeight(220)
    listed.show_blocks(blocks)
    sheet = Sheet(hub.window, title, text, card(listed, margin=2))
    sheet.accepted.connect(act)
    sheet.ask(button, sheet.accept)


def _undo(hub: Hub, task_ids: list[str]) -> None:
    hub.call(hub, lambda service: service.branches.undo(task_ids), partial(_tell, hub))


def _refused(hub: Hub, decisions: Sequence[DecisionView]) -> bool:
    """Says why, if any of them did not happen."""
    reasons = {one["reason"] or "": headline(one["title"]) for one in decisions if not one["ok"]}
    if reasons:
        hub.told.emit("\n".join(labelled(title, reason) for reason, title in reasons.items()), "bad")
    return bool(reasons)


def _tell(hub: Hub, decisions: list[DecisionView]) -> None:
    """Says what was accepted or undone, and offers to undo what has landed."""
    # The other tries of an accepted task are among the decisions, as discarded.
    done = [one for one in decisions if one["review"] != "discarded"]
    if _refused(hub, decisions):
        return
    if not done:
        hub.told.emit(tr("No branch here is ready to accept."), "warn")
    elif landed := [one["id"] for one in done if one["undo"]]:
        hub.offered.emit(Offer(_summary(done), "good", tr("Undo"), lambda: _undo(hub, landed)))
    else:
        hub.told.emit(_summary(done), "good")


def _summary(decisions: Sequence[DecisionView]) -> str:
    last = decisions[-1]
    what = tr("{count} tasks").format(count=len(decisions)) if len(decisions) > 1 else headline(last["title"])
    return labelled(words.outcome_in_words(last), what)
