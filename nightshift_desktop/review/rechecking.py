"""Runs the checks that no attempt runs: again on a branch that has changed, and on all branches together."""

import asyncio
import posixpath
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from nightshift_desktop.api_types import DeliverableView, TogetherView
from nightshift_desktop.checker.checker import Checker, Rules
from nightshift_desktop.checker.results import checks_of
from nightshift_desktop.contract.acceptance import Acceptance, Result
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.evidence.change import Change
from nightshift_desktop.evidence.findings import stored_evidence
from nightshift_desktop.git.changes import has_match
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review.accepting import would_break
from nightshift_desktop.review.decisions import NeedsForce
from nightshift_desktop.review.joint_check import Group, JointCheck, could_not_check, groups
from nightshift_desktop.review.work import needs_edits_error
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import awaits_checks, branch_of, title_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.evidence import findings_on
from nightshift_desktop.workspaces.branch.records import BranchRecords, tip_to_land_on, work_to_land


@dataclass(frozen=True)
class Finding:
    """What the joint check found for a group, on one tip of its base."""

    group: Group
    base_tip: str | None
    view: TogetherView


@dataclass
class Rechecker:
    """Runs those checks, and keeps the joint check's latest finding for each base. Use it on the loop.

    Findings are in memory. After a restart the merges are made again, and the checks' results are remembered.
    """

    _records: BranchRecords
    _checker: Checker
    _events: Events
    _jobs: BackgroundJobs

    def __post_init__(self) -> None:
        self._findings: dict[tuple[str, str], Finding] = {}
        self._turns: defaultdict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._under_way: set[object] = set()

    @property
    def is_busy(self) -> bool:
        return bool(self._under_way)

    def is_checking(self, group: Group) -> bool:
        return group.key in self._under_way

    async def check_what_is_new(self) -> None:
        """Checks the groups whose tasks have changed.

        If only the base has moved, that waits for a request.
        """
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
        """Checks again each task whose files are no longer the ones that its checks ran on."""
        for task in filter(awaits_checks, await threads.reading.run(self._records.pending)):
            with suppress(NightshiftError):
                await self._check_again(task)

    def start(self, group: Group, again: bool = False) -> None:
        """Starts the joint check in the background, unless it is under way."""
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
        """Gives the joint check from cached results alone.

        The verdict is None if a check would have to run.
        """
        finding = await self._find(group, since=0, may_run=False)
        if finding.view["verdict"] is not None:
            self._findings[group.key] = finding
        return finding.view

    async def check(self, group: Group, again: bool = False) -> Finding:
        async with self._turns[group.key]:
            known = None if again else await self.latest(group)
            if known is None or _was_stopped(known):
                self._findings[group.key] = await self._find(group, time.time() if again else 0, may_run=True)
            return self._findings[group.key]

    async def require_passing(self, tasks: Sequence[Task], commit: str) -> None:
        """Raises WrongState unless the tasks' checks pass on a commit that is about to become their base."""
        async with self._checker.session(tasks) as session:
            results = await session.results(commit, checks_of(tasks), until_failure=True)
        if results and results[-1]["result"] == Result.UNVERIFIED:
            remedy = tr("Try again, or accept it anyway with --force.")
            raise NeedsForce(could_not_check(results[-1]), remedy)
        if results and results[-1]["result"] != Result.PASSED:
            for task in tasks:
                if branch_of(task).needs_edits and branch_of(task).has_work:
                    raise needs_edits_error(title_of(task.prompt))
            raise would_break(branch_of(tasks[0]).base, results[-1]["run"])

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
            base_tip = await threads.folders.run(tip_to_land_on, repository, group.tasks)
            async with self._checker.session(group.tasks, Rules(since, may_run=may_run)) as session:
                view = await JointCheck(group, repository, base_tip, session).run()
            if await threads.writing.run(self._record_failures, group, view):
                self._events.emit(Topic.QUEUE)
        except NightshiftError as error:
            view = group.view(problem=str(error))
        return Finding(group, base_tip, view)

    def _record_failures(self, group: Group, view: TogetherView) -> bool:
        """Notes on each task with which others it failed, for `accept` to check before it lands them.

        Tells whether a task has lost its tick, or got it back.
        """
        culprits = {breakage["task"] for breakage in view["broken"]}
        judged = {*culprits, *(view["tasks"] if view["verdict"] else ())}
        changed = [
            task
            for task in group.tasks
            if task.id in judged and branch_of(task).fails_together != (task.id in culprits)
        ]
        for task in changed:
            self._records.note(task, fails_together=task.id in culprits)
        for task in group.tasks:
            if task.id in judged - culprits and branch_of(task).failed_update:
                # It now merges and passes, so the reason for its failed update no longer matters.
                changed.append(self._records.note(task, failed_update=None))
        order = list(view["titles"])
        for breakage in view["broken"]:
            culprit = breakage["task"]
            earlier = [task_id for task_id in view["tasks"] if order.index(task_id) < order.index(culprit)]
            self._records.store.change(
                culprit, partial(reviewing.failed_together, others=[*earlier, culprit])
            )
            for task_id in earlier:
                self._records.store.change(task_id, partial(reviewing.failed_together, others=[culprit]))
        return bool(changed)

    def _base_tip(self, group: Group) -> str | None:
        with suppress(NightshiftError):
            return tip_to_land_on(self._records.repository(group.tasks[0]), group.tasks)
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
            lost = await threads.folders.run(_deliverables_left_out, task, repository, work.tip)
            async with self._checker.session([task]) as session:
                results = await session.results(work.tip, checks_of([task]))
                evidence = None
                if Acceptance(results, lost).result is Result.PASSED:
                    change = Change(repository.git, work.start, work.tip)
                    evidence = stored_evidence(await findings_on(session, task, change, results))
            for result in results:
                result["before"] = branch.before.get(result["run"])
            await threads.writing.run(self._record, task, Acceptance(results, lost), evidence)
        finally:
            self._under_way.discard(job)
        self._events.emit(Topic.TASK, task.id)

    def _record(self, task: Task, acceptance: Acceptance, evidence: dict[str, Any] | None) -> None:
        tree = branch_of(task).tree or ""
        event = partial(reviewing.checked_again, tree=tree, verdict=acceptance.result, evidence=evidence)
        stored = self._records.store.change(task.id, event)
        if stored.status == Status.DONE and branch_of(stored).checked_tree == tree:
            Journal(self._records.database, task.id).add(Kind.ACCEPTANCE, acceptance.to_json())


def _deliverables_left_out(task: Task, repository: Repository, kept: str) -> list[DeliverableView]:
    """The deliverables that are on the task's branch, and not in what would be accepted."""
    branch = branch_of(task)
    lost: list[DeliverableView] = []
    for path in Contract.model_validate(task.contract).intent.deliverables:
        pattern = posixpath.join(branch.subfolder, path)
        is_delivered = has_match(repository.git, branch.tip or kept, pattern)
        if is_delivered and not has_match(repository.git, kept, pattern):
            lost.append({"path": path, "exists": False})
    return lost


def _was_stopped(view: TogetherView) -> bool:
    """Whether something such as a full disk stopped the check, which is then worth another try."""
    return view["problem"] is not None and view["verdict"] == Result.UNVERIFIED
