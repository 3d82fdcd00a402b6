"""The words for how a task stands, shared by the terminal, the window and the reports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        Brief,
        ReportLine,
        TaskView,
    )


def status_name(status: str) -> str:
    return {
        "queued": tr("queued"),
        "running": tr("running"),
        "paused": tr("paused"),
        "blocked": tr("blocked"),
        "done": tr("done"),
        "failed": tr("failed"),
        "cancelled": tr("cancelled"),
    }[status]


def standing(task: TaskView | ReportLine | Brief) -> str:
    """A task's one label: how it stands, and what the user has decided about it."""
    status = status_name(task["status"])
    rollback = task.get("rolledBack")
    if task.get("partlyRolledBack") or (isinstance(rollback, dict) and rollback.get("partial")):
        return tr("{status}, rolled back partially").format(status=status)
    if task.get("review") == "discarded" and task["status"] != "cancelled":
        return tr("{status}, discarded").format(status=status)
    if rollback:
        return tr("{status}, rolled back").format(status=status)
    is_accepted = task.get("review") == "accepted"
    if task["status"] != "done":
        return tr("{status}, kept").format(status=status) if is_accepted else status
    return tr("{status}, accepted").format(status=_done_label(task)) if is_accepted else _done_label(task)


def is_verified(task: TaskView | ReportLine | Brief) -> bool:
    """Whether it has earned a green tick: it changed something, and its checks passed on that change."""
    has_changed = task.get("result") in (None, "changed") and not task.get("rolledBack")
    has_passed = task.get("verdict") == "passed" and not task.get("failsTogether")
    return task["status"] == "done" and has_changed and has_passed


def _done_label(task: TaskView | ReportLine | Brief) -> str:
    labels = {
        "question": tr("asks a question"),
        "gave_up": tr("gave up"),
        "no_change": tr("done, changed nothing"),
    }
    if label := labels.get(task.get("result") or ""):
        return label
    evidence = task.get("evidence")
    level = evidence["level"] if evidence else None
    if level == "doubtful":
        return tr("done, needs a look")
    if task.get("failsTogether"):
        return tr("done, fails once merged")
    if is_verified(task):
        return tr("done, proven") if level == "proven" else tr("done, checks pass")
    return tr("done, to be checked again") if task.get("awaitsChecks") else tr("done, nothing was verified")
