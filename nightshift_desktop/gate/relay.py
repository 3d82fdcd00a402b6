"""The loopback relay that every model request passes. The keeper decides; the gate carries it out."""

import asyncio
import hashlib
import re
import time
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


class Gate:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._session = new_session()
        self._tickets: dict[str, Ticket] = {}
        self._in_flight: set[asyncio.Task[None]] = set()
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
            for exchange in unfinished:
                exchange.cancel()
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
            if call:
                self._keeper.sending(call)
        except _Refused as refusal:
            return await reply.error(refusal.status, f"Nightshift: {refusal}", refusal.retry_at)
        except NightshiftError as error:
            return await reply.error(error.http_status, f"Nightshift: {error}")

        running = asyncio.create_task(self._carry_out(exchange, reply, call))
        self._in_flight.add(running)
        running.add_done_callback(self._in_flight.discard)
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(ORPHAN_GRACE_S, running.cancel)
            reply.break_off()
            raise
        return reply.response

    async def _carry_out(self, exchange: Exchange, reply: Reply, call: Call | None) -> None:
        try:
            await exchange.run(self._session, reply)
        finally:
            if call:
                self._keeper.ended(call, exchange.answer, exchange.tokens)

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
