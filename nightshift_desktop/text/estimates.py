"""Estimates in words, so that none is taken for a known cost."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money

if TYPE_CHECKING:
    from nightshift_desktop.api_types import Amounts, Estimate


def about(amount: float, currency: str) -> str:
    return tr("about {amount}").format(amount=money(amount, currency))


def with_estimate(known: str, estimate: Estimate, unpriced_requests: int) -> str:
    """What is known, if anything, then what is estimated, then whether more is unknown."""
    total = " + ".join(filter(None, (known, about(estimate["cost"], estimate["currency"]))))
    if unpriced_requests > estimate["requests"]:
        return tr("{amount} + unknown").format(amount=total)
    return total


def estimated_saving(spend: Amounts) -> str:
    estimate = spend.get("estimate")
    return about(estimate["saved"], estimate["currency"]) if estimate and estimate["saved"] else ""


def saved_of(spend: Amounts) -> str:
    """The known saving, and any that is estimated."""
    known = money(spend["savedVsPeak"], spend["currency"])
    if estimated := estimated_saving(spend):
        return f"{known} + {estimated}" if spend["savedVsPeak"] else estimated
    return known
