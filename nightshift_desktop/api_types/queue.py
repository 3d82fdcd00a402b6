"""Tasks, the queue and the gate."""

from typing import Any, NotRequired, TypedDict

from nightshift_desktop.api_types.contract import OpenRun, PreflightView
from nightshift_desktop.api_types.evidence import EvidenceView
from nightshift_desktop.api_types.money import CacheMissesView, Estimate, Money, Phase, TariffView, TokensView
from nightshift_desktop.api_types.projects import GuidanceView
from nightshift_desktop.api_types.providers import StandingView
from nightshift_desktop.api_types.reports import ReportSummary
from nightshift_desktop.api_types.review import DeliveryView, UpdateView


class TargetView(TypedDict):
    """Where a task works, and the conversation that it continues, if any."""

    mode: str
    cwd: str
    sessionId: NotRequired[str | None]


class TallyView(TypedDict):
    """The files that a task changed, and the lines that they gained and lost."""

    files: int
    added: int
    removed: int


class OpinionView(TypedDict):
    """A model's opinion of a task's work. `state` is wanted, clear, findings or unavailable."""

    state: str
    text: str
    model: str
    outdated: NotRequired[bool]
    """Present if it cleared work that has changed since."""
    partial: NotRequired[bool]
    """Present if the diff was too long to show it whole."""


class TaskView(Money):
    """A task, as the queue and the history list it."""

    id: str
    title: str
    prompt: str
    delivery: DeliveryView
    review: str
    # The ignored files that a task on a branch made, which are kept apart. At most 1,000 are listed.
    keptFiles: list[str]
    target: TargetView
    status: str
    reason: str | None
    reasonCode: str | None
    startsAt: int | None
    waitsFor: str | None
    warnings: list[str]
    agent: str
    provider: str
    model: str
    priority: int
    notBefore: int | None
    maxCost: float | None
    routine: str | None
    sessionId: str | None
    answer: str | None
    verdict: str | None
    evidence: EvidenceView | None
    result: str | None
    changes: TallyView | None
    repository: str
    after: list[str]
    group: str | None
    tries: int
    rank: int | None
    secondOpinion: OpinionView | None
    denied: list[str]
    """The hosts that its sandbox refused. A number is a port on this computer."""
    deniedPaths: list[str]
    sentBack: bool
    update: UpdateView | None
    # It passes alone, but broke a check in the last joint check.
    failsTogether: bool
    # Its files have changed since its checks ran, as after an undo, and they will be run again.
    awaitsChecks: bool
    runningSince: int | None
    rolledBack: bool
    partlyRolledBack: bool
    keepsFolder: bool
    needsAttention: bool
    createdAt: int
    startedAt: int | None
    endedAt: int | None
    attempts: int
    continuations: int
    nextRetryAt: int | None
    lastError: str | None
    requests: int
    tokens: TokensView
    cachedShare: float | None
    """The share of its input that was read from the provider's cache, from 0 to 1. None is unknown."""
    cacheMisses: CacheMissesView | None
    """None unless it keeps missing the cache."""
    currentStep: str | None


class AttemptView(TypedDict):
    """One start of a task, and how it ended."""

    startedAt: int
    endedAt: int | None
    outcome: str | None
    reason: str


class TaskDetails(TaskView):
    """A task with its attempts, its terms and the path of its log."""

    order: dict[str, Any]
    """Its options, as the fields of `/enqueue`."""
    usesRememberedChecks: bool
    budgetApplies: bool
    """False if it has no budget, or only the default one and a model with no price."""
    runs: list[AttemptView]
    preflight: PreflightView | None
    contract: dict[str, Any]
    timeLimit: float | None
    noSnapshot: bool
    attachments: list[str]
    askedFor: str | None
    log: str
    environment: list[str]
    """The names of the variables that it took from its terminal."""
    guidance: list[GuidanceView]
    """What its agent was given beside the prompt."""


class HeldRequest(TypedDict):
    """A model request that waits at the gate."""

    id: str
    taskId: str | None
    client: str
    provider: str
    model: str
    since: int
    until: int | None
    reason: str
    reasonCode: str | None


class QueuePause(TypedDict):
    """The answer to pausing or resuming the whole queue."""

    paused: bool


class State(Phase):
    """Everything at one moment: the tariff's window, the tasks and the held requests."""

    now: int
    appRunning: bool
    paused: bool
    problems: list[str]
    advice: list[str]
    """Those of the problems that stop nothing, and need to be told only once."""
    toReview: int
    running: list[TaskView]
    queue: list[TaskView]
    history: list[TaskView]
    held: list[HeldRequest]
    lastReport: ReportSummary | None
    currency: str
    spentToday: float | None
    """The part that is known."""
    unpricedToday: int
    estimateToday: Estimate | None
    providers: list[StandingView]
    dailyBudget: float | None
    run: OpenRun | None


class Conversation(TypedDict):
    """A conversation that a task can continue. Only one that a task had has a provider and a model."""

    sessionId: str
    cwd: str
    agent: str
    title: str
    taskId: str | None
    provider: NotRequired[str]
    model: NotRequired[str]


class GateDecision(TypedDict):
    """What the gate did with one request, and why."""

    at: int
    id: str
    client: str
    provider: str
    path: str
    model: str
    decision: str
    reasonCode: str
    reason: str


class Diagnosis(TypedDict):
    """The gate's settings, each provider's tariff, and the latest decisions."""

    now: int
    paused: bool
    problems: list[str]
    held: list[HeldRequest]
    gate: dict[str, Any]
    providers: list[TariffView]
    decisions: list[GateDecision]


class Enqueued(TypedDict):
    """The API's answer to a new task."""

    ok: bool
    taskId: str
    task: TaskDetails
    tasks: list[TaskDetails]
    appRunning: bool
    problems: list[str]
    advice: list[str]


class Edited(TypedDict):
    """The API's answer to an edit."""

    ok: bool
    task: TaskDetails


class Controlled(TypedDict):
    """The API's answer to an order for a task, a held request or the whole queue."""

    ok: bool
    task: TaskDetails | HeldRequest | QueuePause
