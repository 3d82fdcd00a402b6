"""Bars of what each day cost, and on top of that what it saved."""

from datetime import date, timedelta

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from nightshift_desktop.api_types import ReportSummary
from nightshift_desktop.pricing.words import cost_of
from nightshift_desktop.reports.savings import saving_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded
from nightshift_desktop.ui.window.parts.labels import font, tooltip

_DAYS = 14


class SavingsChart(QWidget):
    """Two weeks of reports. A whole bar is what its day would have cost at the peak price."""

    day_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.days: list[tuple[str, ReportSummary | None]] = []
        self._chosen = ""
        self._currency = ""
        self.setMinimumSize(240, 140)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Saved by day"))

    def show_reports(self, reports: list[ReportSummary], chosen: ReportSummary) -> None:
        """Shows two weeks that hold the chosen day, ending with the latest report if they can."""
        by_date = {report["date"]: report for report in reports}
        self._chosen = chosen["date"]
        self._currency = chosen["currency"]
        last = date.fromisoformat(max([self._chosen, *by_date]))
        last -= timedelta(days=(last - date.fromisoformat(self._chosen)).days // _DAYS * _DAYS)
        dates = [(last - timedelta(days=back)).isoformat() for back in reversed(range(_DAYS))]
        self.days = [(one, by_date.get(one)) for one in dates]
        self.setAccessibleDescription("\n".join(_in_words(report) for _, report in self.days if report))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        _, report = self._day_at(event.position())
        QToolTip.showText(
            event.globalPosition().toPoint(), tooltip(_in_words(report) if report else ""), self
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        day, report = self._day_at(event.position())
        if report:
            self.day_chosen.emit(day)

    def paintEvent(self, event: QPaintEvent) -> None:
        highest = max((sum(self._amounts(report)) for _, report in self.days), default=0) or 1
        with QPainter(self) as painter:
            painter.setFont(font(0.85))
            line = painter.fontMetrics().height()
            floor = self.height() - line - 4
            slot = self.width() / _DAYS
            painter.fillRect(QRectF(0, floor, self.width(), 1), colour("border"))
            self._paint_legend(painter)
            for index, (day, report) in enumerate(self.days):
                foot = QRectF(slot * (index + 0.18), floor, slot * 0.64, 0)
                painter.setPen(colour("text" if day == self._chosen else "muted"))
                self._write(painter, foot.center().x(), floor + 4, day[8:].lstrip("0"))
                if report:
                    self._paint_bar(painter, foot, report, (floor - 2 * line - 8) / highest)

    def _paint_bar(self, painter: QPainter, foot: QRectF, report: ReportSummary, scale: float) -> None:
        is_chosen = report["date"] == self._chosen
        cost, saved = self._amounts(report)
        top = foot.top()
        for amount, tone in ((cost, "button"), (saved, "good")):
            if amount:
                height = max(2, amount * scale)
                top -= height
                part = QRectF(foot.left(), top, foot.width(), height - (tone == "good"))
                fill_rounded(painter, part, 2, tint(tone, 1 if is_chosen else 0.45))
        above = top - painter.fontMetrics().height() - 2
        if report["unpricedRequests"] or report["currency"] != self._currency:
            self._write(painter, foot.center().x(), above, "?")
        elif is_chosen:
            self._write(painter, foot.center().x(), above, money(cost, self._currency))

    def _paint_legend(self, painter: QPainter) -> None:
        keys = [(tr("Cost"), "button")]
        if any(self._amounts(report)[1] for _, report in self.days):
            keys.append((tr("Saved"), "good"))
        left = 0
        painter.setPen(colour("muted"))
        for name, tone in keys:
            fill_rounded(painter, QRectF(left, painter.fontMetrics().height() / 2 - 4, 8, 8), 2, colour(tone))
            painter.drawText(QPointF(left + 12, painter.fontMetrics().ascent()), name)
            left += painter.fontMetrics().horizontalAdvance(name) + 26

    def _amounts(self, report: ReportSummary | None) -> tuple[float, float]:
        """What is known of the cost and the saving. Money in another currency is never converted."""
        if report is None or report["currency"] != self._currency:
            return 0, 0
        return report["cost"] or 0, report["savedVsPeak"] or 0

    def _day_at(self, place: QPointF) -> tuple[str, ReportSummary | None]:
        index = int(place.x() / self.width() * _DAYS)
        return self.days[index] if 0 <= index < len(self.days) else ("", None)

    def _write(self, painter: QPainter, middle: float, top: float, text: str) -> None:
        size = painter.fontMetrics().size(0, text)
        left = min(max(0, middle - size.width() / 2 - 1), self.width() - size.width() - 2)
        painter.drawText(
            QRectF(left, top, size.width() + 2, size.height()), Qt.AlignmentFlag.AlignCenter, text
        )


def _in_words(report: ReportSummary) -> str:
    cost = tr("Cost: {cost}").format(cost=cost_of(report))
    return f"{report['date']}\n{cost}\n{saving_of(report)}"
