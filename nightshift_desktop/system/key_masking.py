"""Masks the API keys that this process has read, in text that is logged or sent to an agent."""

import threading

MASK = "[key hidden]"

_SHORTEST_KEY = 8
_adding = threading.Lock()
_keys: frozenset[str] = frozenset()


def remember_key(key: str) -> str:
    """Has the key masked from now on, and gives it back."""
    global _keys
    if len(key) >= _SHORTEST_KEY:
        with _adding:
            _keys |= {key}
    return key


def masked(text: str) -> str:
    for key in _keys:
        text = text.replace(key, MASK)
    return text
