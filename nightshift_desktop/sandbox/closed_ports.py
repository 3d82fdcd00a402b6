"""Finds the local services that a sandboxed command could not reach, from its output.

A direct connection to localhost ends in the sandbox's own network, so the proxy never hears of it.
"""

import re
from contextlib import suppress

import psutil

_REFUSED = re.compile(r"connection refused|ECONNREFUSED|failed to connect", re.IGNORECASE)
_LOCAL = re.compile(r"localhost|127\.0\.0\.1|::1")
_PORT = re.compile(r"(?::|\bport[ =])(\d{2,5})\b")


def unreached_ports(output: str) -> set[int]:
    """The local ports that refused a connection in the output, though something listens there. Blocks."""
    lines = [line for line in output.splitlines() if _REFUSED.search(line) and _LOCAL.search(line)]
    ports = {int(port) for line in lines for port in _PORT.findall(line)}
    return ports & _listening_ports() if ports else set()


def _listening_ports() -> set[int]:
    with suppress(psutil.Error, OSError):
        sockets = psutil.net_connections("tcp")
        return {one.laddr.port for one in sockets if one.laddr and one.status == psutil.CONN_LISTEN}
    return set()
