"""Keeps the ignored files that a task made, and adds them to its branch or saves them."""

import filecmp
import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.ignored_files import has_room, paths_to_bring
from nightshift_desktop.copies.private_copy import PrivateCopy, remove_tree
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.git.commits import changed_paths, named, new_commit, scratch_index
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, nul_separated
from nightshift_desktop.git.repository import Repository, unused_name
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import unwritable
from nightshift_desktop.workspaces.branch.records import BranchRecords

# Past either limit the files are not moved, and the copy stays.
MAX_KEPT_BYTES = 100 * 1024**2
MAX_KEPT_FILES = 1000


class KeptFiles:
    """One task's kept files. Each is either in its copy or in `folder`, so any step can be repeated.

    Every call blocks, and needs the copy's lock.
    """

    def __init__(self, records: BranchRecords, task_id: str) -> None:
        self.folder = records.home.kept / task_id
        self.copies_folder = records.home.kept / f"{task_id}-copies"
        self._records = records
        self._task_id = task_id

    def take_from(self, copy: PrivateCopy, whatever_the_size: bool = False) -> Task:
        """Moves the ignored files out of the copy, if they are within the limits, and records them."""
        sizes = copy.ignored_files_made()
        fits = len(sizes) <= MAX_KEPT_FILES and sum(sizes.values()) <= MAX_KEPT_BYTES
        if not (fits or whatever_the_size):
            return self.record(in_copy=list(sizes))
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        for path in sizes:
            self._make_room(path)
            _move(copy.root / path, self.folder / path)
        return self.record()

    def put_back(self, copy: PrivateCopy) -> None:
        """Moves the kept files back into the copy for a reply. One whose path is now tracked is not moved."""
        for path in self._paths():
            is_brought_again = path in copy.state.not_made and (copy.root / path).resolve().is_relative_to(
                copy.root.resolve()
            )
            if is_brought_again or has_room(copy.root, path):
                _move(self.folder / path, copy.root / path)

    def record(self, in_copy: Sequence[str] = ()) -> Task:
        """Records the task's kept files: those in `folder`, and those that are still `in_copy`."""
        paths = sorted({*self._paths(), *in_copy})[:MAX_KEPT_FILES]
        task = self._records.store.get(self._task_id)
        return self._records.note(task, kept_files=paths, kept_in_copy=bool(in_copy))

    def add_to_branch(self, wanted: Sequence[str]) -> Task:
        """Commits the wanted files.

        By default that is all, except those copied from the checkout, such as .env.
        """
        with self._records.lock(self._records.store.get(self._task_id)):
            task = self._records.store.get(self._task_id)
            branch = branch_of(task)
            if not branch.is_open or not branch.name or not branch.start:
                cause = tr("Task {id} has no branch.").format(id=task.id)
                raise WrongState(cause, tr("Save the files instead."))
            repository = self._records.repository(task)
            paths = self._chosen(wanted) if wanted else self._not_brought(task, repository)
            name = branch.name if branch.has_work else unused_name(branch.name, repository.branches())
            repository.require_not_checked_out(name)
            old = repository.tip(name)
            parent = old or branch.tip or branch.start
            commit = self._commit(repository, parent, paths)
            repository.pin(task.id, "tip", commit)
            repository.move_branch(name, commit, old)
            self._records.record_work(task, repository, name=name, tip=commit)
            for path in changed_paths(repository.git, parent, commit):
                (self.folder / path).unlink(missing_ok=True)
            return self.record()

    def save(self, destination: Path, wanted: Sequence[str]) -> None:
        """Copies the wanted files, or all, to the same paths under the destination. It overwrites nothing."""
        paths = [
            path for path in self._chosen(wanted) if not _is_same(self.folder / path, destination / path)
        ]
        if taken := [path for path in paths if not has_room(destination, path)]:
            cause = tr("{folder} already has {files}, so nothing was saved.")
            raise WrongState(
                cause.format(folder=destination, files=named(taken)), tr("Choose another folder.")
            )
        try:
            for path in paths:
                (destination / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.folder / path, destination / path, follow_symlinks=False)
        except OSError as error:
            raise unwritable(destination, error) from None

    def remove(self) -> None:
        remove_tree(self.folder)
        remove_tree(self.copies_folder)

    def _paths(self) -> list[str]:
        found = []
        for parent, folders, files in os.walk(self.folder):
            links = [name for name in folders if Path(parent, name).is_symlink()]
            found += [Path(parent, name).relative_to(self.folder).as_posix() for name in files + links]
        return sorted(found)

    def _make_room(self, path: str) -> None:
        """Removes what an earlier run left in the way of this one's file, so that no link is followed."""
        for parent in reversed(Path(path).parents[:-1]):
            if (self.folder / parent).is_symlink() or (self.folder / parent).is_file():
                (self.folder / parent).unlink()
        if (self.folder / path).is_dir() and not (self.folder / path).is_symlink():
            remove_tree(self.folder / path)

    def _chosen(self, wanted: Sequence[str]) -> list[str]:
        by_name = {shown(path): path for path in self._paths()}
        if not by_name:
            raise WrongState(tr("Task {id} has no kept files.").format(id=self._task_id))
        if unknown := [name for name in wanted if name not in by_name]:
            cause = tr("Task {id} did not keep {files}.").format(id=self._task_id, files=named(unknown))
            raise BadInput(cause, tr("Name the files as `nightshift diff` does."))
        return [by_name[name] for name in wanted or by_name]

    def _not_brought(self, task: Task, repository: Repository) -> list[str]:
        """Lists the kept files that were not copied from the user's checkout.

        Those others may hold secrets.
        """
        patterns = Contract.model_validate(task.contract).delivery.brought
        brought = paths_to_bring(repository, patterns, branch_of(task).subfolder)
        everything = self._chosen(())
        paths = [
            path
            for path in everything
            if not (os.path.lexists(repository.root / path) and any(map(Path(path).is_relative_to, brought)))
        ]
        if not paths:
            cause = tr("{files} came from your checkout, and may hold secrets.").format(
                files=named(everything)
            )
            raise WrongState(cause, tr("Save the files instead."))
        return paths

    def _commit(self, repository: Repository, parent: str, paths: Sequence[str]) -> str:
        git = replace(repository.as_user, folder=self.folder)
        git = git.with_variables(GIT_DIR=str(repository.git_dir), GIT_WORK_TREE=str(self.folder))
        with scratch_index(git) as scratch:
            scratch.run("read-tree", parent)
            scratch.run(
                "update-index", "--add", "-z", "--stdin", feed=nul_separated(paths), limit_s=LONG_TIME_LIMIT_S
            )
            tree = scratch.text("write-tree")
        return new_commit(git, tree, [parent], f"Add {named(paths)}")


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _is_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)
