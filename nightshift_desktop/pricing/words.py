"""The words for peak hours, costs and savings. An estimate is never worded as a known cost."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, local_time, money

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        Amounts,
        CostView,
        Estimate,
        Money,
        Phase,
        TaskView,
        TokensView,
    )


def window_name(state: Phase) -> str:
    if state["window"] == "peak":
        return tr("Peak hours")
    names = {"weekend": tr("Off-peak: weekend"), "holiday": tr("Off-peak: holiday")}
    return names.get(state["reason"], tr("Off-peak hours"))


def countdown(state: Phase, now: float, in_words: Callable[[float], str] = duration) -> str:
    peak = state["window"] == "peak"
    if state["nextTransitionAt"] is None:
        return tr("This tariff is always peak") if peak else tr("No peak ahead")
    at = state["nextTransitionAt"] / 1000
    day, _, clock = local_time(at).rpartition(" ")
    if not day:
        text = tr("Off-peak in {left}, at {time}") if peak else tr("Peak in {left}, at {time}")
    elif peak:
        text = tr("Off-peak in {left}, at {time} {day}")
    else:
        text = tr("Peak in {left}, at {time} {day}")
    return text.format(left=in_words(at - now), time=clock, day=day)


def cost_of(spend: Amounts | CostView, currency: str | None = None) -> str:
    """Words the cost of a task, a report or one of its lines. What is unknown is never shown as zero."""
    currency = currency or spend["currency"]
    # Only some sums say how much of them is unknown.
    detailed = cast("Money", spend)
    known = detailed.get("knownCost", spend["cost"])
    if spend["cost"] is not None and not detailed.get("unpricedRequests"):
        return money(known, currency)
    if estimate := spend.get("estimate"):
        return with_estimate(money(known, currency) if known else "", estimate, detailed["unpricedRequests"])
    return tr("{amount} + unknown").format(amount=money(known, currency)) if known else tr("unknown")


def tokens_in_words(tokens: TokensView) -> str:
    """The counts of tokens. The cache is left out if none is known to have used it, as 0 may mean unknown."""
    if tokens["cacheRead"] or tokens["cacheWrite"]:
        text = tr("{uncachedInput} input, {cacheRead} cache read, {cacheWrite} cache write, {output} output")
    else:
        text = tr("{uncachedInput} input, {output} output")
    return text.format(**{kind: f"{count:,}" for kind, count in tokens.items()})


def cached_in_words(share: float | None) -> str:
    """The share of cached input, such as "97% of input cached". Empty if it is unknown."""
    if share is None:
        return ""
    # Rounded down, since 100% would say that nothing was paid in full.
    return tr("{percent}% of input cached").format(percent=math.floor(round(share * 100, 6)))


def task_tokens_in_words(task: TaskView) -> str:
    """A task's tokens, with the share that was cached or the fact that it is unknown."""
    tokens = tokens_in_words(task["tokens"])
    if not any(task["tokens"].values()):
        return tokens
    cached = cached_in_words(task["cachedShare"]) or tr("the provider did not report cache use")
    return tr("{tokens} ({cached})").format(tokens=tokens, cached=cached)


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
