"""From a draft to an order, and from a task or a routine back to a draft."""

import time
from contextlib import suppress
from dataclasses import replace

from nightshift_desktop.api_types import RoutineView, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.ui.window.hub import Json
from nightshift_desktop.ui.window.parts.labels import short_path
from nightshift_desktop.ui.window.queue.composing.draft import Draft

_SHOWN_AS_GIVEN = (
    "agent",
    "provider",
    "model",
    "priority",
    "onFailure",
    "delivery",
    "base",
    "tries",
    "review",
    "check",
    "forbid",
    "setup",
    "every",
)


def order_of(draft: Draft, options: Json, each: bool) -> Json:
    """The order for a draft. `options` is what the controls say."""
    order = draft.carried | options | {"prompt": draft.prompt, "attach": list(draft.attachments)}
    if draft.session_id:
        order["target"] = {"mode": "continue", "sessionId": draft.session_id}
        # A conversation goes on where it began.
        order.pop("delivery", None)
    else:
        order["target"] = {"mode": "fresh", "cwd": draft.folder or None}
    if draft.folder != draft.carried_from or order.get("delivery") == "in-place":
        order.pop("withChanges", None)
    if draft.session_id or order.get("delivery") == "in-place":
        order.pop("base", None)
        order.pop("setup", None)
    if each:
        order["each"] = True
    return order


async def send(service: Service, draft: Draft, order: Json) -> list[TaskDetails]:
    """Sends the order, and gives the tasks that it made or changed. A changed routine has none."""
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
    """A draft to edit the task in, or with no `editing` to write another like it."""
    order = task["order"] | {"target": task["target"]}
    if task["startedAt"] is not None:
        order["after"] = []
    return replace(_draft_of(order), editing=editing)


def draft_of_routine(routine: RoutineView) -> Draft:
    """A draft to edit the routine in."""
    order = routine["order"] | {"every": routine["every"]}
    return replace(_draft_of(order), editing=routine["id"], is_routine=True)


def _draft_of(order: Json) -> Draft:
    """Puts an order into the controls. What none of them shows is carried along."""
    carried = dict(order)
    typed = {name: carried.pop(name) for name in _SHOWN_AS_GIVEN if name in carried}
    typed["after"] = ",".join(carried.pop("after", ()))
    if budget := carried.pop("maxCost", None):
        typed["maxCost"] = f"{budget:.12g}"
    not_before = carried.pop("notBefore", 0) / 1000
    if not_before > time.time():
        typed["notBefore"] = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(not_before))
    attachments = tuple(carried.pop("attach", ()))
    folder = short_path(order["target"].get("cwd") or "")
    return Draft(
        prompt=order["prompt"],
        folder=folder,
        session_id=order["target"].get("sessionId") or "",
        options=typed,
        carried=carried,
        carried_from=folder,
        attachments=attachments,
        each=False,
    )
