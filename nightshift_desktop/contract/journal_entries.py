"""What each kind of journal entry holds. Entries are kept for good, so a new field is NotRequired."""

from typing import Any, NotRequired, TypedDict

from nightshift_desktop.api_types import (
    CaveatsView,
    ChangeView,
    CheckView,
    DeliverableView,
    PreflightView,
    RollbackSummary,
    SnapshotView,
    StepView,
)

# These are stored just as they are shown.
PreflightEntry = PreflightView
SnapshotEntry = SnapshotView
StepEntry = StepView
RollbackEntry = RollbackSummary


class TermsEntry(TypedDict):
    """What the run is for, where it works, and under which contract."""

    objective: str
    folder: str
    contract: dict[str, Any]
    currency: str
    takesSnapshots: bool


class BeganEntry(TypedDict):
    """Work began, or began again."""


class ActionEntry(TypedDict):
    """Something that the agent asked to do, and the answer. A level and paths come from the guard."""

    action: str
    decision: str
    reason: str
    level: NotRequired[str]
    paths: NotRequired[list[str]]


class AcceptanceEntry(TypedDict):
    """One run of all the contract's checks."""

    checks: list[CheckView]
    deliverables: list[DeliverableView]
    result: str


class ChangesEntry(CaveatsView):
    """The files changed so far. `total` counts those too for which the list has no room."""

    changes: list[ChangeView]
    total: int
    tests: list[str]
    rollbackWithheld: NotRequired[bool]


class SpendEntry(TypedDict, total=False):
    """What the run has used so far. What is missing or None is unknown."""

    cost: float | None
    currency: str
    tokens: int
    contextTokens: int | None
    minutes: float
    steps: int


class EndedEntry(TypedDict):
    """The run stopped, with this status."""

    status: str
    reason: NotRequired[str]


class MessageEntry(TypedDict):
    """A reply of the user's, or an answer of the agent's."""

    role: str
    text: str
