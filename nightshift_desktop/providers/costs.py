"""A sum of money of which parts may be only estimated, or unknown."""

from dataclasses import dataclass
from typing import Self

from nightshift_desktop.api_types import CostView
from nightshift_desktop.providers.ledger import Estimated
from nightshift_desktop.store.tables import Task, from_pico


@dataclass(frozen=True)
class Cost:
    """Amounts are in picounits. `known` is in one currency, which the caller keeps track of."""

    known: int = 0
    unpriced_requests: int = 0
    estimated: int = 0
    """In ESTIMATE_CURRENCY."""
    estimated_requests: int = 0
    """Those of the unpriced requests that have an estimate."""

    @classmethod
    def of(cls, task: Task) -> Self:
        unpriced = task.unknown_requests + task.unmetered
        return cls(task.cost, unpriced, task.estimated_cost, task.estimated_requests)

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.known + other.known,
            self.unpriced_requests + other.unpriced_requests,
            self.estimated + other.estimated,
            self.estimated_requests + other.estimated_requests,
        )

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(
            self.known - other.known,
            self.unpriced_requests - other.unpriced_requests,
            self.estimated - other.estimated,
            self.estimated_requests - other.estimated_requests,
        )

    def divided_by(self, count: int) -> "Cost":
        known = round(self.known / count)
        return Cost(known, self.unpriced_requests, round(self.estimated / count), self.estimated_requests)

    def view(self, currency: str) -> CostView:
        return {
            "cost": None if self.unpriced_requests else from_pico(self.known),
            "knownCost": from_pico(self.known),
            "unpricedRequests": self.unpriced_requests,
            "currency": currency,
            "estimate": Estimated(self.estimated_requests, self.estimated).view(),
        }
