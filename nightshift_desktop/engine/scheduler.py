"""Wakes the engine: at each tariff's boundaries, when something is due, and on a slow heartbeat."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.cron import CronTrigger

from nightshift_desktop.settings.model import Settings

HEARTBEAT_S = 60
TICK_S = 1
_CLOCK_JUMP_S = 0.5


class Scheduler:
    def __init__(
        self, wake: Callable[[], None], heartbeat: Callable[[], None], tick: Callable[[], None]
    ) -> None:
        self._wake = wake
        self._tick = tick
        # However late a job is, it runs: the engine asks the clock what time it is.
        self._jobs = AsyncIOScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
        )
        self._jobs.add_job(_on_loop, "interval", [heartbeat], seconds=HEARTBEAT_S)
        self._jobs.start()
        self._due: float | None = None
        self._clock_offset = time.time() - time.monotonic()
        self._ticker = asyncio.get_running_loop().call_later(TICK_S, self._on_tick)

    def follow(self, settings: Settings) -> None:
        for job in self._jobs.get_jobs():
            if job.name == "boundary":
                job.remove()
        schedules = [
            tariff.era(time.time()).schedule
            for provider in settings.all_providers.values()
            for tariff in provider.tariff.family
        ]
        for zone, edge in {(one.zone, edge) for one in schedules if one.has_peak for edge in one.edges()}:
            trigger = CronTrigger(hour=edge.hour, minute=edge.minute, second=edge.second, timezone=zone)
            self._jobs.add_job(_on_loop, trigger, [self._wake], name="boundary")

    def wake_at(self, moment: float | None) -> None:
        if moment is not None and (self._due is None or moment < self._due or self._due <= time.time()):
            self._due = moment
            when = datetime.fromtimestamp(moment + 0.001, UTC)
            self._jobs.add_job(_on_loop, "date", [self._wake], run_date=when, id="due", replace_existing=True)

    def stop(self) -> None:
        self._ticker.cancel()
        self._jobs.shutdown(wait=False)

    def _on_tick(self) -> None:
        self._ticker = asyncio.get_running_loop().call_later(TICK_S, self._on_tick)
        offset = time.time() - time.monotonic()
        if abs(offset - self._clock_offset) > _CLOCK_JUMP_S:
            # APScheduler sleeps on a relative timer, which knows nothing of sleep or of a clock change.
            self._clock_offset = offset
            self._due = None
            self._jobs.wakeup()
            self._wake()
        self._tick()


async def _on_loop(action: Callable[[], None]) -> None:
    """Runs the action on the loop. APScheduler would run a plain function in a thread."""
    action()
