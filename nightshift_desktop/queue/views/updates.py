"""What became of bringing a task up to date."""

from collections.abc import Callable

from nightshift_desktop.api_types.review import UpdateView
from nightshift_desktop.git.commits import named
from nightshift_desktop.queue.views.reasons import outcome_in_words
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.branch import FailedUpdate, Update
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.text.language import tr


def update_of(task: Task, title_of: Callable[[str], str]) -> UpdateView | None:
    """The last update that stands."""
    made = [update for update in task.branch.updates if update.is_settled] if task.branch else []
    if task.branch is None or not made:
        return None
    update = made[-1]
    others = ", ".join(f'"{title_of(other)}"' for other in [*update.landed, *update.made_on])
    return {
        "by": update.by,
        "on": update.made_on,
        "files": [shown(path) for path in update.files],
        "earlierCommit": update.earlier.tip,
        "commit": update.tip,
        "summary": _summary(update, others or task.branch.base),
    }


def update_warnings(task: Task) -> list[str]:
    branch = task.branch
    if branch is None or task.review != Review.PENDING:
        return []
    if branch.is_updated_unasked:
        return [
            tr(
                "It conflicts with other work, so its agent is updating it. If you cancel, the branch goes "
                "back to how it was."
            )
        ]
    if branch.failed_update is None or (branch.tip and branch.tip == branch.failed_update.commit):
        return []
    words = tr("It could not be updated, so its branch is unchanged. {reason}")
    warning = words.format(reason=_reason(branch.failed_update))
    if commit := branch.failed_update.commit:
        remedy = tr("If that was right, keep the update with `git branch -f {branch} {commit}`.")
        warning += " " + remedy.format(branch=branch.name, commit=commit[:12])
    return [warning]


def _summary(update: Update, others: str) -> str:
    words = tr("Updated on top of {others}. Its own changes are the same.")
    if update.by == "manager":
        words = tr("Updated on top of {others}. The package manager regenerated {files}.")
    elif update.files:
        words = tr("Updated on top of {others}. Its agent changed {files}.")
    return words.format(others=others, files=named(update.files))


def _reason(failure: FailedUpdate) -> str:
    if failure.kind == "stopped" and not failure.inputs:
        return tr("The night ended before the update did.")
    reasons = {
        "markers": tr("Its agent left conflict markers in {files}."),
        "checks": tr("Its checks failed after the update."),
        "dropped_others": tr("Its agent dropped the other task's change to {files}."),
        "dropped_own": tr("Its agent dropped its own change to {files}."),
        "unresolved": tr("Its agent did not resolve the conflict."),
    }
    if failure.kind in reasons:
        return reasons[failure.kind].format(files=named(failure.files))
    return outcome_in_words(failure.outcome, failure.detail) or ""
