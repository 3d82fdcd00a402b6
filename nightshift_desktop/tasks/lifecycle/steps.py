"""The steps that several events share."""

from dataclasses import replace
from typing import Any

from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.tasks.outcomes import Ending
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED, Status


def halted(task: TaskState, status: Status, ending: Ending, now: float) -> TaskState:
    """Pauses, blocks or finishes the task. Whatever let it through at peak is used up."""
    task = replace(
        task,
        status=status,
        attempt_id=None,
        outcome=ending.outcome,
        detail=ending.detail,
        run_now_at=None,
        through_until=None,
        next_retry_at=None,
        pause_wanted=False,
    )
    if status in STOPPED:
        task = replace(task, ended_at=now, reported=False, busy_since=None)
    if status in (Status.DONE, Status.CANCELLED):
        task = replace(task, keeps_folder=False)
    return task


def back_in_line(task: TaskState) -> TaskState:
    return replace(task, status=Status.QUEUED, outcome=None)


def with_message(task: TaskState, kind: MessageKind, text: str) -> TaskState:
    """Sets the message that the agent is to hear next."""
    return message_noted(task, kind=kind, text=text, sent=False, answered=False)


def message_noted(task: TaskState, **changes: Any) -> TaskState:
    """Changes fields of the pending message."""
    return replace(task, message=replace(task.message, **changes))
