"""Making and reading the savings reports."""

import asyncio
from dataclasses import dataclass, field

from sqlmodel import col, select, update

from nightshift_desktop.api_types import ReportsOverview, ReportView
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.reports import reading
from nightshift_desktop.reports.compile import has_news, make_report
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Report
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
            return reading.report_view(session, report)

    def _read_all(self) -> ReportsOverview:
        with self._database.reading() as session:
            return reading.overview(session)

    def _mark_read(self) -> bool:
        with self._database.writing() as session:
            return session.exec(update(Report).where(col(Report.unread)).values(unread=False)).rowcount > 0
