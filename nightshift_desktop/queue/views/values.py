"""Small parts of many results."""

from typing import overload

from nightshift_desktop.api_types import Money
from nightshift_desktop.providers.ledger import Estimated
from nightshift_desktop.store.tables import Task, from_pico


@overload
def ms(at: float) -> int: ...
@overload
def ms(at: float | None) -> int | None: ...
def ms(at: float | None) -> int | None:
    """A time as the API gives it: epoch milliseconds."""
    return None if at is None else round(at * 1000)


def money_of(task: Task) -> Money:
    unknown = task.unknown_requests + task.unmetered
    return {
        "cost": None if unknown else from_pico(task.cost),
        "savedVsPeak": None if unknown else from_pico(task.saved),
        "knownCost": from_pico(task.cost),
        "unpricedRequests": unknown,
        "currency": task.currency,
        "estimate": Estimated.of(task).view(),
    }
