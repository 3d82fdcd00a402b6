"""Where the running app listens."""

from dataclasses import dataclass


@dataclass
class Address:
    """`url` is None while the service answers a command with no app running."""

    url: str | None = None
