"""Where a task works, and where its work is."""

from nightshift_desktop.api_types import DeliveryView
from nightshift_desktop.git.commits import named
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.stored import translated


def delivery_of(task: Task) -> DeliveryView:
    if task.branch is None or task.workdir is None:
        return {"mode": "in-place", "branch": None, "base": None, "commit": None, "workdir": task.folder}
    branch = branch_of(task)
    return {
        "mode": "branch",
        "branch": branch.name if branch.tip else None,
        "base": branch.base,
        "commit": branch.tip,
        "workdir": task.workdir,
        "repository": branch.repository,
        "start": branch.start,
        "remoteBase": branch.remote_base,
        "withChanges": branch.with_changes,
        "leftOut": [shown(path) for path in branch.left_out],
        "files": branch.files,
        "added": branch.added,
        "removed": branch.removed,
    }


def delivery_warnings(task: Task) -> list[str]:
    warnings = [translated(note) for note in task.notes] if task.started_at is None else []
    if task.branch is None:
        return warnings
    branch = branch_of(task)
    if branch.fetch_problem and task.review == Review.PENDING:
        message = tr("{remote} could not be fetched, so the task began from its last known tip: {error}")
        warnings.append(message.format(remote=branch.remote_base, error=branch.fetch_problem))
    if branch.needs_edits and branch.has_work:
        warnings.append(
            tr("The work needs your uncommitted edits, so they are on its branch as a WIP commit.")
        )
    if branch.has_secret_in_history and branch.has_work:
        warnings.append(
            tr(
                "An earlier commit on its branch has what looks like a key or a token, "
                "so its commits are squashed when it is accepted or published."
            )
        )
    if task.left_open_at and task.review == Review.PENDING:
        warnings.append(
            tr("Its work is not on a branch yet. It is safe in {folder}.").format(folder=task.workdir)
        )
    if branch.stranded and task.review == Review.PENDING:
        message = tr(
            "The task also made {names}, which cannot be stored on its branch. Its copy is kept in {folder}."
        )
        warnings.append(message.format(folder=task.workdir, names=named(branch.stranded)))
    if branch.earlier_copies:
        message = tr("Commits that could not be stored on its branch are kept in {folder}.")
        warnings.append(message.format(folder=branch.earlier_copies))
    if branch.kept_in_copy and task.review == Review.PENDING:
        message = tr(
            "The git-ignored files that it made exceed the size limit, so its copy is kept in {folder}."
        )
        warnings.append(message.format(folder=task.workdir))
    if branch.earlier_name and task.review == Review.PENDING:
        message = tr(
            "Your commits on its earlier version are not included. They stay on the branch {branch}."
        )
        warnings.append(message.format(branch=branch.earlier_name))
    return warnings


def kept_files_of(task: Task) -> list[str]:
    return [shown(path) for path in task.branch.kept_files] if task.branch else []
