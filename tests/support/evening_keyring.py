"""A keyring that holds the scripted provider's key until a file named `locked` appears."""

import os
import tempfile
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class OpenInTheEvening(KeyringBackend):
    priority = 1

    def get_password(self, service, name):
        folder = Path(os.environ["KEYRING_FOLDER"])
        if (folder / "locked").exists():
            raise KeyringLocked("Failed to unlock the collection")
        os.close(tempfile.mkstemp(prefix="read-", dir=folder)[0])
        return "sk-scripted-7f3a9c1e5b2d"

    def set_password(self, service, name, password):
        raise KeyringLocked("Read only")
