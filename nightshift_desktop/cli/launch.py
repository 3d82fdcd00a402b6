"""`nightshift` with no command."""

import json
import sys

from nightshift_desktop.cli import client
from nightshift_desktop.errors import AlreadyRunning
from nightshift_desktop.home import Home
from nightshift_desktop.language import tr


def start_or_raise(hidden: bool) -> None:
    # At login, a Nightshift that is already running is left as it is.
    response = client.open_route("GET", "tariff", {}) if hidden else client.open_route("POST", "show", {})
    if response is None:
        from nightshift_desktop.app import run_desktop

        sys.exit(run_desktop(Home.find(), hidden))
    if not hidden and not json.load(response)["hasWindow"]:
        raise AlreadyRunning(
            tr("`nightshift serve` is running for this home."), tr("Stop it to use the tray app.")
        )
