"""The one budget rule: nothing more may begin once what was spent has reached its limit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from nightshift_desktop.api_types import BudgetView
from nightshift_desktop.pricing.estimates import YUAN_PER_DOLLAR
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, money


class Limits(Protocol):
    """A contract's budget. None is no limit."""

    @property
    def cost(self) -> float | None: ...
    @property
    def tokens(self) -> int | None: ...
    @property
    def context_tokens(self) -> int | None: ...
    @property
    def minutes(self) -> float | None: ...
    @property
    def steps(self) -> int | None: ...


@dataclass(frozen=True)
class Spent:
    """What has been used. A caller gives the kinds that its next act would use more of."""

    cost: float = 0
    currency: str = ""
    tokens: int = 0
    largest_context: int = 0
    minutes: float = 0
    steps: int = 0


def is_spent(limit: float | None, spent: float) -> bool:
    return limit is not None and spent >= limit


def overrun(limits: Limits, spent: Spent) -> str | None:
    """The limit that has been reached, in words, or None if there is room."""
    if is_spent(limits.cost, spent.cost):
        return _share(money(spent.cost, spent.currency), money(limits.cost, spent.currency))
    if is_spent(limits.tokens, spent.tokens):
        return "tokens: " + _share(f"{spent.tokens:,}", f"{limits.tokens:,}")
    # A context is a size and not a sum, so one that just fits is within its limit.
    if is_spent(limits.context_tokens, spent.largest_context - 1):
        return "context_tokens: " + _share(spent.largest_context, limits.context_tokens)
    if limits.minutes and is_spent(limits.minutes, spent.minutes):
        return "minutes: " + _share(duration(spent.minutes * 60), duration(limits.minutes * 60))
    if is_spent(limits.steps, spent.steps):
        return "steps: " + _share(spent.steps, limits.steps)
    return None


def exchange_rate_in_words() -> str:
    return tr("A budget counts $1 as ¥{rate}.").format(rate=YUAN_PER_DOLLAR)


def _share(spent: object, limit: object) -> str:
    return tr("{spent} of {limit}").format(spent=spent, limit=limit)


def budget_of(terms: Mapping[str, Any], spent: Mapping[str, Any]) -> BudgetView:
    """Each budget beside what was spent of it. Takes any part of a TermsEntry and of a SpendEntry."""
    limits = terms.get("contract", {}).get("budget", {})
    return {
        "cost": {"spent": spent.get("cost"), "limit": limits.get("cost")},
        "tokens": {"spent": spent.get("tokens"), "limit": limits.get("tokens")},
        "contextTokens": {"spent": spent.get("contextTokens"), "limit": limits.get("context_tokens")},
        "minutes": {"spent": spent.get("minutes"), "limit": limits.get("minutes")},
        "steps": {"spent": spent.get("steps"), "limit": limits.get("steps")},
        "currency": spent.get("currency") or terms.get("currency") or None,
    }
