"""Whether there is a desktop to show a window on."""

import os
import sys


def has_display() -> bool:
    if sys.platform != "linux":
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
