"""Putting things right after a crash, and pruning old history. Blocks."""

import shutil
import time
from contextlib import suppress

from filelock import FileLock, Timeout
from sqlmodel import col, delete, func, select

from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.engine.core import Core, log
from nightshift_desktop.engine.settlement import Settlement
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.store.ledger import Ledger
from nightshift_desktop.store.tables import Attempt, Entry, FolderRun, Mark, Task
from nightshift_desktop.system.processes import end_marked
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.states import FINISHED

_TO_FORGET = "runs_to_forget"
_PRUNED_AT_ONCE = 5000


def claim_home(home: Home) -> FileLock | None:
    """The lock that only one engine holds, or None if another has it."""
    lock = _instance_lock(home)
    with _turnstile(home), suppress(Timeout):
        lock.acquire()
    return lock if lock.is_locked else None


def recover_if_abandoned(core: Core) -> None:
    """For a command after a crash, which must not take a dead attempt for a live one."""
    if _abandoned(core):
        with _turnstile(core.home), suppress(Timeout), _instance_lock(core.home):
            recover(core)


def _instance_lock(home: Home) -> FileLock:
    return FileLock(home.locks / "instance.lock", timeout=0, thread_local=False)


def _turnstile(home: Home) -> FileLock:
    """An engine that starts while a command is recovering waits here, and does not take it for a rival."""
    return FileLock(home.locks / "turnstile.lock")


def _abandoned(core: Core) -> list[Attempt]:
    with core.database.reading() as session:
        return list(session.exec(select(Attempt).where(col(Attempt.ended_at).is_(None))))


def recover(core: Core) -> None:
    """Ends what a killed Nightshift left running, before any of it can run again."""
    ledger = Ledger(core.database)
    ledger.close_abandoned()
    ledger.disconnect()
    abandoned = _abandoned(core)
    for attempt in abandoned:
        end_marked(attempt.id)
    for attempt in abandoned:
        task, last_alive = core.task(attempt.task_id), attempt.started_at
        with suppress(OSError):
            last_alive = max(last_alive, core.home.activity(task.id).stat().st_mtime)
        command_ran = task.agent == "shell" and task.message_answered
        outcome = attempt.outcome or (Outcome.COMMAND_INTERRUPTED if command_ran else Outcome.INTERRUPTED)
        settlement = Settlement(core, task.id, attempt.id, Ending(Outcome(outcome), attempt.detail))
        entries = Journal(core.database, task.id).entries()
        if any(entry.kind == Kind.BEGAN and entry.at >= attempt.started_at for entry in entries):
            try:
                settlement.close_run(core.run_of(task), last_alive)
            except (NightshiftError, OSError) as error:
                log.warning("Task %s has no last snapshot: %s", task.id, error)
        # How much of the attempt was spent held is lost, so none of it counts against the time limit.
        settlement.commit()
    shutil.rmtree(core.home.agents / "attempts", ignore_errors=True)


def prune(core: Core) -> bool:
    """Reports and the ledger stay, and so does whatever a task made in its folder."""
    oldest = time.time() - core.settings.queue.history_days * 86_400
    old = (col(Task.ended_at) < oldest, col(Task.status).in_(FINISHED), col(Task.reported))
    with core.database.writing() as session:
        ids = [*session.exec(select(Task.id).where(*old).limit(_PRUNED_AT_ONCE))]
        ids += session.exec(
            select(FolderRun.id).where(func.coalesce(FolderRun.closed_at, time.time()) < oldest)
        )
        # Noted in the same transaction, so that a crash leaves no files behind for good.
        pending = [*getattr(session.get(Mark, _TO_FORGET), "value", []), *ids]
        if not pending:
            return False
        session.merge(Mark(name=_TO_FORGET, value=pending))
        session.exec(delete(Task).where(col(Task.id).in_(ids)))
        session.exec(delete(Attempt).where(col(Attempt.task_id).in_(ids)))
        session.exec(delete(FolderRun).where(col(FolderRun.id).in_(ids)))
        session.exec(delete(Entry).where(col(Entry.run_id).in_(ids)))

    from nightshift_desktop.snapshots.history import forget

    forget(core.home.snapshots, pending)
    for run_id in pending:
        core.home.activity(run_id).unlink(missing_ok=True)
    core.database.set_mark(_TO_FORGET, [])
    return True
