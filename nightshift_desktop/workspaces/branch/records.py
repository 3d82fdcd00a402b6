"""Finds a branch task's repository, its copy and its work, and writes down what becomes of them."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlmodel import col, select

from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.api_types import ChangeView
from nightshift_desktop.contract.acceptance import tests_among
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NotFound, WrongState
from nightshift_desktop.evidence.change import Change
from nightshift_desktop.evidence.findings import Finding, stored_evidence
from nightshift_desktop.evidence.findings import Kind as FindingKind
from nightshift_desktop.git.changes import FileChange, changed_files
from nightshift_desktop.git.commits import Work, without_paths
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.home import Home
from nightshift_desktop.sandbox.enforcement import is_switched_on
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of, repository_of, title_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.tasks.tries import tries_in
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.private_files import files_with_secrets, has_secret_in_history

_MAX_LISTED_CHANGES = 2000


class BranchRecords:
    """Owns the `branch` column. Every call blocks."""

    def __init__(self, home: Home, config: ConfigFile, database: Database, store: TaskStore) -> None:
        self.home = home
        self.database = database
        self.store = store
        self._config = config
        self._locks: dict[str, FileLock] = {}

    def environment(self, task: Task) -> dict[str, str]:
        return task_environment(self._config.settings, task.environment)

    def repository(self, task: Task) -> Repository:
        """The checkout in which the task was added, or the main one if that worktree has been removed."""
        branch = branch_of(task)
        root = branch.checkout if os.path.exists(os.path.join(branch.checkout, ".git")) else branch.repository
        repository = Repository.at(Path(root), self.environment(task))
        is_sandboxed = is_switched_on(self._config.settings, task.agent)
        return replace(repository, sandboxes_copies=is_sandboxed, sandbox_scratch=self.home.attempts)

    def is_lost(self, task: Task) -> bool:
        """Whether its repository has been moved or deleted."""
        branch = branch_of(task)
        return not any(Path(root, ".git").exists() for root in (branch.checkout, branch.repository))

    @contextmanager
    def lock(self, task: Task, wait_s: float = -1) -> Iterator[None]:
        """Keeps other threads and processes from the branches and decisions of the task's repository.

        The thread that holds it may take it again. For work in place, it is the folder's.
        """
        name = hashlib.sha256(os.fsencode(repository_of(task))).hexdigest()[:16]
        lock = self._locks.setdefault(name, FileLock(self.home.locks / f"repository-{name}.lock"))
        with lock.acquire(timeout=wait_s):
            yield

    def note(self, task: Task, **facts: Any) -> Task:
        return self.store.change(task.id, partial(reviewing.branch_noted, **facts))

    def pending(self) -> list[Task]:
        """The branch tasks that have begun and are not yet reviewed, oldest first."""
        has_begun = (col(Task.workdir).is_not(None), col(Task.started_at).is_not(None))
        query = select(Task).where(Task.review == Review.PENDING, *has_begun).order_by(col(Task.created_at))
        with self.database.reading() as session:
            return list(session.exec(query))

    def among(self, task_ids: Iterable[str]) -> list[Task]:
        """Those of the tasks that are still in the history."""
        tasks = []
        for task_id in dict.fromkeys(task_ids):
            with suppress(NotFound):
                tasks.append(self.store.get(task_id))
        return tasks

    def with_ancestors(self, tasks: Iterable[Task]) -> list[Task]:
        """These tasks, each after the tasks that it builds on and that have not landed."""
        ordered: dict[str, Task] = {}
        entered: set[str] = set()
        stack = [(task, False) for task in reversed(list(tasks))]
        while stack:
            task, is_ready = stack.pop()
            if is_ready:
                ordered[task.id] = task
            elif task.id not in entered:
                entered.add(task.id)
                stack.append((task, True))
                stack += [(parent, False) for parent in reversed(self.parents(task))]
        return list(ordered.values())

    def parents(self, task: Task) -> list[Task]:
        """The task's parents whose work is not on the base.

        A parent that changed nothing stands for its own parents.
        """
        found: dict[str, Task] = {}
        pending = list(reversed(branch_of(task).parents))
        while pending:
            with suppress(NotFound):
                parent = self.store.get(pending.pop())
                if parent.branch is not None and parent.id not in found:
                    found[parent.id] = parent
                    pending += reversed(branch_of(parent).parents) if not branch_of(parent).tip else ()
        return [one for one in found.values() if branch_of(one).tip and not branch_of(one).landed_commit]

    def release_children(self, task: Task) -> None:
        """Detaches the children of a task that has landed, since its next work is no part of theirs."""
        for other in self.pending():
            branch = branch_of(other)
            if branch.start and task.id in branch.parents:
                self.note(other, parents=[one for one in branch.parents if one != task.id])

    def share_start(self, task: Task, start: str) -> None:
        """Makes the task's other tries start from the same commit, even if the base moves."""
        if task.group_id is None:
            return
        with self.database.reading() as session:
            siblings = [one for one in tries_in(session, task.group_id) if one.id != task.id]
        for sibling in siblings:
            branch = branch_of(sibling)
            is_alike = branch.foundation == branch_of(task).foundation
            if is_alike and branch.start is None and branch.from_commit is None:
                self.note(sibling, from_commit=start)

    def record_work(self, task: Task, repository: Repository, **facts: Any) -> Task:
        """Stores changed fields of the branch, and works out its tree and its changed files again."""
        branch = replace(branch_of(task), **facts)
        changes = []
        tree = None
        change = None
        if branch.start and branch.tip:
            whole = Work(task.id, title_of(task.prompt), branch.start, branch.tip)
            kept = without_paths(repository.as_user, whole, branch.left_out)
            changes = changed_files(repository.git, kept.start, kept.tip)
            tree = repository.git.tree_of(kept.tip)
            change = Change(repository.git, kept.start, kept.tip)
            facts["has_secret_in_history"] = has_secret_in_history(task, repository.git, kept)
        self.journal_changes(task, changes)
        added = sum(change.added or 0 for change in changes)
        removed = sum(change.removed or 0 for change in changes)
        noted = self.note(task, **facts, tree=tree, files=len(changes), added=added, removed=removed)
        if (noted.verdict, noted.evidence) != (task.verdict, task.evidence):
            journal = Journal(self.database, task.id)
            journal.add(Kind.ACCEPTANCE, {"checks": [], "deliverables": [], "result": "unverified"})
        if change and changes and noted.evidence is None:
            return self._flag_secrets(noted, change)
        return noted

    def _flag_secrets(self, task: Task, change: Change) -> Task:
        """Marks work that adds a secret as needing a look. Where checks pass, their evidence does that."""
        paths = files_with_secrets(task, change)
        if not paths:
            return task
        evidence = stored_evidence([Finding(FindingKind.SECRET, paths)])
        return self.store.change(task.id, lambda state: replace(state, evidence=evidence))

    def journal_changes(self, task: Task, changes: Sequence[FileChange]) -> None:
        """Lists the changed files for the brief."""
        listed = [change_view(change) for change in changes[:_MAX_LISTED_CHANGES]]
        tests = tests_among((change["path"] for change in listed), Contract.model_validate(task.contract))
        Journal(self.database, task.id).add(
            Kind.CHANGES, {"changes": listed, "total": len(changes), "tests": tests}
        )


def whole_work(task: Task) -> Work:
    branch = branch_of(task)
    if branch.start is None or branch.tip is None:
        raise WrongState(tr("Task {id} has left no branch.").format(id=task.id))
    return Work(task.id, title_of(task.prompt), branch.start, branch.tip, branch.message)


def tip_to_land_on(repository: Repository, tasks: Sequence[Task]) -> str:
    """The tip of the tasks' base or, if it is only behind, the latest commit that was fetched for one."""
    tip = repository.base_tip(branch_of(tasks[-1]).base)
    for fetched in filter(None, (branch_of(task).remote_tip for task in tasks)):
        if repository.git.is_ancestor(tip, fetched):
            tip = fetched
    return tip


def work_to_land(task: Task, repository: Repository) -> Work:
    """The task's work, without the files that the user left out."""
    return without_paths(repository.as_user, whole_work(task), branch_of(task).left_out)


def change_view(change: FileChange) -> ChangeView:
    return {
        "path": shown(change.path),
        "kind": change.kind,
        "oldPath": change.old_path and shown(change.old_path),
        "added": change.added,
        "removed": change.removed,
    }
