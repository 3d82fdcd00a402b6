"""Prunes old history."""

import time

from sqlmodel import Session, col, delete, func, select

from nightshift_desktop.home import Home
from nightshift_desktop.queue.chains import without_needed_parents
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Mark, Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import FINISHED
from nightshift_desktop.tasks.step_log import steps_file
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.workspaces.catalog import Workspaces

_TO_FORGET = "runs_to_forget"
_PRUNED_AT_ONCE = 5000


class Retention:
    """Reports and the ledger stay, and so does whatever a task made in its folder."""

    def __init__(self, home: Home, config: ConfigFile, database: Database, workspaces: Workspaces) -> None:
        self._home = home
        self._config = config
        self._database = database
        self._workspaces = workspaces

    def prune(self) -> bool:
        """Whether anything was removed. Blocks."""
        with self._database.reading() as session:
            if not ((expired := self._expired(session)) or _still_to_forget(session)):
                return False
            on_branches = select(Task).where(col(Task.id).in_(expired), col(Task.workdir).is_not(None))
            to_release = session.exec(on_branches).all()
        for task in to_release:
            self._workspaces.release(task)
        with self._database.writing() as session:
            expired = self._expired(session)
            # Noted in the same transaction, so that a crash leaves no files behind for good.
            to_forget = _still_to_forget(session) + expired
            session.merge(Mark(name=_TO_FORGET, value=to_forget))
            TaskStore.remove(session, expired)
            session.exec(delete(FolderRun).where(col(FolderRun.id).in_(expired)))
        self._workspaces.forget(to_forget)
        for run_id in to_forget:
            self._home.activity(run_id).unlink(missing_ok=True)
            steps_file(self._home.activity(run_id)).unlink(missing_ok=True)
        self._database.set_mark(_TO_FORGET, [])
        return True

    def _expired(self, session: Session) -> list[str]:
        now = time.time()
        oldest = now - self._config.settings.queue.history_days * 86_400
        is_old = (col(Task.ended_at) < oldest, col(Task.status).in_(FINISHED), col(Task.reported))
        # A script that ran well and changed nothing has left nothing to review.
        left_nothing = (func.coalesce(Task.result, "") == TaskResult.NO_CHANGE) & col(Task.session_id).is_(
            None
        )
        awaits_review = (col(Task.review) == Review.PENDING) & ~left_nothing
        tasks = session.exec(select(Task.id).where(*is_old, ~awaits_review).limit(_PRUNED_AT_ONCE)).all()
        runs = select(FolderRun.id).where(func.coalesce(FolderRun.closed_at, now) < oldest)
        return [*without_needed_parents(session, tasks), *session.exec(runs)]


def _still_to_forget(session: Session) -> list[str]:
    mark = session.get(Mark, _TO_FORGET)
    return list(mark.value) if mark else []
