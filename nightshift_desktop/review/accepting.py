"""Accepts a task's work. Every call blocks, and is made with the repository's lock held."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.checker.environment import reinstall_commands
from nightshift_desktop.checker.manifests import language_of
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.copies import clone
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.git.commits import Conflict, changed_paths, named
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.home import Home
from nightshift_desktop.review import inspection, landing
from nightshift_desktop.review.decision_words import needs_its_parent
from nightshift_desktop.review.decisions import (
    NeedsForce,
    decision,
    has_work_on_branch,
    refusal,
)
from nightshift_desktop.review.tries import accepted_rival
from nightshift_desktop.review.try_copies import require_all_taken, why_not_taken
from nightshift_desktop.review.versions import Selection
from nightshift_desktop.review.work import (
    is_still_on_base,
    landed_among,
    needs_edits_error,
    require_deliverable,
    work_to_accept,
)
from nightshift_desktop.store.branch import Accepting, Open
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.results import NEEDS_THE_USER, is_doubtful
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch.records import BranchRecords, tip_to_land_on
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.locks import alone_in


@dataclass(frozen=True)
class Options:
    """How to accept. With `dry_run`, everything is worked out and nothing is changed."""

    squash: bool = False
    force: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class Inputs:
    """The base's tip and the tasks' trees. A result of the checks is valid while these stay the same."""

    base_tip: str | None
    trees: dict[str, str | None]

    @classmethod
    def of(cls, base_tip: str | None, tasks: Sequence[Task]) -> "Inputs":
        return cls(base_tip, {task.id: branch_of(task).tree for task in tasks})


class Unchecked(WrongState):
    """The checks of `tasks` must pass on `commit` before it can become the base.

    `refusal` is what to say if they do not, where there is more to say than that.
    """

    def __init__(
        self, inputs: Inputs, commit: str, tasks: Sequence[Task], refusal: WrongState | None
    ) -> None:
        super().__init__(tr("The base kept getting new commits while the checks ran."), tr("Try again."))
        self.inputs = inputs
        self.commit = commit
        self.tasks = tasks
        self.refusal = refusal


def accept(
    workspaces: Workspaces, task: Task, options: Options, checked: Inputs | None
) -> list[DecisionView]:
    """Accepts a task and those that it builds on. Returns a decision for each, the parents first."""
    records = workspaces.branch_records
    if task.review == Review.ACCEPTED and not _was_taken_off_base(records, task):
        return [decision(task, reason=tr("It was accepted already."))]
    if task.review == Review.DISCARDED or (task.branch and not task.branch.is_open):
        cause = tr("Task {id} was discarded.").format(id=task.id)
        raise WrongState(cause, tr("Bring it back with `nightshift restore {id}`.").format(id=task.id))
    if has_work_on_branch(task):
        return land(workspaces, [task], options, checked)
    if not options.dry_run:
        workspaces.of(records.store.change(task.id, reviewing.accepted)).tidy()
    return [decision(task, Review.ACCEPTED, warning=_kept_files_warning(task))]


def land(
    workspaces: Workspaces, chosen: Sequence[Task], options: Options, checked: Inputs | None
) -> list[DecisionView]:
    """Lands the tasks and those that they build on, all or none.

    `checked` is what the checks have just passed on. Raises Unchecked if they must run, or run again.
    """
    records = workspaces.branch_records
    selection = Selection(records, [records.store.get(task.id) for task in chosen])
    tasks = selection.tasks
    repository = records.repository(tasks[0])
    require_all_taken(records, tasks)
    needs_others = selection.needs_others() if selection.has_earlier_versions else None
    try:
        plan = _plan(repository, tasks, options)
    except Conflict as conflict:
        raise needs_others or conflict from None
    inputs = Inputs.of(plan.onto, tasks)
    if not options.force:
        _require_no_accepted_rival(records, tasks)
    if not options.force and inputs != checked:
        _require_no_new_failure(workspaces, tasks[-1])
        landed = landed_among(records, (other for task in tasks for other in branch_of(task).failed_with))
        if checked or landed or needs_others or _is_in_doubt(tasks) or _has_changed_parent(repository, tasks):
            raise Unchecked(inputs, plan.new, [*tasks, *landed], needs_others)
    decisions = [_landed(repository, task, plan, selection.warning_for(task)) for task in tasks]
    if not options.dry_run:
        selection.put_branches_back()
        _carry_out(records, repository, plan)
        for task in tasks:
            workspaces.of(records.store.get(task.id)).tidy()
    return decisions


def record_landing(records: BranchRecords, repository: Repository, plan: landing.Landing) -> None:
    """Marks the tasks as accepted. The first one holds the plan, so it is the last to be marked."""
    tips = repository.branches()
    # The user may keep a branch checked out. It is merged all the same.
    droppable = tips.keys() - repository.checked_out_branches()
    pins = {(task_id, "landed"): commit for task_id, commit in plan.commits.items()}
    dropped = {}
    for task in map(records.store.get, plan.commits):
        if (name := branch_of(task).name) and name in droppable:
            pins[task.id, "tip"] = tips[name]
            dropped[name] = tips[name]
    repository.pin_all(pins)
    repository.delete_branches(dropped)
    for task_id, commit in reversed(plan.commits.items()):
        records.note(records.store.get(task_id), landed_on=plan.commit_before(task_id))
        records.store.change(task_id, partial(reviewing.accepted, commit=commit))


def would_break(base: str, check: str) -> NeedsForce:
    cause = tr("With this work on {base}, `{check}` fails.")
    remedy = tr("Have the agent fix it with `reply` or `update`, or accept it anyway with --force.")
    return NeedsForce(cause.format(base=base, check=headline(check)), remedy)


def left_by_accept_all(records: BranchRecords, tasks: Sequence[Task]) -> list[DecisionView]:
    """Gives a refusal for each task that `accept --all` must skip, although it passed the joint check."""
    repository = records.repository(tasks[0])
    checkout = repository.checkout_of(branch_of(tasks[0]).base)
    edited = set(checkout.uncommitted(untracked="all")) if checkout else set()
    with_drafts = _tasks_with_drafts(records.home)
    reasons: dict[str, object] = {}
    for task in tasks:
        by_name = tr("To accept it anyway: nightshift accept {id}").format(id=task.id)
        left_parents = [parent for parent in records.parents(task) if parent.id in reasons]
        if branch_of(task).published:
            reasons[task.id] = tr("It was pushed for a pull request.") + " " + by_name
        elif branch_of(task).was_undone:
            reasons[task.id] = tr("You accepted it before, and undid that.") + " " + by_name
        elif left_in_copy := why_not_taken(records, task):
            reasons[task.id] = left_in_copy
        elif task.id in with_drafts:
            reasons[task.id] = tr("You have unsent comments or an unsent reply for it.") + " " + by_name
        elif edited and (touched := edited.intersection(_files_of(task, repository))):
            reasons[task.id] = landing.edits_in_the_way(sorted(touched))
        elif left_parents:
            reasons[task.id] = needs_its_parent(title_of(task.prompt), title_of(left_parents[0].prompt))
    return [refusal(task, reasons[task.id]) for task in tasks if task.id in reasons]


def _was_taken_off_base(records: BranchRecords, task: Task) -> bool:
    """Whether the user has reset or reverted the task's landed work with git."""
    if task.branch is None or task.branch.landed_commit is None or records.is_lost(task):
        return False
    repository = records.repository(task)
    base_tip = repository.tip(task.branch.base)
    return base_tip is not None and not is_still_on_base(task, repository, base_tip)


def _plan(repository: Repository, tasks: Sequence[Task], options: Options) -> landing.Landing:
    for task in tasks:
        require_deliverable(task, repository)
    works = [work_to_accept(task, repository) for task in tasks]
    try:
        onto = tip_to_land_on(repository, tasks)
        return landing.plan(
            repository, branch_of(tasks[-1]).base, works, options.squash, options.dry_run, onto
        )
    except Conflict as conflict:
        if any(task.id == conflict.work.id and branch_of(task).needs_edits for task in tasks):
            raise needs_edits_error(conflict.work.title) from None
        raise


def _require_no_accepted_rival(records: BranchRecords, tasks: Sequence[Task]) -> None:
    for task in tasks:
        if rival := accepted_rival(records.database, task):
            cause = tr("Another try of this task, {id}, was accepted.").format(id=rival.id)
            remedy = tr("Undo that with `nightshift undo {id}`, or accept both with --force.")
            raise NeedsForce(cause, remedy.format(id=rival.id))


def _require_no_new_failure(workspaces: Workspaces, task: Task) -> None:
    """Refuses work that fails a check of its own, unless that was failing before the task began."""
    branch = branch_of(task)
    if task.verdict != Result.FAILED or branch.tree != branch.checked_tree:
        return
    for check in inspection.brief(workspaces, task)["acceptance"]:
        if check["result"] == Result.FAILED and branch.before.get(check["run"]) != Result.FAILED:
            raise would_break(branch.base, check["run"])


def _is_in_doubt(tasks: Sequence[Task]) -> bool:
    """Whether there is a reason to expect that a check fails once these tasks have landed."""
    ids = {task.id for task in tasks}
    for task in tasks:
        branch = branch_of(task)
        failed_on_other_files = task.verdict == Result.FAILED and branch.tree != branch.checked_tree
        is_corrected = branch.own_tip not in (None, branch.tip) and bool(task.contract.get("acceptance"))
        if is_corrected and branch.tree != branch.checked_tree:
            return True
        if branch.needs_edits or failed_on_other_files or ids.intersection(branch.failed_with):
            return True
    return False


def _has_changed_parent(repository: Repository, tasks: Sequence[Task]) -> bool:
    """Whether a task that passed its checks may have begun on other work than its parent's is now."""
    branches = {task.id: branch_of(task) for task in tasks}
    for task in tasks:
        branch = branches[task.id]
        parents = [branches[one] for one in branch.parents if one in branches]
        for parent in parents if task.verdict == Result.PASSED else ():
            if parent.left_out or not repository.git.is_ancestor(parent.tip or "", branch.start or ""):
                return True
    return False


def _carry_out(records: BranchRecords, repository: Repository, plan: landing.Landing) -> None:
    first = records.store.get(next(iter(plan.commits)))
    # A task at work in the checkout would take the landed files for its own, and could undo them.
    with alone_in(records.home, records.database, Path(plan.checkout)) if plan.checkout else nullcontext():
        records.note(first, state=Accepting(asdict(plan)))
        try:
            landing.carry_out(repository, plan)
        except NightshiftError:
            records.note(first, state=Open())
            raise
    record_landing(records, repository, plan)


def _landed(repository: Repository, task: Task, plan: landing.Landing, note: str | None) -> DecisionView:
    commit = plan.commits[task.id]
    files = changed_paths(repository.git, plan.commit_before(task.id), commit)
    undo = f"nightshift undo {task.id}" if files else None
    warnings = [note, _warning(task), _kept_files_warning(task)]
    if any(map(language_of, files)):
        warnings += _reinstall_warnings(repository, plan.commit_before(task.id), commit)
    warnings.append(_submodule_warning(repository, commit, files))
    warning = " ".join(filter(None, warnings)) or None
    return {
        **decision(task, Review.ACCEPTED, files=files, undo=undo, warning=warning),
        "commit": commit,
    }


def _reinstall_warnings(repository: Repository, old: str, new: str) -> list[str]:
    words = tr("It changes the dependencies. Install them again with `{command}` in {folder}.")
    commands = reinstall_commands(repository, old, new)
    return [words.format(command=command, folder=repository.root / folder) for folder, command in commands]


def _submodule_warning(repository: Repository, commit: str, files: Sequence[str]) -> str | None:
    if not (repository.root / ".gitmodules").exists():
        return None
    moved = [path for path in clone.submodules(repository.git, commit) if path in files]
    words = tr(
        "It changes the submodule {paths}. Run `git submodule update`, and push any new commits "
        "in the submodule before you push this repository."
    )
    return words.format(paths=named(moved)) if moved else None


def _kept_files_warning(task: Task) -> str | None:
    words = tr(
        "The git-ignored files that it made were not merged. `nightshift kept {id} --save FOLDER` copies "
        "them."
    )
    return words.format(id=task.id) if task.branch and task.branch.kept_files else None


def _warning(task: Task) -> str | None:
    if task.verdict == Result.FAILED:
        return tr("Its checks failed, and its work is merged as it is.")
    if task.status != Status.DONE or task.result in NEEDS_THE_USER:
        return tr("It did not finish, and its work is merged as it is.")
    if is_doubtful(task.evidence):
        return tr("It needs a look, and its work is merged as it is.")
    return None


def _files_of(task: Task, repository: Repository) -> list[str]:
    work = work_to_accept(task, repository)
    return changed_paths(repository.git, work.start, work.tip)


def _tasks_with_drafts(home: Home) -> set[str]:
    """The ids of the tasks for which the window holds a reply or comments."""
    try:
        return set(json.loads(home.drafts.read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
