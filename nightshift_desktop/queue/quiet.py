"""Holds a task back while the user is still editing in its folder."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session, col, select

from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.snapshots.activity import last_edit
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, Task
from nightshift_desktop.tasks.eligibility import Candidate
from nightshift_desktop.tasks.folders import overlap
from nightshift_desktop.tasks.queries import folders_worked_in

LONGEST_WAIT_FOR_QUIET_S = 3600
_STAYS_TRUE_S = 5
_ENTRIES_LOOKED_AT = 2000


@dataclass
class Quiet:
    """When a folder will have been left alone for long enough."""

    waiting_since: float
    checked_at: float = 0
    until: float = 0


@dataclass
class QuietFolders:
    """Looks at the folder of a task that could otherwise start. Only the loop changes it."""

    _config: ConfigFile
    _database: Database
    _jobs: BackgroundJobs
    _looking: set[str] = field(default_factory=set, init=False)
    by_task: dict[str, Quiet] = field(default_factory=dict, init=False)

    def quiet_at(self) -> dict[str, float]:
        """For each task, when its folder will be quiet. Safe from any thread."""
        return {task_id: quiet.until for task_id, quiet in self.by_task.copy().items()}

    def is_quiet(self, task: Candidate, now: float, on_news: Callable[[], None]) -> bool:
        """Whether the folder is known to be quiet. If not, looks in the background, and calls `on_news`."""
        if task.run_now_at is not None or task.workdir or self._config.settings.queue.quiet_s == 0:
            return True
        quiet = self.by_task.setdefault(task.id, Quiet(waiting_since=now))
        if quiet.until <= quiet.checked_at and 0 <= now - quiet.checked_at < _STAYS_TRUE_S:
            return True
        if task.id not in self._looking:
            self._looking.add(task.id)
            self._jobs.start("quiet", self._look(task, quiet, now, on_news))
        return False

    def keep_only(self, task_ids: Collection[str]) -> None:
        for task_id in [known for known in self.by_task if known not in task_ids]:
            del self.by_task[task_id]

    async def _look(self, task: Candidate, quiet: Quiet, now: float, on_news: Callable[[], None]) -> None:
        quiet_s = self._config.settings.queue.quiet_s
        loop = asyncio.get_running_loop()
        started = loop.time()
        if now - max(quiet.until, quiet.checked_at) > LONGEST_WAIT_FOR_QUIET_S:
            quiet.waiting_since = now
        try:
            edited = await threads.folders.run(self._last_edit_by_user, task.folder, now - quiet_s)
            quiet_at = edited + quiet_s if edited else 0
            quiet.until = min(quiet_at, quiet.waiting_since + LONGEST_WAIT_FOR_QUIET_S)
        finally:
            quiet.checked_at = now + loop.time() - started
            self._looking.discard(task.id)
            on_news()

    def _last_edit_by_user(self, folder: str, since: float) -> float | None:
        edited = last_edit(Path(folder))
        if edited is None or edited < since:
            return None
        with self._database.reading() as session:
            ours = folders_worked_in(session, since=edited) + _folders_rolled_back(session, since=edited)
        return None if any(overlap(other, folder) for other in ours) else edited


def _folders_rolled_back(session: Session, since: float) -> list[str]:
    latest = select(Entry.id).order_by(col(Entry.id).desc()).limit(_ENTRIES_LOOKED_AT)
    is_rollback = (col(Entry.id).in_(latest), Entry.kind == Kind.ROLLBACK, Entry.at >= since)
    return list(session.exec(select(Task.folder).where(Task.id == Entry.run_id, *is_rollback)))
