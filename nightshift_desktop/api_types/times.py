"""Times as the API gives them."""

from typing import overload


@overload
def ms(at: float) -> int: ...
@overload
def ms(at: float | None) -> int | None: ...
def ms(at: float | None) -> int | None:
    """A time as the API gives it: epoch milliseconds."""
    return None if at is None else round(at * 1000)
