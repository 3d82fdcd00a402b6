"""What Qt must be told, or asked, on Wayland."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QGuiApplication

_DATA_CONTROL = "QT_WAYLAND_USE_DATA_CONTROL"


def is_wayland() -> bool:
    """Whether the app draws through Wayland. Under XWayland it does not."""
    return QGuiApplication.platformName().startswith("wayland")


@contextmanager
def clipboard_without_focus() -> Iterator[None]:
    """Start Qt inside this, so that the tray's menu can read the clipboard.

    Wayland shows it only to the window in use, unless it is asked for by the data control protocol.
    """
    if _DATA_CONTROL in os.environ:
        yield
        return
    os.environ[_DATA_CONTROL] = "1"
    try:
        yield
    finally:
        del os.environ[_DATA_CONTROL]  # Tasks would inherit it.
