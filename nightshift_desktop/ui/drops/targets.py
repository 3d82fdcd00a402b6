"""The two small windows that stand in for the tray icon, which takes no drops itself."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.drops.receiver import DropReceiver
from nightshift_desktop.ui.icons import STATE_COLOURS, TrayState
from nightshift_desktop.ui.wayland import is_wayland

_SIDE = 56
_NIGHT = QColor("#26245c")
_FLOATING = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.WindowDoesNotAcceptFocus
)
# A window manager would keep such a window off the panel, or put it in a place of its own choosing.
UNMANAGED = _FLOATING | Qt.WindowType.X11BypassWindowManagerHint


class _Target(QWidget):
    """A tile with an arrow into a tray, which lights up under a drag."""

    def __init__(self, flags: Qt.WindowType) -> None:
        super().__init__(None, flags)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        # On Wayland, the mask below does not cut the corners off.
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, is_wayland())
        self.resize(_SIDE, _SIDE)
        self._lit = False
        self.receiver = DropReceiver(self)
        self.receiver.hovering.connect(self._light)

    def _light(self, lit: bool) -> None:
        self._lit = lit
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A mask and not transparency, which shows as black on a desktop with no compositor.
        tile = QPainterPath()
        tile.addRoundedRect(QRectF(self.rect()), 10, 10)
        self.setMask(QRegion(tile.toFillPolygon().toPolygon()))

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = STATE_COLOURS[TrayState.OFF_PEAK]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(accent if self._lit else _NIGHT)
            painter.setPen(QPen(accent, 3))
            painter.drawRoundedRect(QRectF(self.rect()), 10, 10)
            painter.translate(QRectF(self.rect()).center())
            painter.setPen(QPen(QColor("white"), 2.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            shaft, head = [(0, -13), (0, 4)], [(-6, -2), (0, 4), (6, -2)]
            tray = [(-12, 5), (-12, 12), (12, 12), (12, 5)]
            for stroke in (shaft, head, tray):
                painter.drawPolyline([QPointF(x, y) for x, y in stroke])


class DropWindow(_Target):
    """A window over the tray icon, shown only during a drag so that the icon keeps its clicks."""

    def __init__(self) -> None:
        super().__init__(UNMANAGED)
        self.setWindowTitle("drop-window")

    def cover(self, icon: QRect) -> None:
        area = QRect(0, 0, max(_SIDE, icon.width()), max(_SIDE, icon.height()))
        area.moveCenter(icon.center())
        if screen := QGuiApplication.screenAt(icon.center()):
            edges = screen.geometry()
            area.moveLeft(max(edges.left(), min(area.left(), edges.right() + 1 - area.width())))
            area.moveTop(max(edges.top(), min(area.top(), edges.bottom() + 1 - area.height())))
        self.setGeometry(area)
        self.show()
        self.raise_()


class DropPad(_Target):
    """A drop target that stays on top, for desktops that do not say where the icon is."""

    unpinned = Signal()

    def __init__(self) -> None:
        super().__init__(_FLOATING)
        self.setWindowTitle("drop-pad")
        self.setAttribute(Qt.WidgetAttribute.WA_AlwaysShowToolTips)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFixedSize(_SIDE, _SIDE)
        corner = QGuiApplication.primaryScreen().availableGeometry().bottomRight()
        self.move(corner - QPoint(2 * _SIDE, 2 * _SIDE))

    def pin(self) -> None:
        self.setAccessibleName(tr("Drop pad"))
        self.setToolTip(tr("Drop text here to queue it in Nightshift. Drag the pad to move it."))
        self.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.windowHandle().startSystemMove()  # On Wayland, the only way to move a window.

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Unpin the drop pad"), self._unpin)
        menu.popup(event.globalPos())

    def _unpin(self) -> None:
        self.hide()
        self.unpinned.emit()
