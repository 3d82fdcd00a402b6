"""A keyring back end that is always locked."""

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class Locked(KeyringBackend):
    priority = 1

    def get_password(self, *_):
        raise KeyringLocked("Failed to unlock the collection")

    set_password = get_password
