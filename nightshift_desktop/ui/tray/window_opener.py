"""The main window, which is built the first time it is wanted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from nightshift_desktop.ui.link import EngineLink

if TYPE_CHECKING:
    from nightshift_desktop.ui.window import MainWindow


class WindowOpener(QObject):
    """Builds the main window when first wanted, and passes on its signals."""

    dropped = Signal(object)
    demo_requested = Signal()
    closed = Signal()

    def __init__(self, link: EngineLink, demo: bool) -> None:
        super().__init__()
        self._link = link
        self._demo = demo
        self.main: MainWindow | None = None

    def raised(self) -> "MainWindow":
        if self.main is None:
            from nightshift_desktop.ui.window import MainWindow

            self.main = MainWindow(self._link, demo=self._demo)
            self.main.dropped.connect(self.dropped)
            self.main.demo_requested.connect(self.demo_requested)
            self.main.closed.connect(self.closed)
        self.main.setWindowState(self.main.windowState() & ~Qt.WindowState.WindowMinimized)
        self.main.show()
        self.main.raise_()
        self.main.activateWindow()
        return self.main

    def toggle(self) -> None:
        if self.main and self.main.isVisible() and not self.main.isMinimized():
            self.main.hide()
        else:
            self.raised()

    def hide(self) -> None:
        if self.main:
            self.main.hide()
