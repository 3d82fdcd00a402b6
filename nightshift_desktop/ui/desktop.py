"""The tray app from launch to quit. The icon docks first; the engine and all else are loaded after it."""

import sys
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from nightshift_desktop.errors import AlreadyRunning, ExitCode, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable
from nightshift_desktop.ui.application import QuitSignals, app_icon

if TYPE_CHECKING:
    from nightshift_desktop.engine.service import Service
    from nightshift_desktop.runtime.events import Event
    from nightshift_desktop.ui.link import EngineLink
    from nightshift_desktop.ui.tray.dialogs import Question
    from nightshift_desktop.ui.tray.wiring import TrayParts

# Loading the engine holds the interpreter's lock, which would make the icon wait.
_DOCKING_TAKES_MS = 50


class Desktop(QObject):
    """Docks the tray icon, starts and stops the engine, and reports a failed start."""

    def __init__(
        self, home: Home, hidden: bool, demo: Callable[["Service"], Awaitable[int]] | None = None
    ) -> None:
        super().__init__()
        self._home = home
        self._demo = demo
        self._wants_window = not hidden
        self._quitting = self._engine_is_up = False
        self._outcome: int | AlreadyRunning = ExitCode.OK
        self._launching = QLockFile(str(home.locks / "launch.lock"))
        self._launching.setStaleLockTime(0)
        self._signals = QuitSignals()
        self._signals.received.connect(self.quit)
        self.question: Question | None = None
        self.tray_parts: TrayParts | None = None
        self.icon = QSystemTrayIcon(app_icon(), self)
        self.icon.setToolTip("Nightshift")
        self.icon.activated.connect(self._want_window)
        # A tray on D-Bus asks once, as the icon docks, where its menu is. So this one stays, and is refilled.
        self._menu = QMenu()
        self._offer_only_quit()
        self.icon.setContextMenu(self._menu)

    @cached_property
    def link(self) -> "EngineLink":
        from nightshift_desktop.ui.link import EngineLink

        link = EngineLink(self._home)
        link.started.connect(self._on_started)
        link.stopped.connect(self._on_stopped)
        link.event_arrived.connect(self._on_event)
        return link

    def start(self) -> None:
        """Docks the icon and starts the engine.

        Raises AlreadyRunning, before there is a second icon, while another launch is under way.
        """
        if not self._is_only_launch():
            raise AlreadyRunning(tr("Nightshift is already starting."), tr("Wait for it, and try again."))
        self.icon.show()
        QTimer.singleShot(_DOCKING_TAKES_MS, self, self._start_engine)

    def quit(self) -> None:
        self._quitting = True
        try:
            if self.question:
                self.question.hide()
            if self.tray_parts:
                self.tray_parts.close()
            self.icon.hide()
        finally:
            # Otherwise the engine would run on unseen, and keep the next launch out.
            if self._engine_is_up:
                self.link.stop()
            else:
                QApplication.exit()

    def close(self) -> None:
        """Stops the engine and removes the icon, also after the desktop has ended Qt's loop, as at logout."""
        self.quit()
        self.link.join()
        self._launching.unlock()
        self._signals.close()

    def outcome(self) -> int:
        if isinstance(self._outcome, AlreadyRunning):
            raise self._outcome
        return self._outcome

    def _offer_only_quit(self) -> None:
        self._menu.clear()
        self._menu.addAction(tr("Quit"), self.quit)

    def _is_only_launch(self) -> bool:
        try:
            self._home.create()
        except OSError:
            return True  # The engine will say what is wrong.
        return self._launching.tryLock(0) or self._launching.error() != QLockFile.LockError.LockFailedError

    def _start_engine(self) -> None:
        from nightshift_desktop.ui.theme import apply_theme

        if self._quitting:
            return
        if self.question is None and isinstance(application := QApplication.instance(), QApplication):
            application.setWindowIcon(app_icon())
            apply_theme(application)
        self._engine_is_up = True
        self._outcome = ExitCode.OK
        self.link.start()

    def _on_started(self) -> None:
        from nightshift_desktop.ui.tray.wiring import TrayParts

        self._launching.unlock()
        if self._quitting:
            return
        self.icon.activated.disconnect(self._want_window)
        self.tray_parts = TrayParts(self.link, self.icon, demo=self._demo is not None)
        self.tray_parts.quit_requested.connect(self._ask_and_quit)
        if self._wants_window or not QSystemTrayIcon.isSystemTrayAvailable():
            self.tray_parts.windows.raised()
        if self._demo:
            self.link.call(self._demo, self._on_demo_over, self._on_demo_failed)

    def _on_stopped(self, failure: NightshiftError | None) -> None:
        from nightshift_desktop.ui.tray.dialogs import ask_after_failed_start

        self._engine_is_up = False
        self._launching.unlock()
        if self._quitting:
            QApplication.exit()
        elif isinstance(failure, AlreadyRunning):
            self._outcome = failure
            self.quit()
        else:
            failure = failure or NightshiftError(
                tr("Nightshift stopped unexpectedly."), tr("Start it from a terminal to see why.")
            )
            self._complain(failure)
            if self.tray_parts:
                self.quit()
            else:
                self._offer_only_quit()  # Now in the user's language.
                self.question = ask_after_failed_start(failure, self._home, self._start_engine, self.quit)

    def _on_event(self, event: "Event") -> None:
        from nightshift_desktop.runtime.events import Topic

        if event.topic is Topic.SHOW and not self._quitting:
            self._want_window()

    def _want_window(self) -> None:
        self._wants_window = True
        if self.tray_parts:
            self.tray_parts.windows.raised()
        elif self.question:
            self.question.raise_()

    def _ask_and_quit(self) -> None:
        from nightshift_desktop.ui.tray.dialogs import ask_before_quitting

        if self.question and self.question.isVisible():
            self.question.raise_()
        elif running := self.link.state["running"]:
            self.question = ask_before_quitting(running, self.quit, self._stay)
        else:
            self.quit()

    def _stay(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self._want_window()

    def _set_outcome(self, code: int) -> None:
        self._outcome = code

    def _on_demo_over(self, code: int) -> None:
        self._set_outcome(code)
        if self.tray_parts and not self._quitting:
            self.tray_parts.windows.raised().show_morning()

    def _on_demo_failed(self, error: NightshiftError) -> None:
        if self.tray_parts and not self._quitting:
            self._complain(error)
            self.tray_parts.toasts.complain(error)

    def _complain(self, error: NightshiftError) -> None:
        print(printable(str(error)), file=sys.stderr, flush=True)
        self._outcome = error.exit_code
