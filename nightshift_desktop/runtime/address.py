"""Where the running app listens."""

from dataclasses import dataclass


@dataclass
class Address:
    """The running app's URL. It is None while the service answers a command with no app running."""

    url: str | None = None
