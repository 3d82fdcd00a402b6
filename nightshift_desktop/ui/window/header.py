"""The top of the window: peak or off-peak and why, the countdown, and the next 24 hours."""

import time

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import State, TariffView
from nightshift_desktop.pricing.words import countdown, window_name
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time
from nightshift_desktop.ui.icons import TrayState, tray_icon
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded
from nightshift_desktop.ui.window.parts.labels import Label, Line, font, tooltip
from nightshift_desktop.ui.window.parts.panels import column, row

_DAY_S = 86_400
_BAR_HEIGHT = 12
_STALE_AFTER_S = 60


class DayStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.peaks: list[tuple[float, float]] = []
        self._start = time.time()
        self._line = QFontMetrics(font(0.85)).height()
        self.setFixedHeight(2 * self._line + _BAR_HEIGHT + 8)
        self.setAccessibleName(tr("The next 24 hours"))

    def sizeHint(self) -> QSize:
        return QSize(420, self.height())

    def show_tariff(self, tariff: TariffView) -> None:
        self._start = tariff["at"] / 1000
        self.peaks = [(start / 1000, end / 1000) for start, end in tariff["nextPeaks"]]
        spans = [
            tr("Peak from {start} to {end}").format(start=local_time(start), end=local_time(end))
            for start, end in self.peaks
        ]
        words = "\n".join(spans) or tr("No peak in the next 24 hours")
        self.setToolTip(tooltip(words))
        self.setAccessibleDescription(words)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        bar = QRectF(0, self._line + 4, self.width(), _BAR_HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(0.85))
            painter.setPen(colour("muted"))
            self._paint_legend(painter)
            self._paint_hours(painter, bar.bottom() + 4)
            outline = QPainterPath()
            outline.addRoundedRect(bar, 4, 4)
            painter.fillPath(outline, tint("accent", 0.4))
            for start, end in self.peaks:
                span = QRectF(self._x(start), bar.top(), max(2, self._x(end) - self._x(start)), bar.height())
                painter.setClipRect(span)
                painter.fillPath(outline, colour("peak"))

    def _x(self, at: float) -> float:
        return (at - self._start) / _DAY_S * self.width()

    def _paint_legend(self, painter: QPainter) -> None:
        painter.drawText(QPointF(0, painter.fontMetrics().ascent()), tr("The next 24 hours"))
        right = self.width()
        for name, fill in ((tr("Peak"), colour("peak")), (tr("Off-peak"), tint("accent", 0.4))):
            right -= painter.fontMetrics().horizontalAdvance(name)
            painter.drawText(QPointF(right, painter.fontMetrics().ascent()), name)
            fill_rounded(painter, QRectF(right - 12, self._line / 2 - 4, 8, 8), 2, fill)
            right -= 24

    def _paint_hours(self, painter: QPainter, top: float) -> None:
        painter.drawText(QPointF(0, top + painter.fontMetrics().ascent()), tr("now"))
        every = 3 if self.width() > 420 else 6
        clock = time.localtime(self._start)
        last_hour = int(self._start) - clock.tm_min * 60 - clock.tm_sec
        for at in range(last_hour + 3600, last_hour + _DAY_S, 3600):
            hour, x = time.localtime(at).tm_hour, self._x(at)
            if hour % every == 0 and 46 < x < self.width() - 18:
                painter.fillRect(QRectF(x, top - 3, 1, 3), colour("muted"))
                painter.drawText(
                    QRectF(x - 30, top, 60, self._line), Qt.AlignmentFlag.AlignHCenter, f"{hour:02}:00"
                )


class Header(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._phase: tuple[str, int | None] | None = None
        self._asked_at = 0.0
        self._emblem = Label()
        self.title = Label(scale=1.45, bold=True)
        self.countdown = Line(tone="muted")
        self.strip = DayStrip()
        words = column(None, self.title, self.countdown, None, gap=2)
        self.countdown.setMinimumWidth(self.fontMetrics().horizontalAdvance("x") * 40)
        self.setLayout(row(self._emblem, words, self.strip, grow=self.strip, gap=12))
        self.setFixedHeight(max(self.strip.height(), self.sizeHint().height()))

    def follow_state(self, state: State) -> None:
        self.title.say(window_name(state))
        if (phase := (state["window"], state["nextTransitionAt"])) != self._phase:
            self._phase = phase
            icon = tray_icon(TrayState(state["window"]))
            self._emblem.setPixmap(icon.pixmap(QSize(32, 32), self.devicePixelRatioF()))
            self.read_tariff()
        self.tick()

    def tick(self) -> None:
        # From the state and not the last tick, so that sleep or a clock change costs nothing.
        self.countdown.say(countdown(self._hub.link.state, time.time()))
        if abs(time.time() - self._asked_at) > _STALE_AFTER_S:
            self.read_tariff()

    def read_tariff(self) -> None:
        self._asked_at = time.time()
        self._hub.call(self, lambda service: service.tariff(), self.strip.show_tariff)
