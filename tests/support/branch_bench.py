"""Plays the attempts of branch tasks in the test's own process: real copies and checks, and no agent."""

import asyncio
import itertools
import os
from functools import partial
from pathlib import Path

import psutil

from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.evidence.findings import stored_evidence
from nightshift_desktop.git import program as git_program
from nightshift_desktop.home import Home
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.engine import Bench
from tests.support.repositories import write


class BranchBench(Bench):
    def __init__(self, home, folder):
        super().__init__(home)
        self.folder = folder

    def decide(self, method, *arguments, **options):
        return asyncio.run(getattr(self.service.branches, method)(*arguments, **options))

    def task(self, task_id):
        self.decide("notice")
        return self.ask("task", task_id)

    def night(self):
        """Does what the app does while its queue is empty. Gives the tasks that it queues for an update."""
        self.parts.address.url = "the app"
        try:
            asyncio.run(self._until_nothing_changes())
        finally:
            self.parts.address.url = None
        return [task.id for task in self._pending() if task.status == "queued"]

    async def _until_nothing_changes(self):
        await self.parts.follow_settings()
        seen = None
        while seen != (seen := [(task.status, task.branch) for task in self._pending()]):
            for _ in ("the joint check", "what follows from it"):
                await self.service.branches.after_the_queue()
                await asyncio.gather(*self.parts.jobs._running)

    def _pending(self):
        return self.parts.workspaces.branch_records.pending()

    def queue(self, title, **order):
        return self.add(title, self.folder, **{"delivery": "branch", **order})

    def run(self, title, files, outcome=None, **order):
        return self.play(self.queue(title, **order), files, outcome)

    def play(self, task_id, files, outcome=None, answer=None):
        """The agent writes these files. Unless `outcome` says otherwise, the checks decide how it ends."""
        attempt_id = self.claim(task_id)
        workspace = self.workspace(task_id)
        assert workspace.try_lock()
        try:
            judged = asyncio.run(self._work(workspace, task_id, attempt_id, files, checks=outcome is None))
            if answer:
                self.note(task_id, attempt_id, partial(progress.answered, answer=answer))
            self.end(task_id, attempt_id, outcome or judged, workspace)
        finally:
            workspace.unlock()
        return task_id

    async def _work(self, workspace, task_id, attempt_id, files, checks):
        thread = Threads("test", 1)
        workspace.prepare()
        runner = Runner(workspace.folder, workspace.variables(os.environ), attempt_id)
        runner = await workspace.set_up(runner, thread, lambda *_: None)
        workspace.begin()
        self.note(task_id, attempt_id, progress.work_began, progress.heard)
        write(workspace.folder, files(workspace.folder) if callable(files) else files)
        if not checks:
            return None
        acceptance = await workspace.check(runner, thread)
        findings = await workspace.findings(acceptance, thread) if acceptance.result == "passed" else None
        evidence = None if findings is None else stored_evidence(findings)
        thread.close()
        workspace.run.journal.add(Kind.ACCEPTANCE, acceptance.to_json())
        self.note(task_id, attempt_id, partial(progress.judged, verdict=acceptance.result, evidence=evidence))
        return Outcome.ACCEPTANCE_FAILED if acceptance.failures else Outcome.COMPLETED


def play_until_killed(environment, folder, task_id, files, moment):
    """In a child process: runs the task and accepts it, but is killed before or after one git command."""
    os.environ.clear()
    os.environ.update(environment)
    moments = itertools.count()
    run_program = git_program.run_program

    def die_if_due():
        if next(moments) == moment:
            psutil.Process().kill()

    def dying(*arguments):
        die_if_due()
        done = run_program(*arguments)
        die_if_due()
        return done

    bench = BranchBench(Home.find(), Path(folder))
    git_program.run_program = dying
    bench.play(task_id, files)
    bench.decide("accept", task_id)
