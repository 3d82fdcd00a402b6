"""Drops on the tray icon, or on the pad that replaces it."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from nightshift_desktop.ui.drops.targets import DropPad, DropWindow
from nightshift_desktop.ui.drops.watchers import watch_drags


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
