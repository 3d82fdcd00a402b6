"""Bash's extended globs, such as `!(docs)` and `*.@(js|ts)`, which the grammar does not know."""

import re
from collections.abc import Callable

# The brackets and bars of a group become these, so that the parser sees one plain word.
OPEN = "\ue006"
BAR = "\ue007"
CLOSE = "\ue008"
PLAIN = {OPEN: "(", BAR: "|", CLOSE: ")"}

_DISGUISE = str.maketrans({plain: mark for mark, plain in PLAIN.items()})
# At the start of a command, `!(…)` is a negated subshell.
_IN_SOURCE = re.compile(r"(?:(?<=[^\s;&|($])|(?<=[^\s;&|(] ))[!@?*+]\([^()\s;&<>`]+\)")
_GROUP = re.compile(f"([!@?*+]){OPEN}([^{CLOSE}]*){CLOSE}")


def disguised(script: str) -> str:
    return _IN_SOURCE.sub(lambda group: group[0].translate(_DISGUISE), script)


def matches(name: str, pattern: str, plainly: Callable[[str, str], bool]) -> bool:
    """Whether a name matches an extended glob.

    `plainly` matches a name against a pattern with no group. A repeated group may match anything.
    """
    group = _GROUP.search(pattern)
    if not group:
        return plainly(name, pattern)
    before = pattern[: group.start()]
    after = pattern[group.end() :]
    for start in range(len(name) + 1):
        if not plainly(name[:start], before):
            continue
        for end in range(start, len(name) + 1):
            if matches(name[end:], after, plainly) and _fits(name[start:end], group, plainly):
                return True
    return False


def _fits(text: str, group: re.Match[str], plainly: Callable[[str, str], bool]) -> bool:
    is_one_of_them = any(plainly(text, choice) for choice in group[2].split(BAR))
    if group[1] == "!":
        return not is_one_of_them
    return is_one_of_them or group[1] in "*+" or (group[1] == "?" and not text)
