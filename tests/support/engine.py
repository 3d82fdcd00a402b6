"""The engine in the test's own process, where a test can choose the moment of each event."""

import asyncio
import time

from nightshift_desktop.attempts.ending import AttemptEnd
from nightshift_desktop.attempts.messages import next_message
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.engine.service import Service
from nightshift_desktop.tasks.outcomes import Ending, Outcome


class Bench:
    """A service with no app running. The test plays the attempts."""

    def __init__(self, home):
        self.service = Service(home)
        self.parts = self.service._parts
        self.store = self.parts.store

    def ask(self, method, *arguments, **options):
        return asyncio.run(getattr(self.service, method)(*arguments, **options))

    def add(self, prompt="Mend it", folder=None, **order):
        target = {"cwd": str(folder)} if folder else {}
        return self.ask("enqueue", {"prompt": prompt, "target": target, **order})["id"]

    def claim(self, task_id):
        task = self.store.claim(task_id, "CNY")
        return task and task.attempt_id

    def note(self, task_id, attempt_id, *events):
        return self.store.change_for(attempt_id, task_id, events)

    def end(self, task_id, attempt_id, outcome=Outcome.COMPLETED, workspace=None, run_s=0):
        attempt_end = AttemptEnd(self.store, self.parts.config, task_id, attempt_id, Ending(outcome))
        if workspace:
            attempt_end.finish_work(workspace)
        return attempt_end.commit(run_s)

    def workspace(self, task_id):
        return self.parts.workspaces.of(self.store.get(task_id))

    def next_words(self, task_id):
        """What the agent would hear at its next start."""
        task = self.store.get(task_id)
        return next_message(task, Contract.model_validate(task.contract), "Continue.", is_first_turn=True)


async def soon(condition, within_s=90):
    """The first true value of `condition`, which may be a coroutine function."""
    deadline = time.monotonic() + within_s
    while True:
        value = condition()
        value = await value if asyncio.iscoroutine(value) else value
        if value:
            return value
        assert time.monotonic() < deadline, f"Still waiting for {condition.__code__}"
        await asyncio.sleep(0.02)


async def reaches(service, task_id, status):
    async def reached():
        task = await service.task(task_id)
        return task if task["status"] == status else None

    return await soon(reached)
