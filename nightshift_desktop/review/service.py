"""`service.branches`: the morning's decisions."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nightshift_desktop.agents.configured import Agents
from nightshift_desktop.api_types import (
    DecisionView,
    Morning,
    PullRequestView,
    TaskDetails,
    TaskView,
    TogetherView,
)
from nightshift_desktop.attempts.active import ActiveAttempts
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.commits import changed_paths
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.review.decisions import BaseMoved, Decisions, decision
from nightshift_desktop.review.idle_copies import Sweeper
from nightshift_desktop.review.inbox import morning_of
from nightshift_desktop.review.inspection import Review
from nightshift_desktop.review.joint_check import Group, groups
from nightshift_desktop.review.joint_check_words import needs_its_parent
from nightshift_desktop.review.landing import edits_in_the_way
from nightshift_desktop.review.outside_changes import Noticing
from nightshift_desktop.review.pull_requests import pull_request
from nightshift_desktop.review.rechecking import Inspector
from nightshift_desktop.review.tries import Choosing
from nightshift_desktop.review.updating import queue_update
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import title_of
from nightshift_desktop.workspaces.branch.records import work_to_land
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.paths import existing_folder

_TRIES_ON_A_MOVING_BASE = 3


class Branches:
    """Accepting, discarding and publishing work. A decision about one task raises if it changes nothing."""

    def __init__(
        self,
        workspaces: Workspaces,
        review: Review,
        overview: Overview,
        agents: Agents,
        events: Events,
        jobs: BackgroundJobs,
        address: Address,
        active_attempts: ActiveAttempts,
    ) -> None:
        self._records = records = workspaces.branch_records
        self._review = review
        self._overview = overview
        self._agents = agents
        self._events = events
        self._jobs = jobs
        self._address = address
        self._noticing = Noticing(records)
        self._decisions = Decisions(records, self._noticing, workspaces, review)
        self._choosing = Choosing(records, self._decisions, active_attempts)
        self._sweeper = Sweeper(records, workspaces)
        self._inspector = Inspector(records, workspaces.check_runs, events, jobs)

    @property
    def is_checking(self) -> bool:
        return self._inspector.is_busy

    async def accept(self, task_id: str, squash: bool = False) -> list[DecisionView]:
        """The task's decision is the last. Before it come those of its other tries, and of its parents."""
        return await self._chosen(await threads.folders.run(self._decisions.accept, task_id, squash))

    async def accept_each(self, task_ids: Sequence[str], squash: bool = False) -> list[DecisionView]:
        """One that cannot land is reported with its reason, and the others go on."""
        return await self._each(task_ids, lambda task_id: self.accept(task_id, squash))

    async def accept_all(self, cwd: str, squash: bool = False) -> list[DecisionView]:
        """Lands what passes together in the folder's repository. It waits for the joint check."""
        await self.notice()
        await self._inspector.check_changed_tasks()
        decisions = []
        for group in await self._groups(cwd):
            decisions += await self._land_group(group, squash)
        return decisions

    async def discard(self, task_id: str) -> DecisionView:
        return self._told([await threads.folders.run(self._decisions.discard, task_id)])[0]

    async def discard_each(self, task_ids: Sequence[str]) -> list[DecisionView]:
        async def discard(task_id: str) -> list[DecisionView]:
            return [await self.discard(task_id)]

        return await self._each(task_ids, discard)

    async def restore(self, task_id: str) -> DecisionView:
        """Makes the task pending again, with its work back where it was."""
        return self._told([await threads.folders.run(self._decisions.restore, task_id)])[0]

    async def morning(self) -> Morning:
        return await threads.reading.run(morning_of, self._overview, await self.together())

    async def tries(self, task_id: str) -> list[TaskView]:
        """All the tries that a task is one of, the best first."""
        return await threads.reading.run(self._overview.tries, task_id)

    async def together(
        self, cwd: str | None = None, again: bool = False, wait: bool = False
    ) -> list[TogetherView]:
        """For each base in the folder's repository, or in every repository.

        The app runs any checks that are needed in the background, and meanwhile the verdict is None. With
        no app they are run only with `wait`.
        """
        await self.notice()
        is_app = self._address.url is not None
        if wait and not is_app:
            await self._inspector.check_changed_tasks()
        views = []
        for group in await self._groups(cwd):
            if wait and not is_app:
                views.append((await self._inspector.check(group, again)).view)
            else:
                views.append(await self._without_waiting(group, again, is_app))
        return views

    async def update(self, task_id: str) -> TaskDetails:
        """Queues the task, for its agent to merge in the base and the tasks that it clashes with."""
        task = await threads.folders.run(self._decisions.with_branch, task_id)
        joint = None
        for group in await self._groups(None):
            if any(member.id == task.id for member in group.tasks):
                joint = await self._inspector.latest(group) or await self._inspector.from_memory(group)
        converses = self._agents.converses(task.agent)
        return await self._changed(
            await threads.folders.run(queue_update, self._records, task, joint, converses)
        )

    async def leave_out(self, task_id: str, paths: Sequence[str]) -> TaskDetails:
        """`paths` is the whole list. The task is unverified until its checks have run again."""
        task = await threads.folders.run(self._decisions.leave_out, task_id, paths)
        if self._address.url is None:
            await self._inspector.check_changed_tasks()
        else:
            self._jobs.start("check again", self._inspector.check_changed_tasks())
        return await self._changed(task)

    async def pr(self, task_id: str, yes: bool = False) -> PullRequestView:
        """Without `yes`, this only says what would be published."""
        task = await threads.folders.run(self._decisions.with_branch, task_id)
        brief = await threads.reading.run(self._review.brief, task)
        return await threads.folders.run(pull_request, self._records, task, brief, yes)

    async def checkout(self, task_id: str) -> str:
        """A folder with the task's work in it, to open in an editor."""
        return await threads.folders.run(self._sweeper.open_for_reading, task_id)

    def have_refs_changed(self) -> bool:
        """Whether git has written to a branch that `notice` follows. It blocks, for a few dates of files."""
        return self._noticing.have_refs_changed()

    async def notice(self) -> None:
        """Takes up branches that were merged, deleted or committed on by hand. Cheap if there are none."""
        with suppress(StoreError):
            for task_id in await threads.folders.run(self._noticing.look_everywhere):
                self._events.emit(Topic.TASK, task_id)

    async def tidy(self) -> None:
        """Delivers and removes the copies that no attempt will."""
        for task_id in await threads.folders.run(self._sweeper.sweep):
            self._events.emit(Topic.TASK, task_id)

    async def after_the_queue(self) -> None:
        await self.tidy()
        await self._inspector.check_what_is_new()

    async def _without_waiting(self, group: Group, again: bool, is_app: bool) -> TogetherView:
        view = group.view()
        if not again and not self._inspector.is_checking(group):
            view = await self._inspector.latest(group) or await self._inspector.from_memory(group)
        if view["verdict"] is None and is_app:
            self._inspector.start(group, again)
        return view

    async def _land_group(self, group: Group, squash: bool) -> list[DecisionView]:
        """A task that would touch an uncommitted edit stays behind, and the rest are checked without it."""
        refusals = await threads.folders.run(self._in_the_way_of_edits, group)
        refused = {one["id"] for one in refusals}
        group = replace(group, tasks=[task for task in group.tasks if task.id not in refused])
        reason = None
        for _ in range(_TRIES_ON_A_MOVING_BASE if group.tasks else 0):
            finding = await self._inspector.check(group)
            passed = [task for task in group.tasks if task.id in finding.view["tasks"]]
            reason = finding.view["problem"]
            if not passed:
                break
            try:
                landed = await threads.folders.run(self._decisions.land, passed, squash, finding.base_tip)
            except NightshiftError as error:
                reason = str(error)
                if not isinstance(error, BaseMoved):
                    break
            else:
                return await self._chosen(landed) + refusals
        return [decision(task, reason=reason, ok=False) for task in group.tasks if reason] + refusals

    def _in_the_way_of_edits(self, group: Group) -> list[DecisionView]:
        repository = self._records.repository(group.tasks[0])
        checkout = repository.checkout_of(group.base)
        if checkout is None:
            return []
        edited = set(checkout.uncommitted(untracked="all"))
        reasons: dict[str, str] = {}
        for task in group.tasks if edited else ():
            work = work_to_land(task, repository)
            refused_parents = [parent for parent in group.parents[task.id] if parent.id in reasons]
            if touched := edited.intersection(changed_paths(repository.git, work.start, work.tip)):
                reasons[task.id] = str(edits_in_the_way(sorted(touched)))
            elif refused_parents:
                reasons[task.id] = needs_its_parent(
                    title_of(task.prompt), title_of(refused_parents[0].prompt)
                )
        return [
            decision(task, reason=reasons[task.id], ok=False) for task in group.tasks if task.id in reasons
        ]

    async def _groups(self, cwd: str | None) -> list[Group]:
        found = await threads.reading.run(groups, self._records)
        if cwd is None:
            return found
        root = await threads.folders.run(lambda: Repository.find(existing_folder(cwd)).main_root)
        return [group for group in found if Path(group.folder) == root]

    async def _each(
        self, task_ids: Sequence[str], decide: Callable[[str], Awaitable[list[DecisionView]]]
    ) -> list[DecisionView]:
        # A mistyped id stops them all, before anything is changed.
        tasks = [await threads.reading.run(self._records.store.get, task_id) for task_id in task_ids]
        decisions: dict[str, DecisionView] = {}
        for task in tasks:
            if task.id in decisions:
                continue
            try:
                decisions |= {one["id"]: one for one in await decide(task.id)}
            except NightshiftError as error:
                decisions[task.id] = decision(task, reason=str(error), ok=False)
        return list(decisions.values())

    async def _chosen(self, accepted: list[DecisionView]) -> list[DecisionView]:
        return self._told(await self._choosing.discard_rivals(accepted) + accepted)

    def _told(self, decisions: list[DecisionView]) -> list[DecisionView]:
        for one in decisions:
            self._events.emit(Topic.TASK, one["id"])
        return decisions

    async def _changed(self, task: Task) -> TaskDetails:
        self._events.emit(Topic.TASK, task.id)
        return await threads.reading.run(self._overview.task, task.id)
