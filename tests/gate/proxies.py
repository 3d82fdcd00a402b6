"""An HTTP and SOCKS proxy on loopback. Whatever host is asked for, it connects to that port on loopback."""

import asyncio
import re
import socket
from base64 import b64decode
from contextlib import suppress


class LoopbackProxy:
    def __init__(self, port=0):
        self.port = port
        self.asked = []
        """The protocol, the host and the credentials of each connection."""
        self.refusal = None
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.close()

    async def _serve(self, reader, writer):
        self._writers.append(writer)
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            first = await reader.readexactly(1)
            greet = {b"\x04": self._socks4, b"\x05": self._socks5}.get(first, self._http)
            port, onward, granted = await greet(first, reader, writer)
            if port:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                self._writers.append(far_writer)
                far_writer.write(onward)
                writer.write(granted)
                await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))
        writer.close()

    async def _http(self, first, reader, writer):
        head = first + await reader.readuntil(b"\r\n\r\n")
        host, port = re.match(r"\w+ (?:http://)?([^:]+):(\d+)", head.decode()).groups()
        basic = re.search(rb"(?i)proxy-authorization: basic (\S+)", head)
        credentials = b64decode(basic[1]).decode() if basic else ""
        self.asked.append(("http", host, credentials))
        if self.refusal:
            # Some proxies' error pages quote the request.
            body = head + credentials.encode()
            writer.write(b"HTTP/1.1 %d No\r\nContent-Length: %d\r\n\r\n%s" % (self.refusal, len(body), body))
            if head.startswith(b"POST"):
                await reader.read(1 << 16)
            return None, b"", b""
        if head.startswith(b"CONNECT"):
            return int(port), b"", b"HTTP/1.1 200 OK\r\n\r\n"
        return int(port), head, b""

    async def _socks4(self, _, reader, writer):
        fixed = await reader.readexactly(7)
        await reader.readuntil(b"\0")
        host = socket.inet_ntoa(fixed[3:])
        if host.startswith("0."):
            host = (await reader.readuntil(b"\0"))[:-1].decode()
        self.asked.append(("socks4", host, ""))
        return int.from_bytes(fixed[1:3]), b"", b"\0\x5a" + bytes(6)

    async def _socks5(self, _, reader, writer):
        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        credentials = ""
        if 2 in await counted():
            writer.write(b"\x05\x02")
            await reader.readexactly(1)
            credentials = f"{(await counted()).decode()}:{(await counted()).decode()}"
            writer.write(b"\x01\x01" if self.refusal else b"\x01\x00")
        else:
            writer.write(b"\x05\x00")
        by_name = (await reader.readexactly(4))[3] == 3
        host = (await counted()).decode() if by_name else socket.inet_ntoa(await reader.readexactly(4))
        self.asked.append(("socks5", host, credentials))
        port = int.from_bytes(await reader.readexactly(2))
        return port, b"", b"\x05\x00\x00\x01" + bytes(6)


async def _pipe(reader, writer):
    while data := await reader.read(1 << 16):
        writer.write(data)
    writer.close()
