"""What a request is, which decides whether it is held and how it is billed."""

import re
from enum import Enum, auto

_MODEL = re.compile(r"/(messages|completions|responses)/?$")
_FREE = re.compile(
    r"/(files|uploads)(/|$)"
    r"|/(count_tokens|input_tokens|tokenize|tokenizer|estimate-token-count|moderations|cancel)/?$"
)


class Kind(Enum):
    """MODEL must end in a model's answer. PAID is priced if its reply gives usage, and else unknown."""

    MODEL = auto()
    PAID = auto()
    FREE = auto()


def kind_of(method: str, path: str) -> Kind:
    """What is not known to be free is taken to cost money."""
    if method != "POST" or _FREE.search(path):
        return Kind.FREE
    return Kind.MODEL if _MODEL.search(path) else Kind.PAID
