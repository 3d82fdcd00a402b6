"""The running engine: wires the dispatcher, the gate and the timers to the events that concern them."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from nightshift_desktop.attempts.dependencies import AttemptDependencies
from nightshift_desktop.engine.cache_limit import CacheLimit
from nightshift_desktop.engine.keep_awake import SleepBlocker
from nightshift_desktop.engine.scheduler import Scheduler
from nightshift_desktop.engine.wiring import Wiring
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.admission import Admission
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.notices.rules import NoticeRules
from nightshift_desktop.queue.currency import choose_currency
from nightshift_desktop.queue.dispatcher import Dispatcher, Outlook
from nightshift_desktop.routines.periods import next_evening
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.runtime.problems import KEEPING_AWAKE
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.terminal_variables import locale_of
from nightshift_desktop.tasks.times import midnight
from nightshift_desktop.tasks.waits import ENDS_BY_ITSELF, ENDS_SOON, WaitsFor

if TYPE_CHECKING:
    from nightshift_desktop.attempts.tools import ToolMonitor

QUIT_LIMIT_S = 20
_GATHER_CHANGES_S = 0.02
_LONGEST_GATHER_S = 0.3
_TRY_AGAIN_S = 5


class RunningEngine:
    """What the app has and a command has not: a gate, timers, and passes over the queue."""

    def __init__(self, parts: Wiring) -> None:
        self._parts = parts
        self.admission = admission_of(parts)
        self.gate = Gate(self.admission, self.admission.decide_free)
        parts.outage_probes.gate = self.gate
        parts.holds.calls = self.gate.held
        self._dispatcher = dispatcher_of(parts, self._start_attempt, self.wake)
        self._sleep_blocker = SleepBlocker(parts.config)
        self._cache_limit = CacheLimit(parts.home)
        self._scheduler: Scheduler | None = None
        self._pending: asyncio.TimerHandle | None = None
        self._passing = asyncio.Lock()
        self._pass_is_due = False
        self._wakes = 0
        self._tidying = asyncio.Lock()
        self._rests_until = 0.0
        self._outlook = Outlook()
        self._at_peak: set[str] | None = None
        self._nudged_at: int | None = None
        self._have_tasks_changed = True
        self._had_refs_changed = False

    async def recover(self) -> None:
        """Puts right what a crash left. Call it before `start`."""
        await asyncio.to_thread(self._parts.recovery.recover)

    def supervisor_for(self, token: str) -> "ToolMonitor | None":
        """Who answers the guard's questions from the agent that holds this token."""
        grant = self.gate.grant_for(token)
        return self._parts.active_attempts.tools_of(grant.task_id) if grant else None

    def start(self, url: str) -> None:
        parts = self._parts
        parts.address.url = url
        self._scheduler = Scheduler(self.wake, self._heartbeat, self._tick)
        self._scheduler.follow(parts.config.settings)
        parts.events.subscribe(self._on_event)
        parts.events.subscribe(NoticeRules(parts.notices, parts.overview, parts.agents, parts.jobs).hear)
        parts.jobs.start("damage", asyncio.to_thread(parts.database.verify))
        if locale := locale_of(os.environ):
            parts.jobs.start(
                "currency", asyncio.to_thread(choose_currency, parts.config, parts.database, locale)
            )
        self._tick()
        self.wake_now()

    async def stop(self) -> None:
        parts = self._parts
        if self._scheduler:
            self._scheduler.stop()
        self._scheduler = None
        # A pass under way may be about to start an attempt.
        async with self._passing:
            await parts.active_attempts.interrupt_all(QUIT_LIMIT_S)
        await self.gate.close()
        await parts.jobs.cancel()
        self._sleep_blocker.close()
        await parts.billing.close()

    async def catch_up(self) -> None:
        """Takes up new settings and a new day, for a request that is about to be ruled on."""
        await self._parts.follow_settings()
        await self._parts.billing.follow_the_day()

    def wake(self) -> None:
        """Asks for a pass soon, so that changes which come together cost one."""
        self._wakes += 1
        if self._pending is None:
            delay_s = max(_GATHER_CHANGES_S, self._rests_until - time.monotonic())
            self._pending = asyncio.get_running_loop().call_later(delay_s, self.wake_now)

    def wake_now(self) -> None:
        """Asks for a pass now."""
        self._wakes += 1
        if self._pending is not None:
            self._pending.cancel()
        self._pending = None
        self._have_tasks_changed = True
        self.gate.reconsider()
        if self._scheduler and not self._pass_is_due:
            self._pass_is_due = True
            self._parts.jobs.start("queue", self.pass_over_queue())

    async def pass_over_queue(self) -> None:
        """Starts what may start, and sets the timer for the next pass. Raises StoreError."""
        async with self._passing:
            self._pass_is_due = False
            scheduler = self._scheduler
            if scheduler is None:
                return
            began = time.time()
            wakes = self._wakes
            try:
                await self._parts.billing.follow_the_day()
                self.gate.reconsider()
                outlook = await self._dispatcher.dispatch()
            except NightshiftError:
                scheduler.wake_at(time.time() + _TRY_AGAIN_S)
                raise
            # A pass reads the whole queue, so a long one is passed over less often.
            self._rests_until = time.monotonic() + min(10 * (time.time() - began), _LONGEST_GATHER_S)
            if self._scheduler:
                self._follow_outlook(outlook, self._scheduler, began, wakes)

    def _follow_outlook(self, outlook: Outlook, scheduler: Scheduler, now: float, wakes: int) -> None:
        parts = self._parts
        providers = parts.config.settings.all_providers
        phases = {name: provider.tariff.phase(now) for name, provider in providers.items()}
        due = [
            outlook.next_due,
            midnight(now, 1),
            next_evening(now),
            *(phase.until for phase in phases.values()),
        ]
        if parts.billing.has_unwritten:
            parts.billing.record()
            due.append(time.time() + _TRY_AGAIN_S)
        scheduler.wake_at(min(filter(None, due)))
        for name in {wait.other for wait in outlook.waits if wait.cause is WaitsFor.OUTAGE}:
            parts.outage_probes.want(name)
        parts.jobs.start("providers", parts.outage_probes.follow_the_queue())

        at_peak = {name for name, phase in phases.items() if phase.peak}
        peak_began = self._at_peak is not None and bool(at_peak - self._at_peak)
        running = bool(parts.active_attempts.slots)
        parts.jobs.start("routines", parts.routines.queue_what_is_due())
        if peak_began or not (running or outlook.has(*ENDS_SOON)):
            parts.jobs.start("report", self._review_and_report(peak_began, wakes))
        if outlook != self._outlook or at_peak != self._at_peak:
            self._outlook = outlook
            self._at_peak = at_peak
            parts.events.emit(Topic.STATUS)
        is_at_work = running or parts.review.is_checking
        parts.jobs.start(KEEPING_AWAKE, self._sleep_blocker.follow(is_at_work, outlook.has(*ENDS_BY_ITSELF)))

    async def _review_and_report(self, peak_began: bool, wakes: int) -> None:
        """Takes the next step in checking and updating branches, and reports once there is none left.

        `wakes` is their count when this pass began. A step that changes anything asks for another pass.
        """
        parts = self._parts
        await parts.jobs.start("branches", parts.review.after_the_queue())
        is_final = wakes == self._wakes and not parts.review.is_checking
        if is_final or peak_began:
            await parts.reports.publish(only_for_tasks=not peak_began)

    def _on_event(self, event: Event) -> None:
        parts = self._parts
        if self._scheduler is None:
            return
        if event.topic is Topic.SETTINGS:
            self._scheduler.follow(parts.config.settings)
            parts.quiet.keep_only(())
        if event.topic is Topic.REPORT:
            self._cache_limit.may_have_grown = True
        if event.topic in (Topic.SETTINGS, Topic.REPORT):
            parts.jobs.start("tidy", self._tidy())
        if event.topic in (Topic.TASK, Topic.QUEUE, Topic.SETTINGS):
            self.wake()

    def _start_attempt(self, task: Task, attempt_id: str) -> None:
        self._parts.active_attempts.start(dependencies(self._parts, self.gate), task, attempt_id)

    def _heartbeat(self) -> None:
        self._parts.jobs.start("tidy", self._tidy())
        self.wake()

    def _tick(self) -> None:
        self._parts.jobs.start("tick", self._follow_other_programs())

    async def _follow_other_programs(self) -> None:
        """Takes up what other programs changed: the settings, a branch, the database or a key."""
        parts = self._parts
        await parts.follow_settings()
        nudged_at, have_refs_changed = await threads.reading.run(self._look_for_changes)
        if have_refs_changed or self._have_tasks_changed:
            self._have_tasks_changed = False
            await parts.review.notice()
        if have_refs_changed and not self._had_refs_changed:
            # The stack follows a base that has moved. A repository that has gone always looks changed.
            self.wake()
        self._had_refs_changed = have_refs_changed
        if nudged_at == self._nudged_at:
            return
        self._nudged_at = nudged_at
        await threads.reading.run(parts.pause.reload)
        await parts.active_attempts.follow_all()
        self._heartbeat()
        parts.events.emit(Topic.QUEUE)

    def _look_for_changes(self) -> tuple[int, bool]:
        """Gives the nudge file's time, and whether a branch moved.

        It runs each second, so it makes no query.
        """
        return self._nudge_time(), self._parts.review.have_refs_changed()

    def _nudge_time(self) -> int:
        with suppress(OSError):
            return self._parts.home.nudge_file.stat().st_mtime_ns
        return 0

    async def _tidy(self) -> None:
        parts = self._parts
        async with self._tidying:
            await self._look_for_new_keys()
            await parts.outage_probes.look_for_changes()
            if await threads.folders.run(parts.retention.prune):
                parts.events.emit(Topic.STATUS)
            await threads.folders.run(parts.attachments.prune)
            await threads.folders.run(parts.recovery.finish_what_was_left_open)
            await parts.review.tidy()
            await asyncio.to_thread(self._cache_limit.enforce)

    async def _look_for_new_keys(self) -> None:
        """Reads again the keys that were refused. Reading the others could make the keyring prompt."""
        parts = self._parts
        for name in self._outlook.refused_providers:
            with suppress(NightshiftError):
                await parts.keys.read(parts.config.settings.provider(name))
                self.wake()


def admission_of(parts: Wiring) -> Admission:
    return Admission(
        parts.config,
        parts.events,
        parts.billing,
        parts.holds,
        parts.outage_probes,
        parts.queue_reader.conditions,
        parts.active_attempts.requests_of,
    )


def dispatcher_of(
    parts: Wiring, start: Callable[[Task, str], object], wake: Callable[[], None]
) -> Dispatcher:
    return Dispatcher(
        parts.config,
        parts.database,
        parts.store,
        parts.events,
        parts.queue_reader,
        parts.quiet,
        start,
        wake,
    )


def dependencies(parts: Wiring, gate: Gate) -> AttemptDependencies:
    return AttemptDependencies(
        home=parts.home,
        config=parts.config,
        database=parts.database,
        store=parts.store,
        events=parts.events,
        problems=parts.problems,
        agents=parts.agents,
        keys=parts.keys,
        holds=parts.holds,
        outage_probes=parts.outage_probes,
        billing=parts.billing,
        workspaces=parts.workspaces,
        gate=gate,
        url=str(parts.address.url),
    )
