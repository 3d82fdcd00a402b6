"""Connections to providers: through the user's proxy, and checked against the system's trust store."""

import asyncio
import errno
import ssl
import sys
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Self

import aiohttp
import truststore
from yarl import URL

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.system.os_errors import system_words
from nightshift_desktop.system.proxies import LOOPBACK_HOSTS, Proxy, find_proxy
from nightshift_desktop.text.language import tr

CONNECT_LIMIT_S = 30
# A busy DeepSeek takes up to ten minutes, though it sends keep-alives meanwhile.
SILENCE_LIMIT_S = 15 * 60
PROXY_REMEMBERED_S = 1

_NEVER_CONNECTED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)


class NotSent(NightshiftError):
    """No connection was made, so the request cost nothing. The message holds no credential."""


def _new_session(connector: aiohttp.BaseConnector | None = None) -> aiohttp.ClientSession:
    """A session that keeps no cookies, and leaves a reply's bytes as they are."""
    tracing = aiohttp.TraceConfig()
    tracing.on_request_headers_sent.append(_tell_of_sending)
    return aiohttp.ClientSession(
        connector=connector or aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(connect=CONNECT_LIMIT_S, sock_read=SILENCE_LIMIT_S),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        trace_configs=[tracing],
    )


async def _tell_of_sending(_session: aiohttp.ClientSession, context: SimpleNamespace, _sent: object) -> None:
    context.trace_request_ctx["on_sending"]()


class Network:
    """Opens requests by whichever way leads to their host just now."""

    def __init__(self) -> None:
        self._session = _new_session()
        self._socks_sessions: dict[Proxy, aiohttp.ClientSession] = {}
        self._proxies: dict[tuple[str, str], tuple[float, Proxy | None]] = {}
        self._tls: ssl.SSLContext | None = None
        self._looking_up = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for session in self._socks_sessions.values():
            await session.close()
        await self._session.close()

    async def proxy_to(self, url: URL) -> Proxy | None:
        """The proxy for the URL, if any. Raises NotSent if the setting is not a proxy's address."""
        if url.host in LOOPBACK_HOSTS:
            return None
        place = (url.scheme, url.host or "")
        async with self._looking_up:
            until, proxy = self._proxies.get(place, (0, None))
            if time.monotonic() >= until:
                try:
                    proxy = await asyncio.to_thread(find_proxy, *place)
                except NightshiftError as error:
                    raise NotSent(error.cause, error.remedy) from None
                self._proxies[place] = (time.monotonic() + PROXY_REMEMBERED_S, proxy)
        return proxy

    async def open(
        self,
        method: str,
        url: URL,
        proxy: Proxy | None,
        on_sending: Callable[[], None] = lambda: None,
        **options: Any,
    ) -> aiohttp.ClientResponse:
        """Sends a request, following no redirect. Raises NotSent, or aiohttp's error if it may have left.

        `on_sending` is called once there is a connection, just before the first byte leaves.
        """
        options["trace_request_ctx"] = {"on_sending": on_sending}
        session = self._session
        not_sent: tuple[type[Exception], ...] = _NEVER_CONNECTED
        if url.scheme == "https" or (proxy and proxy.scheme == "https"):
            options["ssl"] = await self._trust()
        if proxy and proxy.is_socks:
            session = self._through_socks(proxy)
            not_sent += _socks_errors()
        elif proxy:
            options["proxy"] = proxy.url
        try:
            return await session.request(method, url, allow_redirects=False, **options)
        except not_sent as error:
            self._proxies.clear()
            if _certificate_error(error):
                # The user may add the missing certificate before the next try.
                self._tls = None
            raise NotSent(_in_words(error, url, proxy)) from None

    async def _trust(self) -> ssl.SSLContext:
        async with self._looking_up:
            self._tls = self._tls or await asyncio.to_thread(_system_trust)
            return self._tls

    def _through_socks(self, proxy: Proxy) -> aiohttp.ClientSession:
        from aiohttp_socks import ProxyConnector, ProxyType

        if proxy not in self._socks_sessions:
            connector = ProxyConnector(
                proxy.host,
                proxy.port,
                ProxyType.SOCKS4 if proxy.scheme.startswith("socks4") else ProxyType.SOCKS5,
                username=proxy.user or None,
                password=proxy.password or None,
                rdns=proxy.scheme in ("socks4a", "socks5h"),
                limit=0,
            )
            self._socks_sessions[proxy] = _new_session(connector)
        return self._socks_sessions[proxy]


def _socks_errors() -> tuple[type[Exception], ...]:
    from aiohttp_socks import ProxyConnectionError, ProxyError, ProxyTimeoutError

    # The last: the proxy hung up during its greeting.
    return (ProxyConnectionError, ProxyError, ProxyTimeoutError, asyncio.IncompleteReadError)


def _system_trust() -> ssl.SSLContext:
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # These are the roots that truststore would find, but it reads them again for every connection.
        return ssl.create_default_context()

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Adds what SSL_CERT_FILE and SSL_CERT_DIR name.
    context.set_default_verify_paths()
    return context


def _certificate_error(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    if error is None or isinstance(error, ssl.SSLCertVerificationError):
        return error
    return _certificate_error(error.__cause__)


def _in_words(error: Exception, url: URL, proxy: Proxy | None) -> str:
    """Words a failure to connect. aiohttp's own message could quote a password or a key."""
    if refused := _certificate_error(error):
        text = tr(
            "The certificate of {host} is not trusted: {why}. Make sure that the clock is right. If your "
            "network inspects traffic, add its certificate to the system's trust store."
        )
        why = getattr(refused, "verify_message", None) or str(refused)
        return text.format(host=url.host, why=why.rstrip("."))
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return proxy_refusal(proxy, error.status)
    if proxy:
        text = tr("No connection to {host} through the proxy {proxy}: {why}.")
    else:
        text = tr("No connection to {host}: {why}.")
    return text.format(host=url.host_port_subcomponent, proxy=proxy, why=_why(error).rstrip("."))


def proxy_refusal(proxy: Proxy | None, status: int) -> str:
    if status == 407:
        return tr("The proxy {proxy} wants a valid user and password (HTTP 407).").format(proxy=proxy)
    return tr("The proxy {proxy} answered HTTP {status}.").format(proxy=proxy, status=status)


def _why(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return tr("its name cannot be looked up")
    if isinstance(error, aiohttp.ClientConnectorError):
        cause = error.os_error
        if cause.errno in errno.errorcode and not isinstance(cause, ssl.SSLError):
            return system_words(cause)
        return str(cause) or tr("no answer")
    if isinstance(error, (aiohttp.ClientError, asyncio.IncompleteReadError)):
        return tr("no answer")
    return str(error)
