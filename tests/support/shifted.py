"""`nightshift serve` on a clock that a test moves, in a process that a test can kill.

Its arguments are a zone and the time there. Each line of standard input is a new time.
"""

import sys
import threading
from datetime import datetime
from zoneinfo import ZoneInfo

import time_machine

from nightshift_desktop.cli import nightshift
from nightshift_desktop.engine import scheduler


def moment(line):
    return datetime.fromisoformat(line.strip()).replace(tzinfo=ZoneInfo(sys.argv[1]))


def follow(clock):
    for line in sys.stdin:
        clock.move_to(moment(line))


if __name__ == "__main__":
    scheduler.TICK_S = 0.05
    with time_machine.travel(moment(sys.argv[2]), tick=True) as clock:
        threading.Thread(target=follow, args=[clock], daemon=True).start()
        nightshift(["serve"])
