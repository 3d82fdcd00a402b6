"""Accepting one try discards the others."""

import time
from collections.abc import Sequence

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.attempts.active import ActiveAttempts
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.review.decisions import Decisions, decision
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.lifecycle import orders
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.tasks.tries import tries_in
from nightshift_desktop.workspaces.branch.records import BranchRecords

_STOPPING_TAKES_S = 15


class Choosing:
    """A try that is still waiting or running is cancelled first. `restore` brings any of them back."""

    def __init__(self, records: BranchRecords, decisions: Decisions, active_attempts: ActiveAttempts) -> None:
        self._records = records
        self._decisions = decisions
        self._active_attempts = active_attempts

    async def discard_rivals(self, accepted: Sequence[DecisionView]) -> list[DecisionView]:
        rivals = await threads.reading.run(self._rivals_of, [one["id"] for one in accepted])
        # All are stopped before any is waited for, or the next would take the slot that one leaves.
        for rival in rivals:
            await threads.writing.run(self._records.store.change, rival.id, _stopped)
        return [await self._discard(rival) for rival in rivals]

    async def _discard(self, rival: Task) -> DecisionView:
        await self._active_attempts.follow(rival.id)
        await self._active_attempts.wait_for(rival.id, _STOPPING_TAKES_S)
        try:
            return await threads.folders.run(self._decisions.discard, rival.id, as_rival=True)
        except NightshiftError as error:
            return decision(rival, reason=str(error), ok=False)

    def _rivals_of(self, task_ids: list[str]) -> list[Task]:
        with self._records.database.reading() as session:
            groups = [session.get_one(Task, task_id).group_id for task_id in task_ids]
            tries = [task for group in filter(None, groups) for task in tries_in(session, group)]
        return [task for task in tries if task.review == Review.PENDING]


def _stopped(task: TaskState) -> TaskState:
    return task if task.status in STOPPED else orders.cancel(task, time.time())
