"""Runs the engine on a thread of its own, and carries calls and events between it and Qt.

The engine is imported on that thread too, so the tray icon can dock before any of it has loaded.
"""

import threading
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from PySide6.QtCore import QObject, Qt, Signal

from nightshift_desktop.api_types import State
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    import asyncio

    from nightshift_desktop.api_types import State
    from nightshift_desktop.engine.service import Service
    from nightshift_desktop.runtime.events import Event
    from nightshift_desktop.settings.model import Settings

Result = TypeVar("Result")

_SHORTEST_GAP_S = 0.1


class EngineLink(QObject):
    """The window's connection to the engine. Its signals and callbacks all arrive on the Qt thread."""

    started = Signal()
    stopped = Signal(object)
    """With the NightshiftError that kept it from starting, or None."""
    state_changed = Signal(object)
    event_arrived = Signal(object)
    call_failed = Signal(object)
    """For a call that has no `on_error` of its own."""
    _deliver = Signal(object)

    def __init__(self, home: Home) -> None:
        super().__init__()
        self.home = home
        self.state = cast("State", {})
        """The State of the API. Empty until `started`."""
        self._service: Service | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._news: asyncio.Event | None = None
        self._thread: threading.Thread | None = None
        self._stopping = False
        self._deliver.connect(self._carry_out, Qt.ConnectionType.QueuedConnection)

    @property
    def settings(self) -> "Settings":
        assert self._service is not None
        return self._service.settings

    def start(self) -> None:
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="engine")
        self._thread.start()

    def stop(self) -> None:
        """Asks the engine to stop, and returns at once. `stopped` follows when its tasks have stopped."""
        self._stopping = True
        self.refresh()

    def refresh(self) -> None:
        """Asks for the state again. Only a task's activity does not do that by itself."""
        if self._loop and self._news:
            self._loop.call_soon_threadsafe(self._news.set)

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def call(
        self,
        work: Callable[["Service"], Awaitable[Result]],
        on_done: Callable[[Result], object] | None = None,
        on_error: Callable[[NightshiftError], object] | None = None,
    ) -> None:
        """Runs `work` on the engine's loop."""
        import asyncio
        import logging

        loop, service, report = self._loop, self._service, on_error or self.call_failed.emit

        async def attempt(service: "Service") -> None:
            try:
                result = await work(service)
            except NightshiftError as error:
                self._on_qt_thread(report, error)
            except Exception as error:
                logging.getLogger("nightshift").exception("A call from the window failed")
                self._on_qt_thread(report, NightshiftError(repr(error)))
            else:
                if on_done:
                    self._on_qt_thread(on_done, result)

        if loop is None or service is None:
            report(NightshiftError(tr("Nightshift is not running.")))
        else:
            asyncio.run_coroutine_threadsafe(attempt(service), loop)

    def _run(self) -> None:
        import asyncio

        failure = None
        try:
            asyncio.run(self._serve())
        except NightshiftError as error:
            failure = error
        finally:
            self._on_qt_thread(self.stopped.emit, failure)

    async def _serve(self) -> None:
        import asyncio
        from contextlib import suppress

        from nightshift_desktop.api.server import running
        from nightshift_desktop.runtime.events import Topic

        self._news = news = asyncio.Event()

        def relay(event: "Event") -> None:
            self._on_qt_thread(self.event_arrived.emit, event)
            if event.topic is not Topic.ACTIVITY:
                news.set()

        async with running(self.home, has_window=True, owns_process=True) as service:
            self._service = service
            self._loop = asyncio.get_running_loop()
            try:
                service.subscribe(relay)
                self._on_qt_thread(self._begin, await service.state())
                while not self._stopping:
                    await news.wait()
                    news.clear()
                    began = self._loop.time()
                    with suppress(NightshiftError):
                        self._on_qt_thread(self._adopt, await service.state())
                    # However long the queue, looking at it takes a small share of the time.
                    await asyncio.sleep(max(_SHORTEST_GAP_S, 3 * (self._loop.time() - began)))
            finally:
                self._loop = None

    def _on_qt_thread(self, action: Callable[[Any], object], value: object) -> None:
        self._deliver.emit((action, value))

    def _carry_out(self, delivery: tuple[Callable[[Any], object], object]) -> None:
        action, value = delivery
        action(value)

    def _begin(self, state: "State") -> None:
        self.state = state
        self.started.emit()
        self.state_changed.emit(state)

    def _adopt(self, state: "State") -> None:
        self.state = state
        self.state_changed.emit(state)


def has_unread_report(state: State) -> bool:
    return bool(state["lastReport"] and state["lastReport"]["unread"])
