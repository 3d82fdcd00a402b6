"""The versions that a task had before its updates, and the way back to one.

Every call blocks, and is made with the repository's lock held.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from nightshift_desktop.contract.journal import Journal, Kind, written
from nightshift_desktop.contract.journal_entries import AcceptanceEntry
from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.commits import Conflict, put_on
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.store.branch import Update, Version
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.lifecycle import updates
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.store import apply_event
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work


def current_version(records: BranchRecords, task: Task) -> Version:
    results = written(Journal(records.database, task.id).entries(), AcceptanceEntry)
    return updates.version_of(TaskState.of(task), results[-1].number if results else None)


def version_before(task: Task, repository: Repository, index: int) -> Version | None:
    """The work without this update and the later ones, but with what the user or a reply added since.

    None if those additions do not fit on it.
    """
    git = repository.as_user
    work = whole_work(task)
    undone = branch_of(task).updates[index:]
    version = undone[0].earlier
    ends = [*(update.earlier.tip for update in undone[1:]), work.tip]
    for update, end in zip(undone, ends, strict=True):
        is_in_branch = update.tip is not None and git.is_ancestor(update.tip, end)
        if not is_in_branch and not git.is_ancestor(update.earlier.tip, end):
            return None
        added = replace(
            work, start=update.tip if update.tip and is_in_branch else update.earlier.tip, tip=end
        )
        try:
            version = replace(version, tip=put_on(git, added, version.tip))
        except Conflict:
            return None
    return version


def go_back(records: BranchRecords, task: Task, index: int, version: Version) -> Task:
    """Puts the branch and the task back. The updated commits stay under a ref. It may be repeated."""
    repository = records.repository(task)
    branch = branch_of(task)
    assert branch.name and branch.tip
    if branch.tip != version.tip:
        repository.require_not_checked_out(branch.name)
        repository.pin(task.id, f"was-{branch.tip}", branch.tip)
        repository.move_branch(branch.name, version.tip, branch.tip)
        repository.pin(task.id, "tip", version.tip)
    task = records.record_work(task, repository, start=version.start, tip=version.tip)
    journal = Journal(records.database, task.id)
    if branch_of(task).tree == version.checked_tree:
        for result in written(journal.entries(), AcceptanceEntry):
            if result.number == version.acceptance_entry:
                journal.add(Kind.ACCEPTANCE, result.data)
    return records.store.change(task.id, partial(updates.taken_back, index=index, version=version))


def first_outdated(records: BranchRecords, task: Task) -> int | None:
    """The first update that was made on work which the user has since discarded or undone."""
    for index, update in enumerate(branch_of(task).updates):
        if any(other.review == Review.DISCARDED for other in records.among(update.made_on)):
            return index
        if any(other.review != Review.ACCEPTED for other in records.among(update.landed)):
            return index
    return None


def with_own_ancestors(records: BranchRecords, tasks: Sequence[Task]) -> set[str]:
    """The ids of the tasks and of those that they were queued after, but of none that an update added."""
    found: set[str] = set()
    pending = list(tasks)
    while pending:
        task = pending.pop()
        if task.id not in found:
            found.add(task.id)
            pending += records.among(task.branch.own_parents if task.branch else ())
    return found


def only_updated_on(records: BranchRecords, tasks: Sequence[Task], named: Sequence[Task]) -> list[str]:
    """The ids of the tasks that are not named, and were not queued after any that is."""
    ids = {task.id for task in named}
    others = [task for task in tasks if task.branch and task.id not in ids]
    return [task.id for task in others if ids.isdisjoint(with_own_ancestors(records, [task]))]


def in_stack_order(records: BranchRecords, tasks: Sequence[Task]) -> list[str]:
    """The tasks' ids. One that was updated on top of another comes after it."""
    ordered = []
    for task in tasks:
        is_stacked = task.branch is not None and bool(task.branch.updates)
        ordered += [one.id for one in records.with_ancestors([task])] if is_stacked else [task.id]
    ids = {task.id for task in tasks}
    return [task_id for task_id in dict.fromkeys(ordered) if task_id in ids]


class Selection:
    """What accepting some tasks lands. One that was updated on others comes in its earlier version."""

    def __init__(self, records: BranchRecords, chosen: Sequence[Task]) -> None:
        self._records = records
        self._chosen = chosen
        self._stack = records.with_ancestors(chosen)
        self._wanted = with_own_ancestors(records, chosen)
        self._earlier: dict[str, tuple[int, Version]] = {}
        self.tasks = [self._in_fitting_version(task) for task in self._stack if task.id in self._wanted]

    @property
    def has_earlier_versions(self) -> bool:
        return bool(self._earlier)

    def warning_for(self, task: Task) -> str | None:
        words = tr("Its version from before the update is merged, without {others}.")
        return words.format(others=_titles(self._left_out())) if task.id in self._earlier else None

    def needs_others(self) -> WrongState:
        """Returns the error for a task whose earlier version does not merge or pass without the others."""
        title = title_of(self._chosen[-1].prompt)
        cause = tr('"{title}" was updated on top of {others}, and cannot be merged without that work.')
        remedy = tr("Accept them together: nightshift accept {ids}")
        remedy = remedy.format(ids=" ".join(task.id for task in self._stack))
        if any(task.review == Review.DISCARDED for task in self._left_out()):
            remedy = tr("Run `nightshift update {id}` to have its agent remove the discarded work.")
            remedy = remedy.format(id=self._chosen[-1].id)
        return WrongState(cause.format(title=title, others=_titles(self._left_out())), remedy)

    def put_branches_back(self) -> None:
        for task_id, (index, version) in self._earlier.items():
            go_back(self._records, self._records.store.get(task_id), index, version)

    def _left_out(self) -> list[Task]:
        return [task for task in self._stack if task.id not in self._wanted]

    def _in_fitting_version(self, task: Task) -> Task:
        """The task, or an unsaved copy of it in the last version that needs none of those left out."""
        index = _first_made_on(branch_of(task).updates, {other.id for other in self._left_out()})
        if index is None or not branch_of(task).has_work:
            return task
        repository = self._records.repository(task)
        version = version_before(task, repository, index)
        if version is None:
            raise self.needs_others()
        self._earlier[task.id] = (index, version)
        earlier = task.duplicate()
        tree = repository.git.tree_of(version.tip)
        earlier.branch = replace(branch_of(task), start=version.start, tip=version.tip, tree=tree)
        apply_event(earlier, partial(updates.taken_back, index=index, version=version))
        return earlier


def _first_made_on(made: Sequence[Update], task_ids: Collection[str]) -> int | None:
    return next((index for index, update in enumerate(made) if set(update.made_on) & set(task_ids)), None)


def _titles(tasks: Sequence[Task]) -> str:
    return ", ".join(f'"{title_of(task.prompt)}"' for task in tasks)
