"""Running and quitting the app: `serve`, `demo` and `quit`."""

import asyncio
import json
import signal
import sys
import time
from contextlib import suppress

import click
import psutil

from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import say, warn
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.system.quitting import ask_to_quit, hear_requests_to_quit
from nightshift_desktop.text.language import tr

_QUITTING_TAKES_S = 60


@click.command()
def serve() -> None:
    """Run Nightshift without a desktop, until Ctrl-C, SIGTERM or `nightshift quit`."""
    asyncio.run(_serve())


async def _serve() -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    hear_requests_to_quit()

    from nightshift_desktop.api.server import running

    async with running(Home.find(), owns_process=True) as service:
        told: set[str] = set()

        def tell_problems(_: object) -> None:
            for problem in service.problems:
                if problem not in told:
                    with suppress(OSError):
                        warn(problem)
            told.update(service.problems)

        service.subscribe(tell_problems)
        say(tr("Nightshift is running at {url}").format(url=service.url))
        await stop.wait()


@click.command()
@click.option("--no-window", is_flag=True, help="Stay in the terminal, even where there is a desktop.")
def demo(no_window: bool) -> None:
    """Run a free demo. It uses a real agent, a scripted model and a temporary data folder."""
    from nightshift_desktop.demo.night import play

    sys.exit(play(say, with_window=not no_window))


@click.command("quit")
def quit_app() -> None:
    """Quit the tray app or `serve`. Running tasks continue at the next start."""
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
