"""Wires the tray's parts to each other, once the engine is running."""

import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from nightshift_desktop.api_types import State
from nightshift_desktop.system.opener import open_demo
from nightshift_desktop.ui.drops import TrayDrops
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.tray.menu import TrayMenu
from nightshift_desktop.ui.tray.notifications import Notifications
from nightshift_desktop.ui.tray.quick_add import QuickAdd
from nightshift_desktop.ui.tray.status import StatusDisplay
from nightshift_desktop.ui.tray.toasts import Toasts
from nightshift_desktop.ui.tray.window_opener import WindowOpener

# On macOS every click opens the menu.
_CLICK_TOGGLES_WINDOW = sys.platform != "darwin"


class TrayParts(QObject):
    """The tray's menu, status, drops and notifications, connected to the engine and to each other."""

    quit_requested = Signal()
    _went_wrong = Signal(object)  # NightshiftError, from any thread

    def __init__(self, link: EngineLink, icon: QSystemTrayIcon, demo: bool = False) -> None:
        super().__init__()
        self._link = link
        self._closed = False
        self.windows = WindowOpener(link, demo)
        self.drops = TrayDrops(icon)
        self.status = StatusDisplay(icon, demo)
        self.menu = TrayMenu(link, self.windows, self.drops.can_locate_icon, icon.contextMenu())
        self.toasts = Toasts(icon, self.drops.pad)
        self._quick_add = QuickAdd(link, self.windows, self.toasts)
        self._notifications = Notifications(link, self.windows, icon)

        self._went_wrong.connect(self._complain)
        self.windows.dropped.connect(self._quick_add.take)
        self.windows.demo_requested.connect(self._open_demo)
        self.windows.closed.connect(self._on_window_closed)
        self.drops.dropped.connect(self._quick_add.take)
        self.drops.refused.connect(self._quick_add.refuse)
        self.drops.pad_unpinned.connect(lambda: self._pin_pad(False))
        self.menu.clipboard_requested.connect(self._quick_add.take_clipboard)
        self.menu.pause_requested.connect(self._pause_queue)
        self.menu.pad_requested.connect(self._pin_pad)
        self.menu.quit_requested.connect(self.quit_requested)
        link.event_arrived.connect(self._notifications.hear)
        link.state_changed.connect(self._follow)
        self._follow(link.state)
        icon.activated.connect(self._on_click)
        icon.setContextMenu(self.menu.shown_in)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._link.event_arrived.disconnect(self._notifications.hear)
        self._link.state_changed.disconnect(self._follow)
        self.windows.hide()
        self.menu.shown_in.hide()
        for part in (self.toasts, self.status, self.drops, self._notifications):
            part.close()

    def _follow(self, state: State) -> None:
        self.status.follow(state)
        self.menu.tonight.follow(state)
        self.menu.rebuild()
        self.drops.set_pad_pinned(self._link.settings.desktop.drop_pad)
        self._notifications.follow(state)

    def _on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger and _CLICK_TOGGLES_WINDOW:
            self.windows.toggle()
        elif reason == QSystemTrayIcon.ActivationReason.DoubleClick:
            self.windows.raised()

    def _on_window_closed(self) -> None:
        # With no tray, the window is the app.
        if not self._closed and not QSystemTrayIcon.isSystemTrayAvailable():
            self.quit_requested.emit()

    def _pause_queue(self, paused: bool) -> None:
        self._link.call(lambda service: service.pause() if paused else service.resume(), None, self._complain)

    def _pin_pad(self, pinned: bool) -> None:
        key = ("desktop", "drop_pad")
        self._link.call(lambda service: service.save_settings({key: pinned}), None, self._complain)

    def _open_demo(self) -> None:
        open_demo(self._went_wrong.emit)

    def _complain(self, error: Exception) -> None:
        self.toasts.complain(str(error))
