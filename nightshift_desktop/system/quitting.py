"""Asks a running Nightshift to quit in good order: by SIGTERM, or what stands in for it on Windows."""

import os
import signal
import sys


def hear_requests_to_quit() -> None:
    """Lets `ask_to_quit` reach this process. Call it once SIGTERM has a handler."""
    if sys.platform == "win32":
        from nightshift_desktop.system.windows import console

        console.hear_requests_to_quit()


def ask_to_quit(pid: int) -> None:
    """Asks a process to quit. Returns at once. Raises OSError."""
    if sys.platform == "win32":
        from nightshift_desktop.system.windows import console

        console.ask_to_quit(pid)
    else:
        os.kill(pid, signal.SIGTERM)
