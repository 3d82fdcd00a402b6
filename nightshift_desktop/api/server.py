"""Starts and stops the whole engine: one per home, listening on loopback."""

import asyncio
import gc
import json
import logging
import os
import secrets
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from logging.handlers import RotatingFileHandler

from aiohttp import web

from nightshift_desktop.api.streams import Streams
from nightshift_desktop.api.web import application
from nightshift_desktop.engine.instance_lock import claim_home
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import AlreadyRunning, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.system.atomic_write import write_atomically
from nightshift_desktop.system.os_errors import system_words
from nightshift_desktop.text.language import current_language, tr


@asynccontextmanager
async def running(
    home: Home, has_window: bool = False, *, owns_process: bool = False
) -> AsyncIterator[Service]:
    """Starts the engine, gives its service, and stops it. Raises NightshiftError if it cannot start.

    Nightshift's own entry points set `owns_process`, to tune the garbage collector and log for every
    library. Inside another program, both are left as they are.
    """
    async with AsyncExitStack() as stack:
        service = Service(home)
        service.has_window = has_window
        stack.callback(service.close)
        if (lock := claim_home(home)) is None:
            cause = tr("Nightshift is already running for {path}.").format(path=home.root)
            raise AlreadyRunning(cause, tr("Use that one, or quit it first."))
        stack.callback(lock.release)
        home.server_file.unlink(missing_ok=True)
        stack.enter_context(_log_to_file(home, logging.root if owns_process else log))

        runtime = service.become_the_app()
        streams = Streams(service, runtime.gate)
        token = secrets.token_urlsafe(32)
        # With cancellation, a held request whose client hangs up is dropped at once.
        runner = web.AppRunner(
            application(service, runtime, streams, token),
            access_log=None,
            handler_cancellation=True,
            shutdown_timeout=2,
        )
        await runner.setup()
        stack.callback(home.server_file.unlink, missing_ok=True)
        stack.push_async_callback(runner.cleanup)
        stack.callback(streams.close)
        stack.push_async_callback(runtime.stop)
        await runtime.recover()
        url = await _listen(runner, service.settings.port)
        _write_server_file(home, url, token)
        service.subscribe(_language_follower(home, url, token))
        runtime.start(url)
        if owns_process:
            # A full collection would walk every imported module, and hold the loop for 100 ms or more.
            gc.freeze()
        yield service


async def _listen(runner: web.AppRunner, port: int) -> str:
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
    except OSError as error:
        cause = tr("Port {port} cannot be used: {error}.").format(port=port, error=system_words(error))
        raise NightshiftError(cause, tr("Set another port in config.toml; 0 picks a free one.")) from None
    return f"http://127.0.0.1:{runner.addresses[0][1]}"


def _write_server_file(home: Home, url: str, token: str) -> None:
    # The language is here so that a quick command need not read the settings.
    server = {"url": url, "token": token, "pid": os.getpid(), "language": current_language()}
    write_atomically(home.server_file, json.dumps(server))


def _language_follower(home: Home, url: str, token: str) -> Callable[[Event], None]:
    written = current_language()

    def write_again() -> None:
        with suppress(NightshiftError):
            _write_server_file(home, url, token)

    def follow(event: Event) -> None:
        nonlocal written
        if event.topic is Topic.SETTINGS and current_language() != written:
            written = current_language()
            asyncio.get_running_loop().run_in_executor(None, write_again)

    return follow


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Drops the line. On a full disk, logging would otherwise print a traceback for each one."""


@contextmanager
def _log_to_file(home: Home, logger: logging.Logger) -> Iterator[None]:
    handler = _LogFile(home.logs / "nightshift.log", "a", 1024**2, 2, "utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        handler.close()
