"""`--tries`: one order as several sibling tasks, each on a branch of its own."""

import secrets
from dataclasses import replace

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.queue.delivery import workdir_of
from nightshift_desktop.queue.order import Order
from nightshift_desktop.store.tables import Task, new_task_id
from nightshift_desktop.text.language import tr


def on_branches(order: Order) -> Order:
    """Asks for a branch if there are several tries, which in one folder would build on each other."""
    if order.tries == 1:
        return order
    if order.delivery == "in-place":
        raise not_in_place()
    return order.model_copy(update={"delivery": "branch"})


def not_in_place() -> BadInput:
    return BadInput(tr("Each try needs its own branch, so tries cannot work in place."), tr("Use --branch."))


def keep_start(task: Task, draft: Task) -> None:
    """Keeps an edited try on the same first commit as the others, unless its base or parents changed."""
    if task.branch and draft.branch and task.branch.foundation == draft.branch.foundation:
        draft.branch = replace(draft.branch, from_commit=task.branch.from_commit)


def with_shared_budget(order: Order, contract: Contract) -> tuple[Order, Contract]:
    """The order and the contract of one try, which has an equal share of the money and the tokens."""
    if order.tries == 1:
        return order, contract
    terms = contract.model_dump(mode="json")
    budget = terms["budget"]
    if budget["cost"]:
        budget["cost"] /= order.tries
    if budget["tokens"]:
        budget["tokens"] = max(1, budget["tokens"] // order.tries)
    if order.max_cost:
        order = order.model_copy(update={"max_cost": order.max_cost / order.tries})
    return order, Contract.model_validate(terms)


def siblings_of(draft: Task, count: int, home: Home) -> list[Task]:
    """The draft and its other tries, as one group. Blocks."""
    if count == 1:
        return [draft]
    draft.group_id = f"g{secrets.token_hex(4)[1:]}"
    siblings = [draft]
    for _ in range(count - 1):
        sibling = draft.duplicate()
        sibling.id = new_task_id()
        sibling.workdir = workdir_of(home, sibling.id, sibling)
        siblings.append(sibling)
    return siblings
