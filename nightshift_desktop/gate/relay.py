"""The loopback relay that every model request passes. The policy decides; the gate carries it out."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress

from aiohttp import web
from yarl import URL

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.added_fields import AddedFields
from nightshift_desktop.gate.calls import (
    TOKEN_PREFIX,
    Act,
    Call,
    Decision,
    Grant,
    Kind,
    Policy,
    StaleDecision,
    kind_of,
)
from nightshift_desktop.gate.probe import DiscardedReply, Probe
from nightshift_desktop.gate.replies import Reply
from nightshift_desktop.gate.requests import (
    Refused,
    body_of,
    call_of,
    credentials_in,
    exchange_of,
    has_moved,
    url_of,
)
from nightshift_desktop.gate.upstream import Exchange
from nightshift_desktop.providers.network import Network
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.tasks.outcomes import Answer
from nightshift_desktop.text.language import in_english, tr

ROUTE = "/gate/{provider}/{wire}{path:(/.*)?}"
MAX_BODY_BYTES = 64 * 1024**2
# With these, dsh 0.2.1rc2, claude-agent-acp 0.101 and opencode 1.19 each kept one request open, with no
# retry, through a hold of 13 minutes (`step_hold_s = 7200`, against the scripted provider).
FIRST_KEEP_ALIVE_S = 1
KEEP_ALIVE_S = 3
# A reply whose client has gone is still billed, so it gets this long to say what it cost.
ORPHAN_GRACE_S = 5

_PROBE_LIMIT_S = 120

# The most that macOS gives a process without more ado.
_FILES_WANTED = 10_240
# The rest are for the clients' own connections, which may be held for hours, and for everything else.
_FILES_PER_EXCHANGE = 8


def room_for_exchanges() -> int:
    """Raises the limit on open files if it can, and says how many requests may then be in flight."""
    if sys.platform == "win32":
        return _FILES_WANTED // _FILES_PER_EXCHANGE
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if most == resource.RLIM_INFINITY else min(most, _FILES_WANTED)
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return wanted // _FILES_PER_EXCHANGE
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        allowed = wanted
    return allowed // _FILES_PER_EXCHANGE


class Cutoff:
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
    """Relays each request to its provider when the policy lets it, and holds it until then."""

    def __init__(self, policy: Policy, decide_free: Callable[[Call], Decision] | None = None) -> None:
        """`policy` decides on paid calls, and `decide_free` on those that cost nothing."""
        self._policy = policy
        self._decide_free = decide_free
        self._network = Network()
        self._grants: dict[str, Grant] = {}
        self._urls_of_keys: dict[str, Mapping[str, str]] = {}
        self._in_flight: dict[asyncio.Task[None], Cutoff] = {}
        self._room = room_for_exchanges()
        self._line = asyncio.Lock()
        self._closing = False
        self.held: dict[str, Call] = {}

    def issue(self, grant: Grant) -> None:
        self._grants[grant.token] = grant
        if grant.key:
            with suppress(NightshiftError):
                self._urls_of_keys[grant.token] = grant.urls or self._policy.provider(grant.provider).urls

    def revoke(self, grant: Grant) -> None:
        self._grants.pop(grant.token, None)
        self._urls_of_keys.pop(grant.token, None)
        self.reconsider()

    def grant_for(self, token: str) -> Grant | None:
        return self._grants.get(token)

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
        await self._network.close()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        reply = Reply(request)
        try:
            await self._relay(request, reply)
        except Refused as refusal:
            return await reply.error(refusal.status, f"Nightshift: {refusal}", refusal.retry_at)
        except NightshiftError as error:
            return await reply.error(error.http_status, f"Nightshift: {error}")
        return reply.response

    async def try_provider(self, provider: Provider, key: str | None, probe: Probe) -> Answer:
        """Sends a small request of Nightshift's own. It needs no decision, but is recorded like any other."""
        call, exchange = probe.prepare(provider, key)
        running, cutoff = self._launch(exchange, DiscardedReply(), call)
        cutoff.after(_PROBE_LIMIT_S)
        await asyncio.shield(running)
        return exchange.answer

    async def _relay(self, request: web.Request, reply: Reply) -> None:
        credential, grant = self._credentials(request)
        call = None
        try:
            body = await body_of(request, MAX_BODY_BYTES)
            call = call_of(request, body, grant, credential)
            await self._forward(request, body, call, reply)
        except (Refused, NightshiftError) as error:
            if grant and kind_of(request.method, request.path) is not Kind.FREE:
                self._policy.refused(grant, call, str(error))
            raise

    async def _forward(self, request: web.Request, body: bytes, call: Call, reply: Reply) -> None:
        url = self._url(request, call)
        extras = AddedFields(call, body, self._policy.provider(call.provider).flex)
        while True:
            if await self._wait_for_turn(call, reply):
                # The settings may have changed meanwhile.
                url = self._url(request, call)
            exchange = exchange_of(request, url, extras, call)
            try:
                await self._send(exchange, reply, call)
            except StaleDecision:
                continue
            if call.goes_again:
                continue
            if not (exchange.withheld and call.second_chance and await call.second_chance(exchange.answer)):
                break
        await exchange.pass_on_failure(reply)

    async def _send(self, exchange: Exchange, reply: Reply, call: Call) -> None:
        """Sends the request. If its client hangs up, the exchange goes on so that it can be recorded."""
        running, cutoff = self._launch(exchange, reply, call)
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:
            call.abandoned = True
            cutoff.after(ORPHAN_GRACE_S)
            reply.break_off()
            raise

    def _launch(self, exchange: Exchange, reply: Reply, call: Call) -> tuple[asyncio.Task[None], Cutoff]:
        recorded = None if call.kind is Kind.FREE else self._policy.sending(call)
        cutoff = Cutoff()
        running = asyncio.create_task(self._carry_out(recorded, exchange, reply, call, cutoff))
        self._in_flight[running] = cutoff
        running.add_done_callback(self._in_flight.pop)
        return running, cutoff

    async def _carry_out(
        self, recorded: Awaitable[None] | None, exchange: Exchange, reply: Reply, call: Call, cutoff: Cutoff
    ) -> None:
        if recorded is not None:
            await recorded
        call.sent_at = time.time()
        try:
            # What a task's request meets is stored, and translated when it is shown.
            with in_english() if call.grant else nullcontext():
                if not await cutoff.run(exchange.send(self._network, reply)):
                    reply.break_off()
        finally:
            extras = exchange.extras if exchange.withheld else None
            call.goes_again = bool(extras and extras.are_to_blame(exchange.answer))
            if call.kind is not Kind.FREE:
                closed = self._policy.ended(call, exchange.body, exchange.answer, exchange.tokens)
                if closed is not None:
                    await closed

    def _credentials(self, request: web.Request) -> tuple[str, Grant | None]:
        given = credentials_in(request)
        token = next((value for value in given if value.startswith(TOKEN_PREFIX)), None)
        if token is None:
            return "".join(given), None
        if (grant := self._grants.get(token)) is None:
            raise Refused(401, _expired())
        if grant.provider != request.match_info["provider"].lower():
            raise Refused(403, tr("This token is for another provider."))
        grant.used.set()
        return token, grant

    def _url(self, request: web.Request, call: Call) -> URL:
        try:
            urls = self._policy.provider(request.match_info["provider"]).urls
        except NightshiftError as error:
            raise Refused(404, str(error)) from None
        if call.grant and call.grant.key:
            if call.grant.token not in self._urls_of_keys:
                raise Refused(401, _expired())
            read_for = self._urls_of_keys[call.grant.token]
            call.stale = has_moved(read_for, urls)
            urls = read_for if call.stale else urls
        return url_of(request, urls)

    def _decide(self, call: Call) -> Decision:
        if self._closing:
            return Decision(Act.REFUSE, "quitting", tr("Nightshift is quitting. The request was not sent."))
        if call.grant and call.grant.token not in self._grants:
            return Decision(Act.REFUSE, "expired", _expired(), status=401)
        if call.kind is Kind.FREE:
            return self._decide_free(call) if self._decide_free else Decision(Act.SEND, "free")
        return self._policy.decide(call)

    async def _wait_for_turn(self, call: Call, reply: Reply) -> bool:
        """Whether it had to wait. A client that hangs up cancels this, so its request is never sent."""
        await self._wait_for_decision(call, reply)
        waited = call.was_held
        while len(self._in_flight) >= self._room:
            waited = True
            async with self._line:
                while len(self._in_flight) >= self._room:
                    await asyncio.wait(self._in_flight, return_when=asyncio.FIRST_COMPLETED)
            # A peak may have begun meanwhile.
            await self._wait_for_decision(call, reply)
        return waited

    async def _wait_for_decision(self, call: Call, reply: Reply) -> None:
        call.decision = decision = self._decide(call)
        if decision.act is Act.HOLD:
            call.was_held = True
            self.held[call.id] = call
            self._policy.holds_changed()
            try:
                decision = await self._hold(call, decision, reply)
            finally:
                del self.held[call.id]
                self._policy.holds_changed()
        if decision.act is Act.REFUSE:
            raise Refused(decision.status, decision.message, decision.until)

    async def _hold(self, call: Call, decision: Decision, reply: Reply) -> Decision:
        keep_alive_at = time.monotonic() + FIRST_KEEP_ALIVE_S
        while decision.act is Act.HOLD:
            with suppress(TimeoutError):
                async with asyncio.timeout(keep_alive_at - time.monotonic()):
                    await call.reconsider.wait()
            call.reconsider.clear()
            if time.monotonic() >= keep_alive_at:
                keep_alive_at = time.monotonic() + KEEP_ALIVE_S
                if call.streamed:
                    await reply.keep_alive()
            call.decision = decision = self._decide(call)
        return decision


def _expired() -> str:
    return tr("This token has expired. It is valid only while its task or `nightshift exec` runs.")
