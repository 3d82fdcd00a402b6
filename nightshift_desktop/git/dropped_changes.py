"""Finds where the resolution of a merge took one side and left the other's change out."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from nightshift_desktop.git.commits import SUBMODULE_MODE, changed_paths, content_at
from nightshift_desktop.git.program import Git


@dataclass(frozen=True)
class Resolution:
    """The commits of a merge: where the sides parted, each side, and what was made of them."""

    ancestor: str
    own: str
    other: str
    result: str


def dropped_changes(git: Git, resolution: Resolution, paths: Collection[str]) -> list[str]:
    """Those of the files in which a change of the other side is missing from the result.

    Lines that were written anew to serve both sides count as kept, and so do lines moved to another file.
    """
    differing = changed_paths(git, resolution.other, resolution.result)
    contested = set(paths).intersection(differing, changed_paths(git, resolution.ancestor, resolution.other))
    if not contested:
        return []
    results = {path: _lines(git, resolution.result, path) for path in differing}
    dropped = []
    for path in sorted(contested):
        sides = (resolution.ancestor, resolution.own, resolution.other)
        ancestor, own, other = (_lines(git, commit, path) for commit in sides)
        elsewhere = {line for name, lines in results.items() if name != path for line in lines}
        if _is_dropped(ancestor, own, other, results[path], elsewhere):
            dropped.append(path)
    return dropped


def _lines(git: Git, commit: str, path: str) -> list[bytes]:
    """The lines that are not blank, without their indentation. A submodule's only line is its commit."""
    content = content_at(git, commit, path) or _submodule_commit(git, commit, path)
    return list(filter(None, map(bytes.strip, content.splitlines())))


def _submodule_commit(git: Git, commit: str, path: str) -> bytes:
    entry = git.text("ls-tree", commit, "--", f":(literal){path}")
    return entry.split()[2].encode() if entry.startswith(SUBMODULE_MODE) else b""


def _is_dropped(
    ancestor: Sequence[bytes],
    own: Sequence[bytes],
    other: Sequence[bytes],
    result: Sequence[bytes],
    elsewhere: Collection[bytes],
) -> bool:
    lost = set(other).difference(ancestor, result, elsewhere)
    brought_back = set(ancestor).difference(other)
    own_lines = set(own)
    new_in_own = own_lines.difference(ancestor)
    new_words = _words(set(result).difference(ancestor, other)) | _words(elsewhere)
    shared_words = _words(brought_back | new_in_own)
    own_words = _words(new_in_own) - _words(set(ancestor) - own_lines)
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, other, result).get_opcodes():
        taken_out = lost.intersection(other[old_from:old_to])
        put_in = result[new_from:new_to]
        if kind == "insert" and brought_back.issuperset(put_in):
            return True
        if taken_out and own_lines.issuperset(put_in):
            return True
        # A line may be rewritten, and still say only what the own side said.
        their_words = _words(taken_out) - shared_words
        if their_words and their_words.isdisjoint(new_words) and not own_words.isdisjoint(_words(put_in)):
            return True
    return False


def _words(lines: Collection[bytes]) -> set[bytes]:
    return {word for line in lines for word in re.findall(rb"[\w\x80-\xff]+", line)}
