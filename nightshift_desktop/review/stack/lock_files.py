"""Updates a task whose only conflicts are in lock files, which their managers make again for no tokens."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nightshift_desktop.checker.checker import CheckSession
from nightshift_desktop.checker.managers import manager_of_lock_file
from nightshift_desktop.checker.results import checks_of
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.git.commits import TreeEntry, content_at, merge, new_commit, stored_file, with_entries
from nightshift_desktop.review.stack.updating import Clash, new_update, on_top_of
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.lifecycle import updates
from nightshift_desktop.workspaces.branch.closing import update_message
from nightshift_desktop.workspaces.branch.committing import update_target
from nightshift_desktop.workspaces.branch.opening import foundation
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work


@dataclass(frozen=True)
class Relocked:
    """The task's work on top of `start`, with these lock files made again."""

    start: str
    tip: str
    files: Sequence[str]


def are_lock_files(paths: Sequence[str]) -> bool:
    return bool(paths) and all(manager_of_lock_file(posixpath.basename(path)) for path in paths)


@dataclass
class Relocking:
    """Makes the merged commit, and changes no branch."""

    _records: BranchRecords
    _session: CheckSession
    _task: Task
    _clash: Clash

    async def run(self) -> Relocked | None:
        """Merges and regenerates the lock files.

        Returns None if that fails, or if the task's checks then do.
        """
        await threads.folders.run(self._merge)
        if not are_lock_files(self._conflicts):
            return None
        for path in self._conflicts:
            if not await self._relock(path):
                return None
        tip = await threads.folders.run(self._commit)
        results = await self._session.results(tip, checks_of([self._task]), until_failure=True)
        if any(result["result"] != Result.PASSED for result in results):
            return None
        return Relocked(self._start, tip, self._conflicts)

    def _merge(self) -> None:
        repository = self._records.repository(self._task)
        git = repository.as_user
        work = whole_work(self._task)
        under = foundation(self._records, on_top_of(self._task, self._clash.under), repository)
        self._git = git
        self._start = update_target(git, work.start, under)
        self._tree, self._conflicts = merge(git, git.tree_of(self._start), [self._start], work.tip)
        self._files: dict[str, TreeEntry] = {}
        for path in self._conflicts:
            self._set(path, content_at(git, self._start, path))

    async def _relock(self, path: str) -> bool:
        """Starts from the stack's lock file, or from the task's if that only raised some versions."""
        for side in (self._start, whole_work(self._task).tip):
            before = await threads.folders.run(content_at, self._git, side, path)
            await threads.folders.run(self._set, path, before)
            commit = await threads.folders.run(self._commit)
            after = await self._session.lock_file_made_again(commit, self._task, path) if before else None
            if after is None:
                return False
            # With no change, the other side's change to the lock file would be lost.
            if after != before:
                await threads.folders.run(self._set, path, after)
                return True
        return False

    def _set(self, path: str, content: bytes) -> None:
        self._files[path] = stored_file(self._git, content)

    def _commit(self) -> str:
        tree = with_entries(self._git, self._tree, self._files)
        message = update_message(branch_of(self._task).base, self._clash.under)
        return new_commit(self._git, tree, [whole_work(self._task).tip, self._start], message)


def put_on_branch(records: BranchRecords, task: Task, clash: Clash, relocked: Relocked) -> Task:
    """Moves the task's branch to the relocked commit. Blocks, and needs the lock.

    If a crash interrupts this, `settling` takes the update back.
    """
    repository = records.repository(task)
    branch = branch_of(task)
    update = replace(new_update(records, task, clash, "manager"), tip=relocked.tip)
    parents = branch_of(on_top_of(task, clash.under)).parents
    task = records.note(task, parents=parents, updates=[*branch.updates, update])
    repository.pin(task.id, "tip", relocked.tip)
    repository.move_branch(branch.name or "", relocked.tip, branch.tip)
    own_tip = relocked.tip if branch.own_tip == branch.tip else branch.own_tip
    records.record_work(task, repository, start=relocked.start, tip=relocked.tip, own_tip=own_tip)
    return records.store.change(task.id, lambda state: updates.settled(state, list(relocked.files)))
