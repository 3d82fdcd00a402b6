"""`--tries`: one order as several sibling tasks, each on a branch of its own."""

import secrets
from dataclasses import replace

from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.queue.delivery import workdir_of
from nightshift_desktop.queue.order import Order
from nightshift_desktop.store.tables import Task, new_task_id
from nightshift_desktop.text.language import tr


def on_branches(order: Order) -> Order:
    """Tries in one folder would build on each other. Raises BadInput."""
    if order.tries == 1:
        return order
    if order.delivery == "in-place":
        raise not_in_place()
    return order.model_copy(update={"delivery": "branch"})


def not_in_place() -> BadInput:
    return BadInput(tr("Tries need a branch each, so they cannot work in place."), tr("Use --branch."))


def keep_start(task: Task, draft: Task) -> None:
    """An edited try still starts where the first did, unless it now builds on something else."""
    if task.branch and draft.branch and task.branch.foundation == draft.branch.foundation:
        draft.branch = replace(draft.branch, from_commit=task.branch.from_commit)


def siblings_of(draft: Task, count: int, home: Home) -> list[Task]:
    """They share the draft's budget of money and tokens equally. Blocks."""
    if count == 1:
        return [draft]
    budget = draft.contract["budget"]
    if budget["cost"]:
        budget["cost"] /= count
    if budget["tokens"]:
        budget["tokens"] = max(1, budget["tokens"] // count)
    draft.group_id = f"g{secrets.token_hex(4)[1:]}"
    siblings = [draft]
    for _ in range(count - 1):
        sibling = draft.duplicate()
        sibling.id = new_task_id()
        sibling.workdir = workdir_of(home, sibling.id, sibling)
        siblings.append(sibling)
    return siblings
