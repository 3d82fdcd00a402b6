"""The order of the inbox: what needs the user, each repository's work, and what did not run."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from nightshift_desktop.api_types import TaskView, TogetherView
from nightshift_desktop.review.decision_words import landable, together_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.actions.decisions import accept_all
from nightshift_desktop.ui.window.actions.one_task import Action
from nightshift_desktop.ui.window.actions.publishing import open_joint_pull_request
from nightshift_desktop.ui.window.actions.trying import try_all
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.labels import short_path
from nightshift_desktop.ui.window.task_list.groups import Group

_NOT_RUN_LISTED = 30


def inbox_groups(
    hub: Hub,
    tasks: Sequence[TaskView],
    not_run: Sequence[TaskView],
    together: Sequence[TogetherView],
    replied_to: Mapping[str, TaskView],
) -> list[Group]:
    """Groups the tasks. `replied_to` has some as they were before a reply, so that each keeps its place."""

    def as_placed(task: TaskView) -> TaskView:
        return replied_to.get(task["id"], task)

    ordered = sorted(tasks, key=lambda task: (as_placed(task)["result"] != "question", task["createdAt"]))
    answered = []
    urgent = []
    by_repository: dict[str, list[TaskView]] = {}
    for task in ordered:
        if task["needsAttention"]:
            urgent.append(task)
        elif as_placed(task)["needsAttention"]:
            answered.append(task)
        else:
            by_repository.setdefault(task["repository"], []).append(task)
    # The user works from the top down, so the next task is still below the one just answered.
    groups = [Group(tr("Answered"), answered), Group(tr("Needs you"), urgent)]
    for folder, some in sorted(by_repository.items()):
        name = _name_among(folder, by_repository)
        verdicts = [one for one in together if one["folder"] == folder]
        for verdict in verdicts:
            based = [
                task for task in some if len(verdicts) == 1 or task["delivery"]["base"] == verdict["base"]
            ]
            title = name if len(verdicts) == 1 else f"{name} · {headline(verdict['base'])}"
            groups.append(_with_verdict(hub, title, based, verdict))
            some = [task for task in some if task not in based]
        groups.append(Group(name, some))
    unlisted = len(not_run) - _NOT_RUN_LISTED
    note = tr("The queue has {count} more.").format(count=unlisted) if unlisted > 0 else ""
    return [*groups, Group(tr("Not run yet"), not_run[:_NOT_RUN_LISTED], note)]


def _name_among(folder: str, folders: Collection[str]) -> str:
    """The folder's own name, unless another has it too."""
    name = Path(folder).name
    is_unique = sum(Path(other).name == name for other in folders) == 1
    return headline(name if name and is_unique else short_path(folder), 200)


def _with_verdict(hub: Hub, title: str, some: list[TaskView], together: TogetherView) -> Group:
    note, tone = together_in_words(together)
    troubles = {one["task"]: tr("Conflicts with other work") for one in together["conflicts"]}
    troubles |= {one["task"]: tr("Fails together with the others") for one in together["broken"]}
    troubles |= {one["task"]: tr("Builds on work that cannot be merged") for one in together["heldBack"]}
    can_land = len(landable(together)) > 1
    action = Action(tr("Accept all"), partial(accept_all, hub, together)) if can_land else None
    marked = [_with_reason(task, troubles.get(task["id"])) for task in some]
    more = [
        Action(tr("Open them all in the editor"), partial(try_all, hub, together)),
        Action(tr("One pull request for all…"), partial(open_joint_pull_request, hub, together)),
    ]
    return Group(title, marked, note, tone or "muted", action, more if can_land else ())


def _with_reason(task: TaskView, reason: str | None) -> TaskView:
    marked = task.copy()
    marked["reason"] = reason or task["reason"]
    return marked
