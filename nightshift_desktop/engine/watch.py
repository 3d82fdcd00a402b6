"""Keeps an attempt's clock, and stops it when its time is up or when it is held for too long."""

import asyncio
import math
import time
from typing import TYPE_CHECKING

from nightshift_desktop.gate.calls import Call
from nightshift_desktop.language import tr
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text import duration

if TYPE_CHECKING:
    from nightshift_desktop.engine.attempt import Attempt

_TICK_S = 0.2
# A subagent's reply may be about to become a command.
_SETTLED_AFTER_S = 0.4
# A longer tick means that the machine slept, which is not time spent running.
_LONGEST_TICK_S = 30


class Watch:
    def __init__(self, attempt: "Attempt") -> None:
        self._attempt = attempt
        self._earlier_s = attempt.task.run_s
        self.run_s = 0.0

    @property
    def minutes(self) -> float:
        return (self._earlier_s + self.run_s) / 60

    async def keep(self) -> None:
        attempt, last = self._attempt, time.monotonic()
        while True:
            await asyncio.sleep(_TICK_S)
            elapsed, last = min(time.monotonic() - last, _LONGEST_TICK_S), time.monotonic()
            attempt.activity.pulse()
            held = [call for call in attempt.core.live.held.values() if call.task_id == attempt.task.id]
            if not held or not self._at_rest():
                self.run_s += elapsed
            elif attempt.converses and (pause := next(filter(None, map(self._pause_for, held)), None)):
                attempt.stop(pause)
            if overdue := self._overdue():
                attempt.stop(overdue)

    def _at_rest(self) -> bool:
        """A request in flight and a running command are never cut."""
        parts = [self._attempt.traffic, self._attempt.supervision]
        return not any(
            part and (part.busy or time.monotonic() - part.changed_at < _SETTLED_AFTER_S) for part in parts
        )

    def _pause_for(self, call: Call) -> Ending | None:
        attempt, ruling = self._attempt, call.ruling
        if ruling is None or ruling.code not in set(Outcome):
            return None
        longest_s = attempt.core.settings.gate.step_hold_s
        if (ruling.until or math.inf) - call.arrived_at <= longest_s:
            return None
        # A side request may not be holding anything up, and a background job may still finish.
        in_doubt = not call.has_tools or (attempt.supervision and attempt.supervision.started_background_job)
        if in_doubt and time.time() - call.arrived_at < longest_s:
            return None
        return Ending(Outcome(ruling.code))

    def _overdue(self) -> Ending | None:
        attempt, spent_s = self._attempt, self.minutes * 60
        limit_s = attempt.task.time_limit_s or (
            attempt.converses and attempt.core.settings.queue.task_limit_s
        )
        if limit_s and spent_s >= limit_s:
            return Ending(Outcome.TIME_LIMIT, duration(limit_s))
        minutes = attempt.task.contract.get("budget", {}).get("minutes")
        if minutes and self.minutes >= minutes:
            share = tr("{spent} of {limit}").format(spent=duration(spent_s), limit=duration(minutes * 60))
            return Ending(Outcome.BUDGET_SPENT, f"minutes: {share}")
        return None
