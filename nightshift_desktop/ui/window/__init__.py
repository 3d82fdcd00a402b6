"""The window: the queue, a task, the morning, the reports, the gate and the settings."""

from nightshift_desktop.ui.window.main import MainWindow

__all__ = ["MainWindow"]
