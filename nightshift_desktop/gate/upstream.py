"""Sends a request to its provider, and passes the reply on as it arrives."""

import time
import urllib.request
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache

import aiohttp
from multidict import CIMultiDict, MultiMapping
from yarl import URL

from nightshift_desktop.gate.meter import Meter
from nightshift_desktop.gate.replies import Reply
from nightshift_desktop.language import tr
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.settings.model import LOOPBACK_HOSTS
from nightshift_desktop.tasks.outcomes import Answer

CONNECT_LIMIT_S = 30
# A busy DeepSeek takes up to ten minutes, though it sends keep-alives meanwhile.
SILENCE_LIMIT_S = 15 * 60

_HOP_BY_HOP = frozenset({
    "connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer",
    "transfer-encoding", "upgrade", "host", "expect",
})  # fmt: skip
_METERED_ENCODINGS = ("gzip", "deflate")
_NOT_SENT = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(connect=CONNECT_LIMIT_S, sock_read=SILENCE_LIMIT_S),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
    )


@cache
def proxy_for(scheme: str, host: str) -> str | None:
    # aiohttp's trust_env would look this up, and read ~/.netrc, for every request.
    if host in LOOPBACK_HOSTS or urllib.request.proxy_bypass(host):
        return None
    proxy = urllib.request.getproxies().get(scheme)
    if proxy and proxy.startswith("socks"):
        raise aiohttp.InvalidURL(proxy.rpartition("@")[2], tr("Set an HTTP proxy; SOCKS is not supported."))
    return proxy if proxy is None or "://" in proxy else f"http://{proxy}"


def end_to_end(headers: MultiMapping[str]) -> CIMultiDict[str]:
    return CIMultiDict([(name, value) for name, value in headers.items() if name.lower() not in _HOP_BY_HOP])


@dataclass
class Exchange:
    """Holds what is known so far, so that the ledger can be closed however the exchange ends."""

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

    @property
    def answer(self) -> Answer:
        meter = self.meter or Meter(streamed=False)
        error = self._redacted((meter.error or self.failure).encode()).decode()
        return Answer(self.status, meter.succeeded, meter.finish, error, self.retry_after_s)

    @property
    def tokens(self) -> Tokens | None:
        """A request that never left, or was refused, is not billed."""
        if self.status is None or self.status >= 300:
            return Tokens()
        return self.meter.tokens if self.meter else None

    async def run(self, session: aiohttp.ClientSession, reply: Reply) -> None:
        accepted = self.headers.get("Accept-Encoding", "")
        usable = [] if reply.kept_alive else [name for name in _METERED_ENCODINGS if name in accepted]
        self.headers["Accept-Encoding"] = ", ".join(usable) or "identity"
        self.headers.popall("Content-Length", None)
        try:
            async with session.request(
                self.method,
                self.url,
                headers=self.headers,
                data=self.body or None,
                allow_redirects=False,
                proxy=proxy_for(self.url.scheme, self.url.host or ""),
            ) as response:
                self.status = response.status
                await (self._pass_on if response.status < 300 else self._pass_on_refusal)(response, reply)
        except (aiohttp.ClientError, TimeoutError, zlib.error) as error:
            self.failure = str(error) or type(error).__name__
            if isinstance(error, _NOT_SENT):
                self.status = None
            if reply.response.prepared and self.meter is not None:
                reply.break_off()
            else:
                message = tr("Nightshift got no whole reply from the provider: {error}")
                await reply.error(502, message.format(error=self.answer.error))

    async def _pass_on(self, response: aiohttp.ClientResponse, reply: Reply) -> None:
        self.meter = meter = Meter(streamed=response.content_type == "text/event-stream")
        decode = _decoder(response)
        if not reply.kept_alive:
            await reply.begin(response.status, end_to_end(response.headers))
        async for chunk in response.content.iter_any():
            plain = decode(chunk)
            meter.feed(plain)
            await reply.write(plain if reply.kept_alive else chunk)
        meter.end()

    async def _pass_on_refusal(self, response: aiohttp.ClientResponse, reply: Reply) -> None:
        self.meter = meter = Meter(streamed=False)
        self.retry_after_s = _seconds_until(response.headers.get("Retry-After", ""))
        body = self._redacted(_decoder(response)(await response.read()))
        meter.feed(body)
        meter.end()
        meter.error = meter.error or body[:300].decode(errors="replace")
        if response.status < 400 and response.status != 304:
            # A client that followed it would leave the gate, and take its token along.
            message = tr("The provider redirects to {url}. Put its final URL in config.toml.")
            meter.error = message.format(url=response.headers.get("Location", "?"))
            await reply.error(502, self.answer.error)
        elif reply.kept_alive:
            await reply.error(response.status, f"HTTP {response.status}: {meter.error}")
        else:
            headers = end_to_end(response.headers)
            headers.popall("Content-Encoding", None)
            headers["Content-Length"] = str(len(body))
            await reply.begin(response.status, headers)
            await reply.write(body)

    def _redacted(self, text: bytes) -> bytes:
        return text.replace(self.key.encode(), b"[key]") if self.key and len(self.key) >= 8 else text


def _decoder(response: aiohttp.ClientResponse) -> Callable[[bytes], bytes]:
    if response.headers.get("Content-Encoding", "").lower() in _METERED_ENCODINGS:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress
    return bytes


def _seconds_until(retry_after: str) -> float:
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0
