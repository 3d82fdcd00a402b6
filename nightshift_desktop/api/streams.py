"""The two routes that stay open: the stream of events, and the lease of a token to `exec`."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from aiohttp import web

from nightshift_desktop.engine.service import Service
from nightshift_desktop.gate.calls import Grant
from nightshift_desktop.gate.client_setup import gate_urls
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.providers.key_store import read_key
from nightshift_desktop.runtime.events import Event
from nightshift_desktop.text.plain import headline

_KEEP_ALIVE_S = 15


@dataclass
class Streams:
    _service: Service
    _gate: Gate
    _open: set[asyncio.Event] = field(default_factory=set)
    _closing: bool = False

    def close(self) -> None:
        self._closing = True
        for stream in self._open:
            stream.set()

    async def events(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(
            headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"}
        )
        # Repeats collapse, so a slow reader costs little memory.
        unsent: dict[Event, None] = {}

        def note(event: Event) -> None:
            unsent[event] = None
            news.set()

        unsubscribe = self._service.subscribe(note)
        try:
            with self._kept_open() as news:
                await response.prepare(request)
                while not self._closing:
                    lines = [json.dumps({"type": event.topic, "id": event.subject}) for event in unsent]
                    unsent.clear()
                    news.clear()
                    await response.write(
                        ("".join(f"data: {line}\n\n" for line in lines) or ": alive\n\n").encode()
                    )
                    with suppress(TimeoutError):
                        await asyncio.wait_for(news.wait(), _KEEP_ALIVE_S)
        finally:
            unsubscribe()
        return response

    async def exec_grant(self, request: web.Request) -> web.StreamResponse:
        """Lends `exec` a token for the gate, for as long as this connection stays open.

        A blank line follows the lease once the token has been used.
        """
        await self._service.follow_settings()
        provider = self._service.settings.provider(request.query.get("provider"))
        key = await asyncio.to_thread(read_key, provider)
        grant = Grant(provider.name, key, headline(request.query.get("label", "exec")), urls=provider.urls)
        lease = {
            "token": grant.token,
            "urls": gate_urls(str(self._service.url), provider.name, provider.urls),
            "model": provider.model,
        }
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        self._gate.issue(grant)
        try:
            with self._kept_open() as closing:
                await response.prepare(request)
                await response.write(json.dumps(lease).encode() + b"\n")
                telling = asyncio.create_task(_tell_of_use(grant, response))
                try:
                    await closing.wait()
                finally:
                    telling.cancel()
        finally:
            self._gate.revoke(grant)
        return response

    @contextmanager
    def _kept_open(self) -> Iterator[asyncio.Event]:
        signal = asyncio.Event()
        self._open.add(signal)
        try:
            with suppress(ConnectionError):
                yield signal
        finally:
            self._open.discard(signal)


async def _tell_of_use(grant: Grant, response: web.StreamResponse) -> None:
    await grant.used.wait()
    with suppress(ConnectionError):
        await response.write(b"\n")
