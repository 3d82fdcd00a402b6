"""Accepting, discarding and publishing a task's work, and what the user is told of it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QApplication

from nightshift_desktop.api_types import DecisionView, PullRequestView, TaskView, TogetherView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import WrongState
from nightshift_desktop.system.opener import open_address, open_in_editor
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub, Offer
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.labels import short_path
from nightshift_desktop.ui.window.parts.panels import card
from nightshift_desktop.ui.window.parts.sheet import Sheet, confirm
from nightshift_desktop.ui.window.task.status_style import has_branch, label_of, title_of

_LINES_LISTED = 50


def accept(hub: Hub, task: TaskView) -> None:
    """Asks first before it lands work that did not end well."""

    def carry_out() -> None:
        hub.call(hub, lambda service: service.branches.accept(task["id"]), lambda done: _tell(hub, done))

    if has_branch(task) and (task["status"] != "done" or task["needsAttention"]):
        text = tr("{title}\n\n{label}. Its work lands on {base} as it is.")
        facts = {"title": title_of(task), "label": label_of(task), "base": task["delivery"]["base"]}
        confirm(hub.window, tr("Accept it anyway?"), text.format(**facts), tr("Accept"), carry_out)
    else:
        carry_out()


def accept_all(hub: Hub, together: TogetherView) -> None:
    """Lands what passed together, after naming it."""
    listed = BlocksView()
    listed.show_blocks([Block("line", together["titles"][one]) for one in together["tasks"]])
    text = tr("These land on {base}, in {folder}:")
    facts = {"base": together["base"], "folder": short_path(together["folder"])}
    sheet = Sheet(hub.window, tr("Accept them all?"), text.format(**facts), card(listed, margin=2))

    async def land(service: Service) -> list[DecisionView]:
        # Nothing may land that was not named, such as a task that has ended since.
        now = await service.branches.together(together["folder"])
        if [one["tasks"] for one in now] == [together["tasks"]] and now[0]["verdict"]:
            return await service.branches.accept_all(together["folder"])
        if any(one["tasks"] == together["tasks"] and one["verdict"] == "passed" for one in now):
            return await service.branches.accept_each(together["tasks"])
        cause = tr("The branches or their base have changed since they were checked, so nothing has landed.")
        raise WrongState(cause, tr("Wait for the new verdict, and accept again."))

    sheet.accepted.connect(lambda: hub.call(hub, land, lambda done: _tell(hub, done)))
    sheet.ask(tr("Accept all"), sheet.accept)


def discard(hub: Hub, task: TaskView) -> None:
    """It does not ask, since the branch can be brought back."""

    def tell(decision: DecisionView) -> None:
        if not _refused(hub, [decision]):
            message = tr("Discarded: {title}").format(title=headline(title_of(task)))
            hub.offered.emit(Offer(message, "accent", tr("Undo"), lambda: restore(hub, task)))

    hub.call(hub, lambda service: service.branches.discard(task["id"]), tell)


def restore(hub: Hub, task: TaskView) -> None:
    """Brings back what was discarded."""
    hub.call(hub, lambda service: service.branches.restore(task["id"]), lambda done: _refused(hub, [done]))


def bring_up_to_date(hub: Hub, task: TaskView) -> None:
    """Queues the task again, for its own agent to resolve the conflict."""
    hub.call(hub, lambda service: service.branches.update(task["id"]))


def open_editor(hub: Hub, task: TaskView) -> None:
    """A branch opens in its private copy, which is made again if it has been removed."""

    def open_at(folder: str) -> None:
        open_in_editor(Path(folder), hub.link.settings.desktop.editor, hub.complain)

    if has_branch(task):
        hub.call(hub, lambda service: service.branches.checkout(task["id"]), open_at)
    else:
        open_at(task["target"]["cwd"])


def open_pull_request(hub: Hub, task: TaskView) -> None:
    """Shows what would be published, and pushes only when told to."""

    def tell(done: PullRequestView) -> None:
        opened = tr("The draft pull request is open.")
        message = opened if done["opened"] else tr("{branch} is pushed.").format(branch=done["branch"])
        message = " ".join(filter(None, (message, done["problem"], done["url"])))
        if url := done["url"]:
            offer = Offer(message, "good", tr("Open in the browser"), lambda: open_address(url, hub.complain))
            hub.offered.emit(offer)
        else:
            hub.told.emit(message, "warn")

    def publish() -> None:
        hub.told.emit(tr("Pushing…"), "accent")
        hub.call(hub, lambda service: service.branches.pr(task["id"], yes=True), tell)

    def ask(plan: PullRequestView) -> None:
        published = BlocksView()
        published.setMinimumHeight(260)
        published.show_blocks(_published(plan))
        text = tr("This pushes {branch} to {address}, for a draft pull request into {base}.").format(**plan)
        sheet = Sheet(hub.window, tr("Open a pull request?"), text, card(published, margin=2))
        sheet.accepted.connect(publish)
        sheet.ask(tr("Push"), sheet.accept)

    hub.call(hub, lambda service: service.branches.pr(task["id"]), ask)


def _published(plan: PullRequestView) -> list[Block]:
    blocks = []
    for heading, lines in ((tr("Commits"), plan["commits"]), (tr("Changed files"), plan["files"])):
        blocks += [Block("heading", heading), Block("line", "\n".join(lines[:_LINES_LISTED]))]
        if len(lines) > _LINES_LISTED:
            blocks.append(Block("line", tr("…and {count} more").format(count=len(lines) - _LINES_LISTED)))
    return [*blocks, Block("heading", plan["title"]), Block("line", plan["body"])]


def _refused(hub: Hub, decisions: Sequence[DecisionView]) -> bool:
    """Says why, if any of them did not happen."""
    reasons = {one["reason"] or "": headline(one["title"]) for one in decisions if not one["ok"]}
    if reasons:
        hub.told.emit("\n".join(f"{title}: {reason}" for reason, title in reasons.items()), "bad")
    return bool(reasons)


def _tell(hub: Hub, decisions: list[DecisionView]) -> None:
    if not decisions or _refused(hub, decisions):
        return
    # The other tries of an accepted task are among the decisions, as discarded.
    accepted = [one for one in decisions if one["review"] != "discarded"]
    # Of several landings, the first one's command undoes them all.
    first = next((one for one in accepted if one["undo"]), decisions[-1])
    several = tr("{count} tasks").format(count=len(accepted))
    what = several if len(accepted) > 1 else headline(first["title"])
    if undo := first["undo"]:
        message = tr("Landed on {base}: {title}").format(base=first["base"], title=what)
        hub.offered.emit(
            Offer(message, "good", tr("Copy the command that undoes it"), lambda: _copy(hub, undo))
        )
    else:
        hub.told.emit(tr("Accepted: {title}").format(title=what), "good")


def _copy(hub: Hub, command: str) -> None:
    QApplication.clipboard().setText(command)
    hub.told.emit(tr("Copied: {command}").format(command=command), "accent")
