"""The tray app's entry point. Whatever keeps Qt from starting is told as a cause and a remedy."""

import os
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.system.environment import has_display
from nightshift_desktop.text.language import set_language, tr

if TYPE_CHECKING:
    from nightshift_desktop.engine.service import Service


def run_desktop(home: Home, hidden: bool, demo: Callable[["Service"], Awaitable[int]] | None = None) -> int:
    """Returns the exit code when the user quits. Raises AlreadyRunning if another launch has this home."""
    if sys.platform == "linux" and not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
        raise _no_desktop("")
    try:
        from nightshift_desktop.ui.application import start_application
    except ImportError as error:
        raise _no_desktop(str(error)) from None
    application = start_application(explain_failure=_no_desktop)

    from nightshift_desktop.ui.desktop import Desktop

    desktop = Desktop(home, hidden, demo)
    if sys.platform == "win32":
        # At log-off the loop never returns: Windows ends the process right after this signal.
        application.aboutToQuit.connect(desktop.close)
    try:
        desktop.start()
        application.exec()
    finally:
        desktop.close()
    return desktop.outcome()


def _no_desktop(qt_said: str) -> NightshiftError:
    from nightshift_desktop.settings.model import system_language
    from nightshift_desktop.system.qt_libraries import missing_libraries

    set_language(system_language())
    without_one = tr("Start Nightshift from a desktop, or run `nightshift serve`, which needs no display.")
    if not qt_said:
        return NightshiftError(tr("There is no display to show the tray icon on."), without_one)
    if sys.platform == "linux" and (missing := missing_libraries()):
        remedy = tr("On Debian or Ubuntu, run: sudo apt install {packages}")
        return NightshiftError(
            tr("The tray app needs system libraries that are missing: {libraries}.").format(
                libraries=", ".join(missing)
            ),
            remedy.format(packages=" ".join(missing.values())),
        )
    cause = tr("The tray app cannot open the display: {error}.").format(error=qt_said.strip(" ."))
    return NightshiftError(cause, without_one)
