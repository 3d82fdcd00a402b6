"""A contract in words: its terms for the agent, and trust, results, coverage and budgets for the user."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from nightshift_desktop.api_types import TrustView
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import labelled, tr
from nightshift_desktop.text.plain import money, spelled_duration

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        BudgetView,
        CoverageView,
    )
    from nightshift_desktop.contract.terms import Contract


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
        return tr("Nothing was skipped")
    message = tr("{ran} of {total} items could be run; missing: {missing}")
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
            lines.append(labelled(name, share))
        elif spent is not None or kind == "cost":
            lines.append(labelled(name, amount(kind, spent)))
    return lines


def with_terms(prompt: str, contract: Contract) -> str:
    terms = [f"Objective: {contract.intent.objective}"] if contract.intent.objective else []
    terms += [f"Deliver: {path}" for path in contract.intent.deliverables]
    terms += [f"This check will judge the work: {check.run}" for check in contract.acceptance]
    for rule in contract.forbidden:
        subject = f"changing {rule.path}" if rule.path else f"commands that match {rule.pattern}"
        terms.append(f"Forbidden: {subject}. {rule.reason}")
    if not terms:
        return prompt
    listed = "\n".join(f"- {' '.join(term.split())}" for term in terms)
    return f"{prompt}\n\nYou are working unattended, under these terms:\n{listed}"


def term_blocks(view: TrustView) -> Iterator[Block]:
    """All that trusting the project allows. Each term is shown whole."""
    if view["runs"]:
        yield Block(
            "line", tr("It runs these commands. For a shell task, they run with your full permissions:")
        )
        yield Block("code", "\n".join(view["runs"]))
    if view["loosens"]:
        yield Block(
            "line",
            tr("It relaxes these limits. The hosts and ports include the project's own package registries:"),
        )
        yield Block("code", "\n".join(view["loosens"]))
    if not view["runs"] and not view["loosens"]:
        yield Block(
            "line", tr("It runs no commands and relaxes no limits, so it does not need to be trusted.")
        )


def untrusted_in_words(untrusted: Mapping[str, Any]) -> str:
    """What a task goes without. `untrusted` is that part of its contract."""
    lines = [tr("{file} is not trusted, so it cannot relax any limit.").format(file=untrusted["file"])]
    if untrusted["commands"]:
        lines.append(tr("Its commands run in the sandbox."))
    if untrusted["waiting"]:
        lines.append(
            tr("These settings are ignored for now: {keys}.").format(keys=", ".join(untrusted["waiting"]))
        )
    if untrusted.get("servers"):
        lines.append(tr("The servers in its .mcp.json do not start."))
    lines.append(tr("Read the file, then run `nightshift trust` in its folder to allow it."))
    return " ".join(lines)
