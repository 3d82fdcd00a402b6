"""Reads from the keyring in a short-lived process, since its back ends would hold 10 MiB from then on."""

import json
import subprocess
import sys
from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple

UNLOCK_LIMIT_S = 30


class Answer(NamedTuple):
    password: str | None = None
    has_keyring: bool = True
    failure: str | None = None


def read_password(service: str, name: str) -> Answer:
    # Once keyring is loaded there is nothing to save, and a frozen build has no interpreter to start.
    if "keyring" in sys.modules or getattr(sys, "frozen", False):
        return _ask_in_time(service, name)
    # -P keeps the modules of whatever folder Nightshift was started in out of a process that sees the key.
    command = [sys.executable, "-P", "-m", __name__, service, name]
    try:
        child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        return Answer(*json.loads(child.stdout.splitlines()[-1]))
    except (OSError, ValueError, IndexError):
        return _ask_in_time(service, name)


def _ask_in_time(service: str, name: str) -> Answer:
    """A locked keyring asks for its password, and at night nobody answers."""
    answer: Future[Answer] = Future()
    # A daemon, unlike a pool's thread, does not hold up quitting.
    Thread(target=lambda: answer.set_result(_ask(service, name)), name="keyring", daemon=True).start()
    try:
        return answer.result(UNLOCK_LIMIT_S)
    except TimeoutError as error:
        return Answer(failure=repr(error))


def _ask(service: str, name: str) -> Answer:
    import keyring
    from keyring.errors import NoKeyringError

    try:
        return Answer(keyring.get_password(service, name))
    except NoKeyringError:
        return Answer(has_keyring=False)
    # Each back end raises errors of its own besides keyring's.
    except Exception as error:
        return Answer(failure=repr(error))


if __name__ == "__main__":
    print(json.dumps(_ask_in_time(*sys.argv[1:])))
