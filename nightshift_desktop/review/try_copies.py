"""The copies in which the user tries a task's work, or fixes it by hand."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from nightshift_desktop.api_types import TryView
from nightshift_desktop.checker import preparing
from nightshift_desktop.checker.checkout import HolderLock
from nightshift_desktop.checker.environment import Environment, plan_environment
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy, is_ready, remove_copy
from nightshift_desktop.errors import NightshiftError, NotFound, WrongState
from nightshift_desktop.git.commits import Conflict, Work, named, new_commit, put_on
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.home import Home
from nightshift_desktop.review import landing
from nightshift_desktop.review.work import work_to_accept
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.atomic_write import write_atomically
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.retention import try_copy_may_go
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch.kept_files import KeptFiles
from nightshift_desktop.workspaces.branch.records import BranchRecords, tip_to_land_on
from nightshift_desktop.workspaces.branch.stranded import stranded_in
from nightshift_desktop.workspaces.catalog import Workspaces

PREFIX = "view-"
_JOINT_PREFIX = f"{PREFIX}all-"
_CONTENTS_FILE = ".nightshift-try.json"
_JOINT_BRANCH = "nightshift-together"


@dataclass(frozen=True)
class _Contents:
    """Whose work a copy holds, and the key of the environment that was made for it, if that succeeded."""

    tasks: list[str]
    environment: str | None = None

    @classmethod
    def of(cls, holder: Path) -> "_Contents":
        with suppress(FileNotFoundError):
            return cls(**json.loads((holder / _CONTENTS_FILE).read_bytes()))
        return cls([holder.name.removeprefix(PREFIX)])


@dataclass
class TryCopies:
    """Makes those copies, puts the commits made there on their branches, and removes them after review."""

    _workspaces: Workspaces

    def __post_init__(self) -> None:
        self._records = self._workspaces.branch_records
        self._seen: dict[str, object] = {}

    async def open(self, tasks: Sequence[Task], variables: Mapping[str, str], is_joint: bool) -> TryView:
        """A copy of one task's branch, or of the tasks as they would land. What is made in it is kept."""
        last = tasks[-1]
        branch = branch_of(last)
        group = hashlib.sha256(os.fsencode(f"{branch.repository}\0{branch.base}")).hexdigest()[:8]
        name = _JOINT_PREFIX + group if is_joint else PREFIX + last.id
        lock = HolderLock(self._records.home, name)
        if not await threads.folders.run(lock.take):
            raise WrongState(tr("Its copy is still being made."), tr("Try again in a moment."))
        thread = threads.Threads(name, 1)
        try:
            copy = await thread.run(_copy_named, self._records, name, last)
            commit = await thread.run(_commit_to_try, copy.repository, tasks, is_joint)
            problem = await self._bring_to(copy, commit, tasks, thread)
            return {
                "folder": str(copy.root / branch.subfolder),
                "tasks": [task.id for task in tasks],
                "branch": None if is_joint else branch.name,
                "variables": await thread.run(copy.variables, variables, branch.subfolder),
                "problem": problem,
            }
        finally:
            await thread.run(lock.discard)
            thread.close()

    def have_new_commits(self) -> bool:
        """Whether `take_commits` may find any, by file dates. Blocks."""
        return any(self._seen.get(name) != date for name, date in self._commit_dates().items())

    def take_commits(self, wait_s: float = -1) -> None:
        """Puts the commits that were made in each task's copy on its branch. Blocks."""
        for name, date in self._commit_dates().items():
            if self._seen.get(name) != date:
                # The lock's Timeout is an OSError. Whoever holds it is deciding, and looks first.
                with suppress(OSError):
                    # `accept` says why, if they cannot join.
                    with suppress(NightshiftError):
                        task = self._records.store.get(name.removeprefix(PREFIX))
                        with self._records.lock(task, wait_s):
                            _take_commits(self._records, task)
                    self._seen[name] = date

    def tidy(self) -> None:
        """Removes each copy that may go. Blocks."""
        for name in self._names():
            lock = HolderLock(self._records.home, name)
            if lock.take():
                with suppress(NightshiftError, OSError):
                    self._remove_if_it_may_go(name)
                lock.discard()

    def why_it_stays(self, task_id: str) -> str | None:
        """Explains why a reviewed task's copy was not removed. None if it was. Blocks."""
        home = self._records.home
        words = tr("The copy in {folder} is kept, because you have edited it.")
        return (
            words.format(folder=home.copies / f"{PREFIX}{task_id}") if has_try_copy(home, task_id) else None
        )

    async def _bring_to(
        self, copy: PrivateCopy, commit: str, tasks: Sequence[Task], thread: threads.Threads
    ) -> str | None:
        """Makes or updates the copy so that it has the commit. Returns a problem to show the user, if any."""
        last = tasks[-1]
        branch = branch_of(last)
        contract = Contract.model_validate(last.contract)
        environment = await thread.run(plan_environment, copy.repository, commit, branch.subfolder, contract)
        contents = _Contents([task.id for task in tasks], environment.key)
        if copy.is_ready:
            is_behind = await thread.run(_is_behind, copy, commit)
            if await thread.run(_holds_edits, copy):
                return tr("You have edited it, so it was not updated.") if is_behind else None
            # One that the user has committed in may be open in their editor, so it is not made again.
            if not is_behind and _Contents.of(copy.holder).environment:
                await thread.run(
                    _note_contents, copy, _Contents(contents.tasks, _Contents.of(copy.holder).environment)
                )
                return None
            if _Contents.of(copy.holder).environment == environment.key and not contract.delivery.setup:
                await thread.run(_switch, copy, commit, contents)
                return None
            await thread.run(self._keep_ignored_files, copy, last)
        state = CopyState(commit, _JOINT_BRANCH if copy.owner != last.id else branch.name or _JOINT_BRANCH)
        await thread.run(preparing.make_copy, copy, state, branch.base, branch.subfolder, environment)
        problem = await self._install(copy, tasks, environment, contract.delivery.setup, thread)
        await thread.run(copy.keep_out_new_files)
        await thread.run(_switch, copy, commit, _Contents(contents.tasks) if problem else contents)
        return problem

    async def _install(
        self,
        copy: PrivateCopy,
        tasks: Sequence[Task],
        environment: Environment,
        setup: str,
        thread: threads.Threads,
    ) -> str | None:
        """Installs dependencies and runs the set-up in the sandbox, since the work is not accepted yet."""
        if not (environment.installations or setup):
            return None
        checker = self._workspaces.checker
        last = tasks[-1]
        subfolder = branch_of(last).subfolder
        variables = await thread.run(copy.variables, self._records.environment(last), subfolder)
        try:
            sandbox = await thread.run(
                checker.sandboxes.for_task, last, copy.root, variables, merged_with=tasks
            )
            runner = Runner(copy.root / subfolder, variables, copy.holder.name).inside(sandbox)
            preparation = checker.preparation(copy, subfolder, runner, thread)
            await preparation.install(environment.installations)
            await preparation.set_up(setup)
        except (preparing.Unprepared, NightshiftError) as trouble:
            return tr("Its dependencies could not be installed, or its setup command failed: {error}").format(
                error=headline(str(trouble), 300)
            )
        return None

    def _remove_if_it_may_go(self, name: str) -> None:
        holder = self._records.home.copies / name
        tasks = []
        for task_id in _Contents.of(holder).tasks:
            with suppress(NotFound):
                tasks.append(self._records.store.get(task_id))
        if not is_ready(holder):
            remove_copy(holder)
        elif tasks and try_copy_may_go(tasks, holds_edits=False):
            copy = _copy_named(self._records, name, tasks[-1])
            if try_copy_may_go(tasks, _holds_edits(copy)):
                self._keep_ignored_files(copy, tasks[-1])
                clone.unpin(copy.repository, name)
                remove_copy(holder)

    def _keep_ignored_files(self, copy: PrivateCopy, task: Task) -> None:
        """Moves those that were made in the copy to the task's kept files."""
        kept = KeptFiles(self._records, task.id)
        if made := copy.ignored_files_made():
            kept.folder.parent.mkdir(mode=0o700, exist_ok=True)
            for path in made:
                place = kept.folder / "tried" / path
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(copy.root / path, place)
            if not branch_of(task).kept_in_copy:
                kept.record()

    def _names(self) -> list[str]:
        return [holder.name for holder in self._records.home.copies.glob(f"{PREFIX}*")]

    def _commit_dates(self) -> dict[str, object]:
        dates: dict[str, object] = {}
        for log in self._records.home.copies.glob(f"{PREFIX}*/*/.git/logs/HEAD"):
            holder = log.parents[3]
            if is_ready(holder) and not holder.name.startswith(_JOINT_PREFIX):
                with suppress(OSError):
                    dates[holder.name] = (log.stat().st_mtime_ns, log.stat().st_size)
        return dates


def has_try_copy(home: Home, task_id: str) -> bool:
    """Whether the task's copy is still there. It needs the task's refs."""
    return is_ready(home.copies / f"{PREFIX}{task_id}")


def why_not_taken(records: BranchRecords, task: Task) -> WrongState | None:
    """Why accepting the task would leave out something that the user has done in its copy. Blocks."""
    if not has_try_copy(records.home, task.id):
        return None
    copy = _copy_named(records, PREFIX + task.id, task)
    if edited := _uncommitted(copy):
        cause = tr("Its copy in {folder} has edits that you have not committed: {files}.")
        remedy = tr("Commit them there to include them, or delete them.")
        return WrongState(cause.format(folder=copy.root, files=named(edited)), remedy)
    if _latest_commit(copy) != copy.state.floor:
        cause = tr(
            "Your commits in {folder} could not be added to its branch, which has changed or is checked out."
        )
        remedy = tr("Cherry-pick them onto {branch}, then remove them from the copy.")
        return WrongState(cause.format(folder=copy.root), remedy.format(branch=branch_of(task).name))
    return None


def require_all_taken(records: BranchRecords, tasks: Sequence[Task]) -> None:
    for task in tasks:
        if reason := why_not_taken(records, task):
            raise reason


def _copy_named(records: BranchRecords, name: str, task: Task) -> PrivateCopy:
    owner = name if name.startswith(_JOINT_PREFIX) else task.id
    return PrivateCopy(records.repository(task), real_path(records.home.copies) / name, owner)


def _commit_to_try(repository: Repository, tasks: Sequence[Task], is_joint: bool) -> str:
    if not is_joint:
        return branch_of(tasks[-1]).tip or ""
    works = [work_to_accept(task, repository) for task in tasks]
    return landing.stack(repository, works, tip_to_land_on(repository, tasks))[tasks[-1].id]


def _take_commits(records: BranchRecords, task: Task) -> None:
    """Puts the copy's new commits on the task's branch. `OutsideChanges` then records them."""
    branch = branch_of(records.store.get(task.id))
    copy = _copy_named(records, PREFIX + task.id, task)
    repository = copy.repository
    floor = copy.state.floor
    latest = _latest_commit(copy)
    current = repository.tip(branch.name or "")
    if latest == floor or not branch.has_work or not branch.name or current is None:
        return
    repository.require_not_checked_out(branch.name)
    clone.send(repository, copy.root, latest)
    git = repository.as_user
    joined = latest
    # A branch that has gone back to an earlier version must not get the later one again.
    if current != floor and not (git.is_ancestor(floor, current) and git.is_ancestor(current, latest)):
        # After an amend, only the difference from the floor is the user's.
        is_amended = not git.is_ancestor(floor, latest)
        tip = new_commit(git, git.tree_of(latest), [floor], "Correct by hand") if is_amended else latest
        try:
            joined = put_on(git, Work(task.id, title_of(task.prompt), floor, tip), current)
        except Conflict:
            return
    repository.pin(task.id, f"earlier/{current[:12]}", current)
    repository.pin(task.id, "copy", latest)
    repository.move_branch(branch.name, joined, current)
    copy.state.floor = latest
    copy.mark_ready()


def _latest_commit(copy: PrivateCopy) -> str:
    """Returns HEAD if it follows the tip of the copy's branch, and otherwise that tip."""
    tip = copy.git.commit_at(HEADS + copy.state.branch) or copy.state.floor
    head = copy.git.commit_at("HEAD")
    return head if head and copy.git.is_ancestor(tip, head) else tip


def _uncommitted(copy: PrivateCopy) -> list[str]:
    return [entry[3:] for entry in copy.git.fields("status", "--porcelain", "-z", "--no-renames")]


def _holds_edits(copy: PrivateCopy) -> bool:
    """Whether the user has made something in it that is on no branch of theirs."""
    has_commits = _latest_commit(copy) != copy.state.floor
    return has_commits or bool(_uncommitted(copy) or stranded_in(copy))


def _is_behind(copy: PrivateCopy, commit: str) -> bool:
    git = copy.repository.git
    return git.tree_of(commit) != git.tree_of(copy.state.floor)


def _switch(copy: PrivateCopy, commit: str, contents: _Contents) -> None:
    copy.repository.pin(copy.owner, "copy", commit)
    copy.switch(commit)
    copy.state.floor = commit
    _note_contents(copy, contents)
    copy.mark_ready()


def _note_contents(copy: PrivateCopy, contents: _Contents) -> None:
    write_atomically(copy.holder / _CONTENTS_FILE, json.dumps(asdict(contents)))
