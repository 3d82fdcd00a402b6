"""Whether a Mac sleeps when its lid is closed. No request to stay awake prevents that."""

import plistlib
import subprocess
import sys
from xml.parsers.expat import ExpatError

_IOREG = "/usr/sbin/ioreg"
_TIME_LIMIT_S = 5


def closing_the_lid_sleeps() -> bool:
    """Whether closing the lid would put this Mac to sleep.

    False with no lid, with an external display that keeps it awake, and on other systems. Blocks.
    """
    if sys.platform != "darwin":
        return False
    # IOPM.h describes the first key. `pmset disablesleep 1` sets the second.
    command = [_IOREG, "-a", "-r", "-d", "1", "-c", "IOPMrootDomain"]
    try:
        listing = subprocess.run(command, capture_output=True, timeout=_TIME_LIMIT_S, check=True).stdout
        [power] = plistlib.loads(listing)
    except (OSError, subprocess.SubprocessError, ValueError, ExpatError):
        return False
    return bool(power.get("AppleClamshellCausesSleep")) and not power.get("SleepDisabled")
