"""Opens a folder or a file in the program that the desktop has for it, or starts the demo."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from nightshift_desktop.errors import NightshiftError, NotFound
from nightshift_desktop.system.environment import child_environment, own_command
from nightshift_desktop.system.find_program import startable
from nightshift_desktop.text.language import tr


def open_path(path: Path, on_failure: Callable[[NightshiftError], None]) -> None:
    """Returns at once. `on_failure` is called from another thread."""

    def attempt() -> None:
        if not os.path.exists(path):
            cause = tr("{path} no longer exists.").format(path=path)
            on_failure(NotFound(cause, tr("Check whether it was moved or deleted.")))
            return
        try:
            # An absolute path cannot be mistaken for an option or a URL.
            _hand_to_desktop(path.absolute())
        except (OSError, subprocess.CalledProcessError):
            cause = tr("The desktop has no program that opens {path}.").format(path=path)
            on_failure(NightshiftError(cause, tr("Open it from your file manager.")))

    Thread(target=attempt, name="opener", daemon=True).start()


def open_demo(on_failure: Callable[[NightshiftError], None]) -> None:
    """In a process of its own, since it has a home and an engine of its own. Returns at once."""

    def attempt() -> None:
        try:
            _run_apart([*own_command(), "demo"])
        except (OSError, subprocess.CalledProcessError):
            remedy = tr("Run `nightshift demo` in a terminal to see why.")
            on_failure(NightshiftError(tr("The demo did not finish."), remedy))

    Thread(target=attempt, name="demo", daemon=True).start()


def _hand_to_desktop(path: Path) -> None:
    if sys.platform == "win32":
        child_environment()  # Which also takes a frozen build's folder off the library path.
        os.startfile(path)
    else:
        _run_apart(["open" if sys.platform == "darwin" else "xdg-open", str(path)])


def _run_apart(command: list[str]) -> None:
    """It may run for as long as the user keeps it open, and should outlive Nightshift."""
    from nightshift_desktop.system.processes import own_group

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
