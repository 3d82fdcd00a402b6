"""Which of the queue's tasks will run tonight, and the finished ones to compare them with."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from sqlmodel import Session, col, select

from nightshift_desktop.forecast.estimate import Forecast, Kind, Planned, Sample, forecast
from nightshift_desktop.pricing.own_hours import first_start
from nightshift_desktop.queue.budgets import has_price
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import Task, from_pico
from nightshift_desktop.tasks.eligibility import QueueState, may_pay_peak, why_not_start, why_still_paused
from nightshift_desktop.tasks.folders import FolderIndex
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.queries import tasks_in
from nightshift_desktop.tasks.status import WAITING, Status
from nightshift_desktop.tasks.times import midnight
from nightshift_desktop.tasks.waits import Wait

_SAMPLES = 200
_DAY_S = 86_400
_NIGHT_S = 12 * 3600


@dataclass
class Night:
    """The queue, sorted by what will become of each task."""

    now: float
    tasks: list[Task] = field(default_factory=list)
    """Those that will run, each after the ones that it waits for."""
    planned: list[Planned] = field(default_factory=list)
    stuck: dict[str, Wait] = field(default_factory=dict)
    """By task, what only the user can end."""
    never_cheap: list[Task] = field(default_factory=list)
    not_started: list[Task] = field(default_factory=list)
    """Those that were blocked as they started, such as by a set-up command that failed."""
    later: int = 0
    """All that will not run, for whatever reason."""
    forecast: Forecast = field(default_factory=Forecast)


def plan_night(session: Session, queue_state: QueueState, settings: Settings) -> Night:
    """Finds the tasks that will run, assuming that the app runs and the queue is not paused. Blocks."""

    @cache
    def cheap_from(provider: str, model: str, at: float) -> float | None:
        known = settings.all_providers.get(provider)
        return (
            first_start(known.tariff.for_model(model), settings.queue.own_hours, at, settings.gate.margin_s)
            if known
            else at
        )

    def opening(task: Planned, at: float) -> float:
        return at if task.is_under_way else cheap_from(task.kind.provider, task.kind.model, at) or at

    night = Night(queue_state.now)
    queue = tasks_in(session, [Status.RUNNING]) + tasks_in(session, WAITING)
    waits = _lasting_waits(queue, queue_state)
    reachable = []
    for task in queue:
        planned = _planned(task, queue_state, settings, waits.get(task.id))
        if planned.is_under_way or cheap_from(task.provider, task.model, planned.earliest) is not None:
            reachable.append((task, planned))
        else:
            night.never_cheap.append(task)
    firsts = (cheap_from(task.provider, task.model, queue_state.now) or 0 for task, _ in reachable)
    horizon = max(queue_state.now + _DAY_S, min(firsts, default=0) + _NIGHT_S)
    in_time = {task.id: (task, one) for task, one in reachable if opening(one, one.earliest) <= horizon}
    for task_id in _in_running_order(list(in_time), waits):
        night.tasks.append(in_time[task_id][0])
        night.planned.append(in_time[task_id][1])
    queued = {task.id for task in queue}
    night.stuck = {name: wait for name, wait in waits.items() if wait.other and wait.other not in queued}
    blocked = tasks_in(session, [Status.BLOCKED])
    night.not_started = [task for task in blocked if task.outcome == Outcome.CANNOT_START]
    night.later = len(queue) - len(night.tasks)
    samples = _samples(session, settings.currency) if night.tasks else []
    night.forecast = forecast(night.planned, samples, settings.queue.max_parallel, opening)
    return night


def _lasting_waits(queue: list[Task], queue_state: QueueState) -> dict[str, Wait]:
    """What each task would still wait for once time has done all that it can."""
    in_the_end = replace(
        queue_state,
        now=float("inf"),
        openings={},
        own_starts={},
        downtimes={},
        queue_paused_at=None,
        daily_budget_spent=False,
        app_running=True,
        busy=FolderIndex({}),
    )
    waits = {}
    for task in queue:
        ask = why_still_paused if task.status == Status.PAUSED else why_not_start
        if task.status != Status.RUNNING and (wait := ask(task, in_the_end)):
            waits[task.id] = wait
    return waits


def _in_running_order(ids: list[str], waits: dict[str, Wait]) -> Iterator[str]:
    """The tasks in the order in which they run, less those that wait, however indirectly, for the user."""
    followers: dict[str, list[str]] = {}
    for task_id in ids:
        if task_id in waits:
            followers.setdefault(waits[task_id].other, []).append(task_id)
    pending = [task_id for task_id in reversed(ids) if task_id not in waits]
    while pending:
        task_id = pending.pop()
        yield task_id
        pending += reversed(followers.get(task_id, []))


def _planned(task: Task, queue_state: QueueState, settings: Settings, wait: Wait | None) -> Planned:
    is_under_way = task.status == Status.RUNNING or may_pay_peak(task, queue_state.now)
    budget_renews = midnight(queue_state.now, 1) if queue_state.daily_budget_spent else 0
    earliest = max(queue_state.now, task.not_before or 0, task.next_retry_at or 0, budget_renews)
    return Planned(
        id=task.id,
        kind=_kind_of(task),
        earliest=queue_state.now if is_under_way else earliest,
        budget=_budget_in_force(task, settings),
        spent=from_pico(task.counted_cost),
        seconds_run=task.run_s,
        is_under_way=is_under_way,
        lock=task.workdir or task.folder,
        after=(wait.other,) if wait else (),
    )


def _budget_in_force(task: Task, settings: Settings) -> float | None:
    """The task's budget, unless it is the default one and the model has no price, when nothing caps it."""
    return task.max_cost if has_price(task, settings) else task.chosen_budget


def _kind_of(task: Task) -> Kind:
    return Kind(task.agent, task.provider, task.model, task.folder, task.routine_id or "")


def _samples(session: Session, currency: str) -> list[Sample]:
    ran = select(Task).where(col(Task.status).in_([Status.DONE, Status.FAILED]), Task.run_s > 0)
    samples = []
    for task in session.exec(ran.order_by(col(Task.ended_at).desc()).limit(_SAMPLES)):
        # One that failed before the model answered says nothing of what such work takes.
        if task.status == Status.DONE or task.cost:
            is_known = task.currency == currency and not (task.unknown_requests or task.unmetered)
            samples.append(Sample(_kind_of(task), task.run_s, from_pico(task.cost) if is_known else None))
    return samples
