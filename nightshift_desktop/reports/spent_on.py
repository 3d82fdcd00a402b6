"""What the money went on: accepted changes, discarded work, or work that is still undecided.

Decisions come after a report is made, so this is worked out whenever one is read.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum

from nightshift_desktop.api_types import ReportLine
from nightshift_desktop.api_types.reports import SpentOnView, TasksCost
from nightshift_desktop.providers.costs import Cost
from nightshift_desktop.store.tables import PrunedTask, Task, to_pico
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.retention import left_nothing
from nightshift_desktop.tasks.status import FINISHED, Status

Costs = dict[str, Cost]
"""A cost for each `SpentOn`."""


class SpentOn(StrEnum):
    ACCEPTED = "accepted"
    DISCARDED = "discarded"
    """Also work that was rolled back, and a task that stopped short and left nothing."""
    UNCHANGED = "unchanged"
    """The task was done without a change, as when it was asked a question."""
    UNDECIDED = "undecided"
    UNKNOWN = "unknown"
    """The task was pruned, and no record of the decision is left."""


def spent_on(task: Task) -> SpentOn:
    """What became of the task's latest work."""
    if task.branch and task.branch.landed_commit and task.status in FINISHED:
        return SpentOn.ACCEPTED
    if task.status not in FINISHED:
        return SpentOn.UNDECIDED
    is_done = task.status == Status.DONE and task.result != TaskResult.GAVE_UP
    if task.rolled_back or task.review == Review.DISCARDED:
        return SpentOn.DISCARDED
    if task.review == Review.ACCEPTED and task.branch is None and not left_nothing(task):
        return SpentOn.ACCEPTED
    if task.review == Review.PENDING and (task.result == TaskResult.QUESTION or not left_nothing(task)):
        return SpentOn.UNDECIDED
    return SpentOn.UNCHANGED if is_done else SpentOn.DISCARDED


def costs_of(task: Task) -> Costs:
    """The task's cost, by what became of the work. Empty if it asked no model."""
    if not (task.requests or task.unmetered):
        return {}
    latest = spent_on(task)
    whole = Cost.of(task)
    if task.branch and task.branch.accepted_cost and latest != SpentOn.ACCEPTED:
        # It was sent back after it was accepted, and that earlier change is still on the base.
        accepted = Cost(**task.branch.accepted_cost)
        return {SpentOn.ACCEPTED: accepted, latest: whole - accepted}
    if task.branch and task.branch.landed_commit:
        return {SpentOn.ACCEPTED: whole}
    return {latest: whole}


def costs_in(record: PrunedTask) -> Costs:
    return {kind: Cost(**stored) for kind, stored in record.costs.items()}


def record_of(task: Task) -> PrunedTask:
    """All that the reports need of a task. It is stored when the task is pruned."""
    return PrunedTask(
        id=task.id,
        spent_on=spent_on(task),
        review=task.review,
        rolled_back=task.rolled_back,
        currency=task.currency,
        costs={kind: asdict(cost) for kind, cost in costs_of(task).items()},
    )


def record_of_lost(line: ReportLine) -> PrunedTask:
    """Stands in for the record of a task that has none."""
    estimate = line.get("estimate")
    estimated = (to_pico(estimate["cost"]), estimate["requests"]) if estimate else ()
    cost = Cost(to_pico(line["knownCost"]), line["unpricedRequests"], *estimated)
    return PrunedTask(
        id=line["id"],
        spent_on=SpentOn.UNKNOWN,
        review=line.get("review", Review.PENDING),
        rolled_back=line.get("rolledBack", False),
        currency=line["currency"],
        costs={SpentOn.UNKNOWN: asdict(cost)} if line["requests"] or line["unmetered"] else {},
    )


def whole_cost(record: PrunedTask) -> Cost:
    return sum(costs_in(record).values(), Cost())


def sum_up(tasks: Iterable[tuple[str, Costs]]) -> list[SpentOnView]:
    """Sums tasks, each given as its currency and its costs. There is one sum for each currency.

    A task that asked no model is in none, or it would lower the average.
    """
    costs: defaultdict[str, defaultdict[str, list[Cost]]] = defaultdict(lambda: defaultdict(list))
    for currency, of_task in tasks:
        for kind, cost in of_task.items():
            costs[currency][kind].append(cost)
    return [_sum_in(currency, costs[currency]) for currency in sorted(costs)]


def _sum_in(currency: str, costs: defaultdict[str, list[Cost]]) -> SpentOnView:
    def total(kind: SpentOn) -> TasksCost:
        return {"tasks": len(costs[kind]), **sum(costs[kind], Cost()).view(currency)}

    changes = len(costs[SpentOn.ACCEPTED])
    accepted = sum(costs[SpentOn.ACCEPTED], Cost())
    with_discarded = sum(costs[SpentOn.DISCARDED], accepted)
    return {
        "currency": currency,
        "accepted": total(SpentOn.ACCEPTED),
        "discarded": total(SpentOn.DISCARDED),
        "unchanged": total(SpentOn.UNCHANGED),
        "undecided": total(SpentOn.UNDECIDED),
        "unknown": total(SpentOn.UNKNOWN),
        "perAccepted": accepted.divided_by(changes).view(currency) if changes else None,
        "perAcceptedWithDiscarded": with_discarded.divided_by(changes).view(currency) if changes else None,
    }
