"""A second mark for a task's processes, on macOS, which hides the environment of Apple's own programs.

A task may be nothing but those: bash, make, sleep. Command lines can be read, so each session that
Nightshift starts holds one idle process, the keeper, with the mark in its command line. Whoever finds the
keeper finds the session, even when the first process has gone.
"""

from contextlib import suppress

import psutil

_LABEL = "nightshift-keeper:"
_IDLE = "/bin/sleep 2147483647; :"
# In a subshell, so that the command has no child that it did not start.
_START = f"""(cd /; /bin/sh -c '{_IDLE}' "$0" </dev/null >/dev/null 2>&1 &); exec "$@\""""


def with_keeper(command: list[str], mark: str) -> list[str]:
    """The command, with a keeper beside it until `end_marked` is called."""
    return ["/bin/sh", "-c", _START, _LABEL + mark, *command]


def is_keeper(process: psutil.Process, mark: str) -> bool:
    """The mark "a" covers "a.b" as well."""
    with suppress(psutil.Error, OSError, SystemError):
        match process.cmdline():
            case [_, "-c", _, name, *_]:
                return f"{name}.".startswith(f"{_LABEL}{mark}.")
    return False
