"""The end of an attempt, whether the runner brings it about or recovery after a crash does."""

import random
import time
from dataclasses import dataclass

from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.contract.journal_entries import SpendEntry
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.tables import Entry, Task, from_pico
from nightshift_desktop.tasks.lifecycle.attempts import Closing, Leftover, next_move
from nightshift_desktop.tasks.outcomes import Ending
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED, Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.tasks.transitions import Move
from nightshift_desktop.workspaces.workspace import Workspace


@dataclass(eq=False)
class AttemptEnd:
    """Closes the work, then moves the task on. Every call blocks, and may be made again after a failure."""

    _store: TaskStore
    _config: ConfigFile
    _task_id: str
    _attempt_id: str
    _ending: Ending

    def __post_init__(self) -> None:
        self._leftover: Leftover | None = None

    def finish_work(self, workspace: Workspace, last_alive: float | None = None) -> None:
        """Closes the workspace of an attempt that began. On failure, the work counts as still there."""
        self._leftover = Leftover(has_changes=True, left_open=True)
        self._store.foresee_ending(self._attempt_id, self._ending)
        task = self._store.get(self._task_id)
        holds_task = task.attempt_id == self._attempt_id
        status = self._move(TaskState.of(task)).status if holds_task else task.status
        has_failed = holds_task and status == Status.FAILED
        leftover = workspace.finish(task, has_failed, last_alive)
        self._leftover = workspace.hand_over(leftover, has_failed) if status in STOPPED else leftover

    def commit(
        self, run_s: float = 0, context_tokens: int = 0, key_digest: str = "", converses: bool = True
    ) -> Task:
        closing = Closing(self._attempt_id, self._ending, self._leftover, run_s, key_digest, converses)
        return self._store.end_attempt(closing, self._move, lambda task: _spending(task, context_tokens))

    def _move(self, task: TaskState) -> Move:
        return next_move(task, self._ending, self._config.settings.queue, time.time(), random.random())


def _spending(task: Task, context_tokens: int) -> Entry:
    is_known = not (task.unknown_requests or task.unmetered)
    spent: SpendEntry = {
        "cost": from_pico(task.cost) if is_known else None,
        "currency": task.currency,
        "tokens": task.tokens.total,
        "contextTokens": context_tokens or None,
        "minutes": (task.earlier_run_s + task.run_s) / 60,
    }
    return Entry(run_id=task.id, at=time.time(), kind=Kind.SPEND, data=dict(spent))
