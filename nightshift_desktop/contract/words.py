"""The words for a check's result, for coverage and for a budget."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money, spelled_duration

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        BudgetView,
        CoverageView,
    )


def result_name(result: str) -> str:
    return {
        "passed": tr("passed"),
        "failed": tr("failed"),
        "unverified": tr("unverified"),
        "ok": tr("ok"),
        "error": tr("error"),
        "usage": tr("wrong usage"),
        "attention": tr("attention"),
        "refused": tr("refused"),
        "noop": tr("not needed"),
        "unverifiable": tr("unverifiable"),
        "unavailable": tr("unavailable"),
    }[result]


def coverage_in_words(coverage: CoverageView) -> str:
    ran = tr("{ran}/{total} ran").format(ran=coverage["ran"], total=coverage["total"])
    missing = ", ".join(coverage["missing"])
    return tr("{ran}, missing: {missing}").format(ran=ran, missing=missing) if missing else ran


def spelled_coverage(coverage: CoverageView) -> str:
    """Whether every check could be run. Whether they passed is another matter."""
    if not coverage["missing"]:
        return tr("No check was skipped")
    message = tr("{ran} of {total} checks could be run; missing: {missing}")
    return message.format(
        ran=coverage["ran"], total=coverage["total"], missing=", ".join(coverage["missing"])
    )


def budget_lines(budget: BudgetView) -> list[str]:
    names: dict[Literal["cost", "tokens", "contextTokens", "minutes", "steps"], str] = {
        "cost": tr("Cost"),
        "tokens": tr("Tokens"),
        "contextTokens": tr("Largest context"),
        "minutes": tr("Time"),
        "steps": tr("Steps"),
    }

    def amount(kind: str, value: float | None) -> str:
        if value is None or kind == "cost":
            return money(value, budget["currency"] or "")
        return spelled_duration(value * 60) if kind == "minutes" else f"{value:,}"

    lines = []
    for kind, name in names.items():
        spent, limit = budget[kind]["spent"], budget[kind]["limit"]
        if limit is not None:
            share = tr("{spent} of {limit}").format(spent=amount(kind, spent), limit=amount(kind, limit))
            lines.append(f"{name}: {share}")
        elif spent is not None or kind == "cost":
            lines.append(f"{name}: {amount(kind, spent)}")
    return lines
