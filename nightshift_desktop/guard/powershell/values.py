"""PowerShell's values, as far as they can come to name a path or a process.

Each is a string, so that the guard's scopes can hold it. A subclass says what else is known of it.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Self

import regex
from tree_sitter import Node

from nightshift_desktop.guard.effects import ANYTHING, FOUND_MARK, OWN_PROCESS, UNKNOWN
from nightshift_desktop.guard.limits import MAX_COMMAND_LENGTH, MAX_LOOP_VALUES, MAX_STEPS
from nightshift_desktop.guard.scope import Scope

Values = tuple[str, ...]
# What a command puts out. It is worked out only if something reads it.
Output = Callable[[], Values]

NOT_KNOWN: Values = (UNKNOWN,)
TRUE = "True"
FALSE = "False"
_REGEX_TIME_S = 0.05


class Array(tuple[str, ...]):
    """A list, even if it has one member. Adding to it appends, where adding to a string joins."""


class Item(str):
    """A file or folder, by its full path."""


class Block(str):
    """A script block. As text it is not known."""

    node: Node

    def __new__(cls, node: Node) -> Self:
        block = super().__new__(cls, UNKNOWN)
        block.node = node
        return block


class Table(str):
    """A hash table, with its keys in lower case. As text it is not known."""

    entries: dict[str, Values]

    def __new__(cls, entries: dict[str, Values]) -> Self:
        table = super().__new__(cls, UNKNOWN)
        table.entries = entries
        return table


def item_at(path: str) -> Item:
    return Item(UNKNOWN if UNKNOWN in path else os.path.normpath(path).replace("\\", "/"))


def is_known(*texts: str) -> bool:
    return not any(UNKNOWN in text or ANYTHING in text for text in texts)


def as_text(values: Values) -> str:
    """The text of a single value. Several may come from different branches, so they are unknown."""
    text = "".join(values)
    return text if len(values) < 2 and len(text) <= MAX_COMMAND_LENGTH else UNKNOWN


def truth_of(values: Values) -> bool | None:
    return {(TRUE,): True, (FALSE,): False, (): False}.get(values)


def at_most(values: Values, limit: int) -> Values:
    """Limit a list of values. Too many files are replaced by everything in their folder."""
    if len(values) <= limit:
        return values
    if not all(isinstance(value, Item) and UNKNOWN not in value for value in values):
        return NOT_KNOWN
    folder = os.path.commonpath([posixpath.dirname(value) for value in values])
    return (item_at(f"{folder}/{ANYTHING}"),)


def _key_of(name: str) -> str:
    """A variable's key in the scope. Environment variables have the names that bash uses."""
    if name.startswith("env:"):
        return name[4:].upper()
    return "$" + re.sub(r"^(global|script|local|private|using|variable):", "", name).replace("psitem", "_")


def value_of(name: str, scope: Scope) -> Values:
    if name == "pwd":
        return (item_at(scope.cwd),)
    built_in = {"null": (), "true": (TRUE,), "false": (FALSE,), "pid": (OWN_PROCESS,)}
    if name in built_in:
        return built_in[name]
    return scope.variables.get("HOME" if name == "home" else _key_of(name), NOT_KNOWN)


def assigning(name: str, values: Values, scope: Scope) -> Scope:
    key = _key_of(name)
    scope = replace(scope, variables={**scope.variables, key: at_most(values, MAX_STEPS)})
    return scope.exporting(key) if name.startswith("env:") else scope


def member_of(value: str, name: str) -> Values:
    if isinstance(value, Table):
        return value.entries.get(name, NOT_KNOWN)
    if (value == OWN_PROCESS or FOUND_MARK in value) and name in ("id", "owningprocess", "processid"):
        return (value,)
    if name == "guid":
        return (value,)
    if not isinstance(value, Item) or UNKNOWN in value:
        return NOT_KNOWN
    folder, file = posixpath.split(value)
    if name in ("fullname", "path", "pspath", "providerpath"):
        return (value,)
    if name in ("directory", "directoryname", "parent", "psparentpath"):
        return (value if ANYTHING in value else Item(folder),)
    if name == "psiscontainer" and os.path.lexists(value):
        return (str(os.path.isdir(value)),)
    stem, extension = posixpath.splitext(file)
    parts = {"name": file, "filename": file, "basename": stem, "extension": extension}
    return (ANYTHING if ANYTHING in file and name in parts else parts.get(name, UNKNOWN),)


def is_like(text: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(text.lower(), pattern.lower()) for pattern in patterns)


def operated(left: Values, operator: str, right: Values) -> Values:
    """The result of a binary operator."""
    if operator == "+":
        return _sum(left, right)
    if operator in ("-and", "-or"):
        truths = {truth_of(left), truth_of(right)}
        decisive = operator == "-or"
        if decisive in truths:
            return (str(decisive),)
        return NOT_KNOWN if None in truths else (str(not decisive),)
    if operator == "-f" and len(left) == 1:
        return (re.sub(r"\{(\d)[^{}]*\}", lambda field: as_text(right[int(field[1]) :][:1]), left[0]),)
    if not is_known(*left, *right):
        return NOT_KNOWN
    if operator == ".." and all(re.fullmatch(r"\d{1,9}", as_text(end)) for end in (left, right)):
        low, high = sorted((int(left[0]), int(right[0])))
        return tuple(map(str, range(low, high + 1)[:MAX_LOOP_VALUES]))
    try:
        if operator == "-replace" and right:
            template = re.sub(r"\$(\d)", r"\\g<\1>", as_text(right[1:]).replace("\\", "\\\\"))
            pattern = regex.compile(right[0], regex.IGNORECASE)
            return tuple(pattern.sub(template, text, timeout=_REGEX_TIME_S) for text in left)
        return _compared(left, operator, right)
    except (regex.error, TimeoutError, IndexError):
        return NOT_KNOWN


def _sum(left: Values, right: Values) -> Values:
    if isinstance(left, Array) or len(left) != 1:
        return Array(left + right)
    if left[0].isdecimal() and as_text(right).isdecimal():
        # A counter stays some number, so that a loop which counts comes to rest.
        return left
    return (as_text((left[0] + as_text(right),)),)


def _compared(left: Values, operator: str, right: Values) -> Values:
    if len(left) != 1 or not right:
        return NOT_KNOWN
    text = left[0]
    test = re.sub(r"^-(not)?", "", operator)
    if isinstance(text, Item):
        # A pattern for a full path is written for one kind of slash, and the guard has its own.
        right = tuple(re.sub(r"\\\\" if test == "match" else r"\\", "/", one) for one in right)
    if test in ("eq", "ne", "in"):
        holds = text.lower() in (one.lower() for one in right)
    elif test == "like":
        holds = is_like(text, right)
    elif test == "match":
        holds = bool(regex.search(right[0], text, regex.IGNORECASE, timeout=_REGEX_TIME_S))
    else:
        return NOT_KNOWN
    return (str(holds != operator.startswith(("-not", "-ne"))),)
