"""Reading a stored routine: its rhythm, what holds up its next run, and how it is shown."""

import time
from datetime import date
from typing import Any

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import RoutineView, SkippedRun
from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.queue.order import Order
from nightshift_desktop.queue.views.tasks import needs_attention
from nightshift_desktop.queue.views.values import ms
from nightshift_desktop.routines.periods import Rhythm
from nightshift_desktop.store.tables import Json, Routine, Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import FINISHED, Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.text.stored import translated

CANNOT_BE_QUEUED = "cannot_be_queued"
_UNFINISHED = "unfinished"
_UNREVIEWED = "unreviewed"

# These may hold secrets. The routine keeps what its first task kept of them.
_FROM_THE_TERMINAL = {"terminal", "env", "locale"}
_FOR_THE_FIRST_RUN_ONLY = {"every", "each", "not_before", "after", "with_changes"}


def standing_order(order: Order, run: Task) -> Json:
    """The order for every later run. `run` is a task that it has just been drafted into."""
    left_out = _FOR_THE_FIRST_RUN_ONLY | _FROM_THE_TERMINAL
    given = order.model_dump(by_alias=True, exclude_defaults=True, exclude=left_out)
    standing: Json = {"target": {}} | given | {"prompt": run.prompt}
    has_folder_of_its_own = run.folder.endswith(run.id)
    if not has_folder_of_its_own:
        standing["target"]["cwd"] = run.folder
    if run.branch:
        # Else it would start from whichever branch the user happens to have checked out that evening.
        standing["base"] = branch_of(run).base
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


def rhythm_of(routine: Routine) -> Rhythm:
    return Rhythm(routine.every, date.fromisoformat(routine.first_period))


def undecided_runs(session: Session, routine: Routine) -> list[Task]:
    query = select(Task).where(Task.routine_id == routine.id, Task.review == Review.PENDING)
    return list(session.exec(query))


def routines_with_an_idle_run(session: Session) -> list[Routine]:
    """Those with an undecided run that changed nothing."""
    idle = select(Task.routine_id).where(Task.review == Review.PENDING, Task.result == TaskResult.NO_CHANGE)
    return list(session.exec(select(Routine).where(col(Routine.id).in_(idle))))


def obstacle_among(runs: list[Task]) -> dict[str, Any] | None:
    """Why these undecided runs make the next one be skipped, as it is stored."""
    for task in runs:
        if task.status not in FINISHED:
            return {"code": _UNFINISHED, "detail": task.id}
        if task.status != Status.DONE or task.result != TaskResult.NO_CHANGE or needs_attention(task):
            return {"code": _UNREVIEWED, "detail": task.id}
    return None


def routine_view(routine: Routine, currency: str) -> RoutineView:
    order = routine.order
    next_at = rhythm_of(routine).next_start(date.fromisoformat(routine.last_period), time.time())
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
        _UNFINISHED: tr("Its last run had not finished."),
        _UNREVIEWED: tr("Its last run was not reviewed. Accept or discard that."),
    }
    reason = reasons.get(stored["code"]) or translated(stored["detail"])
    return {"at": ms(stored["at"]), "reasonCode": stored["code"], "reason": reason}
