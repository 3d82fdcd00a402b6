"""Takes accepted work out of its base again. Every call blocks, and needs the repository's lock held.

Work that is the last on its base and was never pushed is simply dropped. Any other is reverted by a new
commit, so that no later commit and nothing public is rewritten. The plan is stored before the base moves,
so that an undo which a crash cut short is finished or taken back.
"""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import Timeout
from sqlmodel import col, delete, select

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.git.commits import (
    Conflict,
    Work,
    changed_paths,
    commits_of,
    merge,
    named,
    new_commit,
    put_on,
    replay,
    write,
)
from nightshift_desktop.git.program import Git, GitError
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review import landing
from nightshift_desktop.review.decisions import decision
from nightshift_desktop.review.work import landed_work, own_work, reverted, work_to_accept
from nightshift_desktop.store.tables import Mark, Task
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.locks import alone_in

_MARK_PREFIX = "undo "


@dataclass(frozen=True)
class _Undo:
    """An undo that is under way. `move` adds the commits that revert the tasks."""

    task_ids: list[str]
    move: landing.Landing
    earlier: str | None
    """Where the base then goes back to, if the commits can be dropped."""

    @property
    def mark(self) -> str:
        return _MARK_PREFIX + self.task_ids[0]


def undo(workspaces: Workspaces, chosen: Sequence[Task], dry_run: bool) -> list[DecisionView]:
    """Undoes tasks of one base, with the accepted tasks that build on them: all or none.

    Each then awaits review again, on its branch.
    """
    records = workspaces.branch_records
    repository = records.repository(chosen[0])
    base = branch_of(chosen[0]).base
    old = repository.base_tip(base)
    tasks = _in_order_of_landing(repository.git, _with_landed_children(records, chosen))
    works = [landed_work(task) for task in tasks]
    earlier = _tip_before(repository.git, tasks, old)
    signs = repository.is_on("commit.gpgsign") and not dry_run and earlier is None
    new = old
    files = {}
    for work in reversed(works):
        commit = _revert(repository.as_user, work, new, signs)
        files[work.id] = changed_paths(repository.git, new, commit)
        new = commit
    plan = landing.plan_move(repository, base, old, new)
    decisions: list[DecisionView] = [
        {**decision(task, Review.PENDING, files=files[task.id]), "commit": None} for task in tasks
    ]
    if dry_run:
        return decisions
    under_way = _Undo([task.id for task in tasks], plan, earlier)
    with alone_in(records.home, records.database, Path(plan.checkout)) if plan.checkout else nullcontext():
        records.database.set_mark(under_way.mark, asdict(under_way))
        try:
            landing.carry_out(repository, plan)
        except NightshiftError:
            _forget(records, under_way)
            raise
    _finish(workspaces, repository, under_way)
    return decisions


def recover(workspaces: Workspaces) -> list[str]:
    """Finishes or takes back each undo that a crash cut short, and gives the ids of its tasks.

    It takes the lock itself. Whoever holds it is still undoing, or does this before deciding.
    """
    records = workspaces.branch_records
    changed = []
    for undo in _under_way(records):
        with suppress(Timeout, NightshiftError):
            task = records.store.get(undo.task_ids[0])
            with records.lock(task, wait_s=0):
                if undo in _under_way(records):
                    _recover(workspaces, records.repository(task), undo)
                    changed += undo.task_ids
    return changed


def undo_without_landing(records: BranchRecords, task: Task, dry_run: bool) -> DecisionView:
    """Puts back for review a task that was accepted in place, or had changed nothing."""
    if task.review != Review.ACCEPTED:
        cause = tr("Task {id} is not accepted.").format(id=task.id)
        raise WrongState(cause, tr("There is nothing to undo."))
    if not dry_run:
        records.store.change(task.id, reviewing.restored)
    if task.branch:
        return decision(task, Review.PENDING)
    reason = tr("Its changes are still in the folder. `nightshift discard {id}` rolls them back.")
    return decision(task, Review.PENDING, reason=reason.format(id=task.id))


def has_landed(task: Task) -> bool:
    return task.review == Review.ACCEPTED and bool(task.branch and task.branch.landed_commit)


def reopen_branch(workspaces: Workspaces, task: Task, repository: Repository) -> Task:
    """Brings back the branch of a task that was discarded or undone, and makes the task pending."""
    base_tip = repository.tip(branch_of(task).base)
    if base_tip and _is_in_history(repository, task, base_tip):
        _commit_again(workspaces.branch_records, task, repository, base_tip)
    return workspaces.of(task).restore()


def _under_way(records: BranchRecords) -> list[_Undo]:
    query = select(Mark).where(col(Mark.name).startswith(_MARK_PREFIX))
    with records.database.reading() as session:
        stored = [mark.value for mark in session.exec(query)]
    return [_Undo(one["task_ids"], landing.Landing(**one["move"]), one["earlier"]) for one in stored]


def _recover(workspaces: Workspaces, repository: Repository, undo: _Undo) -> None:
    is_reverted = landing.recover(repository, undo.move)
    tip = repository.base_tip(undo.move.base)
    is_dropped = undo.earlier is not None and not repository.git.is_ancestor(undo.move.old, tip)
    if is_reverted or is_dropped:
        _finish(workspaces, repository, undo)
    else:
        _forget(workspaces.branch_records, undo)


def _finish(workspaces: Workspaces, repository: Repository, undo: _Undo) -> None:
    """Does all that follows the revert. It may be repeated."""
    records = workspaces.branch_records
    if undo.earlier:
        # Both commits have the same files, so the checkout needs no change.
        # If the user has committed since, git refuses, and the revert stays.
        with suppress(GitError):
            repository.move_branch(undo.move.base, undo.earlier, undo.move.new)
    for task in filter(has_landed, records.among(undo.task_ids)):
        records.note(task, was_undone=True)
        reopen_branch(workspaces, task, repository)
    _forget(records, undo)


def _forget(records: BranchRecords, undo: _Undo) -> None:
    with records.database.writing() as session:
        session.exec(delete(Mark).where(col(Mark.name) == undo.mark))


def _with_landed_children(records: BranchRecords, chosen: Sequence[Task]) -> list[Task]:
    query = select(Task).where(Task.review == Review.ACCEPTED, col(Task.workdir).is_not(None))
    with records.database.reading() as session:
        accepted = list(session.exec(query))
    tasks = {task.id: task for task in chosen}
    while children := [task for task in accepted if task.id not in tasks and tasks.keys() & _made_on(task)]:
        tasks |= {task.id: task for task in children}
    return list(filter(has_landed, tasks.values()))


def _made_on(task: Task) -> list[str]:
    branch = branch_of(task)
    return [*branch.parents, *(other for update in branch.updates for other in update.landed)]


def _in_order_of_landing(git: Git, tasks: Sequence[Task]) -> list[Task]:
    return sorted(tasks, key=lambda task: int(git.text("rev-list", "--count", landed_work(task).tip, "--")))


def _tip_before(git: Git, tasks: Sequence[Task], base_tip: str) -> str | None:
    """Where the base was before these landings, if nothing else came since and none is pushed or tagged."""
    commit = base_tip
    for task in reversed(tasks):
        branch = branch_of(task)
        if branch.landed_commit != commit or branch.landed_on is None:
            return None
        commit = branch.landed_on
    is_private = commits_of(git, base_tip, commit) == commits_of(git, base_tip, commit, "--remotes", "--tags")
    return commit if is_private else None


def _revert(git: Git, work: Work, onto: str, signs: bool) -> str:
    """A commit on `onto` that takes the work out, or `onto` itself if the work is no longer in it."""
    if work.start == work.tip:
        cause = tr('The base already had the changes of "{title}" when it was accepted.')
        raise WrongState(cause.format(title=work.title), tr("There is nothing to undo."))
    tree, conflicts = reverted(git, work, git.tree_of(onto))
    if conflicts:
        cause = tr('Later commits have changed what "{title}" did in {files}, so nothing was undone.')
        remedy = tr("Undo those first, or resolve it yourself with `git revert {commits}`.")
        raise WrongState(
            cause.format(title=work.title, files=named(conflicts)),
            remedy.format(commits=f"{work.start[:12]}..{work.tip[:12]}"),
        )
    if tree == git.tree_of(onto):
        return onto
    message = f'Revert "{work.title}"\n\nThis reverts the commits {work.start[:12]}..{work.tip[:12]}.'
    return new_commit(git, tree, [onto], message, signs)


def _is_in_history(repository: Repository, task: Task, base_tip: str) -> bool:
    """Whether git would take the work for merged, because the base has its commits or copies of them."""
    git = repository.git
    for work in {whole_work(task), work_to_accept(task, repository)}:
        marks = {line[0] for line in git.text("cherry", base_tip, work.tip, work.start).splitlines()}
        if marks == {"-"} or git.is_ancestor(work.tip, base_tip):
            return True
    landed = branch_of(task).landed_commit
    if landed is None or not git.is_ancestor(landed, base_tip):
        return False
    # An undo that a crash cut short may have given it new commits already.
    return not git.is_ancestor(landed, whole_work(task).start)


def _commit_again(records: BranchRecords, task: Task, repository: Repository, base_tip: str) -> None:
    """Gives the work new commits, after the base and the tasks that it builds on."""
    git = repository.as_user
    work = own_work(task, repository)
    start = base_tip
    for parent in records.with_ancestors([task])[:-1]:
        with suppress(Conflict):
            start = put_on(git, work_to_accept(parent, repository), start)
    conflicted: list[str] = []
    try:
        # Replay on a commit with `start`'s files but not its history, or git would skip every commit.
        steps = replay(git, work, new_commit(git, git.tree_of(start), [work.start], "replay"))
    except Conflict:
        tree, conflicted = merge(git, git.tree_of(start), [work.start], work.tip)
        steps = [replace(commits_of(git, work.tip, work.start)[-1], tree=tree, message=work.title)]
    if not steps:
        return
    tip = write(git, steps, start)
    repository.pin(task.id, f"was-{whole_work(task).tip}", whole_work(task).tip)
    repository.pin(task.id, "tip", tip)
    branch = branch_of(task)
    if branch.updates and branch.updates[-1].tip == branch.tip:
        task = records.note(task, updates=branch.with_last_update(tip=tip))
    records.record_work(task, repository, start=start, tip=tip, needs_edits=False, conflicted=conflicted)
