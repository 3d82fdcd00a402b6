"""Keeps a chain whole when a task in it is edited. Every call blocks, inside the edit's transaction."""

from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

from sqlmodel import Session, col, func, select

from nightshift_desktop.errors import WrongState
from nightshift_desktop.queue.chains import only_base
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.status import WAITING
from nightshift_desktop.text.language import tr


def relink_children(session: Session, task: Task, draft: Task) -> None:
    """Links the tasks after `task` to what it is about to become. Raises if one would lose its work."""
    query = select(Task).where(col(Task.started_at).is_(None), func.json_array_length(Task.after) > 0)
    followers = {child.id: child for child in session.exec(query) if child.id != task.id}
    for child in followers.values():
        if task.id in child.after and child.status in WAITING:
            _refuse_parting(task, draft, child)
    changed = {task.id}
    parents_first = TopologicalSorter({child.id: child.after for child in followers.values()}).static_order()
    for child in (followers[one] for one in parents_first if one in followers):
        if changed.intersection(child.after):
            parents = {one: draft if one == task.id else session.get(Task, one) for one in child.after}
            if _relink(child, parents):
                changed.add(child.id)


def _relink(child: Task, parents: dict[str, Task | None]) -> bool:
    """Whether that changed anything."""
    if child.branch is None:
        return False
    branch = branch_of(child)
    bases = {
        parent_id: branch_of(parent).base
        for parent_id, parent in parents.items()
        if parent and parent.branch and branch_of(parent).repository == branch.repository
    }
    base = only_base(set(bases.values()) or {branch.base})
    if (base, list(bases)) == (branch.base, branch.parents):
        return False
    child.branch = replace(branch, base=base, parents=list(bases), from_commit=None)
    return True


def _refuse_parting(task: Task, draft: Task, child: Task) -> None:
    """In one repository, work in place is not on a branch, and work on a branch is not in the folder."""
    was_alike = (task.branch is None) == (child.branch is None)
    is_alike = (draft.branch is None) == (child.branch is None)
    if not was_alike or is_alike:
        return
    on_branch, in_place = (child, draft) if child.branch else (draft, child)
    if Path(in_place.folder).is_relative_to(branch_of(on_branch).checkout):
        cause = tr("“{title}” comes after this task, and would no longer start from its work.")
        remedy = tr("Change that task first: `nightshift edit {id} {option}`.")
        option = "--branch" if draft.branch else "--in-place"
        raise WrongState(
            cause.format(title=title_of(child.prompt)), remedy.format(id=child.id, option=option)
        )
