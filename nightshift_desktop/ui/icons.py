"""The tray icon, painted for each state.

Everything is drawn on a grid of 16 units, so that straight edges meet whole pixels at the smallest size.
The colours are mid-tones, because an application cannot know whether the panel is light or dark.
"""

from enum import Enum

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QIcon,
    QImage,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from nightshift_desktop.ui.application import app_icon

__all__ = ["ATTENTION", "STATE_COLOURS", "TrayState", "app_icon", "tray_icon"]

_GRID = 16
_SIZES = (16, 20, 22, 24, 32, 44, 48, 64, 128)
_WHITE = QColor("white")
ATTENTION = QColor("#dc2f36")
_UNREAD = QColor("#0a8fe8")


class TrayState(Enum):
    PEAK = "peak"
    OFF_PEAK = "off-peak"
    RUNNING = "running"
    PAUSED = "paused"


STATE_COLOURS = {
    TrayState.PEAK: QColor("#d27300"),
    TrayState.OFF_PEAK: QColor("#7470f0"),
    TrayState.RUNNING: QColor("#159a5c"),
    TrayState.PAUSED: QColor("#768093"),
}


def tray_icon(state: TrayState, attention: int = 0, unread: bool = False) -> QIcon:
    """Paints the icon for a state.

    `attention` counts blocked and failed tasks; `unread` marks a report that has not been opened.
    """
    icon = QIcon()
    for size in _SIZES:
        icon.addPixmap(QPixmap.fromImage(_painted(size, state, attention, unread)))
    return icon


def _painted(size: int, state: TrayState, attention: int, unread: bool) -> QImage:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(size / _GRID, size / _GRID)
        _paint_state(painter, state)
        if unread:
            _paint_mark(painter, _disc(13.5, 2.5, 2.5), _UNREAD)
        if attention:
            _paint_count(painter, attention)
    return image


def _paint_state(painter: QPainter, state: TrayState) -> None:
    shade = QLinearGradient(0, 0, 0, _GRID)
    shade.setColorAt(0, STATE_COLOURS[state].lighter(116))
    shade.setColorAt(1, STATE_COLOURS[state])
    match state:
        case TrayState.PEAK:
            painter.fillPath(_sun(), shade)
        case TrayState.OFF_PEAK:
            painter.fillPath(_moon(), shade)
        case TrayState.RUNNING:
            painter.fillPath(_disc(8, 8, 7.5), shade)
            painter.fillPath(_play(), _WHITE)
        case TrayState.PAUSED:
            painter.fillPath(_rounded(QRectF(1, 1, 14, 14), 3.5), shade)
            for left in (5, 9):
                painter.fillPath(_rounded(QRectF(left, 4, 2, 8), 0.7), _WHITE)


def _sun() -> QPainterPath:
    ray = _rounded(QRectF(-0.9, -7.8, 1.8, 2.9), 0.9)
    sun = _disc(8, 8, 3.8)
    for degrees in range(0, 360, 45):
        sun.addPath(QTransform().translate(8, 8).rotate(degrees).map(ray))
    return sun


def _moon() -> QPainterPath:
    # Qt flattens curves when it subtracts them, so do that at a size where the facets cannot be seen.
    crescent = _disc(780, 820, 720).subtracted(_disc(1160, 440, 590))
    moon = QTransform.fromScale(0.01, 0.01).map(crescent)
    heart, reach = QPointF(11.5, 4.5), 2.9
    moon.moveTo(heart + QPointF(0, -reach))
    for x, y in ((reach, 0), (0, reach), (-reach, 0), (0, -reach)):
        moon.quadTo(heart, heart + QPointF(x, y))
    return moon


def _play() -> QPainterPath:
    triangle = QPainterPath()
    triangle.addPolygon(QPolygonF([QPointF(6, 4.2), QPointF(12, 8), QPointF(6, 11.8)]))
    return triangle


def _paint_count(painter: QPainter, count: int) -> None:
    label, width = (str(count), 8) if count < 10 else ("9+", 11)
    badge = QRectF(_GRID - width, 8, width, 8)
    _paint_mark(painter, _rounded(badge, 4), ATTENTION)

    font = QFont()
    font.setBold(True)
    font.setPixelSize(100)
    digits = QPainterPath()
    digits.addText(0, 0, font, label)
    # Fitted by its outline and not by the font's metrics, so that it is centred in any font.
    ink = digits.boundingRect()
    scale = 5.6 / max(ink.height(), 1)
    fit = QTransform().translate(badge.center().x(), badge.center().y())
    fit.scale(min(scale, (width - 2.5) / max(ink.width(), 1)), scale)
    fit.translate(-ink.center().x(), -ink.center().y())
    painter.fillPath(fit.map(digits), _WHITE)


def _paint_mark(painter: QPainter, shape: QPainterPath, colour: QColor) -> None:
    """Paints a mark on the icon, with a clear gap round it so that it shows on a panel of any colour."""
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
    painter.strokePath(shape, QPen(colour, 1.6))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
    painter.fillPath(shape, colour)


def _disc(x: float, y: float, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(x, y), radius, radius)
    return path


def _rounded(rectangle: QRectF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(rectangle, radius, radius)
    return path
