"""Brings a task up to date on top of those that it clashes with. What is said to its agent is English.

Every call blocks. Those that change a task are made with the repository's lock held.
"""

import posixpath
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlmodel import col, select

from nightshift_desktop.api_types import BreakageView, TogetherView
from nightshift_desktop.checker.managers import manager_of_lock_file
from nightshift_desktop.git.commits import Work, changed_paths
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.git.safe_merge import has_safe_merge
from nightshift_desktop.review.decisions import require_branch
from nightshift_desktop.review.versions import current_version, first_outdated, with_own_ancestors
from nightshift_desktop.review.work import landed_work
from nightshift_desktop.store.branch import Dropped, Update, UpdatedBy
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.lifecycle import orders, reviewing, updates
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch.closing import drop_unreviewed
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work

_MERGED = (
    "Other work has been done since you began, on {base} or on other tasks' branches. It has just been "
    "merged into your folder. Resolve any conflict that `git status` lists, keeping the intent of both "
    "sides, and leave no conflict marker. Do not abort the merge, and do not rebase. You need not commit. "
    "Then make sure that the checks pass, and say briefly what you changed."
)
_OTHERS = "\n\nThe merge brings in these tasks. Their changes must stay:"
_OTHER = '\n- "{title}" changed {files}. Its summary: {answer}'
_LOCK_FILE = "\n\nDo not merge {path} by hand. Take one side, and make it again with `{command}`."
_BROKEN = "\n\nWith that work merged in, this check failed: {check}\n{output}"
_FILES_TOLD = 20
_ANSWER_TOLD = 600


@dataclass(frozen=True)
class Clash:
    """Why a task conflicts or fails in the joint check, and the tasks on top of which it must be updated."""

    under: Sequence[str]
    files: Sequence[str] = ()
    breakage: BreakageView | None = None


def clash_of(records: BranchRecords, task: Task, joint: TogetherView | None) -> Clash:
    """Finds the task's conflict or failure in the joint check, and queued updates of its files."""
    repository = records.repository(task)
    stack = records.among(joint["tasks"] if joint else ())
    clash = Clash([])
    for conflict in joint["conflicts"] if joint else ():
        if conflict["task"] == task.id:
            under = [
                other.id for other in stack if _touches(repository, whole_work(other), conflict["files"])
            ]
            clash = Clash(list(dict.fromkeys([*conflict["with"], *under])), conflict["files"])
    for breakage in joint["broken"] if joint else ():
        if joint and breakage["task"] == task.id:
            order = list(joint["titles"])
            earlier = [other.id for other in stack if order.index(other.id) < order.index(task.id)]
            clash = Clash(earlier, breakage=breakage)
    own_files = _contested_files(repository, task)
    waiting = [
        other.id
        for other in records.pending()
        if branch_of(other).update_wanted
        and branch_of(other).foundation[:2] == branch_of(task).foundation[:2]
        and task.id not in [one.id for one in records.with_ancestors([other])]
        and _touches(repository, whole_work(other), own_files)
    ]
    return replace(clash, under=[*clash.under, *waiting])


def on_top_of(task: Task, under: Sequence[str]) -> Task:
    """An unsaved copy of the task that builds on these too."""
    stacked = task.duplicate()
    stacked.branch = replace(branch_of(task), parents=list(dict.fromkeys([*branch_of(task).parents, *under])))
    return stacked


def queue_update(records: BranchRecords, task: Task, joint: TogetherView | None, converses: bool) -> Task:
    """Queues the update that the user asked for. A shell task's command is run afresh."""
    require_branch(task)
    clash = clash_of(records, task, joint)
    if first_outdated(records, task) is not None:
        # No earlier version fits, so its agent must take the discarded task's work out.
        others = records.among(branch_of(task).parents)
        own = branch_of(task).own_parents
        parents = [one.id for one in others if one.id in own or one.review != Review.DISCARDED]
        task = records.note(task, parents=parents, updates=[])
        return _queue(records, task, clash, None) if converses else _run_afresh(records, task, clash)
    return queue_for_agent(records, task, clash, "user") if converses else _run_afresh(records, task, clash)


def queue_for_agent(
    records: BranchRecords, task: Task, clash: Clash, by: UpdatedBy, inputs: str = ""
) -> Task:
    return _queue(records, task, clash, replace(new_update(records, task, clash, by), inputs=inputs))


def new_update(records: BranchRecords, task: Task, clash: Clash, by: UpdatedBy) -> Update:
    """The record of an update that is about to be made. It keeps the present version from git's pruning."""
    repository = records.repository(task)
    earlier = current_version(records, task)
    repository.pin(task.id, f"was-{earlier.tip}", earlier.tip)
    own = with_own_ancestors(records, [task])
    stack = records.with_ancestors([on_top_of(task, clash.under)])
    made_on = [other.id for other in stack if other.id not in own]
    return Update(earlier=earlier, by=by, made_on=made_on, landed=_landed_since(records, task, repository))


def _queue(records: BranchRecords, task: Task, clash: Clash, update: Update | None) -> Task:
    parents = branch_of(on_top_of(task, clash.under)).parents
    message = _message(records, task, clash, update)
    queued = partial(updates.queued, message=message, parents=parents, update=update, now=time.time())
    return records.store.change(task.id, queued)


def _run_afresh(records: BranchRecords, task: Task, clash: Clash) -> Task:
    parents = branch_of(on_top_of(task, clash.under)).parents

    def queued(state: TaskState) -> TaskState:
        state = orders.retry(state, converses=False)
        return reviewing.branch_noted(state, parents=parents, updates=[], state=Dropped())

    drop_unreviewed(records, task)
    return records.store.change(task.id, queued)


def _message(records: BranchRecords, task: Task, clash: Clash, update: Update | None) -> str:
    git = records.repository(task).git
    message = _MERGED.format(base=branch_of(task).base)
    others = records.among([*update.landed, *update.made_on] if update else clash.under)
    message += _OTHERS if others else ""
    for other in others:
        work = whole_work(other)
        files = headline(", ".join(changed_paths(git, work.start, work.tip)[:_FILES_TOLD]), _ANSWER_TOLD)
        first_answer = next((one.earlier.answer for one in branch_of(other).updates), other.answer)
        answer = headline(" ".join(first_answer.split()), _ANSWER_TOLD) if other.session_id else ""
        message += _OTHER.format(title=title_of(other.prompt), files=files, answer=answer or "none.")
    for path in clash.files:
        if manager := manager_of_lock_file(posixpath.basename(path)):
            message += _LOCK_FILE.format(path=path, command=manager.relock)
    if clash.breakage:
        message += _BROKEN.format(check=clash.breakage["check"], output=clash.breakage["output"])
    return message


def _landed_since(records: BranchRecords, task: Task, repository: Repository) -> list[str]:
    """The accepted tasks that the update brings in with the base, and that changed this task's files."""
    branch = branch_of(task)
    is_recent = col(Task.decided_at) >= (task.started_at or 0)
    query = select(Task).where(Task.review == Review.ACCEPTED, col(Task.workdir).is_not(None), is_recent)
    with records.database.reading() as session:
        accepted = list(session.exec(query))
    own_files = _contested_files(repository, task)
    found = []
    for other in accepted:
        commit = branch_of(other).landed_commit
        if commit is None or branch_of(other).foundation[:2] != branch.foundation[:2]:
            continue
        has_clashed = other.id in branch.failed_with or _touches(repository, landed_work(other), own_files)
        if has_clashed and not repository.git.is_ancestor(commit, whole_work(task).start):
            found.append(other.id)
    return found


def _contested_files(repository: Repository, task: Task) -> list[str]:
    """The task's files, apart from those in which it can be merged with any other."""
    work = whole_work(task)
    return [path for path in changed_paths(repository.git, work.start, work.tip) if not has_safe_merge(path)]


def _touches(repository: Repository, work: Work, paths: Collection[str]) -> bool:
    return not set(paths).isdisjoint(changed_paths(repository.git, work.start, work.tip))
