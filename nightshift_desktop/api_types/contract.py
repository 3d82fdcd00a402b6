"""Preflight, checks, snapshots and the brief."""

from typing import NotRequired, TypedDict

from nightshift_desktop.api_types.evidence import EvidenceView


class VerdictView(TypedDict):
    """What the guard says to one command."""

    decision: str
    level: str
    reason: str
    paths: list[str]


class FindingView(TypedDict):
    """One thing that preflight or `doctor` looked at."""

    check: str
    result: str
    detail: str


class CoverageView(TypedDict):
    """How many checks could be run, and which could not."""

    ran: int
    total: int
    missing: list[str]


class PlannedRefusal(TypedDict):
    """A command in the contract's plan that the guard would refuse."""

    action: str
    reason: str


class PreflightView(TypedDict):
    """What was found out before a run, and whether it may start."""

    decision: str
    findings: list[FindingView]
    coverage: CoverageView
    refused: list[PlannedRefusal]


class CheckCause(TypedDict):
    """Why a check has its result: a code, and the values that its sentence needs."""

    code: str
    values: dict[str, str | float]


class CheckView(TypedDict):
    """One run of an acceptance check. `detail` is `cause` in words; older checks have only the words."""

    run: str
    result: str
    output: str
    detail: str
    cause: NotRequired[CheckCause]
    # On a branch: its result before the agent began.
    before: NotRequired[str | None]
    seconds: NotRequired[float]
    # The tracked files that it changed, as a formatter does. Those changes were dropped.
    changed: NotRequired[list[str]]
    # What the sandbox refused while it, or its set-up, ran.
    denied: NotRequired[list[str]]
    # Whether it has failed before, on the same files in the same environment.
    failedEarlier: NotRequired[bool]


class DeliverableView(TypedDict):
    """A file that the contract asks for. `exists` is None if it was not looked for."""

    path: str
    exists: bool | None


class ActionView(TypedDict):
    """Something that the guard refused, or allowed with a warning."""

    action: str
    reason: str
    at: int


class StepView(TypedDict):
    """A command that `nightshift step` ran."""

    action: str
    exitCode: int
    check: CheckView | None
    undone: bool


class ChangeView(TypedDict):
    """A file that was added, modified or deleted, or on a branch, renamed."""

    path: str
    kind: str
    # On a branch. The counts of lines are None for a binary or very large file.
    oldPath: NotRequired[str | None]
    added: NotRequired[int | None]
    removed: NotRequired[int | None]


class LeftOutView(TypedDict):
    """A path that a snapshot does not hold."""

    path: str
    reason: str


class SnapshotView(TypedDict):
    """A state of the folder to which it can be rolled back."""

    id: str
    kind: str
    label: str
    at: int
    leftOut: list[LeftOutView]


class CaveatsView(TypedDict, total=False):
    """What a list of changes does not tell, and a rollback does not undo."""

    # Changed while the task may have been at work, but perhaps by someone else.
    uncertain: list[str]
    # Left out of the snapshots, and gone.
    vanished: list[str]
    # Added by the task, and too much for a snapshot.
    uncaptured: list[LeftOutView]


class RollbackSummary(TypedDict):
    """A rollback that was carried out. Rolling back to `undo` brings the work back."""

    undo: str | None
    paths: int
    conflicts: int
    toStart: bool
    partial: NotRequired[bool]


class Allowance(TypedDict):
    """How much of one thing was spent, and how much may be."""

    spent: float | None
    limit: float | None


class BudgetView(TypedDict):
    """A run's budgets, and what it has used of each."""

    cost: Allowance
    tokens: Allowance
    contextTokens: Allowance
    minutes: Allowance
    steps: Allowance
    currency: str | None


class BriefCounts(TypedDict):
    """The totals of a brief, whose lists may be cut short."""

    refusedAtPreflight: int
    refusedAtBoundary: int
    actions: int
    changes: int


class Brief(CaveatsView):
    """What a run did, beside what its contract asked for."""

    id: str
    objective: str
    folder: str
    status: str
    reason: str
    verdict: str
    evidence: EvidenceView | None
    acceptance: list[CheckView]
    deliverables: list[DeliverableView]
    refused: list[ActionView]
    warned: list[ActionView]
    undoneSteps: list[StepView]
    counts: BriefCounts
    changes: list[ChangeView]
    changedTests: list[str]
    takesSnapshots: bool
    onBranch: NotRequired[bool]
    keptFiles: NotRequired[list[str]]
    budget: BudgetView
    findings: list[FindingView]
    coverage: CoverageView
    snapshots: list[SnapshotView]
    rolledBack: RollbackSummary | None
    # The contract asked for a rollback, which was not made because a change is of uncertain author.
    rollbackWithheld: NotRequired[bool]
    undo: str | None
    result: NotRequired[str | None]
    review: NotRequired[str]
    cachedShare: NotRequired[float | None]


class DiffView(CaveatsView):
    """The files that a run changed, and the changes as a patch."""

    id: str
    changes: list[ChangeView]
    patch: str
    # If it was rolled back. The changes are then the work as it was before that.
    rolledBack: NotRequired[RollbackSummary | None]
    # Only for a task on a branch: the ignored files that it made, which are kept apart.
    keptFiles: NotRequired[list[str]]
    # Only for a task that has not run.
    notRun: NotRequired[bool]


class RollbackStep(TypedDict):
    """A file that a rollback restores or deletes."""

    path: str
    action: str
    # Only the task's lines are taken out.
    merged: NotRequired[bool]


class RollbackPlan(CaveatsView):
    """What a rollback would do or, if `done`, did. It leaves `conflicts` alone."""

    id: str
    done: bool
    to: str
    steps: list[RollbackStep]
    conflicts: list[str]
    undo: str | None
    # Something that the task did, or may have overwritten, stays.
    partial: NotRequired[bool]
    toStart: NotRequired[bool]
    # Overwriting would undo more.
    overwritable: NotRequired[bool]
    # The conflicts that may hold something that vanished.
    holders: NotRequired[list[str]]
    # For a conflict, the ids of the other tasks that changed it, and for each id a title.
    changedBy: NotRequired[dict[str, list[str]]]
    titles: NotRequired[dict[str, str]]


class OpenRun(TypedDict):
    """A run that `preflight` or `step` opened in a folder."""

    id: str
    folder: str
    openedAt: int
    budget: BudgetView
