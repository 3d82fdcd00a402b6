"""May a task start? May it spend? If not, why, and until when?

The answers are pure, over a frozen `QueueState`. The dispatcher, the gate and the views all ask here.
A new reason to wait is a rule in one of the two lists at the end.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

from nightshift_desktop.tasks.folders import FolderIndex
from nightshift_desktop.tasks.outages import Downtime
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.times import midnight
from nightshift_desktop.tasks.waits import Wait, WaitsFor


class Candidate(Protocol):
    """What the rules read of a task. The dispatcher loads only these columns."""

    id: str
    status: str
    outcome: str | None
    folder: str
    workdir: str | None
    agent: str
    provider: str
    model: str
    not_before: float | None
    next_retry_at: float | None
    run_now_at: float | None
    through_until: float | None
    pause_wanted: bool
    keeps_folder: bool
    after: list[str]
    started_at: float | None


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What decides whether money may be spent now. All of it is in memory, since every request asks."""

    now: float
    queue_paused_at: float | None = None
    daily_budget_spent: bool = False
    openings: Mapping[str, float | None]
    """When each provider is next off-peak: `now` if it is, and None if it never is."""
    hours_of: Callable[[str, str], str] = field(default=lambda provider, _: provider)
    """A model's key in `openings`. It is its provider's name, unless the model has hours of its own."""
    resumes_by_itself: bool = True
    downtimes: Mapping[str, Downtime] = field(default_factory=dict)
    """By provider, for those that are not up."""

    def opening(self, provider: str, model: str = "") -> float | None:
        # A task whose provider has gone starts, and is then blocked with the reason.
        return self.openings.get(self.hours_of(provider, model), self.now)


@dataclass(frozen=True, kw_only=True)
class QueueState(Conditions):
    """The conditions, and all else that decides whether a task may start."""

    app_running: bool
    slots: int
    busy: FolderIndex
    """The tasks that have an attempt under way."""
    kept: FolderIndex
    """The tasks that left unfinished work in their folders."""
    refused_keys: Mapping[str, str]
    """By provider, the task that was blocked with the key that is still in use."""
    gap_ends_at: float
    quiet_at: Mapping[str, float]
    """By task, when its folder will have been left alone for long enough."""
    own_starts: Mapping[str, float | None] = field(default_factory=dict)
    """By provider, when the user's hours are next off-peak, where that is not its next off-peak anyway."""
    unready_parents: Mapping[str, WaitsFor] = field(default_factory=dict)
    """For each task that others come after, why it cannot be built on yet."""
    awaited_updates: Mapping[str, str] = field(default_factory=dict)
    """For each task that is to be updated on top of one that has not ended, that one."""

    def with_started(self, task: Candidate) -> Self:
        return replace(self, busy=FolderIndex({**self.busy.folders, task.id: _place(task)}))


def why_not_start(task: Candidate, queue_state: QueueState) -> Wait | None:
    """The first reason why a queued task may not start now."""
    return next(filter(None, (rule(task, queue_state) for rule in _TO_START)), None)


def why_not_spend(task: Candidate, conditions: Conditions) -> Wait | None:
    """The first reason why a running task's next request may not leave now."""
    return next(filter(None, (rule(task, conditions) for rule in _TO_SPEND)), None)


def why_still_paused(task: Candidate, conditions: Conditions) -> Wait | None:
    """Why a paused task may not go on, or None once its pause is over."""
    if task.outcome == Outcome.PAUSED_FOR_PEAK and conditions.resumes_by_itself:
        return _peak(task, conditions)
    if task.outcome == Outcome.PAUSED_FOR_DAILY_BUDGET:
        return _daily_budget(task, conditions)
    if task.outcome == Outcome.PAUSED_WITH_QUEUE:
        return _queue_paused(task, conditions)
    return Wait(WaitsFor.USER)


def why_provider_waits(task: Candidate, conditions: Conditions) -> Wait | None:
    """The outage of the task's provider, until its next probe. A later run-now is a probe in itself."""
    downtime = conditions.downtimes.get(task.provider)
    if downtime is None or (task.run_now_at or 0) > downtime.outage.seen_at:
        return None
    until = downtime.probe_at if downtime.probe_at > conditions.now else None
    return Wait(WaitsFor.OUTAGE, until, task.provider, downtime.outage)


def why_no_room(task: Candidate, queue_state: QueueState) -> Wait | None:
    """Why the task has no slot or folder to run in. Even run-now does not override this."""
    if other := queue_state.busy.in_the_way(_place(task), task.id):
        return Wait(WaitsFor.FOLDER_BUSY, other=other)
    if task.id in queue_state.busy.folders or len(queue_state.busy.folders) >= queue_state.slots:
        return Wait(WaitsFor.SLOT)
    return None


def why_not_after_parents(task: Candidate, queue_state: QueueState) -> Wait | None:
    """The parent that a task waits for, first any that needs the user. Run-now does not override this."""
    if other := queue_state.awaited_updates.get(task.id):
        return Wait(WaitsFor.PARENT, other=other)
    parents = task.after if task.started_at is None else ()
    waits = [
        Wait(queue_state.unready_parents[one], other=one)
        for one in parents
        if one in queue_state.unready_parents
    ]
    return min(waits, key=lambda wait: wait.cause is WaitsFor.PARENT, default=None)


def may_pay_peak(task: Candidate, now: float) -> bool:
    """Whether the user has let this task through, by run-now or by resuming it at peak."""
    return task.run_now_at is not None or (task.through_until or 0) > now


def _place(task: Candidate) -> str:
    """The folder that a task occupies: its copy if it has one."""
    return task.workdir or task.folder


def _paused_by_hand(task: Candidate, _: Conditions) -> Wait | None:
    return Wait(WaitsFor.USER) if task.pause_wanted else None


def _queue_paused(task: Candidate, conditions: Conditions) -> Wait | None:
    """The queue's pause applies to a task unless a later run-now overrides it."""
    if conditions.queue_paused_at is None or (task.run_now_at or 0) >= conditions.queue_paused_at:
        return None
    return Wait(WaitsFor.RESUME)


def _daily_budget(_: Candidate, conditions: Conditions) -> Wait | None:
    if conditions.daily_budget_spent:
        return Wait(WaitsFor.DAILY_BUDGET, midnight(conditions.now, 1))
    return None


def _peak(task: Candidate, conditions: Conditions) -> Wait | None:
    opening = conditions.opening(task.provider, task.model)
    if opening == conditions.now or may_pay_peak(task, conditions.now):
        return None
    return Wait(WaitsFor.OFF_PEAK, opening)


def _own_hours(task: Candidate, queue_state: QueueState) -> Wait | None:
    hours = queue_state.hours_of(task.provider, task.model)
    if hours not in queue_state.own_starts or may_pay_peak(task, queue_state.now):
        return None
    return Wait(WaitsFor.OWN_HOURS, queue_state.own_starts[hours])


def _not_before(task: Candidate, queue_state: QueueState) -> Wait | None:
    return _until(WaitsFor.NOT_BEFORE, task.not_before, queue_state)


def _backoff(task: Candidate, queue_state: QueueState) -> Wait | None:
    # During an outage the probes set the pace.
    if _outage(task, queue_state):
        return None
    return _until(WaitsFor.RETRY, task.next_retry_at, queue_state)


def _outage(task: Candidate, queue_state: QueueState) -> Wait | None:
    # A script may not need the model. If it does, its requests are held.
    return None if task.agent == "shell" else why_provider_waits(task, queue_state)


def _refused_key(task: Candidate, queue_state: QueueState) -> Wait | None:
    if task.provider in queue_state.refused_keys and task.run_now_at is None:
        return Wait(WaitsFor.PROVIDER, other=queue_state.refused_keys[task.provider])
    return None


def _folder_kept(task: Candidate, queue_state: QueueState) -> Wait | None:
    # A task with work of its own in the folder goes on, or two such would wait for each other.
    if task.run_now_at is not None or task.keeps_folder or task.workdir:
        return None
    keeper = queue_state.kept.in_the_way(task.folder, task.id)
    return Wait(WaitsFor.FOLDER_KEPT, other=keeper) if keeper else None


def _app_running(_: Candidate, queue_state: QueueState) -> Wait | None:
    return None if queue_state.app_running else Wait(WaitsFor.APP)


def _gap(task: Candidate, queue_state: QueueState) -> Wait | None:
    if task.run_now_at is not None:
        return None
    return _until(WaitsFor.GAP, queue_state.gap_ends_at, queue_state)


def _quiet(task: Candidate, queue_state: QueueState) -> Wait | None:
    if task.run_now_at is not None:
        return None
    return _until(WaitsFor.QUIET, queue_state.quiet_at.get(task.id), queue_state)


def _until(cause: WaitsFor, moment: float | None, queue_state: QueueState) -> Wait | None:
    return Wait(cause, moment) if moment is not None and moment > queue_state.now else None


_TO_SPEND: tuple[Callable[[Candidate, Conditions], Wait | None], ...] = (
    _paused_by_hand,
    _queue_paused,
    _daily_budget,
    _peak,
)
_TO_START: tuple[Callable[[Candidate, QueueState], Wait | None], ...] = (
    _queue_paused,
    why_not_after_parents,
    _not_before,
    _backoff,
    _refused_key,
    _daily_budget,
    _own_hours,
    _peak,
    # After every reason not to spend, since a task that waits for this has its provider tried.
    _outage,
    _folder_kept,
    why_no_room,
    _app_running,
    _gap,
    _quiet,
)
