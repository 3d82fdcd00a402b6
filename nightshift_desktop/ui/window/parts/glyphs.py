"""Line drawings on a grid of 16 units, painted at any size and in any colour."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

_RING = (8, 8, 6.5)

# Three numbers are a circle; an even count is the points of a line.
_GLYPHS: dict[str, list[tuple[float, ...]]] = {
    "queue": [(5.5, 4, 14, 4), (5.5, 8, 14, 8), (5.5, 12, 14, 12), (2, 4, 0.3), (2, 8, 0.3), (2, 12, 0.3)],
    "morning": [
        (8, 8, 2.8), (8, 1, 8, 2.4), (8, 13.6, 8, 15), (1, 8, 2.4, 8), (13.6, 8, 15, 8),
        (3, 3, 4, 4), (12, 12, 13, 13), (3, 13, 4, 12), (12, 4, 13, 3),
    ],
    "routines": [
        (2, 3.5, 14, 3.5, 14, 14, 2, 14, 2, 3.5), (2, 6.8, 14, 6.8), (5, 1.8, 5, 4.5), (11, 1.8, 11, 4.5),
        (5, 10.4, 0.3), (8, 10.4, 0.3), (11, 10.4, 0.3),
    ],
    "reports": [(2, 14, 14, 14), (4, 11, 4, 8), (8, 11, 8, 2.5), (12, 11, 12, 5.5)],
    "gate": [(2, 5, 13, 5), (10.5, 2.5, 13, 5, 10.5, 7.5), (14, 11, 3, 11), (5.5, 8.5, 3, 11, 5.5, 13.5)],
    "settings": [
        (2, 4.5, 8.5, 4.5), (10.5, 4.5, 2), (12.5, 4.5, 14, 4.5),
        (2, 11.5, 3.5, 11.5), (5.5, 11.5, 2), (7.5, 11.5, 14, 11.5),
    ],
    "queued": [_RING, (8, 4.5, 8, 8, 10.5, 9.5)],
    "running": [_RING, (6.6, 5.3, 10.8, 8, 6.6, 10.7, 6.6, 5.3)],
    "paused": [_RING, (6.4, 5.6, 6.4, 10.4), (9.6, 5.6, 9.6, 10.4)],
    "blocked": [(8, 1.8, 14.8, 13.8, 1.2, 13.8, 8, 1.8), (8, 6.4, 8, 9.2), (8, 11.5, 0.15)],
    "failed": [_RING, (5.7, 5.7, 10.3, 10.3), (10.3, 5.7, 5.7, 10.3)],
    "cancelled": [_RING, (5, 8, 11, 8)],
    "verified": [_RING, (5, 8.2, 7.2, 10.4, 11, 6)],
    "unverified": [
        _RING, (6.2, 6.2, 6.8, 5, 8, 4.6, 9.3, 5, 9.8, 6.2, 9.2, 7.3, 8, 8.2, 8, 8.9), (8, 11.2, 0.15),
    ],
    "gave_up": [_RING, (8, 4.6, 8, 8.8), (8, 11.2, 0.15)],
    "no_change": [_RING, (5.3, 6.6, 10.7, 6.6), (5.3, 9.4, 10.7, 9.4)],
    "question": [
        (2, 2.5, 14, 2.5, 14, 11.5, 7.5, 11.5, 4.5, 14.3, 4.5, 11.5, 2, 11.5, 2, 2.5),
        (5, 7, 0.2), (8, 7, 0.2), (11, 7, 0.2),
    ],
    "edit": [(2.5, 13.5, 3.2, 10.4, 11, 2.6, 13.4, 5, 5.6, 12.8, 2.5, 13.5)],
    "read": [(4, 2, 9.5, 2, 12.5, 5, 12.5, 14, 4, 14, 4, 2), (6.5, 8, 10, 8), (6.5, 11, 10, 11)],
    "command": [(3, 4.5, 6.5, 8, 3, 11.5), (8.5, 12, 13, 12)],
    "plus": [(8, 3, 8, 13), (3, 8, 13, 8)],
    "tick": [(3, 8.5, 6.5, 12, 13, 4.5)],
    "expand": [(4.5, 6, 8, 2.5, 11.5, 6), (4.5, 10, 8, 13.5, 11.5, 10)],
    "folded": [(6.5, 4.5, 10, 8, 6.5, 11.5)],
    "more": [(3, 8, 0.6), (8, 8, 0.6), (13, 8, 0.6)],
    "chevron": [(4.5, 6.5, 8, 10, 11.5, 6.5)],
}  # fmt: skip


def paint_glyph(painter: QPainter, name: str, centre: QPointF, size: float, ink: QColor) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre.x() - size / 2, centre.y() - size / 2)
    painter.scale(size / 16, size / 16)
    painter.setPen(QPen(ink, 1.35, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for shape in _GLYPHS[name]:
        if len(shape) == 3:
            painter.drawEllipse(QPointF(shape[0], shape[1]), shape[2], shape[2])
        else:
            painter.drawPolyline([QPointF(x, y) for x, y in zip(shape[::2], shape[1::2], strict=True)])
    painter.restore()


def fill_rounded(
    painter: QPainter, area: QRectF, radius: float, fill: QColor, edge: QColor | None = None
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(edge) if edge else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(fill)
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5) if edge else area, radius, radius)
    painter.restore()
