"""What a run did beyond the reach of its snapshots, which a rollback can report but not undo."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from nightshift_desktop.snapshots import uncovered_notes
from nightshift_desktop.snapshots.coverage import Reason, folders_above
from nightshift_desktop.snapshots.entries import Edit, Entry, chunks, is_directory, is_left_out
from nightshift_desktop.snapshots.records import Record
from nightshift_desktop.snapshots.results import HELD
from nightshift_desktop.snapshots.trees import Trees, is_repository

# This much new text may be the pieces of anything, however large that was.
_MUCH_TEXT_BYTES = 1024**2


class UncoveredChanges:
    """Finds what a run did to paths that no snapshot holds. The last of `records` must be recent."""

    def __init__(self, trees: Trees, records: Sequence[Record]) -> None:
        self._trees = trees
        # Each path that was left out and is gone, with the sizes of its files if they are known.
        self.vanished: dict[str, dict[str, int] | None] = {}
        # A repository outside the folder, in which changes to the folder were committed meanwhile.
        self.repository: str | None = None
        # What changed during a hold is not the task's, but its processes were alive, so it is told.
        self.while_held = {
            edit.path
            for held, following in pairwise(records)
            if (held.kind, held.label) == ("end", HELD)
            for edit in trees.edits(held.tree, following.tree)
            if not is_left_out(edit.after) and not is_left_out(edit.before)
        }
        for first, last in _attempts(records):
            self._compare(first, last)
        if self.vanished or self.repository:
            self._forget_what_is_back(records[0], records[-1])

    def holders(self, edits: Iterable[Edit]) -> set[str]:
        """Which of a rollback's edits could destroy the only copy of something that vanished."""
        if not self.vanished:
            return set()
        sizes = {path: size for files in self.vanished.values() for path, size in (files or {}).items()}
        total = sum(sizes.values())
        exact = {*sizes.values(), total} - {0}
        stems = set(map(_stem, sizes))
        found = set()
        new_text: dict[str, int] = {}
        for path, now, goal, _ in edits:
            if goal is None and is_repository(path, now):
                found.add(path)
            if now is None or not stat.S_ISREG(now.mode):
                continue
            growth = now.size - (goal.size if goal else 0)
            if now.size in exact or growth in exact or self._is_packed(now):
                found.add(path)
            elif goal is None or is_directory(goal):
                new_text[path] = now.size
        could_hold_it = sum(new_text.values()) >= min(total / 2, _MUCH_TEXT_BYTES)
        if could_hold_it or None in self.vanished.values():
            return found | new_text.keys()
        return found | {path for path in new_text if _stem(path) in stems}

    def _compare(self, first: Record, last: Record) -> None:
        store = self._trees.store
        before = uncovered_notes.load(store, first.id)
        after = uncovered_notes.load(store, last.id)
        if (
            before.repository
            and before.repository == after.repository
            and before.committed != after.committed
        ):
            self.repository = before.repository
        for path, reason in first.snapshot(store).left_out:
            if reason not in uncovered_notes.IRREPLACEABLE:
                continue
            sizes = before.sizes.get(path)
            state = self._trees.entry_at(last.tree, path)
            if state is None or (reason is Reason.TOO_LARGE and not is_left_out(state)):
                if sizes != {}:
                    self.vanished[path] = sizes
            elif sizes and path in after.sizes:
                for gone in sizes.keys() - after.sizes[path].keys():
                    self.vanished[gone] = {gone: sizes[gone]}

    def _forget_what_is_back(self, first: Record, latest: Record) -> None:
        store = self._trees.store
        now = uncovered_notes.load(store, latest.id)
        present = {path for files in now.sizes.values() for path in files}
        present |= folders_above(present)
        present |= {one.path for one in latest.snapshot(store).left_out if one.path not in now.sizes}
        self.vanished = {path: self.vanished[path] for path in sorted(self.vanished.keys() - present)}
        if now.committed == uncovered_notes.load(store, first.id).committed:
            self.repository = None

    def _is_packed(self, entry: Entry) -> bool:
        """Whether a file may be an archive, as anything but plain text may."""
        start = next(chunks(self._trees.store, entry))[:4096]
        # The cut may fall inside the last character.
        return b"\0" in start or "\ufffd" in start.decode(errors="replace")[:-1]


def _attempts(records: Sequence[Record]) -> Iterator[tuple[Record, Record]]:
    """The first and the last snapshot of each stretch in which the task worked."""
    first = None
    for record in records:
        if first and (not record.attempt_open or record is records[-1]):
            yield first, record
            first = None
        if record.attempt_open:
            first = first or record


def _stem(path: str) -> str:
    return os.path.basename(path).lstrip(".").partition(".")[0]
