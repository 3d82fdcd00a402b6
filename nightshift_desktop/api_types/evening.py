"""Tonight's forecast, routines, what a project remembers, and the addresses of notices."""

from typing import Any, TypedDict

from nightshift_desktop.api_types.contract import FindingView


class CostRange(TypedDict):
    """From what such tasks usually cost at least to what they usually cost at most."""

    low: float
    high: float


class Spoiler(FindingView):
    """Something that would spoil the night. `detail` has the cause and then the remedy."""

    remedy: str
    taskIds: list[str]


class Tonight(TypedDict):
    """What will run, when, for how much, and what would stop it."""

    tasks: int
    taskIds: list[str]
    later: int
    startsAt: int | None
    endsAbout: int | None
    estimate: CostRange | None
    basedOn: int
    ceiling: float | None
    balance: float | None
    currency: str
    ready: bool
    findings: list[Spoiler]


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


class ProjectChoices(TypedDict):
    """The options that the composer keeps for a folder, under their names in an order."""

    check: list[str]
    maxCost: float | None
    agent: str | None
    delivery: str | None


class ProjectView(TypedDict):
    """What is known of a folder before a task is written for it."""

    folder: str
    remembered: ProjectChoices
    suggestedChecks: list[str]
    hasContract: bool
    contractChecks: list[str]
    canBranch: bool
    delivery: str


class AddressView(TypedDict):
    """Where notices go, without its URL. `outcome` is that of the last one sent since the start."""

    id: str
    service: str
    source: str
    outcome: str | None
    reason: str | None
