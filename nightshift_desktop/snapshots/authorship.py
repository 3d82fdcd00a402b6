"""Tell the task's edits from the user's.

Only the run's own edits are followed. Wherever one does not start from the state that the last one
left, or the folder no longer has that state, the user has been there.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from nightshift_desktop.snapshots.entries import UNSEEN, Edit, Entry, is_directory, is_left_out
from nightshift_desktop.snapshots.git_index import is_index
from nightshift_desktop.snapshots.records import Record
from nightshift_desktop.snapshots.trees import Trees, is_repository

# File times can be this much coarser than the clock.
CLEARLY_LATER_S = 2.0


class Trail:
    """One path, from before the run first changed it to how the run last left it."""

    def __init__(self, before: Entry | None) -> None:
        self.before = self.after = before
        self.by_task = False
        self._has_users_work = {before: False}

    def follow(self, edit: Edit) -> None:
        inherited = self._has_users_work.setdefault(edit.before, True)
        self._has_users_work.setdefault(edit.after, inherited or edit.by == "task and user")
        self.after = edit.after
        self.by_task |= edit.by != "rollback"

    def holds_users_work(self, state: Entry | None) -> bool:
        return state != self.after or self._has_users_work[state]

    @property
    def concerns_left_out(self) -> bool:
        """No snapshot can tell what happened here."""
        if self.before is None:
            return is_left_out(self.after)
        return is_left_out(self.before) or self.after == UNSEEN


def trails(trees: Trees, records: Sequence[Record], now: Callable[[], str]) -> dict[str, Trail]:
    """The paths that the run changed since the first of these records, parents first."""
    found: dict[str, Trail] = {}
    for edit in _edits_of_run(trees, records, now):
        trail = found.get(edit.path)
        # Once the run has put a path back, the user's next version is the one to return to.
        if trail is None or trail.before == trail.after != edit.before:
            trail = found[edit.path] = Trail(edit.before)
        trail.follow(edit)
    return {path: found[path] for path in sorted(found) if found[path].before != found[path].after}


def _edits_of_run(trees: Trees, records: Sequence[Record], now: Callable[[], str]) -> Iterator[Edit]:
    since: str | None = None
    for index, record in enumerate(records):
        if since and record.after_crash:
            yield from trees.edits(since, records[index - 1].tree)
            yield from _comparable(trees, record)
            since = None
        elif since and record.kind in ("end", "rollback"):
            yield from trees.edits(since, record.tree)
            since = None

        if record.attempt_open:
            since = since or record.tree
            # Here a rollback's writes show in the next comparison, so only what it wrote off is added.
            yield from (edit for edit in _comparable(trees, record) if edit.before == edit.after)
        elif record.unfinished:
            next_tree = records[index + 1].tree if index + 1 < len(records) else now()
            yield from (edit for edit in progress(trees, record, next_tree) if edit.before != edit.after)
        elif record.rollback_to:
            yield from _comparable(trees, record)
    if since:
        yield from trees.edits(since, now())


def progress(trees: Trees, interrupted: Record, tree: str) -> Iterator[Edit]:
    """How far each edit of a rollback got. Paths that the user has changed since are omitted."""
    for edit in _comparable(trees, interrupted):
        state = trees.state_at(tree, edit.path)
        if state in (edit.before, edit.after) or _is_halfway(trees, edit, state):
            yield edit._replace(after=state)


def _is_halfway(trees: Trees, edit: Edit, state: Entry | None) -> bool:
    if not is_repository(edit.path, state):
        # A file is removed before a folder takes its place, and the other way round.
        return state is None and is_directory(edit.before) != is_directory(edit.after)
    planned = {one.path: one.after for one in trees.file_edits(edit.path, edit.before, edit.after)}
    return all(
        is_index(one.path) or (one.path in planned and one.after in (None, planned[one.path]))
        for one in trees.file_edits(edit.path, edit.before, state)
    )


def _comparable(trees: Trees, record: Record) -> Iterator[Edit]:
    for path, before, after, by in record.edits:
        yield Edit(path, trees.state(path, before), trees.state(path, after), by)


def edits_until(trees: Trees, folder: Path, old_tree: str, new_tree: str, last_alive: float) -> list[Edit]:
    """The task's part of what changed across a crash. A deletion leaves no time, so it is the task's."""

    def is_late(path: str) -> bool:
        try:
            status = (folder / path).lstat()
        except OSError:
            return False
        # Moving a file in keeps its mtime, but not its ctime.
        return max(status.st_mtime, status.st_ctime) > last_alive + CLEARLY_LATER_S

    edits = []
    for edit in trees.edits(old_tree, new_tree):
        paths = [edit.path]
        if is_repository(edit.path, edit.after):
            inside = trees.file_edits(edit.path, edit.before, edit.after)
            written = [one.path for one in inside if one.after and not is_directory(one.after)]
            paths = [path for path in written if not is_index(path)] or written or paths
        late = [is_late(path) for path in paths]
        if not all(late):
            edits.append(edit._replace(by="task and user") if any(late) else edit)
    return edits
