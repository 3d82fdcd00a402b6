"""Opens a web page in the user's browser, or a folder in their editor."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.system.find_program import find_program
from nightshift_desktop.system.opener import _run_apart, open_path
from nightshift_desktop.text.language import tr

_EDITORS = ("code", "cursor", "zed", "codium", "subl", "idea", "pycharm")


def open_address(address: str, on_failure: Callable[[NightshiftError], None]) -> None:
    """Only for http and https. Returns at once; `on_failure` may be called from another thread."""

    def attempt() -> None:
        try:
            _hand_to_browser(address)
        except (OSError, subprocess.CalledProcessError):
            cause = tr("The desktop has no program that opens {path}.").format(path=address)
            on_failure(NightshiftError(cause, tr("Copy the address into your browser.")))

    if address.lower().startswith(("http://", "https://")):
        Thread(target=attempt, name="browser", daemon=True).start()
    else:
        cause = tr("{address} is not a web page.").format(address=address)
        on_failure(BadInput(cause, tr("Only http and https addresses are opened.")))


def open_in_editor(folder: Path, editor: str, on_failure: Callable[[NightshiftError], None]) -> None:
    """With no `editor`, the first well-known one that is installed, or else the file manager."""

    def attempt() -> None:
        path = child_environment().get("PATH")
        names = [os.path.expanduser(editor)] if editor else _EDITORS
        installed = (find_program(name, path) for name in names)
        program = next(filter(None, installed), editor)
        if not os.path.isdir(folder) or not program:
            open_path(folder, on_failure)
            return
        try:
            _run_apart([program, str(folder.absolute())])
        except (OSError, subprocess.CalledProcessError):
            cause = tr("The editor {editor} did not start.").format(editor=program)
            on_failure(NightshiftError(cause, tr("Name your editor under Settings, General.")))

    Thread(target=attempt, name="editor", daemon=True).start()


def _hand_to_browser(address: str) -> None:
    if sys.platform == "win32":
        child_environment()  # Which also takes a frozen build's folder off the library path.
        os.startfile(address)
    else:
        _run_apart(["open" if sys.platform == "darwin" else "xdg-open", address])
