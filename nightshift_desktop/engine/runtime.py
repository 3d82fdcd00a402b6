"""The running engine: wires the drain, the gate and the scheduler to the events that concern them."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from nightshift_desktop.engine import upkeep
from nightshift_desktop.engine.admission import Admission
from nightshift_desktop.engine.billing import Billing
from nightshift_desktop.engine.core import QUEUE_PAUSED_AT, Core, log
from nightshift_desktop.engine.drain import Drain, Outlook
from nightshift_desktop.engine.events import Event, Topic
from nightshift_desktop.engine.reporting import Reporting
from nightshift_desktop.engine.scheduler import Scheduler
from nightshift_desktop.engine.waiting import For, midnight
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.awake import KeepAwake, on_mains_power
from nightshift_desktop.system.keys import key_digest, read_key
from nightshift_desktop.tasks.outcomes import Ending, Outcome

QUIT_LIMIT_S = 20
_GATHER_CHANGES_S = 0.02
_LONGEST_GATHER_S = 0.3
_SOON = (For.GAP, For.SLOT, For.RETRY, For.QUIET)
_WORTH_STAYING_UP = (*_SOON, For.OFF_PEAK, For.NOT_BEFORE, For.DAILY_BUDGET)


class Runtime:
    def __init__(self, core: Core, reporting: Reporting) -> None:
        self._core, self._reporting = core, reporting
        self._billing = Billing(core)
        self.admission = Admission(core, self._billing)
        self.gate = Gate(self.admission)
        core.live.held = self.gate.held
        self._drain = Drain(core, self._start_attempt, self.wake)
        self._scheduler: Scheduler | None = None
        self._pending: asyncio.TimerHandle | None = None
        self._gather_s = _GATHER_CHANGES_S
        self._outlook = Outlook()
        self._at_peak: set[str] | None = None
        self._nudged_at = self._nudge_time()
        self._awake, self._awake_thread = KeepAwake(), ThreadPoolExecutor(1, "keep-awake")

    def start(self, url: str) -> None:
        core = self._core
        core.live.url = url
        self._scheduler = Scheduler(self.wake, self._heartbeat, self._tick)
        self._scheduler.follow(core.settings)
        core.events.subscribe(self._on_event)
        core.spawn(asyncio.to_thread(core.database.verify), problem="damage")
        self.drain()
        self._heartbeat()

    async def stop(self) -> None:
        if self._scheduler:
            self._scheduler.stop()
        self._scheduler = None
        attempts = list(self._core.live.attempts.values())
        for attempt in attempts:
            attempt.stop(Ending(Outcome.INTERRUPTED))
        if attempts:
            await asyncio.wait([attempt.finished for attempt in attempts], timeout=QUIT_LIMIT_S)
        await self.gate.close()
        await self._core.cancel_chores()
        self._awake_thread.submit(self._awake.set, False)
        self._awake_thread.shutdown(wait=False)
        self._billing.flush()
        self._billing.ledger.disconnect()

    def wake(self) -> None:
        if self._pending is None:
            self._pending = asyncio.get_running_loop().call_later(self._gather_s, self.drain)

    def drain(self) -> None:
        if self._pending is not None:
            self._pending.cancel()
        self._pending = None
        if self._scheduler is None:
            return
        core, now = self._core, time.time()
        self.gate.reconsider()
        try:
            self._billing.flush()
            self._billing.follow_the_day()
            outlook = self._drain.run()
        except NightshiftError as error:
            core.set_problem("database", str(error))
            self._scheduler.wake_at(now + 5)
            return
        core.set_problem("database", None)
        # A pass reads the whole queue, so a long one is passed over less often.
        self._gather_s = min(max(_GATHER_CHANGES_S, 10 * (time.time() - now)), _LONGEST_GATHER_S)
        phases = {name: provider.tariff.phase(now) for name, provider in core.settings.all_providers.items()}
        due = (outlook.next_due, midnight(now, 1), *(phase.until for phase in phases.values()))
        self._scheduler.wake_at(min(filter(None, due)))
        at_peak = {name for name, phase in phases.items() if phase.peak}
        peak_began = self._at_peak is not None and bool(at_peak - self._at_peak)
        if peak_began or not (core.live.attempts or outlook.has(*_SOON)):
            core.spawn(self._reporting.publish(only_for_tasks=not peak_began))
        if (outlook, at_peak) != (self._outlook, self._at_peak):
            self._outlook, self._at_peak = outlook, at_peak
            core.events.emit(Topic.STATUS)
        core.spawn(self._stay_up_if_needed())

    def _on_event(self, event: Event) -> None:
        core = self._core
        if event.topic is Topic.TASK and (attempt := core.live.attempts.get(event.subject or "")):
            attempt.follow_task()
        if event.topic is Topic.SETTINGS and self._scheduler:
            self._scheduler.follow(core.settings)
            core.live.quiet.clear()
        if event.topic in (Topic.SETTINGS, Topic.REPORT):
            core.spawn(self._tidy())
        if event.topic in (Topic.TASK, Topic.QUEUE, Topic.SETTINGS):
            self.wake()

    def _start_attempt(self, task: Task, attempt_id: str) -> None:
        from nightshift_desktop.engine.attempt import Attempt

        core = self._core

        def ended(finished: asyncio.Task[None]) -> None:
            del core.live.attempts[task.id]
            core.live.last_attempt_ended = time.monotonic()
            if not finished.cancelled() and finished.exception():
                log.error("Task %s did not end in order", task.id, exc_info=finished.exception())
            core.events.emit(Topic.TASK, task.id)

        core.live.attempts[task.id] = attempt = Attempt(core, self.gate, task, attempt_id)
        attempt.finished.add_done_callback(ended)
        core.set_problem("chore", None)
        core.events.emit(Topic.TASK, task.id)

    def _heartbeat(self) -> None:
        self._core.set_problem("chore", None)
        self._core.spawn(self._tidy())
        self.wake()

    def _tick(self) -> None:
        core = self._core
        core.follow_config()
        if (nudged_at := self._nudge_time()) != self._nudged_at:
            # A command changed the database or a key by itself.
            self._nudged_at = nudged_at
            core.queue_paused_at = core.database.mark(QUEUE_PAUSED_AT)
            for attempt in core.live.attempts.values():
                attempt.follow_task()
            self._heartbeat()
            core.events.emit(Topic.QUEUE)

    def _nudge_time(self) -> int:
        with suppress(OSError):
            return self._core.home.nudge_file.stat().st_mtime_ns
        return 0

    async def _tidy(self) -> None:
        core = self._core
        if await asyncio.to_thread(upkeep.prune, core):
            core.events.emit(Topic.STATUS)
        # Only for providers that are waiting for a new key: reading one may make the keyring ask.
        for name in self._outlook.refused_providers:
            with suppress(NightshiftError):
                key = await asyncio.to_thread(read_key, core.settings.provider(name))
                core.live.key_digests[name] = key_digest(key)
                self.wake()

    async def _stay_up_if_needed(self) -> None:
        mode, running = self._core.settings.desktop.keep_awake, bool(self._core.live.attempts)
        waiting = self._outlook.has(*_WORTH_STAYING_UP)

        def apply() -> None:
            while_waiting = waiting and (mode == "always" or (mode == "mains" and on_mains_power()))
            self._awake.set(mode != "never" and (running or while_waiting))

        await asyncio.get_running_loop().run_in_executor(self._awake_thread, apply)
        self._core.set_problem("awake", self._awake.problem)
