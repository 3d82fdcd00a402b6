"""A sandbox's only way out: an HTTP proxy to the allowed hosts, and bridges to the allowed local ports.

It adds no credential, and does not look inside TLS. It has a thread of its own, so that a large download
never holds up the gate.
"""

import asyncio
import ipaddress
import os
import socket
import ssl
import sys
import threading
from asyncio import StreamReader, StreamWriter
from base64 import b64encode
from collections.abc import Callable, Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.sandbox.policy import covers_host
from nightshift_desktop.settings.sandbox import ANY_HOST, is_loopback, plain_host
from nightshift_desktop.system.proxies import Proxy, find_proxy

_CONNECT_LIMIT_S = 30
_CHUNK_BYTES = 256 * 1024
_HOP_HEADERS = (b"connection", b"keep-alive", b"proxy-connection", b"proxy-authorization", b"host")
# For an agent or a build tool to read, so in English.
_REFUSAL = (
    "Nightshift's sandbox refused {name}. Only package registries and hosts that the user has allowed can be "
    "reached. Do not look for a way round. The user will see this, and can run `nightshift allow {name}`."
)

Streams = tuple[StreamReader, StreamWriter]


@dataclass(frozen=True)
class Network:
    """Where a sandbox may connect to."""

    hosts: frozenset[str]
    ports: frozenset[int]
    is_registry: Callable[[str], bool]
    """Asked about any other host. It may block."""
    refused: Callable[[str], None]
    """Told the host, or the number of the local port, on the proxy's thread."""


@dataclass(frozen=True)
class Request:
    """The head of a request to the proxy."""

    host: str
    port: int
    method: str
    target: str
    headers: list[bytes]

    @classmethod
    def parse(cls, head: bytes) -> "Request":
        """Parses the head of a request to the proxy. Raises ValueError."""
        first, *headers = head.rstrip().split(b"\r\n")
        method, target, _ = first.decode("ascii").split()
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if not url.hostname or "*" in url.hostname or url.scheme not in ("", "http"):
            raise ValueError(target)
        return cls(plain_host(url.hostname), url.port or 80, method, target, headers)

    def head_for(self, proxy: Proxy | None) -> bytes:
        """The head to send on, to the user's HTTP proxy or to the server. It is the connection's last."""
        url = urlsplit(self.target)
        path = url._replace(scheme="", netloc="").geturl() or "/"
        authority = url.netloc.rpartition("@")[2]
        target = f"http://{authority}{path}" if proxy else path
        lines = [f"{self.method} {target} HTTP/1.1".encode(), f"Host: {authority}".encode()]
        lines += [line for line in self.headers if line.partition(b":")[0].lower() not in _HOP_HEADERS]
        return b"\r\n".join([*lines, *_authorization(proxy), b"Connection: close", b"", b""])


class Refused(Exception):
    """The sandbox may not connect there."""


class ProxyServer:
    """Serves one sandboxed command."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._loop = asyncio.new_event_loop()
        self._proxies: dict[tuple[str, str], Proxy | None] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @contextmanager
    def behind(self, door: Path, proxy_port: int) -> Iterator[None]:
        """Serves the listeners that `listeners.py` hands out through the Unix socket `door`."""
        if sys.platform != "linux":
            raise NotImplementedError
        with socket.socket(socket.AF_UNIX) as listener:
            # A socket's address holds about 100 bytes, which the folder's own path may exceed.
            folder = os.open(door.parent, os.O_PATH)
            try:
                listener.bind(f"/proc/self/fd/{folder}/{door.name}")
            finally:
                os.close(folder)
            listener.listen()
            with self._running(self._take_listeners(listener, proxy_port)):
                yield

    @contextmanager
    def on_shared_loopback(self) -> Iterator[int]:
        """Serves on a free port of this computer, and gives its number."""
        listener = socket.create_server(("127.0.0.1", 0))
        with listener, self._running(self._accept(listener, None)):
            yield listener.getsockname()[1]

    @contextmanager
    def _running(self, serving: Coroutine[Any, Any, None]) -> Iterator[None]:
        self._start(serving)
        thread = threading.Thread(target=self._run, name="sandbox-proxy", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            thread.join()

    def _run(self) -> None:
        with closing(self._loop):
            self._loop.run_forever()
            while self._tasks:
                for task in self._tasks:
                    task.cancel()
                self._loop.run_until_complete(asyncio.wait(self._tasks))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _take_listeners(self, door: socket.socket, proxy_port: int) -> None:
        door.setblocking(False)
        connection, _ = await self._loop.sock_accept(door)
        with connection:
            while listener := await self._receive_socket(connection):
                port = listener.getsockname()[1]
                self._start(self._accept(listener, None if port == proxy_port else port))

    async def _receive_socket(self, connection: socket.socket) -> socket.socket | None:
        if sys.platform != "linux":
            raise NotImplementedError
        readable = asyncio.Event()
        self._loop.add_reader(connection, readable.set)
        try:
            await readable.wait()
        finally:
            self._loop.remove_reader(connection)
        _, descriptors, _, _ = socket.recv_fds(connection, 1, 1)
        return socket.socket(fileno=descriptors[0]) if descriptors else None

    async def _accept(self, listener: socket.socket, bridged_port: int | None) -> None:
        listener.setblocking(False)
        with listener:
            while True:
                try:
                    connection, _ = await self._loop.sock_accept(listener)
                except OSError:
                    # Too many open files, which passes.
                    await asyncio.sleep(0.1)
                else:
                    self._start(self._serve(connection, bridged_port))

    async def _serve(self, connection: socket.socket, bridged_port: int | None) -> None:
        with connection, suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client = await asyncio.open_connection(sock=connection, limit=_CHUNK_BYTES)
            try:
                if bridged_port is None:
                    await self._answer(client)
                else:
                    await _join(client, await self._to_local_port(bridged_port))
                client[1].close()
                await client[1].wait_closed()
            except Refused:
                pass
            finally:
                client[1].transport.abort()

    async def _answer(self, client: Streams) -> None:
        reader, writer = client
        try:
            request = Request.parse(await reader.readuntil(b"\r\n\r\n"))
        except ValueError:
            writer.write(_response("400 Bad Request", "This is not a request for an HTTP proxy."))
            return
        try:
            async with asyncio.timeout(4 * _CONNECT_LIMIT_S):
                server = await self._connect(request)
        except Refused:
            name = str(request.port) if is_loopback(request.host) else request.host
            self._network.refused(name)
            # For HTTPS, most tools show only the status line.
            status = f"403 Nightshift's sandbox does not allow {name}"
            writer.write(_response(status, _REFUSAL.format(name=name)))
        except (OSError, EOFError, NightshiftError) as error:
            status = "502 The sandbox allows this host, but it could not be reached"
            writer.write(_response(status, f"{request.host} could not be reached: {error}"))
        else:
            if request.method == "CONNECT":
                writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            await _join(client, server, closes=request.method != "CONNECT")

    async def _connect(self, request: Request) -> Streams:
        """Opens the connection, and sends the head of a plain request. Raises Refused."""
        is_tunnel = request.method == "CONNECT"
        proxy = None
        if is_loopback(request.host):
            server = await self._to_local_port(request.port)
        else:
            is_named = await self._require_allowed(request.host)
            proxy = await self._users_proxy("https" if is_tunnel else "http", request.host)
            if proxy is None:
                server = await _directly(request, is_named)
            elif proxy.is_socks:
                server, proxy = await _through_socks(proxy, request), None
            else:
                server = await _through_http(proxy, request)
        if not is_tunnel:
            server[1].write(request.head_for(proxy))
        return server

    async def _users_proxy(self, scheme: str, host: str) -> Proxy | None:
        """Returns the user's proxy for a host. It is looked up only once, since that may start a program."""
        if (scheme, host) not in self._proxies:
            self._proxies[scheme, host] = await asyncio.to_thread(find_proxy, scheme, host)
        return self._proxies[scheme, host]

    async def _require_allowed(self, host: str) -> bool:
        """Whether the host is allowed by name, and not only by "*". Raises Refused."""
        hosts = self._network.hosts
        if covers_host(hosts - {ANY_HOST}, host):
            return True
        if ANY_HOST in hosts:
            return False
        if await asyncio.to_thread(self._network.is_registry, host):
            return True
        raise Refused

    async def _to_local_port(self, port: int) -> Streams:
        if port not in self._network.ports:
            raise Refused
        try:
            return await asyncio.open_connection("127.0.0.1", port, limit=_CHUNK_BYTES)
        except ConnectionRefusedError:
            return await asyncio.open_connection("::1", port, limit=_CHUNK_BYTES)


async def _directly(request: Request, is_named: bool) -> Streams:
    async with asyncio.timeout(_CONNECT_LIMIT_S):
        if is_named:
            return await asyncio.open_connection(
                request.host, request.port, limit=_CHUNK_BYTES, happy_eyeballs_delay=0.25
            )
        # "Any host" means other computers, whatever name leads to this one or to a cloud's metadata.
        found = await asyncio.get_running_loop().getaddrinfo(request.host, None, type=socket.SOCK_STREAM)
        *others, last = addresses = [str(entry[4][0]) for entry in found]
        if any(is_loopback(one) or ipaddress.ip_address(one).is_link_local for one in addresses):
            raise Refused
        for address in others:
            with suppress(OSError):
                return await asyncio.open_connection(address, request.port, limit=_CHUNK_BYTES)
        return await asyncio.open_connection(last, request.port, limit=_CHUNK_BYTES)


async def _through_http(proxy: Proxy, request: Request) -> Streams:
    context = await asyncio.to_thread(ssl.create_default_context) if proxy.scheme == "https" else None
    reader, writer = await asyncio.open_connection(proxy.host, proxy.port, ssl=context, limit=_CHUNK_BYTES)
    if request.method == "CONNECT":
        host = f"[{request.host}]" if ":" in request.host else request.host
        target = f"{host}:{request.port}"
        lines = [f"CONNECT {target} HTTP/1.1".encode(), f"Host: {target}".encode(), *_authorization(proxy)]
        writer.write(b"\r\n".join([*lines, b"", b""]))
        status = (await reader.readuntil(b"\r\n\r\n"))[9:12].decode(errors="replace")
        if not status.startswith("2"):
            writer.close()
            raise ConnectionError(f"the proxy {proxy} answered {status}")
    return reader, writer


async def _through_socks(proxy: Proxy, request: Request) -> Streams:
    from python_socks import ProxyError, ProxyType
    from python_socks.async_.asyncio import Proxy as SocksProxy

    kind = ProxyType.SOCKS4 if proxy.scheme.startswith("socks4") else ProxyType.SOCKS5
    resolves = proxy.scheme != "socks4"
    socks = SocksProxy(kind, proxy.host, proxy.port, proxy.user or None, proxy.password or None, resolves)
    try:
        connection = await socks.connect(request.host, request.port, _CONNECT_LIMIT_S)
    except ProxyError as error:
        raise ConnectionError(f"the proxy {proxy} answered: {error}") from None
    return await asyncio.open_connection(sock=connection, limit=_CHUNK_BYTES)


def _authorization(proxy: Proxy | None) -> list[bytes]:
    if proxy is None or not (proxy.user or proxy.password):
        return []
    return [b"Proxy-Authorization: Basic " + b64encode(f"{proxy.user}:{proxy.password}".encode())]


async def _join(client: Streams, server: Streams, closes: bool = False) -> None:
    """Passes bytes both ways until the server has finished.

    With `closes`, the client is told not to use the connection again, since its next request could be
    for another host.
    """
    sending = asyncio.create_task(_copy(client[0], server[1]))
    try:
        while closes:
            first, *headers = (await server[0].readuntil(b"\r\n\r\n")).rstrip().split(b"\r\n")
            # After "100 Continue" comes another head.
            closes = first[9:10] == b"1"
            kept = [line for line in headers if line.partition(b":")[0].lower() not in _HOP_HEADERS]
            client[1].write(b"\r\n".join([first, *kept, b"Connection: close", b"", b""]))
        await _copy(server[0], client[1])
    finally:
        sending.cancel()
        server[1].transport.abort()
        await asyncio.wait([sending])


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    try:
        while data := await reader.read(_CHUNK_BYTES):
            writer.write(data)
            await writer.drain()
        if writer.can_write_eof():
            writer.write_eof()
    except OSError:
        writer.transport.abort()


def _response(status: str, text: str) -> bytes:
    body = f"{text}\n".encode()
    head = (
        f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {len(body)}\r\nConnection: close"
    )
    return f"{head}\r\n\r\n".encode() + body
