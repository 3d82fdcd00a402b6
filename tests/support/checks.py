"""What many tests assert, and the scripted steps that let them choose the moment."""

import sys
from contextlib import suppress

import psutil

from tests.support.waiting import eventually

if sys.platform == "win32":
    WAIT_FOR_GO = "@bash ni -Force begun; while (!(Test-Path go)) { sleep -m 50 }; echo waited >> steps"
else:
    WAIT_FOR_GO = "@bash touch begun; until [ -e go ]; do sleep 0.05; done; echo waited >> steps"
_KINDS = ("uncached_input", "cache_read", "cache_write", "output")


def step(name):
    return f"@bash echo {name} >> steps"


def steps(folder):
    return (folder / "steps").read_text().split()


def begun(folder):
    eventually((folder / "begun").exists)


def go(folder):
    (folder / "go").touch()


def assert_ledger_equals_log(app, provider):
    def in_ledger(row):
        billed = row["status"] == 200 and row["output"] is not None
        return row["status"], tuple(row[kind] for kind in _KINDS) if billed else ()

    def in_log(seen):
        return seen.status, tuple(getattr(seen.usage, kind) for kind in _KINDS) if seen.usage else ()

    assert provider.log
    assert sorted(map(in_ledger, app.ledger())) == sorted(map(in_log, provider.log))


def task_processes(home):
    """Every live process that a task of this home started."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            environment = process.environ()
            if environment.get("NIGHTSHIFT_HOME") == str(home.root) and "NIGHTSHIFT_ATTEMPT" in environment:
                found.append(process)
    return found
