"""The console that a command prints to, and Windows' ways of asking a program to end."""

import _winapi
import ctypes
import msvcrt
import signal
import sys
import threading
import time
from ctypes.wintypes import DWORD
from functools import cache
from os import getpid
from typing import TextIO

assert sys.platform == "win32"

from nightshift_desktop.system.windows import api  # noqa: E402

_INTERPRETS_ESCAPES = 0x4
_MAY_SET_EVENT = 0x2
_CTRL_C = 0
_CTRL_BREAK = 1
_LONGEST_FAREWELL_S = 20


def shows_colours(stream: TextIO) -> bool:
    """Whether the console shows colours.

    A classic console prints escape sequences as they are, unlike Windows Terminal.
    """
    mode = DWORD()
    try:
        api.get_console_mode(msvcrt.get_osfhandle(stream.fileno()), ctypes.byref(mode))
    except (OSError, ValueError):
        return False
    return bool(mode.value & _INTERPRETS_ESCAPES)


@cache
def hear_requests_to_quit() -> None:
    """Raises SIGTERM, which Windows lacks, for `ask_to_quit`, Ctrl-Break and a console that is closed."""
    event = api.create_event(None, False, False, _event_name(getpid()))

    def listen() -> None:
        while _winapi.WaitForSingleObject(event, _winapi.INFINITE) == _winapi.WAIT_OBJECT_0:
            signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=listen, name="quit", daemon=True).start()
    api.set_console_handler(_CONSOLE_HANDLER, True)


def ask_to_quit(pid: int) -> None:
    """Asks a process to quit. Raises OSError if that process does not listen."""
    event = api.open_event(_MAY_SET_EVENT, False, _event_name(pid))
    api.set_event(event)
    api.close_handle(event)


def _event_name(pid: int) -> str:
    return f"Local\\nightshift-quit-{pid}"


def _on_console_event(kind: int) -> bool:
    if kind == _CTRL_C:
        return False
    signal.raise_signal(signal.SIGTERM)
    if kind != _CTRL_BREAK:
        # Windows ends the process when this returns. It exits by itself once its tasks are put away.
        time.sleep(_LONGEST_FAREWELL_S)
    return True


_CONSOLE_HANDLER = api.ConsoleHandler(_on_console_event)
