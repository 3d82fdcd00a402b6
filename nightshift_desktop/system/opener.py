"""Opens a folder or a file in the program that the desktop has for it."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from nightshift_desktop.errors import NightshiftError, NotFound
from nightshift_desktop.language import tr
from nightshift_desktop.system.environment import child_environment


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


def _hand_to_desktop(path: Path) -> None:
    environment = child_environment()
    if sys.platform == "win32":
        os.startfile(path)
    else:
        # xdg-open may run for as long as the program it starts, and that should outlive Nightshift.
        subprocess.run(
            ["open" if sys.platform == "darwin" else "xdg-open", path],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            check=True,
        )
