"""Reads a secret from the keyring, within a time limit."""

from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple

UNLOCK_LIMIT_S = 30
NOTIFY_VARIABLE = "NIGHTSHIFT_NOTIFY"
"""Holds the secret URLs for notices where there is no keyring."""


class Answer(NamedTuple):
    password: str | None = None
    has_keyring: bool = True
    failure: str | None = None


def read_password(service: str, name: str) -> Answer:
    """Reads one password. A locked keyring prompts the user, who at night does not answer."""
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
