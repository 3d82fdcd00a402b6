"""The savings: a day's report, the days before it, and the running total."""

import asyncio
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QStackedLayout

from nightshift_desktop.api_types import ReportsOverview, ReportView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.pricing.words import cost_of, estimated_saving
from nightshift_desktop.reports.savings import (
    render_report,
    saving_of,
    spent_on_blocks,
    summary_of,
    task_rows,
)
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, money, unwritable
from nightshift_desktop.ui.window.actions.one_task import Action, menu_of
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import Choice, button
from nightshift_desktop.ui.window.parts.labels import Label, capitalised, short_path
from nightshift_desktop.ui.window.parts.panels import (
    card,
    column,
    empty_state,
    panel,
    replace_widgets,
    row,
    scrolling,
)
from nightshift_desktop.ui.window.parts.table import Table
from nightshift_desktop.ui.window.reports.chart import SavingsChart
from nightshift_desktop.ui.window.task_status import tone_of

_NO_REPORT = cast(ReportView, {})
_READ_AGAIN_MS = 500
_LEAST_TABLE_HEIGHT = 160


class ReportsPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.date: str | None = None
        """None follows the latest report."""
        self.report = _NO_REPORT
        self.dates = Choice()
        self.chart = SavingsChart()
        self.table = Table(tr("Tasks"), numeric_from=3)
        self.dates.setAccessibleName(tr("Date"))
        self.dates.setMinimumContentsLength(10)
        self.saving = Label(scale=2.1, bold=True, wrap=True)
        self.total = Label(bold=True)
        self._lines = column(gap=4)
        self._spent_on = column(gap=4)
        self._spent_on_ever = column(gap=4)
        self._export = button(tr("Export…"), self._offer_formats)
        heading = row(Label(tr("Report"), scale=1.1, bold=True), self.dates, None, self._export, gap=12)
        self._measure = Label(tone="muted", wrap=True)
        lead = column(self.saving, self._measure, gap=0)
        by_day = card(row(Label(tr("By day"), "muted"), None, self.total), self.chart, grow=self.chart)
        cards, table = row(card(lead, self._lines, None), by_day, gap=12), card(self.table, margin=6)
        cards.setStretch(0, 1)
        cards.setStretch(1, 1)
        self.spending = panel(
            row(
                card(Label(tr("What these tasks have cost in total"), "muted"), self._spent_on, None),
                card(Label(tr("All tasks so far"), "muted"), self._spent_on_ever, None),
                gap=12,
            )
        )
        self._faces = QStackedLayout(self)
        self._faces.addWidget(
            empty_state(
                "reports",
                tr("There is no report yet"),
                tr("When the queue has run, this page says what it cost and what waiting saved."),
                tr("Add a task"),
                hub.composer_wanted.emit,
            )
        )
        table.setMinimumHeight(_LEAST_TABLE_HEIGHT)
        below = scrolling(column(cards, self.spending, table, grow=table, gap=12))
        self._faces.addWidget(panel(column(heading, below, grow=below, gap=12)))
        self._read_again = QTimer(self, singleShot=True, interval=_READ_AGAIN_MS)
        self._read_again.timeout.connect(self._refresh)
        self.setFocusProxy(self.dates)
        self.dates.activated.connect(lambda: self._choose(self.dates.value()))
        self.chart.day_chosen.connect(self._choose)
        self.table.activated.connect(self._open_task)

    def enter(self) -> None:
        wanted = self.date

        async def read(service: Service) -> tuple[ReportsOverview, ReportView]:
            overview = await service.reports.overview()
            known = wanted if any(one["date"] == wanted for one in overview["reports"]) else None
            report = await service.reports.report(known) if overview["reports"] else _NO_REPORT
            await service.reports.mark_read()
            return overview, report

        self.hub.call(self, read, lambda found: self._show(*found))

    def follow_event(self, event: Event) -> None:
        listed = {line["id"] for line in self.report.get("perTask", ())}
        if event.topic is Topic.REPORT:
            self.enter()
        elif event.topic is Topic.TASK and event.subject in listed:
            # A decision changes what the money went on. Many may come at once.
            self._read_again.start()

    def _refresh(self) -> None:
        if self.isVisible():
            self.enter()

    def remember(self) -> Any:
        return self.date

    def recall(self, memory: Any) -> None:
        self.date = memory

    def _choose(self, date: str) -> None:
        self.date = None if self.dates.findData(date) == 0 else date
        self.enter()

    def _show(self, overview: ReportsOverview, report: ReportView) -> None:
        self.report = report
        self._faces.setCurrentIndex(bool(report))
        if not report:
            return
        self.dates.offer((one["date"], one["date"]) for one in reversed(overview["reports"]))
        self.dates.choose(report["date"])
        self._lead_with(report)
        lines = [block for block in summary_of(report) if block.kind == "line"]
        lines = [line for line in lines if line.text != self.saving.text()]
        replace_widgets(self._lines, *(Label(line.text, line.tone, wrap=True) for line in lines))
        for lines_of, found in ((self._spent_on, report), (self._spent_on_ever, overview)):
            blocks = spent_on_blocks(found["spentOn"])
            replace_widgets(lines_of, *(Label(block.text, wrap=True) for block in blocks))
        self.spending.setVisible(bool(report["spentOn"]))
        has_saved = any(overview["savedInTotal"].values())
        self.total.say(tr("Total saved: {amount}").format(amount=_running_total(overview)) * has_saved)
        self.chart.show_reports(overview["reports"], report)
        self.table.show_rows(_rows_of(report), [tone_of(task) for task in report["perTask"]])

    def _lead_with(self, report: ReportView) -> None:
        """Shows the report's main figure: the saving, unless there is no peak to save against."""
        if report["savedVsPeak"] == 0 and not (report["atPeak"]["requests"] or estimated_saving(report)):
            self.saving.say(tr("Cost: {cost}").format(cost=cost_of(report)), "")
            self._measure.say("")
        else:
            self.saving.say(saving_of(report), "good" if report["savedVsPeak"] else "")
            self._measure.say(tr("compared with the peak price"))

    def _open_task(self, index: QModelIndex) -> None:
        self.hub.task_wanted.emit(self.report["perTask"][index.row()]["id"])

    def _offer_formats(self) -> None:
        def export(name: str, form: str, suffix: str) -> Action:
            return Action(name, lambda: self._ask_where(form, suffix))

        formats = [
            export(tr("Spreadsheet (CSV)"), "csv", "csv"),
            export(tr("Web page (HTML)"), "html", "html"),
            export("Markdown", "md", "md"),
            export(tr("Plain text"), "text", "txt"),
        ]
        menu_of(self, formats).popup(self._export.mapToGlobal(self._export.rect().bottomLeft()))

    def _ask_where(self, form: str, suffix: str) -> None:
        report = self.report
        dialog = QFileDialog(self, tr("Export the report"), str(Path.home()), f"*.{suffix}")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"nightshift-{report['date']}.{suffix}")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda path: self._export_to(Path(path), report, form))
        dialog.open()

    def _export_to(self, path: Path, report: ReportView, form: str) -> None:
        def write() -> None:
            try:
                path.write_bytes(render_report(report, form).encode())
            except OSError as error:
                raise unwritable(path, error) from None

        done = tr("Saved as {path}").format(path=short_path(str(path)))
        self.hub.call(self, lambda _: asyncio.to_thread(write), lambda _: self.hub.told.emit(done, "good"))


def _running_total(overview: ReportsOverview) -> str:
    known = " + ".join(
        money(total, currency) for currency, total in overview["savedInTotal"].items() if total
    )
    if any(report["unpricedRequests"] for report in overview["reports"]):
        return tr("{amount} + unknown").format(amount=known) if known else tr("unknown")
    return known or money(0, overview["reports"][-1]["currency"])


def _rows_of(report: ReportView) -> list[list[str]]:
    """The exported table, with whole titles, and each task's repository in place of its tokens."""
    header, *rows = task_rows(report)
    shown = [[header[0], header[1], tr("Repository"), *header[-2:]]]
    for task, cells in zip(report["perTask"], rows, strict=True):
        repository = headline(Path(task.get("repository", "")).name, 20)
        shown.append([task.get("title") or cells[0], capitalised(standing(task)), repository, *cells[-2:]])
    return shown
