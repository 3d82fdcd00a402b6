"""Making and reading the savings reports."""

import asyncio
from collections import defaultdict
from decimal import Decimal

from sqlmodel import col, select, update

from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.views import report_json
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.language import tr
from nightshift_desktop.reports.compile import has_news, make_report
from nightshift_desktop.store.tables import Json, Report
from nightshift_desktop.tasks.typed_time import parse_date


class NoReport(NightshiftError):
    http_status = 404


class Reporting:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._making = asyncio.Lock()

    async def publish(self, only_for_tasks: bool = False) -> bool:
        """Outside traffic alone is reported in silence."""
        core = self._core
        async with self._making:
            anything, of_tasks = await asyncio.to_thread(has_news, core.database)
            if not (of_tasks if only_for_tasks else anything):
                return False
            date = await asyncio.to_thread(make_report, core.database, core.settings.currency, of_tasks)
        core.events.emit(Topic.REPORT if of_tasks else Topic.STATUS, date)
        return True

    async def report(self, date: str | None = None) -> Json:
        date = parse_date(date) if date else None
        if not self._core.live.attempts:
            await self.publish()
        with self._core.database.reading() as session:
            latest = select(Report).order_by(col(Report.date).desc()).limit(1)
            report = session.get(Report, date) if date else session.exec(latest).first()
        if report is None:
            cause = (
                tr("There is no report for {date}.").format(date=date)
                if date
                else tr("There is no report yet.")
            )
            raise NoReport(cause, tr("One is made when the queue has run."))
        return report_json(report.date, report.generated_at, report.unread, report.summary) | {
            "perTask": report.per_task
        }

    async def overview(self) -> Json:
        """Every report without its tasks, oldest first, and the running total in each currency."""
        if not self._core.live.attempts:
            await self.publish()
        query = select(Report.date, Report.generated_at, Report.unread, Report.summary).order_by(Report.date)
        with self._core.database.reading() as session:
            reports = [report_json(*row) for row in session.exec(query)]
        totals: defaultdict[str, Decimal] = defaultdict(Decimal)
        for report in reports:
            for spend in (report, *report["otherCurrencies"]):
                totals[spend["currency"]] += Decimal(str(spend["savedVsPeak"] or 0))
        return {
            "reports": reports,
            "savedInTotal": {currency: float(total) for currency, total in totals.items()},
        }

    async def mark_read(self) -> None:
        with self._core.database.writing() as session:
            changed = session.exec(update(Report).where(col(Report.unread)).values(unread=False)).rowcount
        if changed:
            self._core.events.emit(Topic.STATUS)
