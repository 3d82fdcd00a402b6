"""Recovery after a crash or a full disk."""

import shutil
from contextlib import suppress
from dataclasses import dataclass

from sqlmodel import col, select

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.attempts.ending import AttemptEnd
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.engine.instance_lock import borrowed_home
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.providers.ledger import Ledger
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Attempt, FolderRun, Task
from nightshift_desktop.system.process_marks import end_marked
from nightshift_desktop.tasks.lifecycle import undoing
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.step_log import steps_file
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import in_english
from nightshift_desktop.workspaces.catalog import Workspaces


@dataclass
class Recovery:
    """Ends the attempts and steps that were cut short, and closes their work. Every call blocks."""

    _home: Home
    _config: ConfigFile
    _database: Database
    _store: TaskStore
    _agents: Agents
    _workspaces: Workspaces

    def recover(self) -> None:
        """Ends what a killed Nightshift left running, before any of it can run again."""
        ledger = Ledger(self._database)
        ledger.close_abandoned()
        ledger.disconnect()
        abandoned = self._store.under_way()
        for attempt in abandoned:
            end_marked(attempt.id)
        with in_english():
            for attempt in abandoned:
                self._settle(attempt)
        shutil.rmtree(self._home.attempts, ignore_errors=True)

    def recover_if_abandoned(self) -> None:
        """Recovers if no app is running, so that a command does not take a dead attempt for a live one."""
        if self._store.under_way():
            with borrowed_home(self._home) as no_app_runs:
                if no_app_runs:
                    self.recover()
        with suppress(NightshiftError, OSError):
            self.finish_what_was_left_open()

    def finish_what_was_left_open(self) -> None:
        """Takes the last snapshots, and delivers the copies, that a full disk or a kill left undone."""
        with self._database.reading() as session:
            tasks = session.exec(select(Task).where(col(Task.left_open_at) > 0)).all()
        left_open: list[Task | FolderRun] = [*tasks, *self._workspaces.folder_runs.in_mid_step()]
        for work in left_open:
            workspace = self._workspaces.of(work)
            # Whoever has the folder is still at work, or will do this before it begins.
            with suppress(WrongState), workspace.alone():
                workspace.finish_if_left_open()
                if isinstance(work, Task):
                    self._store.change(work.id, undoing.last_snapshot_taken)

    def _settle(self, attempt: Attempt) -> None:
        task = self._store.get(attempt.task_id)
        attempt_end = AttemptEnd(
            self._store, self._config, task.id, attempt.id, self._ending_of(attempt, task)
        )
        if self._began(attempt):
            try:
                attempt_end.finish_work(self._workspaces.of(task), self._last_alive(attempt))
            except (NightshiftError, OSError) as error:
                log.warning("Task %s has no last snapshot: %s", task.id, error)
        # How much of the attempt was spent held is lost, so none of it counts against the time limit.
        attempt_end.commit(converses=self._agents.converses(task.agent))

    def _ending_of(self, attempt: Attempt, task: Task) -> Ending:
        if attempt.outcome:
            return Ending(Outcome(attempt.outcome), attempt.detail)
        command_ran = task.message.answered and not self._agents.converses(task.agent)
        return Ending(Outcome.COMMAND_INTERRUPTED if command_ran else Outcome.INTERRUPTED)

    def _began(self, attempt: Attempt) -> bool:
        entries = Journal(self._database, attempt.task_id).entries()
        return any(entry.kind == Kind.BEGAN and entry.at >= attempt.started_at for entry in entries)

    def _last_alive(self, attempt: Attempt) -> float:
        """When the attempt last dated its steps. Its log will not do, since leftover jobs print to that."""
        steps = steps_file(self._home.activity(attempt.task_id))
        with suppress(OSError):
            return max(attempt.started_at, steps.stat().st_mtime)
        return attempt.started_at
