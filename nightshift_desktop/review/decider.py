"""Runs each decision under the repository's lock, after noticing what the user has done with git."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review import undoing
from nightshift_desktop.review.decisions import refusal
from nightshift_desktop.review.joint_check import Group, groups
from nightshift_desktop.review.outside_changes import OutsideChanges
from nightshift_desktop.review.stack import settling
from nightshift_desktop.review.try_copies import TryCopies
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.workspaces.catalog import Workspaces

_Result = TypeVar("_Result")


@dataclass
class Decider:
    """Runs decisions on tasks as they are at that moment. Use it on the loop."""

    _workspaces: Workspaces
    _events: Events
    _try_copies: TryCopies

    def __post_init__(self) -> None:
        self._records = self._workspaces.branch_records
        self._outside_changes = OutsideChanges(self._records)

    async def decide(self, task_id: str, decide: Callable[[Task], _Result]) -> _Result:
        """Calls `decide` under the lock, with the stopped task as it is once the lock is held."""
        records = self._records

        def locked() -> _Result:
            with records.lock(records.store.get(task_id)):
                undoing.recover(self._workspaces)
                task = records.store.get(task_id)
                reviewing.require_stopped(TaskState.of(task))
                if task.branch and not records.is_lost(task):
                    workspace = self._workspaces.of(task)
                    with workspace.alone():
                        workspace.finish_if_left_open()
                    self._try_copies.take_commits(wait_s=0)
                    self._outside_changes.look_at(task)
                    settling.settle_repository(self._workspaces, task)
                return decide(records.store.get(task.id))

        result = await threads.folders.run(locked)
        await threads.folders.run(self._try_copies.tidy)
        return result

    async def each(
        self, task_ids: Sequence[str], decide: Callable[[Task], Awaitable[list[DecisionView]]]
    ) -> list[DecisionView]:
        """Decides about each task in turn. An error becomes a refusal of that task alone."""
        decisions: dict[str, DecisionView] = {}
        for task in await self.tasks(task_ids):
            if task.id in decisions:
                continue
            try:
                decisions |= {one["id"]: one for one in await decide(task)}
            except NightshiftError as error:
                decisions[task.id] = refusal(task, error)
        return list(decisions.values())

    async def tasks(self, task_ids: Sequence[str]) -> list[Task]:
        """Reads all the tasks at once, so that a mistyped id stops a command before it changes anything."""
        return [await threads.reading.run(self._records.store.get, task_id) for task_id in task_ids]

    async def groups(self, cwd: str | None) -> list[Group]:
        """The finished branches of each base in the folder's repository, or in every repository."""
        found = await threads.reading.run(groups, self._records)
        if cwd is None:
            return found
        root = await threads.folders.run(lambda: Repository.find(existing_folder(cwd)).main_root)
        return [group for group in found if Path(group.folder) == root]

    def announce(self, decisions: list[DecisionView]) -> list[DecisionView]:
        """Tells listeners that these tasks have changed."""
        for one in decisions:
            self._events.emit(Topic.TASK, one["id"])
        return decisions

    def have_refs_changed(self) -> bool:
        """Whether git has written to a branch that `notice` follows. Blocks."""
        return self._outside_changes.have_refs_changed() or self._try_copies.have_new_commits()

    async def notice(self) -> None:
        """Records which branches were merged, deleted or committed on by hand."""
        with suppress(StoreError):
            await threads.folders.run(self._try_copies.take_commits, wait_s=0)
            changed = await threads.folders.run(undoing.recover, self._workspaces)
            changed += await threads.folders.run(self._outside_changes.look_everywhere)
            for task_id in changed:
                self._events.emit(Topic.TASK, task_id)
            await self.settle_updates()

    async def settle_updates(self) -> None:
        """Keeps or takes back each update that has ended."""
        for task_id in await threads.folders.run(settling.settle_everywhere, self._workspaces):
            self._events.emit(Topic.TASK, task_id)
