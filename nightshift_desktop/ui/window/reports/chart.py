"""Bars of what each day saved."""

from datetime import date, timedelta

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from nightshift_desktop._shapes import ReportSummary
from nightshift_desktop.language import tr
from nightshift_desktop.reports.savings import saving_of
from nightshift_desktop.text import money
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded
from nightshift_desktop.ui.window.parts.labels import font, tooltip

_DAYS = 14


class SavingsChart(QWidget):
    day_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.days: list[tuple[str, ReportSummary | None]] = []
        self._chosen, self._currency = "", ""
        self.setMinimumSize(260, 130)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Saved by day"))

    def show_reports(self, reports: list[ReportSummary], chosen: ReportSummary) -> None:
        """Two weeks that hold the chosen day, and end with the latest report if they can."""
        by_date = {report["date"]: report for report in reports}
        self._chosen, self._currency = chosen["date"], chosen["currency"]
        day, last = date.fromisoformat(self._chosen), date.fromisoformat(max([self._chosen, *by_date]))
        last -= timedelta(days=(last - day).days // _DAYS * _DAYS)
        dates = [(last - timedelta(days=back)).isoformat() for back in reversed(range(_DAYS))]
        self.days = [(one, by_date.get(one)) for one in dates]
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        day, report = self._day_at(event.position())
        words = f"{day}: {saving_of(report)}" if report else ""
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(words), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        day, report = self._day_at(event.position())
        if report:
            self.day_chosen.emit(day)

    def paintEvent(self, event: QPaintEvent) -> None:
        amounts = [self._saved(report) for _, report in self.days]
        highest = max((amount for amount in amounts if amount), default=1)
        with QPainter(self) as painter:
            painter.setFont(font(0.85))
            line, slot = painter.fontMetrics().height(), self.width() / _DAYS
            floor = self.height() - line - 4
            painter.fillRect(QRectF(0, floor, self.width(), 1), colour("border"))
            for index, ((day, report), amount) in enumerate(zip(self.days, amounts, strict=True)):
                chosen, middle = day == self._chosen, slot * (index + 0.5)
                height = max(2, amount / highest * (floor - line - 4)) if report and amount is not None else 0
                bar = QRectF(middle - slot * 0.32, floor - height, slot * 0.64, height)
                fill_rounded(painter, bar, 3, colour("good") if chosen else tint("good", 0.4))
                painter.setPen(colour("text" if chosen else "muted"))
                self._write(painter, middle, floor + 4, day[8:].lstrip("0"))
                if report and amount is None:
                    self._write(painter, middle, floor - line - 2, "?")
                elif amount and amount == highest:
                    self._write(painter, middle, bar.top() - line - 2, money(amount, self._currency))

    def _saved(self, report: ReportSummary | None) -> float | None:
        """None where it is unknown, or in another currency: money is never converted."""
        return report["savedVsPeak"] if report and report["currency"] == self._currency else None

    def _day_at(self, place: QPointF) -> tuple[str, ReportSummary | None]:
        index = int(place.x() / self.width() * _DAYS)
        return self.days[index] if 0 <= index < len(self.days) else ("", None)

    def _write(self, painter: QPainter, middle: float, top: float, text: str) -> None:
        size = painter.fontMetrics().size(0, text)
        left = min(max(0, middle - size.width() / 2 - 1), self.width() - size.width() - 2)
        painter.drawText(
            QRectF(left, top, size.width() + 2, size.height()), Qt.AlignmentFlag.AlignCenter, text
        )
