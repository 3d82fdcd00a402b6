"""`--after`: tasks that wait for others, and build on their work. Every call blocks."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Protocol, cast

from sqlmodel import Session, col, func, select

from nightshift_desktop.errors import BadInput, NightshiftError, WrongState
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.queue.order import Order
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.queries import find_task
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import STOPPED, WAITING, Status
from nightshift_desktop.tasks.waits import WaitsFor
from nightshift_desktop.text.language import tr

_HAS_PARENTS = (col(Task.status).in_(WAITING), func.json_array_length(Task.after) > 0)
_BRANCH_PARENTS = func.json_array_length(Task.branch, "$.parents")


class Parent(Protocol):
    """What is read of a task that another comes after."""

    id: str
    status: str
    result: str | None
    review: str
    rolled_back: bool
    left_open_at: float | None


def why_not_ready(parent: Parent) -> WaitsFor | None:
    """Why a parent cannot be built on yet. One that was accepted can, however it ended."""
    # Work that was left open, as on a full disk, is not on its branch yet.
    if parent.status not in STOPPED or parent.left_open_at is not None:
        return WaitsFor.PARENT
    if parent.review == Review.DISCARDED or parent.rolled_back:
        return WaitsFor.PARENT_DISCARDED
    if parent.review == Review.ACCEPTED:
        return None
    if parent.result == TaskResult.QUESTION:
        return WaitsFor.PARENT_ASKS
    if parent.status != Status.DONE or parent.result == TaskResult.GAVE_UP:
        return WaitsFor.PARENT_FAILED
    return None


def parents_named(session: Session, order: Order) -> list[Task]:
    """The tasks in the order's `after`. Raises BadInput for an id that names none."""
    parents = [find_task(session, prefix) for prefix in order.after]
    return list({parent.id: parent for parent in parents}.values())


def following(order: Order, parents: Sequence[Task], folder: Path) -> Order:
    """Gives an order a branch on its parents' base, if they have one and it does not say otherwise."""
    built_on = _on_branches_in(parents, folder)
    if not built_on or order.delivery == "in-place" or order.target.session_id:
        return order
    bases = {branch_of(parent).named_base for parent in built_on} | ({order.base} if order.base else set())
    return order.model_copy(update={"delivery": "branch", "base": only_base(bases)})


def only_base(bases: set[str]) -> str:
    """The one base of a chain. Raises BadInput if there are several."""
    if len(bases) > 1:
        cause = tr("Tasks that build on each other need the same base, and these have several: {bases}.")
        remedy = tr("Leave out --base, or give --after only tasks with the same base.")
        raise BadInput(cause.format(bases=", ".join(sorted(bases))), remedy)
    return next(iter(bases))


def link(task: Task, parents: Sequence[Task]) -> None:
    """Fills in a draft. It starts from the work of those on a branch in its repository."""
    task.after = [parent.id for parent in parents]
    if task.branch is not None and parents:
        built_on = _on_branches_in(parents, Path(task.folder))
        task.branch = replace(task.branch, parents=[parent.id for parent in built_on])


def refuse_circle(session: Session, task_id: str, after: Sequence[str]) -> None:
    """Raises BadInput if any task in `after` waits, however indirectly, for this one."""
    pending = list(after)
    seen = set(pending)
    while pending:
        current = pending.pop()
        if current == task_id:
            cause = tr("That would make a cycle, in which task {id} waits for itself.").format(id=task_id)
            raise BadInput(cause, tr("Choose a task that does not come after it."))
        unseen = set(session.exec(select(Task.after).where(Task.id == current)).first() or ()) - seen
        seen |= unseen
        pending += unseen


def refuse_if_awaited(session: Session, task_id: str) -> None:
    task = find_task(session, task_id)
    if task.id in awaited_ids(session):
        cause = tr("Other tasks wait for “{title}”.").format(title=title_of(task.prompt))
        raise WrongState(cause, tr("Edit or remove them first."))


def awaited_ids(session: Session) -> set[str]:
    """The tasks that some waiting task comes after."""
    return {
        parent_id for after in session.exec(select(Task.after).where(*_HAS_PARENTS)) for parent_id in after
    }


def without_needed_parents(session: Session, leaving: Sequence[str]) -> list[str]:
    """Those of these tasks that no other task comes after or builds on, however indirectly."""
    has_parents = func.json_array_length(Task.after) + func.coalesce(_BRANCH_PARENTS, 0) > 0
    rows = session.exec(select(Task.id, Task.after, col(Task.branch)).where(has_parents))
    parents = {child: [*after, *(branch.parents if branch else ())] for child, after, branch in rows}
    needed = parents.keys() - set(leaving)
    pending = list(needed)
    while pending:
        unseen = set(parents.get(pending.pop(), ())) - needed
        needed |= unseen
        pending += unseen
    return [task_id for task_id in leaving if task_id not in needed]


def unready_parents(session: Session) -> dict[str, WaitsFor]:
    """For each awaited task that cannot be built on yet, why not."""
    awaited = awaited_ids(session)
    if not awaited:
        return {}
    columns = [getattr(Task, name) for name in Parent.__annotations__]
    rows = cast(list[Parent], list(session.exec(select(*columns).where(col(Task.id).in_(awaited)))))
    found = {parent.id: why_not_ready(parent) for parent in rows}
    reasons = {parent_id: found.get(parent_id, WaitsFor.PARENT_DISCARDED) for parent_id in awaited}
    return {parent_id: reason for parent_id, reason in reasons.items() if reason}


def awaited_updates(session: Session) -> dict[str, str]:
    """For each task that waits to be updated on top of one that has not ended, that one."""
    has_begun = (col(Task.workdir).is_not(None), col(Task.started_at).is_not(None))
    unfinished = select(Task.id, col(Task.branch)).where(col(Task.status).not_in(STOPPED), *has_begun)
    branches = dict(session.exec(unfinished).all())
    return {
        task_id: parent
        for task_id, branch in branches.items()
        if branch and branch.update_wanted
        for parent in branch.parents
        if parent in branches
    }


def _on_branches_in(parents: Sequence[Task], folder: Path) -> list[Task]:
    on_branches = [parent for parent in parents if parent.branch is not None]
    try:
        root = str(Repository.find(folder).main_root) if on_branches else None
    except NightshiftError:
        return []
    return [parent for parent in on_branches if branch_of(parent).repository == root]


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
    """Gives a child the base and the parents that it now builds on. True if that changed anything."""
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
    remote_base = branch.remote_base if base == branch.base else None
    child.branch = replace(branch, base=base, remote_base=remote_base, parents=list(bases), from_commit=None)
    return True


def _refuse_parting(task: Task, draft: Task, child: Task) -> None:
    """Raises WrongState if the edit would leave one of the two on a branch and the other in place."""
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
