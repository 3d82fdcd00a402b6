"""Tells when any program on the desktop starts and ends a drag."""

import sys
from contextlib import suppress

from PySide6.QtCore import QObject, QSocketNotifier, QTimer, Signal
from PySide6.QtGui import QGuiApplication

_RELEASE_CHECK_MS = 50


class DragWatcher(QObject):
    """Signals the start and the end of any program's drag.

    The start is an event. The end has none that others can see, so the buttons are polled until then.
    """

    started = Signal()
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._release_check = QTimer(self, interval=_RELEASE_CHECK_MS)
        self._release_check.timeout.connect(self._end_if_released)

    def close(self) -> None:
        self._release_check.stop()

    def _button_is_down(self) -> bool:
        raise NotImplementedError

    def _begin(self) -> None:
        if not self._release_check.isActive() and self._button_is_down():
            self._release_check.start()
            self.started.emit()

    def _end_if_released(self) -> None:
        if not self._button_is_down():
            self._release_check.stop()
            self.ended.emit()


class X11DragWatcher(DragWatcher):
    """Watches drags on X11.

    Every drag begins with its source claiming XdndSelection, which XFixes announces.
    """

    def __init__(self) -> None:
        from Xlib.display import Display
        from Xlib.error import DisplayError
        from Xlib.ext.xfixes import XFixesSetSelectionOwnerNotifyMask

        super().__init__()
        try:
            self._display = Display()
        except DisplayError as error:
            raise OSError(error) from error
        if not self._display.has_extension("XFIXES"):
            self._display.close()
            raise OSError("XFIXES")
        self._root = self._display.screen().root
        self._display.xfixes_query_version()
        selection = self._display.intern_atom("XdndSelection")
        self._display.xfixes_select_selection_input(self._root, selection, XFixesSetSelectionOwnerNotifyMask)
        self._display.flush()
        self._readable = QSocketNotifier(self._display.fileno(), QSocketNotifier.Type.Read, self)
        self._readable.activated.connect(self._read_events)

    def close(self) -> None:
        from Xlib.error import ConnectionClosedError

        super().close()
        self._readable.setEnabled(False)
        # At logout the display may be gone already.
        with suppress(ConnectionClosedError):
            self._display.close()

    def _read_events(self) -> None:
        from Xlib.error import ConnectionClosedError
        from Xlib.ext.xfixes import SetSelectionOwnerNotify

        try:
            while self._display.pending_events():
                event = self._display.next_event()
                # Xlib makes a copy of each event class for every display, so only the names can be compared.
                if type(event).__name__ == SetSelectionOwnerNotify.__name__ and event.owner:
                    self._begin()
        except ConnectionClosedError:
            self.close()

    def _button_is_down(self) -> bool:
        from Xlib import X

        buttons = self._root.query_pointer().mask
        # Waiting for that reply may have taken events off the socket, and the notifier will not see those.
        if self._display.pending_events():
            QTimer.singleShot(0, self._readable, self._read_events)
        return bool(buttons & (X.Button1Mask | X.Button2Mask | X.Button3Mask))


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class WindowsDragWatcher(DragWatcher):
        """Watches drags on Windows.

        Every OLE drag begins with a hidden window of one class capturing the mouse.
        """

        OLE_WINDOW_CLASS = "CLIPBRDWNDCLASS"
        EVENT_SYSTEM_CAPTURESTART = 0x0008
        VK_LBUTTON, VK_RBUTTON, KEY_IS_DOWN = 0x01, 0x02, 0x8000
        Callback = ctypes.WINFUNCTYPE(
            None,
            *(wintypes.HANDLE, wintypes.DWORD, wintypes.HWND),
            *(wintypes.LONG, wintypes.LONG, wintypes.DWORD, wintypes.DWORD),
        )

        def __init__(self) -> None:
            super().__init__()
            self._user32 = ctypes.WinDLL("user32")
            self._user32.SetWinEventHook.restype = wintypes.HANDLE
            self._callback = self.Callback(self._on_capture)  # Windows keeps no reference to it.
            event = self.EVENT_SYSTEM_CAPTURESTART
            self._hook = self._user32.SetWinEventHook(event, event, None, self._callback, 0, 0, 0)
            if not self._hook:
                raise ctypes.WinError()

        def close(self) -> None:
            super().close()
            self._user32.UnhookWinEvent(wintypes.HANDLE(self._hook))

        def _on_capture(self, _hook: int, _event: int, window: int, *_details: int) -> None:
            name = ctypes.create_unicode_buffer(64)
            self._user32.GetClassNameW(wintypes.HWND(window), name, len(name))
            if name.value == self.OLE_WINDOW_CLASS:
                self._begin()

        def _button_is_down(self) -> bool:
            buttons = (self.VK_LBUTTON, self.VK_RBUTTON)
            return any(self._user32.GetAsyncKeyState(button) & self.KEY_IS_DOWN for button in buttons)


def watch_drags() -> DragWatcher | None:
    """This desktop's watcher, or None where other programs' drags are hidden, as on Wayland and macOS."""
    with suppress(OSError):
        if QGuiApplication.platformName() == "xcb":
            return X11DragWatcher()
        if sys.platform == "win32":
            return WindowsDragWatcher()
    return None
