"""Tonight's forecast."""

from typing import TypedDict

from nightshift_desktop.api_types.contract import FindingView


class CostRange(TypedDict):
    """From what such tasks usually cost at least to what they usually cost at most."""

    low: float
    high: float


class TonightFinding(FindingView):
    """A warning about tonight. `detail` has the cause and then the remedy."""

    remedy: str
    taskIds: list[str]


class RehearsalView(TypedDict):
    """One check on the base of the tasks that have it. `result` is running, passed, failed or unverified."""

    check: str
    folder: str
    result: str
    seconds: float | None
    detail: str
    denied: list[str]
    """What the sandbox refused."""
    output: str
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
    findings: list[TonightFinding]
    rehearsals: list[RehearsalView]
