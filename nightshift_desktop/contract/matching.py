"""Searching with a regex that a user wrote, and that may backtrack without end."""

import regex

TIME_LIMIT_S = 0.25


def found(pattern: str, text: str) -> bool | None:
    """Whether the text contains a match; None if the search ran out of time or memory."""
    try:
        return regex.search(pattern, text, timeout=TIME_LIMIT_S) is not None
    except (TimeoutError, MemoryError):
        return None
