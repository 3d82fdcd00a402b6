"""Tell the task's edits from the user's.

Only the run's own edits are followed. Wherever one does not start from the state that the last one
left, or the folder no longer has that state, the user has been there.
"""

import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from nightshift_desktop.snapshots.coverage import GIT, folders_above, join
from nightshift_desktop.snapshots.entries import Edit, Entry, content, is_directory
from nightshift_desktop.snapshots.git.directory import GitDirectory
from nightshift_desktop.snapshots.git.layout import is_left_alone
from nightshift_desktop.snapshots.path_history import PathHistory, follow_edit
from nightshift_desktop.snapshots.records import Record
from nightshift_desktop.snapshots.store import Store
from nightshift_desktop.snapshots.trees import Trees, is_index, is_repository

# File times can be this much coarser than the clock.
CLEARLY_LATER_S = 2.0


def path_histories(trees: Trees, records: Sequence[Record], now: Callable[[], str]) -> dict[str, PathHistory]:
    """The paths that the run changed since the first of these records, parents first."""
    found: dict[str, PathHistory] = {}
    for edit in _edits_of_run(trees, records, now):
        history = found.get(edit.path)
        if history and _is_merged_undo(trees.store, history, edit):
            # From here on, the file with the others' lines is the one to return to.
            found[edit.path] = PathHistory(edit.after)
            found[edit.path].by_task = history.by_task
        else:
            follow_edit(found, edit)
    return {path: found[path] for path in sorted(found) if found[path].before != found[path].after}


def _is_merged_undo(store: Store, history: PathHistory, edit: Edit) -> bool:
    if edit.by != "rollback" or not history.edits or edit.after in (None, history.before):
        return False
    return history.holds_users_work(edit.before) and history.undone(store, edit.before) == edit.after


def _edits_of_run(trees: Trees, records: Sequence[Record], now: Callable[[], str]) -> Iterator[Edit]:
    since: str | None = None
    for index, record in enumerate(records):
        if since and record.after_crash:
            yield from _while_working(trees, since, records[index - 1].tree)
            yield from _across_crash(trees, records[index - 1].tree, record)
            since = None
        elif since and record.kind in ("end", "rollback"):
            yield from _while_working(trees, since, record.tree)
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
        yield from _while_working(trees, since, now())


def _while_working(trees: Trees, old_tree: str, new_tree: str) -> list[Edit]:
    return _doubting_other_checkouts(trees, trees.edits(old_tree, new_tree), old_tree, new_tree)


def _across_crash(trees: Trees, old_tree: str, record: Record) -> list[Edit]:
    """Returns the edits between the last snapshot before a crash and the first after it.

    The task's command may have outlived Nightshift, so what came later is of unknown author.
    """
    in_time = {edit.path: edit for edit in _comparable(trees, record)}
    edits = [in_time.get(one.path, one._replace(by="unknown")) for one in trees.edits(old_tree, record.tree)]
    return _doubting_other_checkouts(trees, edits, old_tree, record.tree)


def _doubting_other_checkouts(trees: Trees, edits: Iterable[Edit], *both_trees: str) -> list[Edit]:
    """A linked worktree or a bare repository inside the folder is a place where others work."""
    edits = list(edits)
    shared = tuple(
        folder + "/"
        for folder in sorted(folders_above(edit.path for edit in edits))
        if all(_is_shared(trees, tree, folder) for tree in both_trees)
    )
    return [edit._replace(by="unknown") if edit.path.startswith(shared) else edit for edit in edits]


def _is_shared(trees: Trees, tree: str, folder: str) -> bool:
    link = trees.entry_at(tree, join(folder, GIT))
    if link and stat.S_ISREG(link.mode) and trees.entry_at(tree, GIT):
        return content(trees.store, link).split(b"/")[-2:-1] == [b"worktrees"]
    entry = trees.entry_at(tree, folder)
    return "refs" in trees.children(entry) and GitDirectory(trees, entry).is_real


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
    """The task's part of what changed across a crash. A deletion has no timestamp, and counts."""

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
            # An editor's fetch or `git status` says nothing about who moved a branch.
            telling = [path for path in written if not is_left_alone(path.removeprefix(edit.path + "/"))]
            paths = [path for path in telling if not is_index(path)] or telling or written or paths
        late = [is_late(path) for path in paths]
        if not all(late):
            edits.append(edit._replace(by="task and user") if any(late) else edit)
    return edits
