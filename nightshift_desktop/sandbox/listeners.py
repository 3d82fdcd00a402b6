"""Runs inside a sandbox, before its command: opens ports on its loopback and hands them out to Nightshift.

Nightshift then accepts the connections itself, so nothing has to keep running inside. Every sandboxed
command waits for this script, so it imports only what is built in.
"""

import sys

COMMAND = "sandbox-listeners"

_BACKLOG = 512
_FIRST_UNPRIVILEGED_PORT = 1024


def hand_out(door: str, *ports: str) -> None:
    """`door` is the Unix socket at which Nightshift waits."""
    if sys.platform != "linux":
        raise NotImplementedError
    # Not `socket`, which takes longer to import than all the rest takes to run.
    import _socket

    nightshift = _socket.socket(_socket.AF_UNIX)
    nightshift.connect(door)
    for port in map(int, ports):
        for family, address in ((_socket.AF_INET, "127.0.0.1"), (_socket.AF_INET6, "::1")):
            try:
                listener = _socket.socket(family)
                listener.bind((address, port))
            except OSError:
                # There may be no IPv6. A privileged port can still be reached through the proxy.
                if family == _socket.AF_INET6 or port < _FIRST_UNPRIVILEGED_PORT:
                    continue
                raise
            listener.listen(_BACKLOG)
            descriptor = listener.fileno().to_bytes(4, sys.byteorder)
            nightshift.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptor)])


if __name__ == "__main__":
    hand_out(*sys.argv[1:])
