"""Opens a file, a folder or a web page in the user's own programs, and starts the demo."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from nightshift_desktop.errors import BadInput, NightshiftError, NotFound
from nightshift_desktop.system.environment import child_environment, own_command
from nightshift_desktop.system.find_program import find_program, startable
from nightshift_desktop.system.processes import own_group
from nightshift_desktop.text.language import tr

_EDITORS = ("code", "cursor", "zed", "codium", "subl", "idea", "pycharm")


def open_path(path: Path, on_failure: Callable[[NightshiftError], None]) -> None:
    """Opens a file or a folder. Returns at once; `on_failure` is called from another thread."""

    def attempt() -> None:
        if not os.path.exists(path):
            cause = tr("{path} no longer exists.").format(path=path)
            on_failure(NotFound(cause, tr("It may have been moved or deleted.")))
            return
        try:
            # An absolute path cannot be mistaken for an option or a URL.
            _hand_to_desktop(str(path.absolute()))
        except (OSError, subprocess.CalledProcessError):
            cause = tr("The desktop has no program that opens {path}.").format(path=path)
            on_failure(NightshiftError(cause, tr("Open it from your file manager.")))

    Thread(target=attempt, name="opener", daemon=True).start()


def open_address(address: str, on_failure: Callable[[NightshiftError], None]) -> None:
    """Opens an http or https page. Returns at once; `on_failure` may be called from another thread."""

    def attempt() -> None:
        try:
            _hand_to_desktop(address)
        except (OSError, subprocess.CalledProcessError):
            cause = tr("The desktop has no program that opens {path}.").format(path=address)
            on_failure(NightshiftError(cause, tr("Copy the address into your browser.")))

    if address.lower().startswith(("http://", "https://")):
        Thread(target=attempt, name="browser", daemon=True).start()
    else:
        cause = tr("{address} is not a web page.").format(address=address)
        on_failure(BadInput(cause, tr("Only http and https addresses are opened.")))


def open_in_editor(folder: Path, editor: str, on_failure: Callable[[NightshiftError], None]) -> None:
    """Opens the folder in `editor`, else in the first well-known one that is installed, else as a folder."""

    def attempt() -> None:
        path = child_environment().get("PATH")
        names = [os.path.expanduser(editor)] if editor else _EDITORS
        installed = (find_program(name, path) for name in names)
        program = next(filter(None, installed), editor)
        if not os.path.isdir(folder) or not program:
            open_path(folder, on_failure)
            return
        try:
            _run_detached([program, str(folder.absolute())])
        except (OSError, subprocess.CalledProcessError):
            cause = tr("The editor {editor} did not start.").format(editor=program)
            on_failure(NightshiftError(cause, tr("Name your editor under Settings, General.")))

    Thread(target=attempt, name="editor", daemon=True).start()


def open_demo(on_failure: Callable[[NightshiftError], None]) -> None:
    """Starts the demo as another process, since it has its own home and engine. Returns at once."""

    def attempt() -> None:
        try:
            _run_detached([*own_command(), "demo"])
        except (OSError, subprocess.CalledProcessError):
            remedy = tr("Run `nightshift demo` in a terminal to see why.")
            on_failure(NightshiftError(tr("The demo did not finish."), remedy))

    Thread(target=attempt, name="demo", daemon=True).start()


def _hand_to_desktop(target: str) -> None:
    if sys.platform == "win32":
        child_environment()  # Which also takes a frozen build's folder off the library path.
        os.startfile(target)
    else:
        _run_detached(["open" if sys.platform == "darwin" else "xdg-open", target])


def _run_detached(command: list[str]) -> None:
    """Runs a program that may outlive Nightshift, and waits for as long as the user keeps it open."""
    environment = child_environment()
    subprocess.run(
        startable(command, environment),
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
        **own_group(),
    )
