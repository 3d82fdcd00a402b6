"""Takes drops for the tray icon, which takes none itself, in a window over it or in the drop pad."""

from PySide6.QtCore import QObject, QPoint, QPointF, QRect, QRectF, Qt, Signal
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
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.drops.receiver import DropReceiver
from nightshift_desktop.ui.drops.watchers import watch_drags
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


class TrayDrops(QObject):
    """Takes drops on the tray icon or the pad.

    Make it after the icon is shown: on X11 it loads Xlib, which the icon need not wait for.
    """

    dropped = Signal(object)  # DroppedText or DroppedFolder
    refused = Signal(str)  # Plain text: the cause and the remedy
    pad_unpinned = Signal()  # By the user, from the pad's own menu

    def __init__(self, tray_icon: QSystemTrayIcon) -> None:
        super().__init__(tray_icon)
        self._icon = tray_icon
        self._window = DropWindow()
        self.pad = DropPad()
        self.pad.unpinned.connect(self.pad_unpinned)
        for target in (self._window, self.pad):
            target.receiver.dropped.connect(self.dropped)
            target.receiver.refused.connect(self.refused)
        self._watcher = watch_drags()
        if self._watcher:
            self._watcher.started.connect(self._cover_icon)
            self._watcher.ended.connect(self._window.hide)

    def can_locate_icon(self) -> bool:
        """Whether a drop on the icon works now. If not, offer the pad."""
        docked = self._icon.isVisible() and QSystemTrayIcon.isSystemTrayAvailable()
        return self._watcher is not None and docked and not self._icon.geometry().isEmpty()

    def set_pad_pinned(self, pinned: bool) -> None:
        if pinned:
            self.pad.pin()
        else:
            self.pad.hide()

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
            self._watcher = None
        self._window.close()
        self.pad.close()

    def _cover_icon(self) -> None:
        if self.can_locate_icon():
            self._window.cover(self._icon.geometry())
