"""Why a queued task is not running. The drain and the queue's display both ask here."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlmodel import Session

from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.folders import overlap
from nightshift_desktop.language import tr
from nightshift_desktop.store.queries import folder_keepers, tasks_in
from nightshift_desktop.store.tables import Task, to_pico
from nightshift_desktop.tasks.states import STOPPED, Status
from nightshift_desktop.text import local_time


class For(StrEnum):
    RESUME = "queue_paused"
    NOT_BEFORE = "not_before"
    RETRY = "retry"
    PROVIDER = "provider_blocked"
    DAILY_BUDGET = "daily_budget"
    OFF_PEAK = "peak"
    FOLDER_KEPT = "folder_kept"
    FOLDER_BUSY = "folder_busy"
    SLOT = "slot"
    GAP = "gap"
    QUIET = "folder_edited"
    APP = "app_not_running"


@dataclass(frozen=True)
class Wait:
    cause: For
    until: float | None = None
    other: str = ""
    """The task that is in the way."""

    def in_words(self) -> str:
        if self.cause is For.OFF_PEAK and self.until is None:
            return tr("Its tariff has no off-peak hours. Run it now, or change the tariff.")
        text = {
            For.RESUME: tr("The queue is paused."),
            For.NOT_BEFORE: tr("Not before {time}."),
            For.RETRY: tr("Trying again at {time}."),
            For.PROVIDER: tr("Waiting for a new key, or a retry of the blocked task {other}."),
            For.DAILY_BUDGET: tr("The daily budget is spent. Waiting for tomorrow."),
            For.OFF_PEAK: tr("Waiting for off-peak at {time}."),
            For.FOLDER_KEPT: tr(
                "Task {other} left unfinished work in its folder. Finish, keep or undo that."
            ),
            For.FOLDER_BUSY: tr("Waiting for task {other}, which is working in its folder."),
            For.SLOT: tr("Waiting for the tasks ahead of it."),
            For.GAP: tr("Starting in a moment."),
            For.QUIET: tr("Files in its folder were just edited. Waiting until {time} for quiet."),
            For.APP: tr("Waiting for Nightshift to be started."),
        }[self.cause]
        return text.format(time=local_time(self.until) if self.until else "", other=self.other)


def midnight(now: float, days_ahead: int = 0) -> float:
    day = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)  # noqa: DTZ006
    return (day + timedelta(days=days_ahead)).timestamp()


def daily_budget_spent(core: Core) -> bool:
    budget = core.settings.queue.daily_budget
    return budget is not None and core.live.spent_today >= to_pico(budget)


def stopped_with_queue(core: Core, task: Task) -> bool:
    """The later of two orders wins."""
    return core.queue_paused_at is not None and (task.run_now_at or 0) < core.queue_paused_at


def may_pay_peak(task: Task, now: float) -> bool:
    return task.run_now_at is not None or (task.through_until or 0) > now


class Situation:
    def __init__(self, core: Core, session: Session) -> None:
        self._core, self.now = core, time.time()
        waits_for_failures = core.settings.queue.after_failure == "wait"
        self._keepers = [
            one for one in folder_keepers(session) if waits_for_failures or one.status not in STOPPED
        ]
        self.refused_keys = {
            task.provider: task
            for task in tasks_in(session, [Status.BLOCKED])
            if task.refused_key
            and core.live.key_digests.get(task.provider, task.refused_key) == task.refused_key
        }
        self.busy = {task_id: attempt.task.folder for task_id, attempt in core.live.attempts.copy().items()}
        self._openings: dict[str, float | None] = {}

    def opening(self, provider: str) -> float | None:
        """When requests may next leave for it: `now` if they may."""
        if provider not in self._openings:
            # A task whose provider has gone starts, and is then blocked with the reason.
            known = self._core.settings.all_providers.get(provider)
            margin_s = self._core.settings.gate.margin_s
            self._openings[provider] = known.tariff.opens_at(self.now, margin_s) if known else self.now
        return self._openings[provider]

    def wait_of(self, task: Task) -> Wait | None:
        return self._wait_for_time(task) or self.wait_for_room(task) or self._wait_for_calm(task)

    def wait_for_room(self, task: Task) -> Wait | None:
        for other, folder in self.busy.items():
            if other != task.id and overlap(folder, task.folder):
                return Wait(For.FOLDER_BUSY, other=other)
        if task.id in self.busy or len(self.busy) >= self._core.settings.queue.max_parallel:
            return Wait(For.SLOT)
        return None

    def _wait_for_time(self, task: Task) -> Wait | None:
        if stopped_with_queue(self._core, task):
            return Wait(For.RESUME)
        if (task.not_before or 0) > self.now:
            return Wait(For.NOT_BEFORE, task.not_before)
        if (task.next_retry_at or 0) > self.now:
            return Wait(For.RETRY, task.next_retry_at)
        if task.provider in self.refused_keys and task.run_now_at is None:
            return Wait(For.PROVIDER, other=self.refused_keys[task.provider].id)
        if daily_budget_spent(self._core):
            return Wait(For.DAILY_BUDGET, midnight(self.now, 1))
        if self.opening(task.provider) != self.now and not may_pay_peak(task, self.now):
            return Wait(For.OFF_PEAK, self.opening(task.provider))
        # A task with work of its own in the folder goes on, or two such would wait for each other.
        for keeper in () if task.run_now_at or task.keeps_folder else self._keepers:
            if keeper.id not in self.busy and overlap(keeper.folder, task.folder):
                return Wait(For.FOLDER_KEPT, other=keeper.id)
        return None

    def _wait_for_calm(self, task: Task) -> Wait | None:
        live = self._core.live
        if live.url is None:
            return Wait(For.APP)
        if task.run_now_at is not None:
            return None
        if live.last_attempt_ended is not None:
            gap_left_s = live.last_attempt_ended + self._core.settings.queue.gap_s - time.monotonic()
            if gap_left_s > 0:
                return Wait(For.GAP, self.now + gap_left_s)
        quiet = live.quiet.get(task.id)
        return Wait(For.QUIET, quiet.until) if quiet and quiet.until > self.now else None
