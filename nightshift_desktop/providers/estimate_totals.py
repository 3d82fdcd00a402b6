"""Sums of estimates, as the ledger keeps them."""

from dataclasses import dataclass

from nightshift_desktop.api_types import Estimate
from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY
from nightshift_desktop.store.tables import Task, from_pico


@dataclass(frozen=True)
class Estimated:
    """How many requests have an estimate, and what they come to in picounits."""

    requests: int = 0
    cost: int = 0
    saving: int = 0

    @classmethod
    def of(cls, task: Task) -> "Estimated":
        return cls(task.estimated_requests, task.estimated_cost, task.estimated_saving)

    def __add__(self, other: "Estimated") -> "Estimated":
        return Estimated(self.requests + other.requests, self.cost + other.cost, self.saving + other.saving)

    def __sub__(self, other: "Estimated") -> "Estimated":
        return Estimated(self.requests - other.requests, self.cost - other.cost, self.saving - other.saving)

    def view(self) -> Estimate | None:
        if not self.requests:
            return None
        return {
            "cost": from_pico(self.cost),
            "saved": from_pico(self.saving),
            "currency": ESTIMATE_CURRENCY,
            "requests": self.requests,
        }
