"""Follow one path through a run's edits, and take those edits back out of a file that changed again."""

import stat
from collections.abc import Sequence
from tempfile import TemporaryDirectory

from nightshift_desktop.snapshots.entries import (
    UNSEEN,
    Edit,
    Entry,
    content,
    is_left_out,
    stored,
)
from nightshift_desktop.snapshots.store import Store

MAX_MERGED_BYTES = 8 * 1024**2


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
    """Merge both sides' changes to `base` with git's merge. None if they conflict."""
    from pygit2 import init_repository
    from pygit2.enums import FileMode

    with TemporaryDirectory() as scratch:
        repository = init_repository(scratch, bare=True)
        trees = []
        for version in (base, one, other):
            builder = repository.TreeBuilder()
            builder.insert("file", repository.create_blob(version), FileMode.BLOB)
            trees.append(builder.write())
        index = repository.merge_trees(trees[0], trees[1], trees[2])
        return None if index.conflicts else repository[index["file"].id].read_raw()


def _joined(edits: Sequence[Edit]) -> list[Edit]:
    """Join the edits that have nobody else's in between."""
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


def _is_file(entry: Entry | None) -> bool:
    return entry is not None and stat.S_ISREG(entry.mode)


class PathHistory:
    """One path, from before the run first changed it to how the run last left it."""

    def __init__(self, before: Entry | None) -> None:
        self.before = self.after = before
        self.by_task = False
        # Whether an edit of it is of unknown author.
        self.in_doubt = False
        # The edits since it was last as it began.
        self.edits: list[Edit] = []
        self._has_users_work = {before: False}
        self._is_mixed_with_others = False

    def follow(self, edit: Edit) -> None:
        is_mixed = edit.by in ("task and user", "unknown")
        inherited = self._has_users_work.setdefault(edit.before, True)
        has_users_work = self._has_users_work.setdefault(edit.after, inherited or is_mixed)
        self.after = edit.after
        self.by_task |= edit.by in ("task", "task and user")
        self.in_doubt |= is_mixed
        self.edits.append(edit)
        # Undoing such an edit would take someone else's lines with it.
        self._is_mixed_with_others |= is_mixed or (has_users_work and not inherited)
        if self.after == self.before:
            self.edits = []
            self._is_mixed_with_others = False

    def holds_users_work(self, state: Entry | None) -> bool:
        return state != self.after or self._has_users_work[state]

    def undone(self, store: Store, state: Entry | None) -> Entry | None:
        """A text file in this state, without the run's lines. None if they cannot be told apart."""
        return None if self._is_mixed_with_others else without_edits(store, self.edits, state)

    @property
    def is_unknown_addition(self) -> bool:
        """Whether it is new and may not be the task's. Such a path is never deleted."""
        return self.in_doubt and not self.by_task and self.before is None

    @property
    def concerns_left_out(self) -> bool:
        """Whether the path is one that the snapshots do not hold."""
        if self.before is None:
            return is_left_out(self.after)
        return is_left_out(self.before) or self.after == UNSEEN


def follow_edit(found: dict[str, PathHistory], edit: Edit) -> None:
    old = found.get(edit.path)
    # Once the run has put a path back, the user's next version is the one to return to.
    is_put_back = old is not None and old.before == old.after != edit.before
    if old is None or is_put_back or (old.is_unknown_addition and edit.by == "task"):
        found[edit.path] = PathHistory(edit.before)
        # A rollback that touches it again is bringing the task's work back.
        found[edit.path].by_task = old is not None and old.by_task and edit.by == "rollback"
    found[edit.path].follow(edit)
