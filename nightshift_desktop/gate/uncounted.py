"""Counts the requests whose cost a budget cannot count, so that they can be limited."""

from dataclasses import dataclass, field

from nightshift_desktop.gate.calls import Call, Kind
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.tasks.outages import may_be_the_providers
from nightshift_desktop.tasks.outcomes import Answer, failure_in

UNCOUNTED_ALLOWED = 3


@dataclass
class Uncounted:
    """The requests of one token that gave no cost, or no usage."""

    without_cost: int = 0
    without_usage: int = 0
    failures: int = 0
    """Failed replies that may have been billed. They are forgiven if the provider turns out to be down."""
    in_flight: dict[Call, bool] = field(default_factory=dict)
    """With whether each has a price."""

    def ended(
        self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None, retries_itself: bool
    ) -> None:
        """Counts a request if it had no price. `retries_itself` is true for a script."""
        if charge is not None:
            return
        if tokens is None and not call.abandoned and may_be_the_providers(failure_in(answer)):
            self.failures += retries_itself
            return
        self.without_cost += 1
        self.without_usage += tokens is None and call.kind is Kind.MODEL

    def missed(self, limits_cost: bool) -> int:
        """How many a budget has missed for certain: one on cost, or else one on tokens."""
        return self.without_cost if limits_cost else self.without_usage

    def in_doubt(self, asking: Call, limits_cost: bool) -> int:
        """How many in flight look like being missed too."""
        others = ((call, priced) for call, priced in self.in_flight.items() if call is not asking)
        return sum(call.abandoned or (limits_cost and not priced) for call, priced in others)
