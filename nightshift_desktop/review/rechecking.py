"""Runs the checks that no attempt runs: again on a branch that has changed, and on all branches together."""

import asyncio
import posixpath
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from nightshift_desktop.api_types import DeliverableView, TogetherView
from nightshift_desktop.contract.acceptance import Acceptance, Result
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.changes import has_match
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review.joint_check import Group, JointCheck, groups
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.workspaces.branch.checks import CheckRuns, ScratchCopy, checks_of
from nightshift_desktop.workspaces.branch.records import BranchRecords, work_to_land


@dataclass(frozen=True)
class Finding:
    """What the joint check found for a group, on one tip of its base."""

    group: Group
    base_tip: str | None
    view: TogetherView


class Inspector:
    """Owns the latest finding for each base. Use it on the loop.

    Findings are in memory. After a restart the merges are made again, and the checks' results are remembered.
    """

    def __init__(self, records: BranchRecords, runs: CheckRuns, events: Events, jobs: BackgroundJobs) -> None:
        self._records = records
        self._runs = runs
        self._events = events
        self._jobs = jobs
        self._findings: dict[tuple[str, str], Finding] = {}
        self._turns: defaultdict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._under_way: set[object] = set()

    @property
    def is_busy(self) -> bool:
        return bool(self._under_way)

    def is_checking(self, group: Group) -> bool:
        return group.key in self._under_way

    async def check_what_is_new(self) -> None:
        """For when the queue has run. A base that has merely moved waits until someone asks."""
        await self.check_changed_tasks()
        found = await threads.reading.run(groups, self._records)
        self._findings = {
            group.key: self._findings[group.key] for group in found if group.key in self._findings
        }
        for group in found:
            known = self._findings.get(group.key)
            if known is None or known.group.contents != group.contents:
                self.start(group)

    async def check_changed_tasks(self) -> None:
        """Those whose files are no longer the ones that their checks ran on."""
        for task in filter(_needs_checking, await threads.reading.run(self._records.pending)):
            with suppress(NightshiftError):
                await self._check_again(task)

    def start(self, group: Group, again: bool = False) -> None:
        """In the background, unless it is under way."""
        if group.key in self._under_way:
            return
        if again:
            self._findings.pop(group.key, None)
        self._under_way.add(group.key)
        self._jobs.start("together", self._in_background(group, again))

    async def latest(self, group: Group) -> TogetherView | None:
        """The finding, if it still holds."""
        known = self._findings.get(group.key)
        if known is None or known.group.contents != group.contents:
            return None
        return known.view if known.base_tip == await threads.folders.run(self._base_tip, group) else None

    async def from_memory(self, group: Group) -> TogetherView:
        """Merges, and runs no check. The verdict is None if one would have to be run."""
        finding = await self._find(group, since=0, may_run=False)
        if finding.view["verdict"] is not None:
            self._findings[group.key] = finding
        return finding.view

    async def check(self, group: Group, again: bool = False) -> Finding:
        async with self._turns[group.key]:
            known = None if again else await self.latest(group)
            if known is None or _could_not_check(known):
                self._findings[group.key] = await self._find(group, time.time() if again else 0, may_run=True)
            return self._findings[group.key]

    async def _in_background(self, group: Group, again: bool) -> None:
        try:
            await self.check(group, again)
        finally:
            self._under_way.discard(group.key)
        self._events.emit(Topic.QUEUE)

    async def _find(self, group: Group, since: float, may_run: bool) -> Finding:
        base_tip = None
        try:
            repository = await threads.folders.run(self._records.repository, group.tasks[0])
            base_tip = await threads.folders.run(repository.base_tip, group.base)
            async with ScratchCopy(
                self._records, self._runs, repository, group.tasks, since, may_run
            ) as scratch:
                view = await JointCheck(group, repository, base_tip, scratch).run()
        except NightshiftError as error:
            view = group.view(problem=str(error))
        return Finding(group, base_tip, view)

    def _base_tip(self, group: Group) -> str | None:
        with suppress(NightshiftError):
            return self._records.repository(group.tasks[0]).tip(group.base)
        return None

    async def _check_again(self, task: Task) -> None:
        branch = branch_of(task)
        job = (task.id, branch.tree, "again")
        if job in self._under_way:
            return
        self._under_way.add(job)
        try:
            repository = await threads.folders.run(self._records.repository, task)
            work = await threads.folders.run(work_to_land, task, repository)
            async with ScratchCopy(self._records, self._runs, repository, [task]) as scratch:
                results = await scratch.results(work.tip, checks_of([task]), until_failure=False)
            for result in results:
                result["before"] = branch.before.get(result["run"])
            lost = await threads.folders.run(_deliverables_left_out, task, repository, work.tip)
            await threads.writing.run(self._record, task, Acceptance(results, lost))
        finally:
            self._under_way.discard(job)
        self._events.emit(Topic.TASK, task.id)

    def _record(self, task: Task, acceptance: Acceptance) -> None:
        tree = branch_of(task).tree or ""
        event = partial(reviewing.checked_again, tree=tree, verdict=acceptance.result)
        stored = self._records.store.change(task.id, event)
        if stored.status == Status.DONE and branch_of(stored).checked_tree == tree:
            Journal(self._records.database, task.id).add(Kind.ACCEPTANCE, acceptance.to_json())


def _deliverables_left_out(task: Task, repository: Repository, kept: str) -> list[DeliverableView]:
    """Those that are on the task's branch, and not in what would be accepted."""
    branch = branch_of(task)
    lost: list[DeliverableView] = []
    for path in Contract.model_validate(task.contract).intent.deliverables:
        pattern = posixpath.join(branch.subfolder, path)
        is_delivered = has_match(repository.git, branch.tip or kept, pattern)
        if is_delivered and not has_match(repository.git, kept, pattern):
            lost.append({"path": path, "exists": False})
    return lost


def _could_not_check(view: TogetherView) -> bool:
    """What was in the way, such as a full disk, may be mended by now."""
    return view["problem"] is not None and view["verdict"] == Result.UNVERIFIED


def _needs_checking(task: Task) -> bool:
    branch = branch_of(task)
    is_outdated = branch.has_work and branch.tree != branch.checked_tree
    return task.status == Status.DONE and is_outdated and bool(task.contract["acceptance"])
