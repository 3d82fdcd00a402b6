"""Take one edit's lines back out of a file that has been changed again since."""

import io
import stat
from collections.abc import Sequence
from typing import NamedTuple

from nightshift_desktop.snapshots.entries import Edit, Entry, content, stored
from nightshift_desktop.snapshots.store import Store

MAX_MERGED_BYTES = 8 * 1024**2


class _Hunk(NamedTuple):
    """The lines from `start` up to `end` give way to `lines`."""

    start: int
    end: int
    lines: tuple[bytes, ...]


def without_edits(store: Store, edits: Sequence[Edit], state: Entry | None) -> Entry | None:
    """The file with these edits undone, last first. None if another change overlaps one of them."""
    for edit in reversed(_joined(edits)):
        if not _is_file(state):
            return None
        if state == edit.after:
            state = edit.before
        elif state != edit.before:
            state = _merged_file(store, edit.after, state, edit.before)
    return state if _is_file(state) else None


def merged(base: bytes, one: bytes, other: bytes) -> bytes | None:
    """Both sides' changes to `base`. As in git, changes that overlap or touch are a conflict."""
    lines = _lines(base)
    result: list[bytes] = []
    done = -1
    for hunk in sorted({*_hunks(base, one), *_hunks(base, other)}):
        if hunk.start <= done:
            return None
        result += lines[max(done, 0) : hunk.start]
        result += hunk.lines
        done = hunk.end
    return b"".join(result + lines[max(done, 0) :])


def _joined(edits: Sequence[Edit]) -> list[Edit]:
    """Edits with nobody else's in between count as one."""
    joined: list[Edit] = []
    for edit in edits:
        if joined and joined[-1].after == edit.before:
            joined[-1] = joined[-1]._replace(after=edit.after)
        else:
            joined.append(edit)
    return [edit for edit in joined if edit.before != edit.after]


def _merged_file(store: Store, base: Entry | None, now: Entry | None, goal: Entry | None) -> Entry | None:
    if not (base and now and goal) or now.mode != base.mode or goal.digest == base.digest:
        return None
    if not all(_is_file(entry) and entry.size <= MAX_MERGED_BYTES for entry in (base, now, goal)):
        return None
    versions = [content(store, entry) for entry in (base, now, goal)]
    if any(b"\0" in version for version in versions):
        return None
    data = merged(*versions)
    return None if data is None else stored(store, goal.mode, data)


def _hunks(old: bytes, new: bytes) -> list[_Hunk]:
    # difflib can take minutes on a file with many equal lines.
    from pygit2 import Patch
    from pygit2.enums import DiffOption

    lines = _lines(new)
    found = []
    for hunk in Patch.create_from(old, new, flag=DiffOption.FORCE_TEXT, context_lines=0).hunks:
        # A diff counts from 1, but names an empty range by the line before it.
        start = hunk.old_start - bool(hunk.old_lines)
        source = hunk.new_start - bool(hunk.new_lines)
        found.append(_Hunk(start, start + hunk.old_lines, tuple(lines[source : source + hunk.new_lines])))
    return found


def _lines(data: bytes) -> list[bytes]:
    # Unlike splitlines, this breaks where a diff does: only after a line feed.
    return io.BytesIO(data).readlines()


def _is_file(entry: Entry | None) -> bool:
    return entry is not None and stat.S_ISREG(entry.mode)
