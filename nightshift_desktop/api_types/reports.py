"""Savings reports."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict, cast

from nightshift_desktop.api_types.evidence import EvidenceView
from nightshift_desktop.api_types.money import Amounts, CostView, Money, TokensView
from nightshift_desktop.api_types.providers import OutageView
from nightshift_desktop.api_types.times import ms


class Spend(Amounts):
    """The sum of some requests. Its `cost` is the part that is known, or None if no part is."""

    requests: int
    unpricedRequests: int
    tokens: TokensView


class SpendInCurrencies(Spend):
    """A sum of requests, with what was paid in other currencies beside it."""

    otherCurrencies: list[Amounts]


class TaskCounts(TypedDict):
    """How a report's tasks ended."""

    total: int
    done: int
    failed: int
    blocked: int
    cancelled: int
    retried: int


class PeakSpend(TypedDict):
    """The requests that paid the peak price. `extra` is how much that was above off-peak."""

    requests: int
    cost: float
    extra: float


class TasksCost(CostView):
    """What some tasks cost."""

    tasks: int


class SpentOnView(TypedDict):
    """The whole cost of some tasks in one currency, by what has become of their work until now."""

    currency: str
    accepted: TasksCost
    discarded: TasksCost
    unchanged: TasksCost
    undecided: TasksCost
    unknown: TasksCost
    perAccepted: CostView | None
    perAcceptedWithDiscarded: CostView | None


class ReportLine(Money):
    """One task in a report."""

    id: str
    prompt: str
    status: str
    verdict: str | None
    # Only its level. The task has the findings.
    evidence: NotRequired[EvidenceView | None]
    title: NotRequired[str]
    repository: NotRequired[str]
    result: NotRequired[str | None]
    review: NotRequired[str]
    rolledBack: NotRequired[bool]
    wasRetried: NotRequired[bool]
    spentOn: NotRequired[str]
    wholeCost: NotRequired[CostView]
    """With what it spent on other days."""
    attempts: int
    unmetered: bool
    createdAt: int
    requests: int
    tokens: TokensView


class ReportTotals(SpendInCurrencies):
    """The sums of a day's tasks. Clients outside the queue are apart, in `outside`."""

    tasks: TaskCounts
    atPeak: PeakSpend
    outside: SpendInCurrencies


class ReportSummary(ReportTotals):
    """A day's report without its tasks."""

    date: str
    generatedAt: int
    unread: bool
    outages: NotRequired[list[OutageView]]
    """Those since the report before, if there were any."""


class ReportView(ReportSummary):
    """A day's whole report."""

    perTask: list[ReportLine]
    spentOn: list[SpentOnView]


class ReportsOverview(TypedDict):
    """Every report, oldest first, and the saving so far in each currency."""

    reports: list[ReportSummary]
    savedInTotal: dict[str, float]
    spentOn: list[SpentOnView]
    """Of all tasks, pruned ones included."""


def report_summary(date: str, generated_at: float, unread: bool, summary: Mapping[str, Any]) -> ReportSummary:
    return cast(ReportSummary, {"date": date, "generatedAt": ms(generated_at), "unread": unread, **summary})
