"""Notifications for a Nightshift that is not an app bundle.

Notification Center takes them only from a program with a bundle id, and drops the others without a word.
"""

import subprocess
import sys
from pathlib import Path

_OSASCRIPT = "/usr/bin/osascript"
_TIME_LIMIT_S = 10
# The words are arguments, so that nothing in them is read as AppleScript.
_SCRIPT = """on run argv
display notification (item 2 of argv) with title (item 1 of argv)
end run"""


def show_without_bundle(title: str, body: str) -> bool:
    """Shows a notification from outside Nightshift.app, and says whether it did. Blocks.

    Nightshift.app leaves it to Qt, whose notifications take a click.
    """
    if getattr(sys, "frozen", False) and Path(sys.executable).parents[1].name == "Contents":
        return False
    command = [_OSASCRIPT, "-e", _SCRIPT, "--", title, body]
    try:
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIME_LIMIT_S, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True
