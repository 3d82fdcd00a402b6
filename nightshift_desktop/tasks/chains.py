"""Whether a task that others wait for is ready to be built on."""

from typing import Protocol

from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import STOPPED, Status
from nightshift_desktop.tasks.waits import WaitsFor


class Parent(Protocol):
    """What is read of a task that another comes after."""

    id: str
    status: str
    result: str | None
    review: str
    rolled_back: bool
    left_open_at: float | None


def why_not_ready(parent: Parent) -> WaitsFor | None:
    """Why a parent cannot be built on yet. One that was accepted can, however it ended."""
    # Work that was left open, as on a full disk, is not on its branch yet.
    if parent.status not in STOPPED or parent.left_open_at is not None:
        return WaitsFor.PARENT
    if parent.review == Review.DISCARDED or parent.rolled_back:
        return WaitsFor.PARENT_DISCARDED
    if parent.review == Review.ACCEPTED:
        return None
    if parent.result == TaskResult.QUESTION:
        return WaitsFor.PARENT_ASKS
    if parent.status != Status.DONE or parent.result == TaskResult.GAVE_UP:
        return WaitsFor.PARENT_FAILED
    return None
