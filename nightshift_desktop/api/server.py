"""Starts and stops the whole engine: one per home, listening on loopback."""

import asyncio
import gc
import json
import logging
import os
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cache
from logging.handlers import RotatingFileHandler

from aiohttp import web

from nightshift_desktop.api.streams import Streams
from nightshift_desktop.api.web import application
from nightshift_desktop.engine.instance_lock import claim_home
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import AlreadyRunning, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.system.heap import share_one_heap
from nightshift_desktop.system.os_errors import system_words
from nightshift_desktop.text.language import current_language, tr
from nightshift_desktop.text.plain import unwritable


@asynccontextmanager
async def running(home: Home, has_window: bool = False) -> AsyncIterator[Service]:
    """Raises NightshiftError if it cannot start."""
    share_one_heap()
    async with AsyncExitStack() as stack:
        service = Service(home)
        service.has_window = has_window
        stack.callback(service.close)
        if (lock := claim_home(home)) is None:
            cause = tr("Nightshift is already running for {path}.").format(path=home.root)
            raise AlreadyRunning(cause, tr("Use that one, or quit it first."))
        stack.callback(lock.release)
        home.server_file.unlink(missing_ok=True)
        _keep_log(home, stack)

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
        _announce(home, url, token)
        service.subscribe(_language_follower(home, url, token))
        runtime.start(url)
        _shorten_collections()
        yield service


@cache
def _shorten_collections() -> None:
    # A full collection would walk every imported module, and hold the loop for 100 ms or more.
    gc.freeze()


async def _listen(runner: web.AppRunner, port: int) -> str:
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
    except OSError as error:
        cause = tr("Port {port} cannot be used: {error}.").format(port=port, error=system_words(error))
        raise NightshiftError(cause, tr("Set another port in config.toml; 0 picks a free one.")) from None
    return f"http://127.0.0.1:{runner.addresses[0][1]}"


def _announce(home: Home, url: str, token: str) -> None:
    # The language is here so that a quick command need not read the settings.
    announcement = {"url": url, "token": token, "pid": os.getpid(), "language": current_language()}
    draft = home.server_file.with_suffix(".saving")
    try:
        with open(
            draft, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file:
            json.dump(announcement, file)
        draft.replace(home.server_file)
    except OSError as error:
        raise unwritable(home.server_file, error) from None


def _language_follower(home: Home, url: str, token: str) -> Callable[[Event], None]:
    announced = current_language()

    def announce_again() -> None:
        with suppress(NightshiftError):
            _announce(home, url, token)

    def follow(event: Event) -> None:
        nonlocal announced
        if event.topic is Topic.SETTINGS and current_language() != announced:
            announced = current_language()
            asyncio.get_running_loop().run_in_executor(None, announce_again)

    return follow


def _keep_log(home: Home, stack: AsyncExitStack) -> None:
    handler = RotatingFileHandler(home.logs / "nightshift.log", "a", 1024**2, 2, "utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # On a full disk, logging would otherwise print a traceback for every line.
    logging.raiseExceptions = False
    logging.root.addHandler(handler)
    stack.callback(handler.close)
    stack.callback(logging.root.removeHandler, handler)
