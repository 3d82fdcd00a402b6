"""What can be done to a task as it stands, and which of those things mends it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.system.opener import open_path
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.status import ALLOWED_IN, STOPPED, WAITING, Control, Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions import decisions, publishing, questions, trying
from nightshift_desktop.ui.window.actions.notes import show_notes
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.task_status import awaits_review, has_branch, is_on_branch

_MENDED_BY: dict[str | None, str] = {
    Outcome.KEY_REFUSED: "set_key",
    Outcome.NO_KEY: "set_key",
    Outcome.BUDGET_SPENT: "raise_budget",
    Outcome.NO_SANDBOX: "agree",
    Outcome.REPEATING: "open",
    Outcome.ACCEPTANCE_FAILED: "open",
}


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[], object]


def actions_for(hub: Hub, task: TaskView) -> dict[str, Action]:
    task_id, status = task["id"], task["status"]
    remedy = _MENDED_BY.get(task["reasonCode"]) if status in STOPPED else None
    held = status == Status.RUNNING and task["reasonCode"] in ("held", "pausing")
    in_place = not is_on_branch(task)
    unsettled = in_place and (task["keepsFolder"] or (status == Status.FAILED and task["needsAttention"]))
    undecided = awaits_review(task)
    # A task that left no branch gets only one of the two, since either just takes it off the list.
    is_acceptable = in_place or has_branch(task) or status == Status.DONE
    can_accept = undecided and is_acceptable and not unsettled and status != Status.BLOCKED
    has_work = has_branch(task) or bool(task["keptFiles"])
    can_discard = undecided and not in_place and (has_work or status != Status.DONE)

    def allowed(control: Control) -> bool:
        return status in ALLOWED_IN[control]

    def asking(text: str, ask: Callable[[Hub, TaskView], None]) -> Action:
        return Action(text, lambda: ask(hub, task))

    def calling(text: str, name: str) -> Action:
        return Action(text, lambda: hub.call(hub, lambda service: getattr(service, name)(task_id)))

    offers = {
        "open": Action(tr("Review"), lambda: hub.task_wanted.emit(task_id)),
        "open_other": task["waitsFor"]
        and Action(tr("See that task"), lambda: hub.task_wanted.emit(task["waitsFor"])),
        "set_key": remedy == "set_key" and asking(tr("Set key and retry…"), questions.set_key),
        "raise_budget": remedy == "raise_budget" and asking(tr("Raise budget…"), questions.raise_budget),
        "agree": remedy == "agree" and asking(tr("Run without the sandbox…"), questions.agree),
        "resume": (status == Status.PAUSED or held) and asking(tr("Resume"), questions.resume),
        "run_now": allowed(Control.RUN_NOW)
        and hub.link.settings.queue.allow_run_now
        and asking(tr("Run now…"), questions.run_now),
        "keep": allowed(Control.KEEP)
        and unsettled
        and calling(tr("Keep changes") if task["keepsFolder"] else tr("Dismiss"), "keep"),
        "accept": can_accept and asking(tr("Accept"), decisions.accept),
        "discard": can_discard and asking(tr("Discard"), decisions.discard),
        "undo": task["review"] == "accepted" and asking(tr("Undo the accept…"), decisions.undo),
        "restore": task["review"] == "discarded"
        and task["delivery"]["commit"]
        and asking(tr("Restore"), decisions.restore),
        "pull_request": undecided
        and has_branch(task)
        and asking(tr("Open pull request…"), publishing.open_pull_request),
        "roll_back": in_place
        and task["startedAt"]
        and status in STOPPED
        and asking(tr("Roll back…"), questions.roll_back),
        "retry": allowed(Control.RETRY)
        and calling(tr("Run again") if status == Status.DONE else tr("Retry"), "retry"),
        "edit": status in WAITING
        and not task["startedAt"]
        and Action(tr("Edit"), lambda: hub.edit_wanted.emit(task_id)),
        "pause": status in (Status.QUEUED, Status.RUNNING)
        and task["reasonCode"] != "pausing"
        and calling(tr("Pause"), "pause"),
        "editor": (has_branch(task) or (in_place and task["startedAt"]))
        and asking(tr("Open in the editor"), trying.open_editor),
        "message": undecided
        and has_branch(task)
        and asking(tr("Commit message…"), publishing.edit_commit_message),
        "notes": task["agent"] != "shell"
        and Action(tr("Project notes…"), lambda: show_notes(hub, task["target"]["cwd"])),
        "duplicate": Action(tr("Duplicate"), lambda: hub.copy_wanted.emit(task_id)),
        "folder": Action(tr("Open folder"), lambda: open_path(Path(task["target"]["cwd"]), hub.complain)),
        "cancel": allowed(Control.CANCEL) and asking(tr("Cancel task"), questions.cancel),
    }
    if has_branch(task) and status == Status.DONE:
        # Running it again is the rare choice here, and the bar shows the first few.
        offers["retry"] = offers.pop("retry")
    return {name: action for name, action in offers.items() if action}


def next_step(task: TaskView) -> str | None:
    """The name of the action that gets a stuck task going."""
    if task["needsAttention"] and task["status"] == Status.DONE:
        return "open"
    if task["needsAttention"]:
        return _MENDED_BY.get(task["reasonCode"], "retry")
    if task["status"] == Status.PAUSED:
        return "resume"
    return "open_other" if task["waitsFor"] else None


def menu_of(parent: QWidget, actions: list[Action]) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for action in actions:
        menu.addAction(action.text, action.run)
    return menu
