"""`Controls`, `Drain`, `Situation` and intake, which took the `Core`."""

from collections.abc import Callable
from dataclasses import replace

from sqlmodel import Session

from nightshift_desktop._compat.core import Core
from nightshift_desktop._shapes import Conversation
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.engine._queue.dispatcher import Outlook
from nightshift_desktop.engine._queue.order import Order
from nightshift_desktop.engine._running import dispatcher_of
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.gate.calls import Act, Call
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks._eligibility import Picture, _queue_paused, why_no_room, why_not_start
from nightshift_desktop.tasks._folders import FolderIndex
from nightshift_desktop.tasks._waits import Wait, WaitsFor


class Controls:
    """The user's orders. Each blocks, and tells the listeners."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._parts = core.parts

    def cancel(self, task_id: str) -> Task:
        return self._told(self._parts.controls.cancel(task_id))

    def run_now(self, task_id: str) -> Task:
        return self._told(self._parts.controls.run_now(task_id))

    def retry(self, task_id: str, max_cost: float | None, contract: Contract | None, allow: bool) -> Task:
        return self._told(self._parts.controls.retry(task_id, max_cost, contract, allow))

    def reply(self, task_id: str, text: str, max_cost: float | None) -> Task:
        return self._told(self._parts.controls.reply(task_id, text, max_cost))

    def pause(self, task_id: str) -> Task:
        return self._told(self._parts.controls.pause(task_id))

    def resume(self, task_id: str) -> Task:
        held_tasks = {call.task_id for call in self._parts.holds.all()}
        task = self._parts.controls.resume(task_id, held_tasks)
        self._parts.holds.release_task(task.id)
        return self._told(task)

    def keep(self, task_id: str) -> Task:
        return self._told(self._parts.controls.keep(task_id))

    def edit(self, task_id: str, draft: Task) -> Task:
        return self._told(self._parts.intake.edit(task_id, draft))

    def withdraw(self, task_id: str) -> None:
        self._told(self._parts.intake.withdraw(task_id))

    def move(self, task_id: str, before_id: str | None) -> Task:
        return self._told(self._parts.store.move(task_id, before_id))

    def pause_queue(self) -> None:
        self._parts.controls.pause_queue()
        self._parts.events.emit(Topic.QUEUE)

    def resume_queue(self) -> None:
        self._parts.controls.resume_queue()
        self._parts.holds.release_off_peak()
        self._parts.events.emit(Topic.QUEUE)

    def decide(self, call: Call, act: Act) -> None:
        self._parts.holds.decide(call, act)
        self._parts.events.emit(Topic.QUEUE)

    def _told(self, task: Task) -> Task:
        if attempt := self._core.live.attempts.get(task.id):
            attempt.follow_task()
        self._parts.events.emit(Topic.TASK, task.id)
        return task


class Drain:
    """The dispatcher, with a pass that blocks."""

    def __init__(self, core: Core, start: Callable[[Task, str], None], wake: Callable[[], None]) -> None:
        self._parts = core.parts
        self._start = start
        self._wake = wake
        self._dispatcher = dispatcher_of(core.parts, start, wake)

    def run(self) -> Outlook:
        plan = self._dispatcher.plan()
        self._parts.quiet.keep_only(plan.waiting_ids)
        for task in plan.to_unpause:
            self._dispatcher.unpause(task)
            self._parts.events.emit(Topic.TASK, task.id)
        for task in plan.to_start:
            if not self._parts.quiet.is_quiet(task, plan.now, self._wake):
                plan.outlook.waits.add(Wait(WaitsFor.QUIET))
            elif (claimed := self._dispatcher.claim(task)) and claimed.attempt_id:
                self._start(claimed, claimed.attempt_id)
        return plan.outlook


class Situation:
    """A picture of now, to which the caller may add `busy` folders."""

    def __init__(self, core: Core, session: Session) -> None:
        self._picture = core.parts.lookout.picture(session)
        self.now = self._picture.now
        self.busy = dict(self._picture.busy.folders)
        blockers = self._picture.refused_keys
        self.refused_keys = {
            provider: session.get_one(Task, task_id) for provider, task_id in blockers.items()
        }

    def opening(self, provider: str) -> float | None:
        return self._picture.opening(provider)

    def wait_of(self, task: Task) -> Wait | None:
        return why_not_start(task, self._with_busy())

    def wait_for_room(self, task: Task) -> Wait | None:
        return why_no_room(task, self._with_busy())

    def _with_busy(self) -> Picture:
        return replace(self._picture, busy=FolderIndex(self.busy))


def daily_budget_spent(core: Core) -> bool:
    return core.parts.billing.daily_budget_spent


def stopped_with_queue(core: Core, task: Task) -> bool:
    return _queue_paused(task, core.parts.lookout.conditions()) is not None


async def draft_task(core: Core, order: Order) -> Task:
    return await core.parts.intake.draft(order)


def store_task(core: Core, task: Task) -> None:
    core.parts.intake.add(task)


async def conversations(core: Core, agent_name: str | None) -> list[Conversation]:
    return await core.parts.conversations.of_agent(agent_name)


async def find_conversation(core: Core, prefix: str, agent_name: str | None) -> Conversation:
    return await core.parts.conversations.find(prefix, agent_name)
