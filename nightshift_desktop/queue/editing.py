"""`edit`: changes some of a task's options, and keeps the rest."""

from collections.abc import Mapping
from typing import Any

from nightshift_desktop.contract.file import with_flags
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import WrongState
from nightshift_desktop.queue.order import checked_order
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.text.language import tr

_OPEN_ONCE_BEGUN = {"check", "maxCost"}
_NO_OPTIONS = {"terminal", "locale"}


def amended_order(task: Task, changes: Mapping[str, Any]) -> Json:
    """The order that would add the task as it is, with these changes. A list replaces its own."""
    order = _order_of(task)
    if "check" in changes:
        order["contract"]["acceptance"] = []
    if "forbid" in changes:
        order["contract"]["forbidden"] = []
    if "provider" in changes:
        del order["model"]
    if "target" in changes or changes.get("delivery") == "in-place":
        order.pop("base", None)
        order.pop("withChanges", None)
    # The terminal in which it is edited may not be one that it could run in.
    given = {name: value for name, value in changes.items() if name != "terminal"}
    return order | given | {"env": task.environment | dict(changes.get("env") or {})}


def amended_contract(task: Task, changes: Mapping[str, Any]) -> Contract:
    """For a task that has begun. Raises WrongState if more than its checks and budget would change."""
    given = {name: value for name, value in changes.items() if name not in _NO_OPTIONS and value != {}}
    order = checked_order({"prompt": task.prompt, **given})
    if set(given) - _OPEN_ONCE_BEGUN:
        cause = tr("Task {id} has begun, so only its checks and its budget can be changed.")
        raise WrongState(cause.format(id=task.id), tr("Reply to it, or add a new task."))
    table = dict(task.contract)
    if "check" in given:
        table["acceptance"] = []
    return with_flags(Contract.model_validate(table), order.check, max_cost=order.max_cost)


def _order_of(task: Task) -> Json:
    target = {"mode": "continue", "sessionId": task.session_id} if task.continues else {"cwd": task.folder}
    order: Json = {
        "prompt": task.prompt,
        "target": target,
        "agent": task.agent,
        "provider": task.provider,
        "model": task.model,
        "priority": task.priority,
        "notBefore": task.not_before and task.not_before * 1000,
        "timeLimit": task.time_limit_s,
        "noSnapshot": not task.takes_snapshots,
        "contract": Contract.model_validate(task.contract).model_dump(mode="json", exclude_none=True),
        "attach": task.attachments,
        "after": task.after,
        "review": task.opinion is not None,
        "delivery": "in-place",
    }
    if task.branch is not None:
        branch = branch_of(task)
        order |= {"delivery": "branch", "base": branch.base, "withChanges": branch.with_changes}
    return order
