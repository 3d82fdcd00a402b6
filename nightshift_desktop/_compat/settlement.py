"""A task's moves into an attempt and out of it, and upkeep."""

import time

from nightshift_desktop._compat.core import Core
from nightshift_desktop.contract.run import Run
from nightshift_desktop.engine._attempt import settlement
from nightshift_desktop.engine._queue.chronicle import status_entry
from nightshift_desktop.store._tasks import apply_event
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks._lifecycle.steps import halted
from nightshift_desktop.tasks._messages import ROLLED_BACK
from nightshift_desktop.tasks.outcomes import Ending
from nightshift_desktop.tasks.states import Status


class Settlement(settlement.Settlement):
    """The end of an attempt, whose work is closed in the task's own workspace."""

    def __init__(self, core: Core, task_id: str, attempt_id: str, ending: Ending) -> None:
        super().__init__(core.parts.store, core.config, task_id, attempt_id, ending)
        self._core = core

    def close_run(self, run: Run, last_alive: float | None = None) -> None:
        self.finish_work(self._core.parts.workspaces.of(self._core.task(run.id)), last_alive)


def claim(core: Core, task_id: str) -> tuple[Task, str] | None:
    task = core.parts.store.claim(core.task(task_id).id, core.settings.currency)
    return (task, task.attempt_id) if task and task.attempt_id else None


def run_at_rest(core: Core, task: Task) -> Run:
    workspace = core.parts.workspaces.of(task)
    workspace.finish_if_left_open()
    return workspace.run


def as_rolled_back(task: Task) -> Json:
    """The note of the rollback is in the message here, where callers look for it."""
    note = ROLLED_BACK if task.session_id else ""
    return {
        "keeps_folder": False,
        "message": note + task.prompt,
        "message_answered": False,
        "rolled_back": True,
    }


def as_brought_back(task: Task) -> Json:
    changes: Json = {"keeps_folder": False}
    if task.rollback_untold:
        changes["rollback_untold"] = False
    if (task.rollback_untold or task.message.startswith(ROLLED_BACK)) and not task.message_answered:
        changes |= {"message": task.prompt, "message_answered": True}
    return changes


def stop(task: Task, status: Status, ending: Ending) -> None:
    apply_event(task, lambda state: halted(state, status, ending, time.time()))


def journal_ending(core: Core, task: Task) -> None:
    with core.database.writing() as session:
        session.add(status_entry(task))


def recover(core: Core) -> None:
    core.parts.recovery.recover()


def recover_if_abandoned(core: Core) -> None:
    core.parts.recovery.recover_if_abandoned()


def prune(core: Core) -> bool:
    return core.parts.retention.prune()
