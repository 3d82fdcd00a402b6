"""Making and reading the savings reports."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import cast

from sqlmodel import col, select, update

from nightshift_desktop.api_types import ReportLine, ReportsOverview, ReportView
from nightshift_desktop.api_types.reports import report_summary
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.evidence.words import level_view
from nightshift_desktop.reports.compile import has_news, make_report
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Report, Task
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.tasks.times import parse_date
from nightshift_desktop.text.language import tr


class NoReport(NightshiftError):
    """No report has been made for that date."""

    http_status = 404


@dataclass
class Reports:
    """The reports, one for each date. While no task runs, reading one first takes in what is new."""

    _config: ConfigFile
    _database: Database
    _store: TaskStore
    _events: Events
    _making: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def publish(self, only_for_tasks: bool = False) -> bool:
        """Reports what is new, and says whether there was any. Outside traffic alone raises no notice."""
        async with self._making:
            anything, of_tasks = await threads.reading.run(has_news, self._database)
            if not (of_tasks if only_for_tasks else anything):
                return False
            currency = self._config.settings.currency
            date = await threads.writing.run(make_report, self._database, currency, of_tasks)
        self._events.emit(Topic.REPORT if of_tasks else Topic.STATUS, date)
        return True

    async def report(self, date: str | None = None) -> ReportView:
        """The report of a date, or the latest. Raises NoReport."""
        date = parse_date(date) if date else None
        await self._publish_if_idle()
        return await threads.reading.run(self._read, date)

    async def overview(self) -> ReportsOverview:
        """Every report without its tasks, oldest first, and the running total in each currency."""
        await self._publish_if_idle()
        return await threads.reading.run(self._read_all)

    async def mark_read(self) -> None:
        if await threads.writing.run(self._mark_read):
            self._events.emit(Topic.STATUS)

    async def _publish_if_idle(self) -> None:
        if not await threads.reading.run(self._store.under_way):
            await self.publish()

    def _read(self, date: str | None) -> ReportView:
        latest = select(Report).order_by(col(Report.date).desc()).limit(1)
        with self._database.reading() as session:
            report = session.get(Report, date) if date else session.exec(latest).first()
        if report is None:
            cause = tr("There is no report for {date}.") if date else tr("There is no report yet.")
            raise NoReport(cause.format(date=date), tr("One is made when the queue has run."))
        summary = report_summary(report.date, report.generated_at, report.unread, report.summary)
        return {**summary, "perTask": self._as_decided_since(report)}

    def _as_decided_since(self, report: Report) -> list[ReportLine]:
        """Returns a report's lines, with later decisions about tasks that have not run again."""
        lines = {line["id"]: cast(ReportLine, dict(line)) for line in report.per_task}
        as_reported = (col(Task.id).in_(lines), col(Task.ended_at) <= report.generated_at)
        with self._database.reading() as session:
            for task in session.exec(select(Task).where(*as_reported)):
                lines[task.id]["result"] = task.result
                lines[task.id]["review"] = task.review
                lines[task.id]["rolledBack"] = task.rolled_back
                if not task.rolled_back:
                    lines[task.id]["verdict"] = task.verdict
                    lines[task.id]["evidence"] = level_view(task.evidence)
        return list(lines.values())

    def _read_all(self) -> ReportsOverview:
        query = select(Report.date, Report.generated_at, Report.unread, Report.summary).order_by(Report.date)
        with self._database.reading() as session:
            reports = [report_summary(*row) for row in session.exec(query)]
        totals: defaultdict[str, Decimal] = defaultdict(Decimal)
        for report in reports:
            for spend in (report, *report["otherCurrencies"]):
                totals[spend["currency"]] += Decimal(str(spend["savedVsPeak"] or 0))
        saved = {currency: float(total) for currency, total in totals.items()}
        return {"reports": reports, "savedInTotal": saved}

    def _mark_read(self) -> bool:
        with self._database.writing() as session:
            return session.exec(update(Report).where(col(Report.unread)).values(unread=False)).rowcount > 0
