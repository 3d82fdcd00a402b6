"""Decides where a new task will work, and finds what the user should hear about that now."""

import os
from collections.abc import Mapping
from pathlib import Path

from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.checker.environment import plan_environment
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.private_copy import own_python_environment, root_in
from nightshift_desktop.copies.relocation import SCRIPTS
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.git import remotes
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.home import Home
from nightshift_desktop.queue.order import Order
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.branch import Branch
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.text.language import in_english, joined, tr
from nightshift_desktop.workspaces.branch import warnings as survey
from nightshift_desktop.workspaces.branch.warnings import program_warnings


def plan_delivery(task: Task, order: Order, home: Home, settings: Settings, converses: bool) -> None:
    """Fills in a draft's `branch`, `workdir` and `notes`. Raises BadInput, and writes nothing. Blocks."""
    if order.setup:
        task.contract["delivery"]["setup"] = order.setup
    contract = Contract.model_validate(task.contract)
    folder = Path(task.folder)
    environment = task_environment(settings, task.environment)
    mode = _mode_asked_for(task, order) or default_mode(folder, contract, settings, converses)
    notes = []
    if mode != "in-place" and (task.continues or mode == "auto"):
        with in_english():
            obstacle = _in_its_conversation() if task.continues else why_no_branch(folder, environment)
            if obstacle:
                mode = "in-place"
                notes.append(tr("It works in place, not on a branch. {reason}").format(reason=obstacle))
    if mode == "in-place":
        with in_english():
            checks = [check.run for check in contract.acceptance]
            task.notes = notes + program_warnings(checks, folder, environment)
        return
    repository = Repository.find(folder, environment)
    remote = remotes.remote_base(repository, order.base)
    branch = Branch(
        checkout=str(repository.root),
        repository=str(repository.main_root),
        subfolder=repository.subfolder(folder),
        base=remotes.tracking_branch(repository, remote) if remote else repository.choose_base(order.base),
        remote_base=remote,
        with_changes=order.with_changes,
    )
    if not branch.with_changes and not remote:
        survey.require_subfolder(repository, branch.base, branch.subfolder)
    commands = [contract.delivery.setup, *(check.run for check in contract.acceptance)]
    survey.require_staying_in_copy(repository, commands)
    task.branch = branch
    task.workdir = workdir_of(home, task.id, task)
    with in_english():
        task.notes = _warnings(repository, branch, contract, environment, "" if converses else task.prompt)


def workdir_of(home: Home, task_id: str, task: Task) -> str | None:
    """Where the task's copy will be. An agent ties a conversation to its path, so this never changes."""
    if task.branch is None:
        return None
    branch = branch_of(task)
    return str(root_in(real_path(home.copies) / task_id, Path(branch.repository)) / branch.subfolder)


def default_mode(folder: Path, contract: Contract, settings: Settings, converses: bool) -> str:
    """Where a task works unless its order says: "branch", "in-place", or "auto" for a branch if possible."""
    if contract.delivery.mode:
        return contract.delivery.mode
    if not is_in_repository(folder) or (settings.queue.delivery == "auto" and not converses):
        return "in-place"
    return settings.queue.delivery


def is_in_repository(folder: Path) -> bool:
    return folder.exists() and any(map(_has_repository, (folder, *folder.parents)))


def why_no_branch(folder: Path, environment: Mapping[str, str] | None = None) -> str | None:
    """Why no branch can be made for a folder in a repository, or None if one can. Blocks."""
    try:
        repository = Repository.find(folder, environment)
        if repository.git.commit_at("HEAD") is None:
            return tr("{folder} has no commit yet.").format(folder=repository.root)
        # An untracked folder, as under a home that keeps its dotfiles in git, would be missing from a copy.
        in_commit = f"HEAD:{repository.subfolder(folder)}"
        if repository.git.answer("rev-parse", "--verify", "--quiet", in_commit) is None:
            return tr("Nothing in {folder} is committed.").format(folder=folder)
    except NightshiftError as error:
        return error.cause
    return None


def _mode_asked_for(task: Task, order: Order) -> str | None:
    needs_branch = bool(order.base or order.with_changes or order.setup)
    if order.delivery == "in-place" and needs_branch:
        cause = tr("--base, --with-changes and --setup are for a task on a branch.")
        raise BadInput(cause, tr("Leave them out, or use --branch."))
    mode = "branch" if needs_branch else order.delivery
    if mode == "branch" and task.continues:
        raise BadInput(_in_its_conversation(), tr("Continue it in place, or start a new task."))
    return mode


def _in_its_conversation() -> str:
    return tr("A conversation stays in the folder where it began, so it cannot move to a branch.")


def _warnings(
    repository: Repository, branch: Branch, contract: Contract, variables: dict[str, str], shell_command: str
) -> list[str]:
    setup = contract.delivery.setup
    checks = [check.run for check in contract.acceptance]
    warnings = survey.warnings(
        repository,
        branch.base,
        subfolder=branch.subfolder,
        patterns=contract.delivery.brought,
        commands=[*checks, setup, shell_command],
        variables=variables,
        with_changes=branch.with_changes,
    )
    if lag := remotes.lag_warning(repository, branch.base, branch.remote_base):
        warnings.append(joined(*lag))
    if own := own_python_environment(repository.root, branch.subfolder):
        variables = {**variables, "PATH": f"{own / SCRIPTS}{os.pathsep}{variables['PATH']}"}
    missing = [] if setup else program_warnings(checks, repository.root / branch.subfolder, variables)
    # `setup`, or the project's own manager, may install what is missing.
    if (
        missing
        and plan_environment(repository, HEADS + branch.base, branch.subfolder, contract).installations
    ):
        return warnings
    return warnings + missing


def _has_repository(folder: Path) -> bool:
    return (folder / ".git").is_file() or (folder / ".git" / "HEAD").is_file()
