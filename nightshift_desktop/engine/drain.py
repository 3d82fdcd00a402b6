"""Starts what may start. Timers only wake it; it asks the clock and the tariff itself."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from nightshift_desktop.engine.core import Core, Quiet
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.folders import overlap
from nightshift_desktop.engine.settlement import claim
from nightshift_desktop.engine.waiting import For, Situation, Wait, daily_budget_spent
from nightshift_desktop.store.queries import find_task, folders_worked_in, waiting_in_brief
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.states import Status

LONGEST_WAIT_FOR_QUIET_S = 3600
_QUIET_STAYS_TRUE_S = 5


@dataclass
class Outlook:
    """What is left waiting after a pass."""

    waits: set[Wait] = field(default_factory=set)
    refused_providers: list[str] = field(default_factory=list)

    @property
    def next_due(self) -> float | None:
        return min((wait.until for wait in self.waits if wait.until), default=None)

    def has(self, *causes: For) -> bool:
        return any(wait.cause in causes for wait in self.waits)


class Drain:
    def __init__(self, core: Core, start: Callable[[Task, str], None], wake: Callable[[], None]) -> None:
        self._core, self._start, self._wake = core, start, wake
        self._looking: set[str] = set()

    def run(self) -> Outlook:
        core = self._core
        with core.database.reading() as session:
            situation, waiting = Situation(core, session), waiting_in_brief(session)
        outlook = Outlook(refused_providers=list(situation.refused_keys))
        for task in sorted(waiting, key=lambda task: task.run_now_at is None):
            if task.status == Status.PAUSED:
                self._lift_pause(task, situation, outlook)
            elif wait := situation.wait_of(task):
                outlook.waits.add(wait)
            else:
                # It takes its slot while its folder is looked at, so that no later task overtakes it.
                situation.busy[task.id] = task.folder
                if not self._is_quiet(task, situation.now):
                    outlook.waits.add(Wait(For.QUIET))
                elif claimed := claim(core, task.id):
                    self._start(*claimed)
        for task_id in core.live.quiet.keys() - {task.id for task in waiting} | core.live.attempts.keys():
            core.live.quiet.pop(task_id, None)
        return outlook

    def _lift_pause(self, task: Task, situation: Situation, outlook: Outlook) -> None:
        core, over = self._core, False
        if task.outcome == Outcome.PAUSED_FOR_PEAK and core.settings.gate.auto_resume:
            over = situation.opening(task.provider) == situation.now
            outlook.waits.add(Wait(For.OFF_PEAK, None if over else situation.opening(task.provider)))
        elif task.outcome == Outcome.PAUSED_FOR_DAILY_BUDGET:
            over = not daily_budget_spent(core)
        elif task.outcome == Outcome.PAUSED_WITH_QUEUE:
            over = core.queue_paused_at is None
        if over:
            with core.database.writing() as session:
                current = find_task(session, task.id)
                if (current.status, current.outcome) == (task.status, task.outcome):
                    current.status, current.outcome = Status.QUEUED, None
            outlook.waits.add(Wait(For.SLOT))
            core.events.emit(Topic.TASK, task.id)

    def _is_quiet(self, task: Task, now: float) -> bool:
        if task.run_now_at is not None or self._core.settings.queue.quiet_s == 0:
            return True
        quiet = self._core.live.quiet.setdefault(task.id, Quiet(waiting_since=now))
        if quiet.until <= quiet.checked_at and 0 <= now - quiet.checked_at < _QUIET_STAYS_TRUE_S:
            return True
        if task.id not in self._looking:
            self._looking.add(task.id)
            self._core.spawn(self._look_at_folder(task, quiet, now))
        return False

    async def _look_at_folder(self, task: Task, quiet: Quiet, now: float) -> None:
        quiet_s, started = self._core.settings.queue.quiet_s, asyncio.get_running_loop().time()
        if now - max(quiet.until, quiet.checked_at) > LONGEST_WAIT_FOR_QUIET_S:
            quiet.waiting_since = now
        try:
            edited = await asyncio.to_thread(self._last_edit_by_user, task.folder, now - quiet_s)
            quiet.until = min(
                edited + quiet_s if edited else 0, quiet.waiting_since + LONGEST_WAIT_FOR_QUIET_S
            )
        finally:
            quiet.checked_at = now + asyncio.get_running_loop().time() - started
            self._looking.discard(task.id)
            self._wake()

    def _last_edit_by_user(self, folder: str, since: float) -> float | None:
        from nightshift_desktop.snapshots.activity import last_edit

        edited = last_edit(Path(folder))
        if edited is None or edited < since:
            return None
        with self._core.database.reading() as session:
            by_a_task = any(overlap(other, folder) for other in folders_worked_in(session, since=edited))
        return None if by_a_task else edited
