"""Opening a ready copy of a task's work, or of all that passes together, in the user's editor."""

from functools import partial
from pathlib import Path

from nightshift_desktop.api_types import TaskView, TogetherView, TryView
from nightshift_desktop.review.decision_words import trying_in_words
from nightshift_desktop.system.opener import open_in_editor, open_path
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub, Offer
from nightshift_desktop.ui.window.task_status import awaits_review, has_branch


def open_editor(hub: Hub, task: TaskView) -> None:
    """Opens work that waits for review in a copy with its dependencies, and any other where it is."""
    if not has_branch(task):
        _open(hub, task["target"]["cwd"])
    elif task["status"] in STOPPED and awaits_review(task):
        hub.told.emit(tr("Making a copy, with its dependencies…"), "accent")
        hub.call(hub, lambda service: service.branches.try_task(task["id"]), partial(_open_copy, hub))
    else:
        hub.call(hub, lambda service: service.branches.checkout(task["id"]), partial(_open, hub))


def try_all(hub: Hub, together: TogetherView) -> None:
    hub.told.emit(tr("Making a copy, with its dependencies…"), "accent")
    hub.call(
        hub,
        lambda service: service.branches.try_all(together["folder"], together["base"]),
        partial(_open_copy, hub),
    )


def _open_copy(hub: Hub, view: TryView) -> None:
    message = " ".join(filter(None, (trying_in_words(view), view["problem"])))
    tone = "warn" if view["problem"] else "accent"
    hub.offered.emit(
        Offer(message, tone, tr("Open folder"), lambda: open_path(Path(view["folder"]), hub.complain))
    )
    _open(hub, view["folder"])


def _open(hub: Hub, folder: str) -> None:
    open_in_editor(Path(folder), hub.link.settings.desktop.editor, hub.complain)
