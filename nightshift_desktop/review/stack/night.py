"""Updates conflicting branches automatically, one at a time, while the queue is idle."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.checker.checker import CheckSession
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.git.commits import Conflict
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.review import landing
from nightshift_desktop.review.joint_check import Group, groups
from nightshift_desktop.review.rechecking import Rechecker
from nightshift_desktop.review.stack.lock_files import Relocking, are_lock_files, put_on_branch
from nightshift_desktop.review.stack.updating import Clash, clash_of, on_top_of, queue_for_agent
from nightshift_desktop.review.work import work_to_accept
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.tasks.eligibility import why_not_start
from nightshift_desktop.tasks.lifecycle import updates
from nightshift_desktop.tasks.results import is_doubtful
from nightshift_desktop.tasks.status import WAITING, Status
from nightshift_desktop.tasks.waits import WaitsFor
from nightshift_desktop.workspaces.branch.records import tip_to_land_on
from nightshift_desktop.workspaces.catalog import Workspaces

UPDATES_A_NIGHT = 2
# Longer than a night, and short enough for the next evening to count as a new one.
_NIGHT_S = 16 * 3600
_BRIEF_WAITS = (None, WaitsFor.GAP, WaitsFor.SLOT, WaitsFor.QUIET)
_END_OF_NIGHT = (WaitsFor.OFF_PEAK, WaitsFor.OWN_HOURS, WaitsFor.DAILY_BUDGET)


@dataclass
class NightUpdates:
    """Makes the automatic updates.

    Each `advance` changes one task of each base, which causes the next call.
    """

    _workspaces: Workspaces
    _overview: Overview
    _agents: Agents
    _events: Events
    _rechecker: Rechecker

    def __post_init__(self) -> None:
        self._records = self._workspaces.branch_records
        self._turn = asyncio.Lock()
        self._relocked_in_vain: dict[str, str] = {}
        self.is_busy = False

    async def advance(self) -> None:
        async with self._turn:
            for task_id in await threads.writing.run(self._withdraw_late_updates):
                self._events.emit(Topic.TASK, task_id)
            if not self._workspaces.checker.config.settings.queue.resolve_conflicts:
                return
            for group in await threads.reading.run(groups, self._records):
                # The user has changed something meanwhile, and that leads to another call.
                with suppress(WrongState):
                    await self._advance(group)

    async def _advance(self, group: Group) -> None:
        if await threads.reading.run(self._is_being_updated, group):
            return
        joint = await self._rechecker.latest(group)
        if joint is None:
            # The base has moved. By day the user commits often, so the check then waits to be asked for.
            if await threads.reading.run(self._may_start, group.tasks[0]):
                self._rechecker.start(group)
            return
        out = [] if joint["problem"] else [one["task"] for one in (*joint["conflicts"], *joint["broken"])]
        for task in group.tasks:
            if task.id in out and await threads.folders.run(self._may_change, task):
                clash = await threads.folders.run(clash_of, self._records, task, joint)
                self.is_busy = True
                try:
                    has_changed = await self._update(group, task, clash)
                finally:
                    self.is_busy = False
                if has_changed:
                    self._events.emit(Topic.TASK, task.id)
                    return

    async def _update(self, group: Group, task: Task, clash: Clash) -> bool:
        """Updates the task's lock files, or queues it for its agent. Returns whether it did either."""
        inputs = await threads.folders.run(self._inputs, task, clash)
        async with self._workspaces.checker.session(group.tasks) as session:
            if are_lock_files(clash.files) and self._relocked_in_vain.get(task.id) != inputs:
                relocked = await Relocking(self._records, session, task, clash).run()
                if relocked:
                    await self._change(
                        task, partial(put_on_branch, self._records, clash=clash, relocked=relocked)
                    )
                    return True
                self._relocked_in_vain[task.id] = inputs
            if not await threads.reading.run(self._may_ask_agent, task, inputs):
                return False
            if clash.breakage:
                clash = replace(clash, under=await self._partners(session, group, task, clash.under))
        await self._change(
            task, partial(queue_for_agent, self._records, clash=clash, by="night", inputs=inputs)
        )
        return True

    async def _partners(
        self, session: CheckSession, group: Group, task: Task, earlier: Sequence[str]
    ) -> Sequence[str]:
        """Finds the fewest earlier tasks with which this one fails, to update it on those alone."""

        async def fails_with(others: Sequence[str]) -> bool:
            try:
                tasks, commit = await threads.folders.run(self._merged, task, others)
            except Conflict:
                return False
            results = await session.results(commit, group.checks_for(tasks), until_failure=True)
            return any(result["result"] == Result.FAILED for result in results)

        passing = -1
        failing = len(earlier)
        while failing - passing > 1:
            middle = (passing + failing) // 2
            if await fails_with(earlier[:middle]):
                failing = middle
            else:
                passing = middle
        last = earlier[:failing][-1:]
        return last if await fails_with(last) else earlier[:failing]

    def _merged(self, task: Task, others: Sequence[str]) -> tuple[list[Task], str]:
        repository = self._records.repository(task)
        tasks = self._records.with_ancestors([on_top_of(task, others)])
        works = [work_to_accept(one, repository) for one in tasks]
        return tasks, landing.stack(repository, works, tip_to_land_on(repository, tasks))[task.id]

    async def _change(self, seen: Task, change: Callable[[Task], Task]) -> None:
        """Makes the change under the lock, unless the user has used the branch meanwhile."""

        def locked() -> None:
            with self._records.lock(seen):
                task = self._records.store.get(seen.id)
                if branch_of(task).tip == branch_of(seen).tip and self._may_change(task):
                    change(task)

        await threads.folders.run(locked)

    def _may_change(self, task: Task) -> bool:
        """Whether the branch is finished work that the user is not using."""
        branch = branch_of(task)
        if task.status != Status.DONE or task.review != Review.PENDING or is_doubtful(task.evidence):
            return False
        if branch.published or branch.was_undone or branch.update_under_way:
            return False
        if branch.needs_edits or branch.needs_its_copy:
            return False
        with suppress(NightshiftError):
            repository = self._records.repository(task)
            name = branch.name or ""
            is_pushed = repository.git.text("for-each-ref", "--count=1", f"refs/remotes/*/{name}")
            return repository.tip(name) == branch.tip and not is_pushed and not repository.checkout_of(name)
        return False

    def _may_ask_agent(self, task: Task, inputs: str) -> bool:
        branch = branch_of(task)
        tonight = [moment for moment in branch.night_updates if moment > time.time() - _NIGHT_S]
        has_failed_on_these = branch.failed_update is not None and branch.failed_update.inputs == inputs
        if len(tonight) >= UPDATES_A_NIGHT or has_failed_on_these:
            return False
        return self._agents.converses(task.agent) and self._may_start(task)

    def _inputs(self, task: Task, clash: Clash) -> str:
        """Returns a key for the commits that an update would merge, so that a failed one is not repeated."""
        base_tip = self._records.repository(task).base_tip(branch_of(task).base)
        trees = [branch_of(one).tree or "" for one in [task, *self._records.among(clash.under)]]
        return " ".join(commit[:12] for commit in [base_tip, *trees])

    def _is_being_updated(self, group: Group) -> bool:
        others = (task for task in self._records.pending() if task.status in (*WAITING, Status.RUNNING))
        return any(
            branch_of(one).update_wanted and branch_of(one).foundation[:2] == group.key for one in others
        )

    def _may_start(self, task: Task) -> bool:
        return self._waits_for(task) in _BRIEF_WAITS

    def _waits_for(self, task: Task) -> WaitsFor | None:
        with self._overview.look() as views:
            wait = why_not_start(task, views.queue_state)
        return wait.cause if wait else None

    def _withdraw_late_updates(self) -> list[str]:
        """Cancels the updates that the night did not finish, so that their tasks can be reviewed."""
        late = [
            task.id
            for task in self._records.pending()
            if task.status in WAITING
            and branch_of(task).is_updated_unasked
            and self._waits_for(task) in _END_OF_NIGHT
        ]
        for task_id in late:
            self._records.store.change(task_id, partial(updates.withdrawn, now=time.time()))
        return late
