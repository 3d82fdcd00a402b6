"""`nightshift quit`."""

import json
import time

import click

from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import say
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.system.quitting import ask_to_quit
from nightshift_desktop.text.language import tr

_QUITTING_TAKES_S = 60


@click.command("quit")
def quit_app() -> None:
    """Quit the tray app or `serve`. Running tasks go on at the next start."""
    import psutil

    # After a crash the file is still there, and its process id may be another program's.
    if client.open_route("GET", "tariff", {}) is None:
        say(tr("Nightshift is not running."))
        return
    remedy = tr("Quit it from its tray menu, or where you started it.")
    try:
        app = psutil.Process(json.loads(Home.find().server_file.read_bytes())["pid"])
        ask_to_quit(app.pid)
        deadline = time.monotonic() + _QUITTING_TAKES_S
        while app.is_running() and app.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                raise NightshiftError(tr("Nightshift has not quit yet."), remedy)
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        pass
    except (OSError, psutil.Error):
        raise NightshiftError(tr("Nightshift cannot be asked to quit from here."), remedy) from None
    say(tr("Nightshift has quit."))
