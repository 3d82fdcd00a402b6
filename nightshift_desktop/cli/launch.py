"""`nightshift` with no command."""

import sys
import time

from nightshift_desktop.errors import AlreadyRunning
from nightshift_desktop.home import Home
from nightshift_desktop.text.language import tr

_STARTING_TAKES_S = 30


def start_or_raise(hidden: bool) -> None:
    home = Home.find()
    if _reach_running_app(home, hidden):
        return
    from nightshift_desktop.app import run_desktop

    try:
        sys.exit(run_desktop(home, hidden))
    except AlreadyRunning:
        # Another launch won, and answers once its engine has loaded.
        deadline = time.monotonic() + _STARTING_TAKES_S
        while not _reach_running_app(home, hidden):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def _reach_running_app(home: Home, hidden: bool) -> bool:
    # The icon docks sooner without an HTTP client to load.
    if not home.server_file.exists():
        return False
    import json

    from nightshift_desktop.cli import client

    # At login, a Nightshift that is already running is left as it is.
    response = client.open_route("GET", "tariff", {}) if hidden else client.open_route("POST", "show", {})
    if response is not None and not hidden and not json.load(response)["hasWindow"]:
        raise AlreadyRunning(
            tr("`nightshift serve` is already running with this data folder."),
            tr("Stop it to use the tray app."),
        )
    return response is not None
