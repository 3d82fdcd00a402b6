"""In a sandbox a task's processes have ids of their own, and it can reach no others."""

import asyncio
import os

from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.guard import Action, Guard
from nightshift_desktop.sandbox.tasks import folder_sandbox
from nightshift_desktop.settings.model import Settings
from tests.support.waiting import eventually

AGENT = "sleep 60 & echo $! > job; echo $$ > agent; touch ready; wait"


def test_it_may_end_its_job_by_the_id_that_it_sees_but_not_its_agent(home, folder):
    sandbox = folder_sandbox(home, Settings(), folder, folder, os.environ)
    guard = Guard(Contract(), None, folder, lambda: ["attempt"])

    def decisions():
        eventually((folder / "ready").exists)
        job, agent = ((folder / name).read_text().strip() for name in ("job", "agent"))
        commands = (f"kill {job}", "pkill sleep", f"kill {agent}")
        return [guard.judge(Action.shell(command, folder)).decision for command in commands]

    async def while_it_runs():
        running = asyncio.create_task(Runner(folder, os.environ, "attempt").inside(sandbox).run(AGENT, 60))
        try:
            return await asyncio.to_thread(decisions)
        finally:
            running.cancel()
            await asyncio.wait([running])

    assert asyncio.run(while_it_runs()) == ["proceed", "proceed", "refuse"]
