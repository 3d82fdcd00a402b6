"""The states of a task, and what a user may do in each."""

from enum import StrEnum


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    BLOCKED = "blocked"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


WAITING = frozenset({Status.QUEUED, Status.PAUSED})
FINISHED = frozenset({Status.DONE, Status.FAILED, Status.CANCELLED})
STOPPED = FINISHED | {Status.BLOCKED}


class Control(StrEnum):
    CANCEL = "cancel"
    RUN_NOW = "run-now"
    RETRY = "retry"
    REPLY = "reply"
    PAUSE = "pause"
    RESUME = "resume"
    EDIT = "edit"
    KEEP = "keep"


ALLOWED_IN = {
    Control.CANCEL: WAITING | {Status.RUNNING, Status.BLOCKED},
    Control.RUN_NOW: WAITING,
    Control.RETRY: STOPPED,
    Control.REPLY: STOPPED,
    Control.PAUSE: WAITING | {Status.RUNNING},
    Control.RESUME: frozenset({Status.PAUSED, Status.RUNNING}),
    Control.EDIT: WAITING,
    Control.KEEP: STOPPED,
}
