"""A model provider on loopback that plays a script, for the demo and the tests."""

import asyncio
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from aiohttp import web

from nightshift_desktop.demo.cache import PrefixCache
from nightshift_desktop.demo.script import Step, step_due
from nightshift_desktop.demo.wires import BY_PATH_END, USAGE, Said, as_messages, invalid_because, tools_in
from nightshift_desktop.pricing.tokens import Tokens

_REFUSALS = {
    400: "Invalid request",
    401: "Authentication fails",
    402: "Insufficient Balance",
    429: "Rate limit",
}


@dataclass
class Seen:
    """The provider's own record of a request, to check a ledger against."""

    at: float
    path: str
    model: str
    step: str
    has_tools: bool
    status: int = 200
    usage: Tokens | None = None
    """None for a refusal or a broken stream. A client that hangs up is still billed."""


@dataclass(frozen=True)
class ErrorReply:
    """What a provider in trouble answers to every model request. Its list of models still works."""

    status: int
    body: str = '{"error": {"message": "Server error"}}'
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "application/json"})


class ScriptedProvider:
    """Listens inside a `with` block.

    Set `error_reply` for an outage, and `unplug` it for a dropped network.
    """

    def __init__(
        self, key: str | None = None, stand_ins: dict[str, str] | None = None, port: int = 0
    ) -> None:
        self.key = key
        self.balance = "110.00"
        self.url = ""
        self.log: list[Seen] = []
        self.error_reply: ErrorReply | None = None
        self.cache: PrefixCache | None = None
        """Without one, every reply has the same usage."""
        self.uploads = 0
        self.stand_ins = stand_ins or {}
        self._port = port
        self._tries: Counter[object] = Counter()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="scripted-provider", daemon=True)
        app = web.Application(client_max_size=64 * 1024**2)
        app.add_routes([web.get("/{path:.*}", self._look_up), web.post("/{path:.*}", self._reply)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    def __enter__(self) -> Self:
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def unplug(self) -> None:
        """Closes the port and every connection."""
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()

    def plug_in(self) -> None:
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()

    async def _listen(self) -> None:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()
        self._port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self._port}"

    async def _close(self) -> None:
        await self._runner.cleanup()
        still_slow = asyncio.all_tasks() - {asyncio.current_task()}
        for reply in still_slow:
            reply.cancel()
        await asyncio.gather(*still_slow, return_exceptions=True)

    def _takes_key(self, request: web.Request) -> bool:
        sent = request.headers.get("x-api-key") or request.headers.get("Authorization", "").removeprefix(
            "Bearer "
        )
        return self.key in (None, sent)

    async def _look_up(self, request: web.Request) -> web.Response:
        if not self._takes_key(request):
            return _refusal(401)
        if request.path.endswith("/user/balance"):
            balances = [{"currency": "CNY", "total_balance": self.balance}]
            return web.json_response({"is_available": True, "balance_infos": balances})
        models = {"object": "list", "data": [{"id": "deepseek-flash", "object": "model"}]}
        return web.json_response(models) if request.path.endswith("/models") else _refusal(404)

    async def _reply(self, request: web.Request) -> web.StreamResponse:
        if request.path.endswith("/files"):
            return await self._take_upload(request)
        wire = BY_PATH_END.get(request.path.rpartition("/")[2])
        if wire is None:
            return _refusal(404)
        asked = await request.json()
        tools = tools_in(asked)
        step = step_due(asked.get("messages") or as_messages(asked["input"]), self.stand_ins)
        seen = Seen(time.time(), request.path, asked["model"], f"{step.verb} {step.text}", bool(tools))
        self.log.append(seen)
        if reason := invalid_because(request.path, asked):
            seen.status = 400
            return web.json_response(
                {"error": {"type": "invalid_request_error", "message": reason}}, status=400
            )
        if error_reply := self.error_reply:
            seen.status = error_reply.status
            return web.Response(
                status=error_reply.status, body=error_reply.body.encode(), headers=error_reply.headers
            )
        fault = await self._fault(step, bool(tools)) if self._takes_key(request) else ("fail", "401")
        if fault[:1] == ("fail",):
            seen.status = int(fault[1])
            return _refusal(seen.status, *fault[3:])
        if fault[:1] == ("blank",):
            return web.Response(body=b"\n\n\n", content_type="application/json")
        broken = fault[:1] == ("drop",)
        usage = self.cache.usage_of(asked) if self.cache else USAGE
        seen.usage = None if broken else usage
        # A side request, such as for a title, has no tools to call.
        tool_call = step.tool_call(tools) if tools else None
        if tool_call and fault[:1] == ("garble",):
            tool_call = (tool_call[0], tool_call[1][:-2])
        said = Said(
            asked["model"],
            step.text,
            tool_call,
            cut=step.verb == "cut",
            thinks=step.verb == "think",
            aborted=fault[:1] == ("abort",),
            usage=usage,
        )
        whole, events = wire(said)
        if not asked.get("stream") and not broken:
            response = web.json_response(whole)
            response.enable_compression()
            return response
        return await _stream(request, events[: len(events) // 2] if broken else events, broken)

    async def _take_upload(self, request: web.Request) -> web.Response:
        size = len(await request.read())
        self.uploads += 1
        now = int(time.time())
        file = {"id": f"file-{self.uploads}", "object": "file", "filename": "upload", "purpose": "user_data"}
        return web.json_response(file | {"bytes": size, "created_at": now, "expires_at": now + 86_400})

    async def _fault(self, step: Step, has_tools: bool) -> tuple[str, ...]:
        for index, fault in enumerate(step.faults):
            if fault[0] == "slow":
                await asyncio.sleep(float(fault[1]))
                continue
            # Side requests are counted apart, or they would use up the main request's failures.
            self._tries[step.place, index, has_tools] += 1
            if self._tries[step.place, index, has_tools] <= int(fault[2 if fault[0] == "fail" else 1]):
                return fault
        return ()


def _refusal(status: int, retry_after: str | None = None) -> web.Response:
    error = {
        "type": "error",
        "error": {"type": "api_error", "message": _REFUSALS.get(status, "Server error")},
    }
    return web.json_response(
        error, status=status, headers={"Retry-After": retry_after} if retry_after else {}
    )


async def _stream(request: web.Request, events: list[str], broken: bool) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    with suppress(ConnectionError):
        await response.prepare(request)
        for event in events:
            await response.write(event.encode())
    if broken and request.transport:
        request.transport.close()
    return response
