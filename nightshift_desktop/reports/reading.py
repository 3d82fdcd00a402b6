"""Reads the stored reports, in the light of what the user has decided since. Blocks."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import cast

from sqlalchemy.orm import load_only
from sqlmodel import Session, col, select

from nightshift_desktop.api_types import ReportLine, ReportsOverview, ReportView
from nightshift_desktop.api_types.reports import report_summary
from nightshift_desktop.evidence.words import level_view
from nightshift_desktop.reports.spent_on import (
    Costs,
    costs_in,
    costs_of,
    record_of,
    record_of_lost,
    sum_up,
    whole_cost,
)
from nightshift_desktop.store.tables import PrunedTask, Report, Task

# Decoding whole rows would take most of the time. A column that is not named is still read when it is used.
_COLUMNS_FOR_COSTS = (
    "status", "result", "review", "rolled_back", "branch", "tally", "left_open_at", "keeps_folder",
    "currency", "requests", "unknown_requests", "unmetered", "cost", "estimated_cost", "estimated_requests",
)  # fmt: skip


def report_view(session: Session, report: Report) -> ReportView:
    lines = {line["id"]: cast(ReportLine, dict(line)) for line in report.per_task}
    records = {}
    for task in session.exec(select(Task).where(col(Task.id).in_(lines))):
        records[task.id] = record_of(task)
        if task.ended_at is not None and task.ended_at <= report.generated_at:
            _note_decision(lines[task.id], task)
    for pruned in session.exec(select(PrunedTask).where(col(PrunedTask.id).in_(lines))):
        records[pruned.id] = pruned
        lines[pruned.id]["review"] = pruned.review
        lines[pruned.id]["rolledBack"] = pruned.rolled_back
    for task_id, line in lines.items():
        if task_id not in records:
            records[task_id] = record_of_lost(line)
        record = records[task_id]
        line["spentOn"] = record.spent_on
        line["wholeCost"] = whole_cost(record).view(record.currency)
    summary = report_summary(report.date, report.generated_at, report.unread, report.summary)
    sums = sum_up((record.currency, costs_in(record)) for record in records.values())
    return {**summary, "perTask": list(lines.values()), "spentOn": sums}


def _note_decision(line: ReportLine, task: Task) -> None:
    """Brings up to date the line of a task that has not run again."""
    line["result"] = task.result
    line["review"] = task.review
    line["rolledBack"] = task.rolled_back
    if not task.rolled_back:
        line["verdict"] = task.verdict
        line["evidence"] = level_view(task.evidence)


def overview(session: Session) -> ReportsOverview:
    query = select(Report.date, Report.generated_at, Report.unread, Report.summary).order_by(Report.date)
    reports = [report_summary(*row) for row in session.exec(query)]
    totals: defaultdict[str, Decimal] = defaultdict(Decimal)
    for report in reports:
        for spend in (report, *report["otherCurrencies"]):
            totals[spend["currency"]] += Decimal(str(spend["savedVsPeak"] or 0))
    saved = {currency: float(total) for currency, total in totals.items()}
    return {"reports": reports, "savedInTotal": saved, "spentOn": sum_up(_costs_of_all_tasks(session))}


def _costs_of_all_tasks(session: Session) -> Iterator[tuple[str, Costs]]:
    columns = load_only(*(getattr(Task, name) for name in _COLUMNS_FOR_COSTS))
    for task in session.exec(select(Task).options(columns).execution_options(yield_per=100)):
        yield task.currency, costs_of(task)
    for record in session.exec(select(PrunedTask)):
        yield record.currency, costs_in(record)
