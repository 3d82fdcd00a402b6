"""A prefix cache for the scripted provider, so that a reply's usage follows from the request."""

import json
from typing import Any

from nightshift_desktop.demo.wires import USAGE
from nightshift_desktop.gate.prefixes import blocks_of
from nightshift_desktop.pricing.tokens import Tokens

_CHARACTERS_PER_TOKEN = 4


class PrefixCache:
    """Serves the longest start that a request shares with any earlier one."""

    def __init__(self, remembers: bool = True) -> None:
        self._remembers = remembers
        self._starts: set[int] = set()

    def usage_of(self, request: dict[str, Any]) -> Tokens:
        start = hash(request["model"])
        read = 0
        context = 0
        for block in blocks_of(json.dumps(request).encode()):
            start = hash((start, block.digest))
            context += block.length // _CHARACTERS_PER_TOKEN
            if start in self._starts:
                read = context
            elif self._remembers:
                self._starts.add(start)
        return Tokens(uncached_input=context - read, cache_read=read, output=USAGE.output)
