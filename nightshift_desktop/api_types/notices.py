"""The addresses that notices go to."""

from typing import TypedDict


class AddressView(TypedDict):
    """Where notices go, without its URL. `outcome` is that of the last one sent since the start."""

    id: str
    service: str
    source: str
    outcome: str | None
    reason: str | None
