"""Sends a request to its provider, and passes the reply on as it arrives."""

import re
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import aiohttp
from multidict import CIMultiDict, MultiMapping
from yarl import URL

from nightshift_desktop.gate.added_fields import AddedFields, UsageFilter
from nightshift_desktop.gate.meter import Meter
from nightshift_desktop.gate.replies import Reply
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.providers.network import Network, NotSent, proxy_refusal
from nightshift_desktop.providers.refusals import (
    is_page,
    meaning_of,
    page_in_words,
    redirect_in_words,
    seconds_to_wait,
)
from nightshift_desktop.system.proxies import Proxy
from nightshift_desktop.tasks.outcomes import Answer, Outcome
from nightshift_desktop.text.language import joined, tr
from nightshift_desktop.text.plain import headline

_HOP_BY_HOP = frozenset({
    "connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer",
    "transfer-encoding", "upgrade", "host", "expect",
})  # fmt: skip
_METERED_ENCODINGS = ("gzip", "deflate")
# A provider's API says these in JSON. As a web page, they come from a portal or a firewall on the way.
_BLOCKING_STATUSES = (401, 402, 403, 451, 511)
_REFUSAL_READ_BYTES = 8000
_CREDENTIALS_IN_URL = re.compile(r"(?<=://)[^/\s@]+@")


def end_to_end(headers: MultiMapping[str]) -> CIMultiDict[str]:
    return CIMultiDict([(name, value) for name, value in headers.items() if name.lower() not in _HOP_BY_HOP])


@dataclass
class Exchange:
    """One request and its reply. It holds what is known so far, for the ledger, however it ends."""

    method: str
    url: URL
    headers: CIMultiDict[str]
    body: bytes
    key: str | None
    """The stored key, if it is being sent: a provider's error may quote it."""
    status: int | None = 200
    meter: Meter | None = None
    failure: str = ""
    retry_after_s: float = 0
    expects_answer: bool = False
    """Whether anything but a model's answer is a failure."""
    may_be_repeated: bool = False
    """If so, the client hears nothing until the reply has really begun."""
    extras: AddedFields | None = None
    """What the gate has added to the body."""
    withheld: bool = field(default=False, init=False)
    """It failed, and the client has not been told yet."""
    _meaning: Outcome | None = field(default=None, init=False)
    _proxy: Proxy | None = field(default=None, init=False)
    _refusal: tuple[int, CIMultiDict[str], bytes] | None = field(default=None, init=False)
    _has_left: bool = field(default=False, init=False)
    _begun: bool = field(default=False, init=False)

    @property
    def answer(self) -> Answer:
        meter = self.meter or Meter(streamed=False)
        error = self._without_secrets(self.failure or meter.error)
        return Answer(
            self.status,
            meter.succeeded,
            meter.finish,
            error,
            self.retry_after_s,
            self._meaning,
            meter.model,
            meter.tier,
            meter.reports_cache,
        )

    @property
    def tokens(self) -> Tokens | None:
        """The tokens to bill: none for a request that never left or was refused, and None if unknown."""
        if not self._has_left or self.status is None or self.status >= 300:
            return Tokens()
        return self.meter.tokens if self.meter else None

    async def send(self, network: Network, reply: Reply) -> None:
        """Sends the request and relays the reply. A failure before the reply begins is withheld."""
        accepted = self.headers.get("Accept-Encoding", "")
        usable = (
            [] if self._is_rewritten(reply) else [name for name in _METERED_ENCODINGS if name in accepted]
        )
        self.headers["Accept-Encoding"] = ", ".join(usable) or "identity"
        self.headers.popall("Content-Length", None)
        try:
            self._proxy = await network.proxy_to(self.url)
            response = await network.open(
                self.method,
                self.url,
                self._proxy,
                self._note_leaving,
                headers=self.headers,
                data=self.body or None,
            )
            async with response:
                self.status = response.status
                if response.status < 300:
                    await self._pass_on(response, reply)
                else:
                    await self._read_refusal(response)
        except NotSent as error:
            self.status = None
            self.failure = str(error)
        except (aiohttp.ClientError, TimeoutError, zlib.error) as error:
            if not (self.meter and self.meter.error):
                self.failure = _without_url(error)
            if self._begun:
                reply.break_off()
        self.withheld = not self._begun

    async def pass_on_failure(self, reply: Reply) -> None:
        if not self.withheld:
            return
        if self._refusal is None:
            message = tr("Nightshift did not get a complete reply from the provider: {error}")
            await reply.error(502, message.format(error=self.answer.error))
            return
        status, headers, body = self._refusal
        if reply.kept_alive:
            await reply.error(status, f"HTTP {status}: {self.answer.error}")
        else:
            await reply.begin(status, headers)
            await reply.write(body)

    def _note_leaving(self) -> None:
        self._has_left = True

    async def _pass_on(self, response: aiohttp.ClientResponse, reply: Reply) -> None:
        self.meter = meter = Meter(streamed=response.content_type == "text/event-stream")
        decode = _decoder(response)
        in_doubt = self.may_be_repeated or response.content_type == "text/html"
        if not (self.expects_answer and in_doubt):
            await self._begin(response, reply)
        usage = UsageFilter() if self._hides_usage and response.content_type != "application/json" else None
        unsent = b""
        async for chunk in response.content.iter_any():
            plain = decode(chunk)
            meter.feed(plain)
            if usage:
                plain = usage.passed(plain)
            unsent += plain if self._is_rewritten(reply) else chunk
            if not self._begun and meter.opening and not is_page(meter.opening):
                await self._begin(response, reply)
            if self._begun:
                await reply.write(unsent)
                unsent = b""
        if usage and usage.rest and self._begun:
            await reply.write(usage.rest)
        meter.end()
        if meter.error:
            self._understand(response, meter.error_body)
        elif self.expects_answer:
            self._meaning, self.failure = _what_came_instead(meter)

    async def _begin(self, response: aiohttp.ClientResponse, reply: Reply) -> None:
        self._begun = True
        headers = end_to_end(response.headers)
        if self._hides_usage:
            headers.popall("Content-Encoding", None)
            headers.popall("Content-Length", None)
        if not reply.kept_alive:
            await reply.begin(response.status, headers)

    @property
    def _hides_usage(self) -> bool:
        return bool(self.extras and self.extras.asks_for_usage)

    def _is_rewritten(self, reply: Reply) -> bool:
        """Whether the gate changes the stream, which the client then gets uncompressed."""
        return reply.kept_alive or self._hides_usage

    async def _read_refusal(self, response: aiohttp.ClientResponse) -> None:
        self.meter = meter = Meter(streamed=False)
        status = response.status
        body = self._redacted(_decoder(response)(await response.read()))
        meter.feed(body)
        meter.end()
        text = body[:_REFUSAL_READ_BYTES].decode(errors="replace")
        page = is_page(meter.opening)
        meter.error = meter.error or (page_in_words(meter.opening) if page else text[:300])
        if status < 400 and status != 304:
            # A client that followed it would leave the gate, and take its token along.
            self._meaning = Outcome.UNREACHABLE
            self.failure = redirect_in_words(response.headers.get("Location", "?"))
            return
        if status == 407:
            self._meaning = Outcome.UNREACHABLE
            self.failure = proxy_refusal(self._proxy, status) if self._proxy else ""
        elif page and status in _BLOCKING_STATUSES:
            self._meaning = Outcome.UNREACHABLE
        else:
            self._understand(response, f"{meter.error} {text}")
        headers = end_to_end(response.headers)
        headers.popall("Content-Encoding", None)
        headers["Content-Length"] = str(len(body))
        self._refusal = (status, headers, body)

    def _understand(self, response: aiohttp.ClientResponse, error: str) -> None:
        self._meaning = meaning_of(response.status, error)
        self.retry_after_s = seconds_to_wait(response.headers, error, time.time())

    def _without_secrets(self, error: str) -> str:
        safe = _CREDENTIALS_IN_URL.sub("", self._redacted(error.encode(errors="replace")).decode())
        # Only the original can still be translated.
        return error if safe == error else safe

    def _redacted(self, text: bytes) -> bytes:
        if self.key and len(self.key) >= 8:
            text = text.replace(self.key.encode(), b"[key]")
        for secret in self._proxy.secrets if self._proxy else ():
            text = text.replace(secret.encode(), b"[password]")
        return text


def _what_came_instead(meter: Meter) -> tuple[Outcome | None, str]:
    """Returns what a complete 200 reply means if it is no answer, and why.

    The outcome is None for an answer.
    """
    if meter.said_something:
        return None, ""
    if not meter.opening:
        return Outcome.PROVIDER_BUSY, tr("The reply was empty.")
    if is_page(meter.opening):
        remedy = tr("The network may want you to sign in, or the provider's URL may be wrong.")
        return Outcome.UNREACHABLE, joined(page_in_words(meter.opening), remedy)
    if not meter.complete:
        return None, ""
    if meter.finish or meter.tokens:
        return Outcome.NO_ANSWER, ""
    begins = headline(meter.opening.decode(errors="replace"), 120)
    return Outcome.PROVIDER_BUSY, tr("The reply is not a model's answer: {text}").format(text=begins)


def _decoder(response: aiohttp.ClientResponse) -> Callable[[bytes], bytes]:
    if response.headers.get("Content-Encoding", "").lower() in _METERED_ENCODINGS:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress
    return bytes


def _without_url(error: Exception) -> str:
    """The error's message without a URL's query, which may hold a key."""
    text = error.message if isinstance(error, aiohttp.ClientResponseError) else str(error)
    return re.sub(r"\?\S+", "", text) or type(error).__name__
