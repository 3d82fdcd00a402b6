"""Reading a stored routine: when it recurs, what holds up its next run, and how it is shown."""

import time
from datetime import date
from typing import Any

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import RoutineView, SkippedRun
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.queue.order import Order
from nightshift_desktop.queue.views.tasks import needs_attention
from nightshift_desktop.routines.periods import Recurrence
from nightshift_desktop.store.tables import Json, Routine, Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.retention import left_nothing
from nightshift_desktop.tasks.status import FINISHED, Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.text.stored import translated

CANNOT_BE_QUEUED = "cannot_be_queued"
FAILING = "failing"
FAILURES_TO_PAUSE = 3
_UNFINISHED = "unfinished"
_UNREVIEWED = "unreviewed"

# These may hold secrets. The routine keeps what its first task kept of them.
_FROM_THE_TERMINAL = {"terminal", "env", "locale"}
_FOR_THE_FIRST_RUN_ONLY = {"every", "each", "not_before", "after", "with_changes"}


def order_for_later_runs(order: Order, run: Task) -> Json:
    """The order for every later run. `run` is a task that it has just been drafted into."""
    left_out = _FOR_THE_FIRST_RUN_ONLY | _FROM_THE_TERMINAL
    given = order.model_dump(by_alias=True, exclude_defaults=True, exclude=left_out)
    standing: Json = {"target": {}} | given | {"prompt": run.prompt}
    has_folder_of_its_own = run.folder.endswith(run.id)
    if not has_folder_of_its_own:
        standing["target"]["cwd"] = run.folder
    if run.branch:
        # Else it would start from whichever branch the user happens to have checked out that evening.
        standing["base"] = branch_of(run).named_base
    return standing


def find_routine(session: Session, id_or_prefix: str) -> Routine:
    prefix = headline(id_or_prefix).lower()
    matching = select(Routine).where(col(Routine.id).startswith(prefix, autoescape=True))
    found = session.exec(matching).all() if prefix else []
    if not found:
        cause = tr('There is no routine "{id}".').format(id=prefix)
        raise NotFound(cause, tr("`nightshift routines` shows the ids."))
    if len(found) > 1:
        cause = tr('More than one routine starts with "{id}".').format(id=prefix)
        raise BadInput(cause, tr("Give more of the id."))
    return found[0]


def recurrence_of(routine: Routine) -> Recurrence:
    return Recurrence(routine.every, date.fromisoformat(routine.first_period))


def undecided_runs(session: Session, routine: Routine) -> list[Task]:
    query = select(Task).where(Task.routine_id == routine.id, Task.review == Review.PENDING)
    return list(session.exec(query))


def routines_with_an_idle_run(session: Session) -> list[Routine]:
    """The routines that have an undecided run that changed nothing."""
    idle = select(Task.routine_id).where(Task.review == Review.PENDING, Task.result == TaskResult.NO_CHANGE)
    return list(session.exec(select(Routine).where(col(Routine.id).in_(idle))))


def obstacle_among(runs: list[Task]) -> dict[str, Any] | None:
    """Why these undecided runs make the next one be skipped, as it is stored."""
    for task in runs:
        if has_failed(task) and left_nothing(task):
            continue
        if task.status not in FINISHED:
            return {"code": _UNFINISHED, "detail": task.id}
        if not needs_no_review(task):
            return {"code": _UNREVIEWED, "detail": task.id}
    return None


def needs_no_review(task: Task) -> bool:
    is_quiet = task.status == Status.DONE and task.result == TaskResult.NO_CHANGE
    return is_quiet and left_nothing(task) and not needs_attention(task)


def has_failed(task: Task) -> bool:
    """Whether a run failed, was blocked, gave up, or was refused and so changed nothing."""
    was_stopped_short = task.result == TaskResult.NO_CHANGE and task.was_refused
    is_stuck = task.status in (Status.FAILED, Status.BLOCKED)
    return is_stuck or task.result == TaskResult.GAVE_UP or was_stopped_short


def latest_run(session: Session, routine: Routine) -> list[Task]:
    """The task that the routine last queued, followed by its other tries."""
    first = session.get(Task, routine.last_task_id) if routine.last_task_id else None
    if first is None:
        return []
    if first.group_id is None:
        return [first]
    return [first, *session.exec(select(Task).where(Task.group_id == first.group_id, Task.id != first.id))]


def routine_view(routine: Routine, currency: str) -> RoutineView:
    order = routine.order
    next_at = recurrence_of(routine).next_start(date.fromisoformat(routine.last_period), time.time())
    return {
        "id": routine.id,
        "title": title_of(order["prompt"]),
        "prompt": order["prompt"],
        "every": routine.every,
        "folder": order["target"].get("cwd"),
        "maxCost": order.get("maxCost"),
        "currency": currency,
        "paused": routine.paused,
        "nextAt": None if routine.paused else ms(next_at),
        "lastTaskId": routine.last_task_id,
        "runs": routine.runs,
        "skipped": _skipped(routine.skipped) if routine.skipped else None,
        "order": order,
    }


def _skipped(stored: Json) -> SkippedRun:
    reasons = {
        FAILING: tr("Three runs in a row failed, so it was paused. Fix the cause, then resume it."),
        _UNFINISHED: tr("Its last run had not finished."),
        _UNREVIEWED: tr("Its last run was not reviewed. Accept or discard that."),
    }
    reason = reasons.get(stored["code"]) or translated(stored["detail"])
    return {"at": ms(stored["at"]), "reasonCode": stored["code"], "reason": reason}
