"""`Attempt` and its parts, as views of an attempt on the roster. Its parts exist once it has started."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Self, cast

from nightshift_desktop._compat.core import Core, kept_by
from nightshift_desktop.agents.seam import Session, ToolCall
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.run import Run
from nightshift_desktop.engine._attempt.checking import check_work
from nightshift_desktop.engine._attempt.conversation import Conversation
from nightshift_desktop.engine._attempt.record import Record
from nightshift_desktop.engine._attempt.requests import RequestMonitor
from nightshift_desktop.engine._attempt.roster import Slot
from nightshift_desktop.engine._attempt.runner import AttemptRunner
from nightshift_desktop.engine._attempt.stop import Stop
from nightshift_desktop.engine._attempt.tools import ToolMonitor
from nightshift_desktop.engine._attempt.trouble import Trouble
from nightshift_desktop.engine._providers.trials import Trials
from nightshift_desktop.engine._running import surroundings
from nightshift_desktop.engine.activity import Activity
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.gate.calls import Call, Ruling
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.store._tasks import apply_event
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks._lifecycle import Event
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome

REPLIES_WITHOUT_USAGE_ALLOWED = 3


class Attempt:
    """Starts an attempt at a task that was claimed."""

    def __init__(self, core: Core, gate: Gate, task: Task, attempt_id: str) -> None:
        self._adopt(core, core.parts.roster.start(surroundings(core.parts, gate), task, attempt_id))

    @classmethod
    def over(cls, core: Core, slot: Slot) -> Self:
        """The view of one that has been started already."""
        attempt = cls.__new__(cls)
        attempt._adopt(core, slot)
        return attempt

    @property
    def task(self) -> Task:
        return self.slot.runner.record.task if self.slot.runner else self.slot.task

    @property
    def own_ending(self) -> Ending | None:
        return self.slot.stop.ending

    @property
    def in_turn(self) -> bool:
        runner = self.slot.runner
        return bool(runner and runner.conversation and runner.conversation.in_turn)

    @property
    def traffic(self) -> RequestMonitor | None:
        return self.slot.runner.requests if self.slot.runner else None

    @property
    def supervision(self) -> ToolMonitor | None:
        return self.slot.runner.tools if self.slot.runner else None

    def stop(self, ending: Ending) -> None:
        self.slot.stop.set(ending)

    def follow_task(self) -> None:
        if self.core.task(self.task.id).attempt_id != self.id:
            self.stop(Ending(Outcome.CANCELLED))
        self.core.spawn(self.core.parts.roster.follow(self.task.id))

    def save(self, **changes: Any) -> None:
        self.core.update(self.task.id, **changes)
        self.task.sqlmodel_update(changes)

    def note(self, **changes: Any) -> None:
        self.task.sqlmodel_update(changes)
        with suppress(StoreError):
            self.save(**changes)

    def _adopt(self, core: Core, slot: Slot) -> None:
        task = slot.task
        self.core = core
        self.slot = slot
        self.id = slot.attempt_id
        self.finished = slot.finished
        self.converses = core.parts.agents.converses(task.agent)
        self.activity = Activity(
            core.home.activity(task.id), partial(core.events.emit, Topic.ACTIVITY, task.id)
        )
        self.watch = Watch(self)


def _runner_of(attempt: Attempt) -> AttemptRunner:
    assert attempt.slot.runner is not None, "The attempt has not started yet"
    return attempt.slot.runner


class Watch:
    """The attempt's clock, which the attempt keeps by itself."""

    def __init__(self, attempt: Attempt) -> None:
        self._slot = attempt.slot

    @property
    def run_s(self) -> float:
        return self._slot.runner.clock.run_s if self._slot.runner else 0

    @property
    def minutes(self) -> float:
        return self._slot.runner.clock.minutes if self._slot.runner else self._slot.task.run_s / 60

    async def keep(self) -> None:
        await asyncio.wait([self._slot.finished])


class Supervision:
    """The monitor of the attempt's tools, which judges under the attempt's own run."""

    def __init__(self, attempt: Attempt, run: Run) -> None:
        self._attempt = attempt

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tools(), name)

    @property
    def busy(self) -> bool:
        return self._tools().busy

    def said(self, text: str) -> None:
        self._tools().said(text)

    async def hear(self, step: str, told: Json) -> Json:
        return await self._tools().hear(step, told)

    async def before_tool(self, call: ToolCall) -> str | None:
        return await self._tools().before_tool(call)

    def after_tool(self, call_id: str, failed: bool) -> None:
        self._tools().after_tool(call_id, failed)

    def may_leave_sandbox(self, call_id: str) -> bool:
        return self._tools().may_leave_sandbox(call_id)

    def _tools(self) -> ToolMonitor:
        tools = _runner_of(self._attempt).tools
        assert tools is not None, "The attempt has not begun to work yet"
        return tools


class Turns(Conversation):
    """A conversation in this session, on behalf of the attempt."""

    def __init__(self, attempt: Attempt, session: Session, run: Run, runner: Runner) -> None:
        own = _runner_of(attempt)
        checking = partial(check_work, run, runner, own.record, own.log)
        super().__init__(
            session, own.record, own.stop, own.log, own.requests, attempt.core.config, run.contract, checking
        )


class _Unstored:
    """Stands in for an attempt's record, and tells when the message has been answered."""

    def __init__(self, task: Task, answered: Callable[[], None]) -> None:
        self.task = Task(**task.model_dump())
        self.task.message_answered = False
        self._answered = answered

    def note(self, event: Event) -> None:
        if apply_event(self.task, event).get("message_answered"):
            self._answered()
            # The caller knows when there is a new message, so it hears of every answer.
            self.task.message_answered = False


class _Relay(Stop):
    """Hands each reason to stop to a function."""

    def __init__(self, stop: Callable[[Ending], None]) -> None:
        super().__init__()
        self._relay = stop
        self.stopping = False

    @property
    def is_set(self) -> bool:
        return self.stopping

    def set(self, ending: Ending | None = None) -> None:
        if ending:
            self._relay(ending)


class _Unjudged(Trouble):
    """With no engine, no provider is tried."""

    def find_out(self) -> None:
        pass

    def note_scripts_reply(self, call: Call, answer: Answer) -> None:
        pass


class Traffic(RequestMonitor):
    """A monitor of requests that answers to functions, and stores nothing."""

    stopping = kept_by("relay", "stopping")
    session_id = kept_by("task", "session_id")

    def __init__(
        self, task: Task, converses: bool, stop: Callable[[Ending], None], answered: Callable[[], None]
    ) -> None:
        self.relay = _Relay(stop)
        record = cast(Record, _Unstored(task, answered))
        super().__init__(record, converses, self.relay, cast(Trials, None))
        self.trouble = _Unjudged(record, cast(Trials, None))
        self._without_usage = 0
        self.currency = task.currency
        self.session_id = None

    def objection(self, call: Call) -> Ruling | None:
        if (self.budget.cost or self.budget.tokens) and self._without_usage >= REPLIES_WITHOUT_USAGE_ALLOWED:
            self.relay.set(Ending(Outcome.BUDGET_BLIND))
        return super().objection(call)

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None) -> None:
        self._without_usage += answer.complete and tokens is None
        super().ended(call, answer, tokens, charge)
