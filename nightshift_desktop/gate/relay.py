"""The loopback relay that every model request passes. The keeper decides; the gate carries it out."""

import asyncio
import hashlib
import re
import time
from collections.abc import Awaitable
from contextlib import suppress

import msgspec
from aiohttp import web
from yarl import URL

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.calls import TOKEN_PREFIX, Act, Call, Keeper, Ruling, Ticket
from nightshift_desktop.gate.replies import Reply
from nightshift_desktop.gate.upstream import Exchange, end_to_end, new_session
from nightshift_desktop.language import tr
from nightshift_desktop.text import headline

ROUTE = "/gate/{provider}/{wire}{path:(/.*)?}"
MAX_BODY_BYTES = 64 * 1024**2
FIRST_KEEP_ALIVE_S = 1
KEEP_ALIVE_S = 3
# A reply whose client has gone is still billed, so it gets this long to say what it cost.
ORPHAN_GRACE_S = 5

_KEY_HEADERS = ("Authorization", "x-api-key", "api-key")
_LEAVES_BASE = re.compile(r"(^|/)\.\.(/|$)|\\")


class _Fields(msgspec.Struct):
    """All that the gate reads of a request. msgspec skips the rest, ten times faster than parsing it."""

    model: str = ""
    stream: bool | None = None
    tools: list[msgspec.Raw] | None = None


class _Refused(Exception):
    def __init__(self, status: int, message: str, retry_at: float | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_at = status, retry_at


class _Cutoff:
    """A time limit that can be set at any moment. Unlike cancelling a task, it spares the bookkeeping."""

    def __init__(self) -> None:
        self._seconds: float | None = None
        self._running: asyncio.Timeout | None = None

    def after(self, seconds: float) -> None:
        self._seconds = seconds
        if self._running and not self._running.expired():
            self._running.reschedule(asyncio.get_running_loop().time() + seconds)

    async def run(self, work: Awaitable[None]) -> bool:
        """Whether the work ended by itself."""
        try:
            async with asyncio.timeout(self._seconds) as self._running:
                await work
        except TimeoutError:
            return False
        finally:
            self._running = None
        return True


class Gate:
    """Relays each request to its provider when the keeper lets it, and holds it until then."""

    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._session = new_session()
        self._tickets: dict[str, Ticket] = {}
        self._in_flight: dict[asyncio.Task[None], _Cutoff] = {}
        self._closing = False
        self.held: dict[str, Call] = {}

    def issue(self, ticket: Ticket) -> None:
        self._tickets[ticket.token] = ticket

    def revoke(self, ticket: Ticket) -> None:
        self._tickets.pop(ticket.token, None)
        self.reconsider()

    def ticket_for(self, token: str) -> Ticket | None:
        return self._tickets.get(token)

    def reconsider(self) -> None:
        for call in self.held.values():
            call.reconsider.set()

    def refuse_all(self) -> None:
        self._closing = True
        self.reconsider()

    async def close(self) -> None:
        self.refuse_all()
        if self._in_flight:
            _, unfinished = await asyncio.wait(self._in_flight, timeout=1)
            for running in unfinished & self._in_flight.keys():
                self._in_flight[running].after(0)
            await asyncio.gather(*unfinished, return_exceptions=True)
        await self._session.close()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        reply = Reply(request)
        try:
            credential, ticket = self._credentials(request)
            url = self._url(request)
            body = await _body_of(request)
            call = None
            if request.method == "POST" and not request.path.endswith(("/count_tokens", "/input_tokens")):
                call = _call_of(request, body, ticket, credential)
                await self._wait_for_turn(call, reply)
                # The settings may have changed while it waited.
                url = self._url(request) if call.was_held else url
            exchange = _exchange(request, url, body, ticket)
            await self._send(exchange, reply, call)
        except _Refused as refusal:
            return await reply.error(refusal.status, f"Nightshift: {refusal}", refusal.retry_at)
        except NightshiftError as error:
            return await reply.error(error.http_status, f"Nightshift: {error}")
        return reply.response

    async def _send(self, exchange: Exchange, reply: Reply, call: Call | None) -> None:
        """A client that hangs up cancels this, but not the exchange, which must still be recorded."""
        recorded = self._keeper.sending(call) if call else None
        cutoff = _Cutoff()
        running = asyncio.create_task(self._carry_out(recorded, exchange, reply, call, cutoff))
        self._in_flight[running] = cutoff
        running.add_done_callback(self._in_flight.pop)
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:
            cutoff.after(ORPHAN_GRACE_S)
            reply.break_off()
            raise

    async def _carry_out(
        self,
        recorded: Awaitable[None] | None,
        exchange: Exchange,
        reply: Reply,
        call: Call | None,
        cutoff: _Cutoff,
    ) -> None:
        if recorded is not None:
            await recorded
        try:
            if not await cutoff.run(exchange.run(self._session, reply)):
                reply.break_off()
        finally:
            closed = self._keeper.ended(call, exchange.answer, exchange.tokens) if call else None
            if closed is not None:
                await closed

    def _credentials(self, request: web.Request) -> tuple[str, Ticket | None]:
        values = [value for name in _KEY_HEADERS for value in request.headers.getall(name, ())]
        given = [value.split()[-1] for value in values if value.strip()]
        token = next((value for value in given if value.startswith(TOKEN_PREFIX)), None)
        if token is None:
            return "".join(given), None
        if (ticket := self._tickets.get(token)) is None:
            raise _Refused(401, _expired())
        if ticket.provider != request.match_info["provider"].lower():
            raise _Refused(403, tr("This token is for another provider."))
        return token, ticket

    def _url(self, request: web.Request) -> URL:
        name, wire = request.match_info["provider"], request.match_info["wire"]
        try:
            base = self._keeper.provider(name).urls.get(wire)
        except NightshiftError as error:
            raise _Refused(404, str(error)) from None
        if base is None:
            message = tr("The provider {provider} has no {wire}_url in config.toml.")
            raise _Refused(404, message.format(provider=name, wire=headline(wire)))
        if _LEAVES_BASE.search(request.match_info["path"]):
            raise _Refused(400, tr("The path leaves the provider's base URL."))
        rest = "/".join(request.rel_url.raw_parts[4:])
        if base.endswith("/v1"):
            rest = rest.removeprefix("v1/")
        query = request.rel_url.raw_query_string
        return URL(f"{str(URL(base)).rstrip('/')}/{rest}{'?' if query else ''}{query}", encoded=True)

    def _rule(self, call: Call) -> Ruling:
        if self._closing:
            return Ruling(Act.REFUSE, "quitting", tr("Nightshift is quitting. The request was not sent."))
        if call.ticket and call.ticket.token not in self._tickets:
            return Ruling(Act.REFUSE, "expired", _expired(), status=401)
        return self._keeper.rule(call)

    async def _wait_for_turn(self, call: Call, reply: Reply) -> None:
        """A client that hangs up cancels this, so its request is never sent."""
        call.ruling = ruling = self._rule(call)
        if ruling.act is Act.HOLD:
            call.was_held, self.held[call.id] = True, call
            self._keeper.holds_changed()
            try:
                ruling = await self._hold(call, ruling, reply)
            finally:
                del self.held[call.id]
                self._keeper.holds_changed()
        if ruling.act is Act.REFUSE:
            raise _Refused(ruling.status, ruling.message, ruling.until)

    async def _hold(self, call: Call, ruling: Ruling, reply: Reply) -> Ruling:
        keep_alive_at = time.monotonic() + FIRST_KEEP_ALIVE_S
        while ruling.act is Act.HOLD:
            with suppress(TimeoutError):
                async with asyncio.timeout(keep_alive_at - time.monotonic()):
                    await call.reconsider.wait()
            call.reconsider.clear()
            if time.monotonic() >= keep_alive_at:
                keep_alive_at = time.monotonic() + KEEP_ALIVE_S
                if call.streamed:
                    await reply.keep_alive()
            call.ruling = ruling = self._rule(call)
        return ruling


def _expired() -> str:
    return tr("This token has expired. It lasts as long as the task or `nightshift exec` that got it.")


async def _body_of(request: web.Request) -> bytes:
    if (request.content_length or 0) <= MAX_BODY_BYTES:
        with suppress(web.HTTPRequestEntityTooLarge):
            return await request.read()
    raise _Refused(413, tr("The request is larger than {limit} MB.").format(limit=MAX_BODY_BYTES // 1024**2))


def _call_of(request: web.Request, body: bytes, ticket: Ticket | None, credential: str) -> Call:
    fields = _Fields()
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        fields = msgspec.json.decode(body, type=_Fields)
    label = ticket.label if ticket else headline(request.headers.get("User-Agent", "?"))
    provider = request.match_info["provider"].lower()
    return Call(
        provider=provider,
        path=request.match_info["path"],
        model=fields.model[:200],
        streamed=bool(fields.stream),
        has_tools=bool(fields.tools),
        conversation=request.headers.get("x-deepseek-harness-session-id"),
        ticket=ticket,
        client=hashlib.sha256(f"{provider} {label} {credential}".encode(errors="replace")).hexdigest(),
        label=label,
    )


def _exchange(request: web.Request, url: URL, body: bytes, ticket: Ticket | None) -> Exchange:
    headers = end_to_end(request.headers)
    # aiohttp has already decompressed the body.
    headers.popall("Content-Encoding", None)
    if ticket:
        for name in _KEY_HEADERS:
            if headers.popall(name, None) and ticket.key:
                headers[name] = f"Bearer {ticket.key}" if name == "Authorization" else ticket.key
    return Exchange(request.method, url, headers, body, ticket.key if ticket else None)
