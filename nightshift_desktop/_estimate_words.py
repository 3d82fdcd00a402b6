"""Estimates in words, so that none is taken for a known cost."""

from nightshift_desktop._shapes import Estimate
from nightshift_desktop.language import tr
from nightshift_desktop.text import money


def about(amount: float, currency: str) -> str:
    return tr("about {amount}").format(amount=money(amount, currency))


def with_estimate(known: str, estimate: Estimate, unpriced_requests: int) -> str:
    """What is known, if anything, then what is estimated, then whether more is unknown."""
    total = " + ".join(filter(None, (known, about(estimate["cost"], estimate["currency"]))))
    if unpriced_requests > estimate["requests"]:
        return tr("{amount} + unknown").format(amount=total)
    return total
