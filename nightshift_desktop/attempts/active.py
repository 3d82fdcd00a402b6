"""The attempts that this process is running."""

import asyncio
from dataclasses import dataclass, field

from nightshift_desktop.attempts.dependencies import AttemptDependencies
from nightshift_desktop.attempts.ending import AttemptEnd
from nightshift_desktop.attempts.requests import RequestMonitor
from nightshift_desktop.attempts.runner import AttemptRunner
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.attempts.tools import ToolMonitor
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Topic
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.step_log import StepLog
from nightshift_desktop.text.language import in_english


@dataclass(eq=False)
class Slot:
    """An attempt, from its claim to its end. It has no runner until it has begun to run."""

    task: Task
    attempt_id: str
    stop: Stop = field(default_factory=Stop)
    runner: AttemptRunner | None = None
    finished: asyncio.Task[None] = field(init=False)


class ActiveAttempts:
    """Starts attempts, passes orders on to them, and is the one place that learns that one has ended."""

    def __init__(self) -> None:
        self.slots: dict[str, Slot] = {}
        """By task."""

    def start(self, dependencies: AttemptDependencies, task: Task, attempt_id: str) -> Slot:
        slot = Slot(task, attempt_id)
        self.slots[task.id] = slot
        # What an attempt words is stored or said to the agent. It is translated when it is shown.
        with in_english():
            slot.finished = asyncio.create_task(self._run(dependencies, slot))
        dependencies.events.emit(Topic.TASK, task.id)
        return slot

    def requests_of(self, task_id: str | None) -> RequestMonitor | None:
        runner = self._runner_of(task_id)
        return runner.requests if runner else None

    def tools_of(self, task_id: str | None) -> ToolMonitor | None:
        runner = self._runner_of(task_id)
        return runner.tools if runner else None

    def step_logs(self) -> dict[str, StepLog]:
        """Returns each running task's log of steps, by task id. Safe from any thread."""
        slots = list(self.slots.items())
        return {task_id: slot.runner.log.steps for task_id, slot in slots if slot.runner}

    async def follow(self, task_id: str) -> None:
        """Has the task's attempt take up an order that was just stored."""
        if runner := self._runner_of(task_id):
            await runner.record.refresh()

    async def follow_all(self) -> None:
        for task_id in list(self.slots):
            await self.follow(task_id)

    async def wait_for(self, task_id: str, timeout_s: float) -> None:
        if slot := self.slots.get(task_id):
            await asyncio.wait([slot.finished], timeout=timeout_s)

    async def interrupt_all(self, timeout_s: float) -> None:
        slots = list(self.slots.values())
        for slot in slots:
            slot.stop.set(Ending(Outcome.INTERRUPTED))
        if slots:
            await asyncio.wait([slot.finished for slot in slots], timeout=timeout_s)

    def _runner_of(self, task_id: str | None) -> AttemptRunner | None:
        slot = self.slots.get(task_id or "")
        return slot.runner if slot else None

    async def _run(self, dependencies: AttemptDependencies, slot: Slot) -> None:
        task_id = slot.task.id
        try:
            slot.runner = AttemptRunner(dependencies, slot.task, slot.attempt_id, slot.stop)
            await slot.runner.run()
        except Exception as error:
            log.exception("Task %s did not end in order", task_id)
            ending = Ending(Outcome.CANNOT_START, str(error) or repr(error))
            attempt_end = AttemptEnd(
                dependencies.store, dependencies.config, task_id, slot.attempt_id, ending
            )
            await threads.writing.run(attempt_end.commit)
            dependencies.events.emit(Topic.ATTENTION, task_id)
        finally:
            # The task's next attempt may have begun already.
            if self.slots.get(task_id) is slot:
                del self.slots[task_id]
            dependencies.events.emit(Topic.TASK, task_id)
