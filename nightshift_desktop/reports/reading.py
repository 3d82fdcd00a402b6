"""Reads the stored reports, in the light of what the user has decided since. Blocks."""

from collections import defaultdict
from decimal import Decimal
from itertools import chain
from typing import cast

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import ReportLine, ReportsOverview, ReportView
from nightshift_desktop.api_types.reports import report_summary
from nightshift_desktop.evidence.words import level_view
from nightshift_desktop.reports.spent_on import record_of, record_of_lost, sum_up, whole_cost
from nightshift_desktop.store.tables import PrunedTask, Report, Task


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
    return {**summary, "perTask": list(lines.values()), "spentOn": sum_up(records.values())}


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
    tasks = session.exec(select(Task).execution_options(yield_per=100))
    records = chain(map(record_of, tasks), session.exec(select(PrunedTask)))
    return {"reports": reports, "savedInTotal": saved, "spentOn": sum_up(records)}
