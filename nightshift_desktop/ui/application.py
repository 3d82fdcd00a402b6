"""Qt's application object, and the operating system's requests to end it."""

import builtins
import os
import signal
import socket
import sys
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, QObject, QSocketNotifier, QtMsgType, Signal
from PySide6.QtCore import qInstallMessageHandler as handle_qt_messages
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nightshift_desktop.bundled import resource
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.system.quitting import hear_requests_to_quit
from nightshift_desktop.ui.wayland import clipboard_without_focus

_QUIT_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def start_application(explain_failure: Callable[[str], NightshiftError]) -> QApplication:
    """Makes Qt's application object.

    Where Qt would abort, prints the explanation of its first complaint and exits.
    """
    complaints: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        complaints.append(message)
        if kind is QtMsgType.QtFatalMsg:
            error = explain_failure(complaints[0].partition("\n")[0])
            print(error, file=sys.stderr, flush=True)
            # Qt aborts as soon as this returns, and no exception can pass through it.
            os._exit(error.exit_code)

    # To offer `from __feature__ import`, PySide reads the source of every module imported after it, and
    # keeps it. That costs the engine several megabytes and part of its start.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    QApplication.setApplicationName("Nightshift")
    QApplication.setDesktopFileName("nightshift")
    handle_qt_messages(listen)
    with clipboard_without_focus():
        application = QApplication(["nightshift"])
    handle_qt_messages(None)
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    application.setQuitOnLastWindowClosed(False)
    return application


def app_icon() -> QIcon:
    icon = QIcon()
    for file in resource("icons").glob("nightshift-*.png"):
        icon.addFile(str(file))
    return icon


class QuitSignals(QObject):
    """Turns SIGINT and SIGTERM into a Qt signal.

    Python's handlers wait while Qt's loop sleeps, so each signal also writes to a socket that wakes it.
    """

    received = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        self._readable = QSocketNotifier(self._reader.fileno(), QSocketNotifier.Type.Read, self)
        self._readable.activated.connect(self._read)
        signal.set_wakeup_fd(self._writer.fileno())
        for number in _QUIT_SIGNALS:
            signal.signal(number, lambda *_: None)
        hear_requests_to_quit()

    def close(self) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._readable.setEnabled(False)
        self._reader.close()
        self._writer.close()

    def _read(self) -> None:
        if set(self._reader.recv(64)) & set(_QUIT_SIGNALS):
            self.received.emit()
