"""Keeps an attempt's time, and stops it when that is up or when it is held for too long."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.contract.terms import Budget
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.tasks.budget import Spent, is_spent, overrun
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text.plain import spelled_duration

_TICK_S = 0.2
# A subagent's reply may be about to become a command.
_SETTLED_AFTER_S = 0.4
# A longer tick means that the machine slept, which is not time spent running.
_LONGEST_TICK_S = 30


class Monitor(Protocol):
    """Something that must not be cut while it is busy: a request in flight, or a running command."""

    @property
    def busy(self) -> bool: ...
    @property
    def changed_at(self) -> float: ...


@dataclass(eq=False)
class Clock:
    """Counts the time for which an attempt runs. Time spent held at the gate does not count."""

    _record: Record
    _converses: bool
    _stop: Stop
    _log: TaskLog
    _config: ConfigFile
    _held_calls: Callable[[], list[Call]]
    _has_background_job: Callable[[], bool]

    def __post_init__(self) -> None:
        self._budget = Budget.model_validate(self._record.task.contract.get("budget", {}))
        self._earlier_s = self._record.task.run_s
        self.monitors: list[Monitor] = []
        self.run_s = 0.0

    @property
    def minutes(self) -> float:
        """Returns the minutes that the task has run, with its earlier attempts."""
        return (self._earlier_s + self.run_s) / 60

    @property
    def seconds_left(self) -> float:
        """Returns the seconds until the time limit or the budget of minutes is reached."""
        limit_s = min(self._time_limit_s() or math.inf, (self._budget.minutes or math.inf) * 60)
        return limit_s - self.minutes * 60

    async def keep(self) -> None:
        """Runs until it is cancelled."""
        last = time.monotonic()
        while True:
            await asyncio.sleep(_TICK_S)
            now = time.monotonic()
            self._log.pulse()
            self._tick(min(now - last, _LONGEST_TICK_S))
            last = now

    def _tick(self, elapsed_s: float) -> None:
        held = self._held_calls()
        if not held or not self._at_rest():
            self.run_s += elapsed_s
        elif self._converses:
            for pause in filter(None, map(self._pause_for, held)):
                self._stop.set(pause)
        if overdue := self._overdue():
            self._stop.set(overdue)

    def _at_rest(self) -> bool:
        settled_by = time.monotonic() - _SETTLED_AFTER_S
        return not any(monitor.busy or monitor.changed_at > settled_by for monitor in self.monitors)

    def _pause_for(self, call: Call) -> Ending | None:
        decision = call.decision
        if decision is None or decision.code not in set(Outcome):
            return None
        longest_s = self._config.settings.gate.step_hold_s
        if (decision.until or math.inf) - call.arrived_at <= longest_s:
            return None
        # A side request may not be holding anything up, and a background job may still finish.
        in_doubt = not call.has_tools or self._has_background_job()
        if in_doubt and time.time() - call.arrived_at < longest_s:
            return None
        return Ending(Outcome(decision.code))

    def _time_limit_s(self) -> float | None:
        limit_s = self._record.task.time_limit_s
        if limit_s is None and self._converses:
            return self._config.settings.queue.task_limit_s
        return limit_s

    def _overdue(self) -> Ending | None:
        limit_s = self._time_limit_s()
        if limit_s and is_spent(limit_s, self.minutes * 60):
            return Ending(Outcome.TIME_LIMIT, spelled_duration(limit_s))
        if spent := overrun(self._budget, Spent(minutes=self.minutes)):
            return Ending(Outcome.BUDGET_SPENT, spent)
        return None
