"""Brace and pathname expansion. Quoted characters are hidden in a private-use range meanwhile."""

import fnmatch
import os
import re

from nightshift_desktop.guard.bash import extglob
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, absolute
from nightshift_desktop.guard.limits import MAX_MATCHES, WorkLimit
from nightshift_desktop.guard.places import temporary_roots

EMPTY = "\ue004"  # keeps `""` as a word
_SPECIAL = "*?[]{},~ \t\n"
_HIDDEN = {character: chr(0xE010 + index) for index, character in enumerate(_SPECIAL)}
_HIDE_ALL = str.maketrans(_HIDDEN | extglob.PLAIN)
_HIDE_SYNTAX = str.maketrans({character: _HIDDEN[character] for character in "{},~"})
_SHOWN = {hidden: character for character, hidden in _HIDDEN.items()}
_REVEAL = str.maketrans(_SHOWN | extglob.PLAIN | {EMPTY: ""})
_AS_LITERALS = _REVEAL | str.maketrans({_HIDDEN[character]: f"[{character}]" for character in "*?["})
_WILDCARD = re.compile(rf"[*?{extglob.OPEN}]|\[[^\[\]]+\]")
_BRACES = re.compile(r"\{(?:([^{},]*+,[^{}]*+)|(-?\d{1,9})\.\.(-?\d{1,9})|([a-zA-Z])\.\.([a-zA-Z]))\}")


def quoted(text: str) -> str:
    return text.translate(_HIDE_ALL)


def unquoted(value: str) -> str:
    """Prepares an unquoted variable's value, which bash splits and globs but expands no further."""
    return value.translate(_HIDE_SYNTAX)


def revealed(text: str) -> str:
    return text.translate(_REVEAL)


def as_pattern(text: str) -> str:
    return text.replace("[^", "[!").translate(_AS_LITERALS)


def expand_braces(word: str, work_limit: WorkLimit) -> list[str]:
    done, pending = [], [word]
    while pending:
        current = pending.pop()
        work_limit.spend(1 + len(current) // 200)
        if braces := _BRACES.search(current):
            before, after = current[: braces.start()], current[braces.end() :]
            choices = _choices(braces)
            work_limit.spend(len(choices) * len(current) // 2000)
            pending.extend(before + choice + after for choice in reversed(choices))
        else:
            done.append(current)
    return done


def _choices(braces: re.Match[str]) -> list[str]:
    if braces[1]:
        return braces[1].split(",")
    if braces[4]:
        low, high = sorted((ord(braces[4]), ord(braces[5])))
        return [chr(code) for code in range(low, high + 1)]
    low, high = sorted((int(braces[2]), int(braces[3])))
    width = len(braces[2]) if braces[2].startswith("0") else 0
    return [UNKNOWN] if high - low > MAX_MATCHES else [f"{n:0{width}}" for n in range(low, high + 1)]


def expand_glob(word: str, cwd: str, work_limit: WorkLimit, hidden_too: bool) -> list[str]:
    """The names that match, or as in bash the word itself if none does."""
    if not _WILDCARD.search(word) or UNKNOWN in absolute(word, cwd) or ANYTHING in word:
        return [revealed(word)]
    parts = word.split("/")
    first = next((index for index, part in enumerate(parts) if _WILDCARD.search(part)), 0)
    start = revealed("".join(f"{part}/" for part in parts[:first]))
    everything = [start + ANYTHING + ("/.." if ".." in parts[first:] else "")]
    # What `/tmp/*` matches at this moment says nothing about whose files they are.
    if parts[first].strip(".") == "*" and os.path.realpath(absolute(start, cwd)) in temporary_roots():
        return everything
    matches = [start]
    for index, part in enumerate(parts[first:], first + 1):
        if part == "**" or "[:" in part or part.count(extglob.OPEN) > 2:
            return everything
        work_limit.spend(len(matches))
        slash = "/" if index < len(parts) else ""
        matches = [base + name + slash for base in matches for name in _names(base, part, cwd, hidden_too)]
        if len(matches) > MAX_MATCHES:
            return everything
    return [match for match in matches if os.path.lexists(absolute(match, cwd))] or [revealed(word)]


def _matches(name: str, pattern: str) -> bool:
    return fnmatch.fnmatch(name, as_pattern(pattern)) if pattern else not name


def _names(base: str, part: str, cwd: str, hidden_too: bool) -> list[str]:
    if not _WILDCARD.search(part):
        return [revealed(part)]
    try:
        names = os.listdir(absolute(base, cwd))
    except (OSError, ValueError):
        return []
    if extglob.OPEN in part:
        names = [name for name in names if extglob.matches(name, part, _matches)]
    else:
        names = fnmatch.filter(names, as_pattern(part))
    return sorted(name for name in names if hidden_too or part.startswith(".") or not name.startswith("."))
