"""From a draft to an order, and from a task or a routine back to a draft."""

from contextlib import suppress

from nightshift_desktop.api_types import RoutineView, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.ui.window.hub import Json
from nightshift_desktop.ui.window.parts.labels import short_path
from nightshift_desktop.ui.window.queue.composing.draft import Draft
from nightshift_desktop.ui.window.queue.options import split_task

_SHOWN_OF_A_ROUTINE = (
    "agent",
    "provider",
    "model",
    "priority",
    "onFailure",
    "delivery",
    "tries",
    "review",
    "check",
    "forbid",
)


def order_of(draft: Draft, options: Json, each: bool) -> Json:
    """`options` is what the controls say."""
    order = draft.carried | options | {"prompt": draft.prompt, "attach": list(draft.attachments)}
    if draft.session_id:
        order["target"] = {"mode": "continue", "sessionId": draft.session_id}
        # A conversation goes on where it began.
        order.pop("delivery", None)
    else:
        order["target"] = {"mode": "fresh", "cwd": draft.folder or None}
    if draft.folder != draft.carried_from:
        # Another folder has a contract of its own.
        order.pop("contract", None)
    if draft.folder != draft.carried_from or order.get("delivery") != "branch":
        for name in ("base", "withChanges", "setup"):
            order.pop(name, None)
    if each:
        order["each"] = True
    return order


async def send(service: Service, draft: Draft, order: Json) -> list[TaskDetails]:
    """The tasks that the order made or changed. A changed routine has none."""
    if draft.editing and draft.is_routine:
        await service.routines.edit(draft.editing, order, whole=True)
        return []
    if draft.editing:
        return [await service.edit(draft.editing, order)]
    tasks = await service.enqueue_all(order)
    if not (draft.carried or draft.session_id):
        # The tasks are queued, so a failure here must not invite sending them again.
        with suppress(NightshiftError):
            await service.projects.remember(draft.folder, order)
    return tasks


def draft_of_task(task: TaskDetails, editing: str | None) -> Draft:
    """To edit the task, or with no `editing` to write another like it."""
    typed, carried = split_task(task)
    folder = short_path(task["target"]["cwd"])
    return Draft(
        prompt=task["prompt"],
        folder=folder,
        session_id=task["target"].get("sessionId") or "",
        options=typed,
        editing=editing,
        carried=carried,
        carried_from=folder,
        attachments=tuple(task["attachments"]),
        each=False,
    )


def draft_of_routine(routine: RoutineView) -> Draft:
    """To edit the routine. What no control shows of its order is carried along."""
    carried = dict(routine["order"])
    typed = {name: carried.pop(name) for name in _SHOWN_OF_A_ROUTINE if name in carried}
    budget = carried.pop("maxCost", None)
    attachments = carried.pop("attach", ())
    folder = short_path(routine["folder"] or "")
    return Draft(
        prompt=routine["prompt"],
        folder=folder,
        session_id=carried["target"].get("sessionId") or "",
        options=typed | {"every": routine["every"], "maxCost": f"{budget:.12g}" if budget else ""},
        editing=routine["id"],
        carried=carried,
        carried_from=folder,
        attachments=tuple(attachments),
        is_routine=True,
    )
