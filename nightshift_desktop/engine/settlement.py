"""A task's two moves in the database: into an attempt, and out of it. Each is one transaction."""

import random
import secrets
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlmodel import Session

from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.views import money_of
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.store import tables
from nightshift_desktop.store.queries import attempts_of, find_task, tail_position
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.states import STOPPED, WAITING, Status
from nightshift_desktop.tasks.transitions import RETRIED, STOPS_PROVIDER, Move, move_after

if TYPE_CHECKING:
    from nightshift_desktop.contract.run import Run

ROLLED_BACK = "Your earlier changes were rolled back, so the folder is as it was before you began.\n\n"


def claim(core: Core, task_id: str) -> tuple[Task, str] | None:
    """The task and its new attempt's id, unless something else got to it first."""
    with core.database.writing() as session:
        task = find_task(session, task_id)
        if task.status != Status.QUEUED:
            return None
        attempt = tables.Attempt(id=secrets.token_hex(8), task_id=task.id, started_at=time.time())
        session.add(attempt)
        task.status, task.outcome, task.detail, task.next_retry_at = Status.RUNNING, None, "", None
        task.started_at, task.rolled_back = task.started_at or attempt.started_at, False
        if task.requests == 0:
            task.currency = core.settings.currency
    return task, attempt.id


def run_at_rest(core: Core, task: Task) -> "Run":
    """For a task that is between attempts. Blocks."""
    run = core.run_of(task)
    with core.database.reading() as session:
        ends = [attempt.ended_at for attempt in attempts_of(session, task.id) if attempt.ended_at]
    if ends:
        run.end_if_left_open(ends[-1])
    return run


def as_rolled_back(task: Task) -> Json:
    """The changes that make a retry start the work again."""
    note = ROLLED_BACK if task.session_id else ""
    return {
        "keeps_folder": False,
        "message": note + task.prompt,
        "message_answered": False,
        "rolled_back": True,
    }


def as_brought_back(task: Task) -> Json:
    """For a folder that holds the task's work, perhaps again."""
    was_gone = task.message.startswith(ROLLED_BACK) and not task.message_answered
    return {"keeps_folder": False} | ({"message": task.prompt, "message_answered": True} if was_gone else {})


def stop(task: Task, status: Status, ending: Ending) -> None:
    task.status, task.outcome, task.detail = status, ending.outcome, ending.detail
    task.run_now_at = task.through_until = task.next_retry_at = None
    task.pause_wanted = False
    if status in STOPPED:
        task.ended_at, task.reported, task.busy_since = time.time(), False, None
    if status in (Status.DONE, Status.CANCELLED):
        task.keeps_folder, task.allowed = False, None


class Settlement:
    """Every call blocks, and may be made again after a failure."""

    def __init__(self, core: Core, task_id: str, attempt_id: str, ending: Ending) -> None:
        self._core, self._task_id, self._attempt_id, self._ending = core, task_id, attempt_id, ending
        self._changes: Json = {}
        self._began = False

    def close_run(self, run: "Run", last_alive: float | None = None) -> None:
        """Takes the last snapshot, and undoes failed work if the contract says so."""
        self._began = True
        task = self._core.task(self._task_id)
        self._changes = {"keeps_folder": True}
        with self._core.database.writing() as session:
            # If Nightshift dies from here on, the next start knows how the attempt ended.
            self._attempt(session).sqlmodel_update(
                {"outcome": self._ending.outcome, "detail": self._ending.detail}
            )
        if not task.takes_snapshots:
            self._changes = {"keeps_folder": task.message_answered or task.keeps_folder}
            return
        if not run.history.interrupted_rollback():
            self._changes = {"keeps_folder": run.end(last_alive)}
        failed = task.status == Status.RUNNING and self._move(task).status is Status.FAILED
        if failed and run.contract.policy.on_failure == "rollback":
            _, remains = run.roll_back()
            self._changes = as_rolled_back(task) | {"keeps_folder": remains}

    def commit(self, run_s: float = 0, context_tokens: int = 0, key_digest: str = "") -> Task:
        with self._core.database.writing() as session:
            ended = {"ended_at": time.time(), "outcome": self._ending.outcome, "detail": self._ending.detail}
            self._attempt(session).sqlmodel_update(ended)
            task = find_task(session, self._task_id)
            task.run_s += run_s
            if task.status != Status.CANCELLED:
                task.sqlmodel_update(self._changes)
            # Otherwise the user has already moved it on.
            if task.status == Status.RUNNING:
                self._apply(session, task, key_digest)
        with suppress(NightshiftError):
            self._journal(task, context_tokens)
        return task

    def _attempt(self, session: Session) -> tables.Attempt:
        return session.get_one(tables.Attempt, self._attempt_id)

    def _move(self, task: Task) -> Move:
        busy_for_s = time.time() - (task.busy_since or time.time())
        return move_after(self._ending, task.retries, self._core.settings.queue, random.random(), busy_for_s)

    def _apply(self, session: Session, task: Task, key_digest: str) -> None:
        ending, move, now = self._ending, self._move(task), time.time()
        busy = ending.outcome is Outcome.CONVERSATION_BUSY
        task.busy_since = (task.busy_since or now) if busy else None
        task.retries += move.spends_retry
        if move.to_tail:
            task.position = tail_position(session)
        troubled = move.status in (Status.FAILED, Status.BLOCKED) or ending.outcome in RETRIED
        if troubled or busy or ending.outcome is Outcome.UNREACHABLE:
            task.last_error = ending.detail or explain(ending.outcome)
        if move.status in WAITING and task.pause_wanted:
            stop(task, Status.PAUSED, Ending(Outcome.PAUSED_BY_HAND))
        elif move.status is Status.QUEUED or ending.outcome is Outcome.PAUSED_BY_HAND:
            # The second: the user resumed it while it was stopping.
            task.status, task.outcome, task.detail = Status.QUEUED, ending.outcome, ending.detail
            task.next_retry_at = now + move.delay_s if move.delay_s else None
        else:
            stop(task, move.status, ending)
        if task.status == Status.PAUSED and self._began:
            task.keeps_folder = True
        if ending.outcome in STOPS_PROVIDER:
            task.refused_key = key_digest

    def _journal(self, task: Task, context_tokens: int) -> None:
        journal = Journal(self._core.database, task.id)
        spend = {
            "tokens": task.tokens.total,
            "minutes": task.run_s / 60,
            "contextTokens": context_tokens or None,
        }
        journal.add(Kind.SPEND, spend | {"cost": money_of(task)["cost"], "currency": task.currency})
        journal_ending(self._core, task)


def journal_ending(core: Core, task: Task) -> None:
    reason = explain(Outcome(task.outcome), task.detail) if task.outcome else ""
    Journal(core.database, task.id).add(Kind.ENDED, {"status": task.status, "reason": reason})
