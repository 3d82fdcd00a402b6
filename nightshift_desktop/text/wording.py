"""The words for what the JSON shapes hold, shared by the terminal, the window and the reports."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from nightshift_desktop.text.estimates import with_estimate
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, local_time, money

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        Amounts,
        Brief,
        Money,
        Phase,
        ReportLine,
        TaskView,
        TokensView,
    )


def status_name(status: str) -> str:
    return {
        "queued": tr("queued"),
        "running": tr("running"),
        "paused": tr("paused"),
        "blocked": tr("blocked"),
        "done": tr("done"),
        "failed": tr("failed"),
        "cancelled": tr("cancelled"),
    }[status]


def standing(task: TaskView | ReportLine | Brief) -> str:
    """A task's one label: how it stands, and what the user has decided about it."""
    status = status_name(task["status"])
    rollback = task.get("rolledBack")
    if task.get("partlyRolledBack") or (isinstance(rollback, dict) and rollback.get("partial")):
        return tr("{status}, rolled back partially").format(status=status)
    if task.get("review") == "discarded" and task["status"] != "cancelled":
        return tr("{status}, discarded").format(status=status)
    if rollback:
        return tr("{status}, rolled back").format(status=status)
    is_accepted = task.get("review") == "accepted"
    if task["status"] != "done":
        return tr("{status}, kept").format(status=status) if is_accepted else status
    return tr("{status}, accepted").format(status=_done_label(task)) if is_accepted else _done_label(task)


def is_verified(task: TaskView | ReportLine | Brief) -> bool:
    """Whether it has earned a green tick: it changed something, and its checks passed on that change."""
    has_changed = task.get("result") in (None, "changed") and not task.get("rolledBack")
    has_passed = task.get("verdict") == "passed" and not task.get("failsTogether")
    return task["status"] == "done" and has_changed and has_passed


def _done_label(task: TaskView | ReportLine | Brief) -> str:
    labels = {
        "question": tr("asks a question"),
        "gave_up": tr("gave up"),
        "no_change": tr("done, changed nothing"),
    }
    if label := labels.get(task.get("result") or ""):
        return label
    evidence = task.get("evidence")
    level = evidence["level"] if evidence else None
    if level == "doubtful":
        return tr("done, needs a look")
    if task.get("failsTogether"):
        return tr("done, fails once merged")
    if not is_verified(task):
        return tr("done, nothing was verified")
    return tr("done, proven") if level == "proven" else tr("done, checks pass")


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


def cost_of(spend: Amounts, currency: str | None = None) -> str:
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
    text = tr("{uncachedInput} input, {cacheRead} cache read, {cacheWrite} cache write, {output} output")
    return text.format(**{kind: f"{count:,}" for kind, count in tokens.items()})
