"""Prunes old history."""

import time
from dataclasses import dataclass

from sqlmodel import Session, col, delete, select

from nightshift_desktop.home import Home
from nightshift_desktop.queue.chains import without_needed_parents
from nightshift_desktop.reports.spent_on import record_of
from nightshift_desktop.review.try_copies import has_try_copy
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Mark, Task
from nightshift_desktop.tasks.retention import task_may_go
from nightshift_desktop.tasks.step_log import steps_file
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.workspaces.catalog import Workspaces

_TO_FORGET = "runs_to_forget"
_PRUNED_AT_ONCE = 5000


@dataclass
class Pruning:
    """Removes old tasks and runs. Reports and the ledger stay, and so does what a task made in its folder."""

    _home: Home
    _config: ConfigFile
    _database: Database
    _workspaces: Workspaces

    def prune(self) -> bool:
        """Whether anything was removed. Blocks."""
        cutoff = time.time() - self._config.settings.queue.history_days * 86_400
        with self._database.reading() as session:
            if not ((expired := self._expired(session, cutoff)) or _still_to_forget(session)):
                return False
            on_branches = select(Task).where(col(Task.id).in_(expired), col(Task.workdir).is_not(None))
            to_release = session.exec(on_branches).all()
        released = set(expired)
        for task in to_release:
            if not self._workspaces.on_branch(task).remove_for_good(cutoff):
                released.remove(task.id)
        with self._database.writing() as session:
            expired = [run_id for run_id in self._expired(session, cutoff) if run_id in released]
            # Noted in the same transaction, so that a crash leaves no files behind for good.
            to_forget = _still_to_forget(session) + expired
            session.merge(Mark(name=_TO_FORGET, value=to_forget))
            for task in session.exec(select(Task).where(col(Task.id).in_(expired))).all():
                # Ids are short, so a task that was pruned long ago may have had the same one.
                session.merge(record_of(task))
            TaskStore.remove(session, expired)
            session.exec(delete(FolderRun).where(col(FolderRun.id).in_(expired)))
        self._workspaces.forget(to_forget)
        for run_id in to_forget:
            self._home.activity(run_id).unlink(missing_ok=True)
            steps_file(self._home.activity(run_id)).unlink(missing_ok=True)
        self._database.set_mark(_TO_FORGET, [])
        return True

    def _expired(self, session: Session, cutoff: float) -> list[str]:
        old = session.exec(select(Task).where(col(Task.ended_at) < cutoff).execution_options(yield_per=100))
        may_go = (
            task.id for task in old if task_may_go(task, cutoff) and not has_try_copy(self._home, task.id)
        )
        tasks = list(may_go)[:_PRUNED_AT_ONCE]
        runs = select(FolderRun.id).where(col(FolderRun.closed_at) < cutoff)
        return [*without_needed_parents(session, tasks), *session.exec(runs)]


def _still_to_forget(session: Session) -> list[str]:
    mark = session.get(Mark, _TO_FORGET)
    return list(mark.value) if mark else []
