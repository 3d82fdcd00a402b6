"""Routines, and the ready-made chores."""

from typing import Any, TypedDict


class SkippedRun(TypedDict):
    """A period for which a routine made no task, and why."""

    at: int
    reasonCode: str
    reason: str


class RoutineView(TypedDict):
    """An order that is queued again for each period."""

    id: str
    title: str
    prompt: str
    every: str
    folder: str | None
    maxCost: float | None
    currency: str
    paused: bool
    nextAt: int | None
    lastTaskId: str | None
    runs: int
    skipped: SkippedRun | None
    order: dict[str, Any]


class ChoreView(TypedDict):
    """A ready-made chore."""

    name: str
    title: str
    prompt: str
    every: str
