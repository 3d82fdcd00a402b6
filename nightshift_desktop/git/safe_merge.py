"""Resolves the conflicts that need no judgement, in changelogs, to-do lists and lists of dependencies."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

_CHANGELOG = re.compile(
    r"(change-?log|changes|history|news|release[-_]?notes)(([._-][\w-]+)?\.(md|markdown|rst|txt|adoc))?", re.I
)
_TO_DO_LIST = re.compile(r"(to-?dos?|tasks|chores|backlog)(\.(md|markdown|rst|txt))?", re.I)
_LINE_MANIFEST = re.compile(r"requirements[\w.-]*\.(txt|in)|pyproject\.toml|Cargo\.toml|go\.mod")
_DEPENDENCY = re.compile(r"""\s*(?:require |-e )?["']?([\w.][\w./-]*)""")
_LIST_ITEM = re.compile(r"\s*[-*+] ")
_TICKED = re.compile(r"^([ \t]*(?:[-*+]|\d+[.)]) +)\[[xX]\]", re.MULTILINE)
_ABSENT = object()

_Lines = list[str]


class _Unsafe(Exception):
    """The two sides disagree, so a person or an agent must choose."""


@dataclass
class _Edits:
    """What one side did to the lines of the common ancestor, by their numbers."""

    inserted: dict[int, _Lines] = field(default_factory=dict)
    removed: list[range] = field(default_factory=list)
    rewritten: list[range] = field(default_factory=list)


def has_safe_merge(path: str) -> bool:
    name = posixpath.basename(path)
    kinds = (_CHANGELOG, _TO_DO_LIST, _LINE_MANIFEST)
    return name == "package.json" or any(kind.fullmatch(name) for kind in kinds)


def safe_merge(path: str, ancestor: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """The file with the changes of both sides, or None if that takes a choice."""
    name = posixpath.basename(path)
    try:
        texts = [content.decode() for content in (ancestor, ours, theirs)]
        if name == "package.json":
            return _merge_json(*texts).encode()
        if _CHANGELOG.fullmatch(name):
            return _merge_lines(texts, _both_entries).encode()
        if _TO_DO_LIST.fullmatch(name):
            return _merge_to_do_list(texts).encode()
        merged = _merge_lines(texts, _both_dependencies)
        if name.endswith(".toml"):
            tomllib.loads(merged)
        return merged.encode()
    except (_Unsafe, ValueError):
        return None


def _merge_lines(texts: list[str], both: Callable[[_Lines, _Lines], _Lines]) -> str:
    """Like git's merge, but lines may be added or removed right beside those that the other side adds."""
    ancestor, our_lines, their_lines = map(_lines_of, texts)
    ours = _edits(ancestor, our_lines)
    theirs = _edits(ancestor, their_lines)
    removed = _removed_lines(ancestor, ours, theirs) | _removed_lines(ancestor, theirs, ours)
    merged: _Lines = []
    for number in range(len(ancestor) + 1):
        our_new = ours.inserted.get(number, [])
        their_new = theirs.inserted.get(number, [])
        if our_new and their_new and our_new != their_new:
            merged += both(our_new, their_new)
        else:
            merged += our_new or their_new
        if number not in removed:
            merged += ancestor[number : number + 1]
    return "".join(merged)


def _merge_to_do_list(texts: list[str]) -> str:
    """Items may be added or removed as in a changelog. An item that either side has ticked ends up ticked."""
    ancestor, ours, theirs = texts
    ticks = {_unticked(line): line for line in _lines_of(ours) + _lines_of(theirs) if _TICKED.match(line)}
    for line in filter(_TICKED.match, _lines_of(ancestor)):
        if any(_unticked(line) in _lines_of(text) for text in texts):
            # The item was opened again, or is there twice.
            raise _Unsafe
    merged = _lines_of(_merge_lines([_unticked(text) for text in texts], _both_entries))
    if any(merged.count(item) > 1 for item in ticks):
        raise _Unsafe
    return "".join(ticks.get(line, line) for line in merged)


def _unticked(text: str) -> str:
    return _TICKED.sub(r"\1[ ]", text)


def _lines_of(text: str) -> _Lines:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _edits(old: _Lines, new: _Lines) -> _Edits:
    # Most of a changelog is the same at its end, and comparing is quadratic.
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end], autojunk=False)
    edits = _Edits()
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        span = range(start + old_from, start + old_to)
        if kind in ("insert", "replace"):
            edits.inserted[span.start] = new[start + new_from : start + new_to]
        if kind == "delete":
            edits.removed.append(span)
        if kind == "replace":
            edits.rewritten.append(span)
    return edits


def _shared_length(one: _Lines, other: _Lines) -> int:
    differing = (number for number, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def _removed_lines(ancestor: _Lines, side: _Edits, other: _Edits) -> set[int]:
    """The numbers of the lines that this side takes out. Raises _Unsafe if it rewrote beside the other."""
    added_at = other.inserted.keys()
    touched = {*added_at, *(number for span in other.removed + other.rewritten for number in span)}
    removed: set[int] = set()
    for span in side.rewritten:
        is_same_edit = span in other.rewritten and side.inserted[span.start] == other.inserted[span.start]
        if not is_same_edit and (touched.intersection(span) or span.stop in added_at):
            raise _Unsafe
        removed.update(span)
    for span in side.removed:
        if any(number in added_at for number in span[1:]):
            removed.update(_entries_in(ancestor, span))
        else:
            removed.update(span)
    return removed


def _entries_in(lines: _Lines, span: range) -> list[int]:
    """The lines of the list items. Their headings stay, since the other side has put entries under them."""
    first = next((number for number in span if _LIST_ITEM.match(lines[number])), None)
    if first is None:
        raise _Unsafe
    later = range(first, span.stop)
    return [number for number in later if lines[number].strip() and not lines[number].startswith("#")]


def _both_entries(ours: _Lines, theirs: _Lines) -> _Lines:
    """Ours, then theirs. Under a heading that both add, the entries of both are listed."""
    sections = _sections(ours)
    for section in _sections(theirs):
        twin = next((one for one in sections if _heading(one) == _heading(section)), None)
        if twin is not None:
            twin[:] = _joined(twin, section)
        elif _heading(section):
            sections.append(section)
        else:
            sections.insert(0, section)
    return [line for section in sections for line in section]


def _sections(lines: _Lines) -> list[_Lines]:
    sections: list[_Lines] = []
    for line in lines:
        if line.startswith("#") or not sections:
            sections.append([])
        sections[-1].append(line)
    return sections


def _heading(section: _Lines) -> str | None:
    return section[0] if section[0].startswith("#") else None


def _joined(ours: _Lines, theirs: _Lines) -> _Lines:
    added = _without_last_blanks(theirs[_shared_length(ours, theirs) :])
    if "".join(["\n", *added]) in "".join(["\n", *ours]):
        return ours
    entries = _without_last_blanks(ours)
    blanks = ours[len(entries) :]
    # Paragraphs need a blank line between them, and the items of a list do not.
    between = [] if _LIST_ITEM.match(added[0]) and any(map(_LIST_ITEM.match, entries)) else blanks
    return [*entries, *between, *added, *blanks]


def _without_last_blanks(lines: _Lines) -> _Lines:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def _both_dependencies(ours: _Lines, theirs: _Lines) -> _Lines:
    """Merges the dependencies that both sides add.

    Each line must name one package, and no package may be asked for in two ways.
    """
    by_name: dict[str, str] = {}
    for line in ours + theirs:
        found = _DEPENDENCY.match(line)
        if found is None or line.rstrip().endswith(("[", "{", "(", "\\")):
            raise _Unsafe
        if by_name.setdefault(found[1].lower().replace("_", "-"), line) != line:
            raise _Unsafe
    return [by_name[name] for name in sorted(by_name)]


def _merge_json(ancestor: str, ours: str, theirs: str) -> str:
    """Merges key by key. A file that is not laid out as its manager writes it is left to an agent."""
    indent = re.search(r"\n([ \t]+)", ours)
    newline = "\r\n" if "\r\n" in ours else "\n"
    ending = ours[len(ours.rstrip()) :]

    def written(value: object) -> str:
        text = json.dumps(value, indent=indent[1] if indent else None, ensure_ascii=False)
        return text.replace("\n", newline) + ending

    if written(json.loads(ours)) != ours:
        raise _Unsafe
    return written(_merge_values(json.loads(ancestor), json.loads(ours), json.loads(theirs)))


def _merge_values(ancestor: Any, ours: Any, theirs: Any) -> Any:
    if theirs in (ancestor, ours):
        return ours
    if ours == ancestor:
        return theirs
    tables: list[Any] = [{} if value is _ABSENT else value for value in (ancestor, ours, theirs)]
    if not all(isinstance(table, dict) for table in tables):
        raise _Unsafe
    names = list(tables[1] | tables[2])
    if all(list(table) == sorted(table) for table in tables):
        names.sort()
    merged = {name: _merge_values(*(table.get(name, _ABSENT) for table in tables)) for name in names}
    return {name: value for name, value in merged.items() if value is not _ABSENT}
