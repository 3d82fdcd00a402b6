"""Stored folders: looking into them and comparing them. A folder that did not change is never opened."""

import json
import re
import stat
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from nightshift_desktop.snapshots.coverage import GIT, join, parent_of
from nightshift_desktop.snapshots.entries import UNSEEN, Edit, Entry, chunks, is_directory, is_left_out
from nightshift_desktop.snapshots.store import Store


def write_tree(store: Store, entries: dict[str, Entry]) -> str:
    return store.put(json.dumps(entries, sort_keys=True, separators=(",", ":")).encode())


def read_tree(store: Store, digest: str) -> dict[str, Entry]:
    return {name: Entry(*fields) for name, fields in json.loads(store.get(digest)).items()}


def is_repository(path: str, entry: Entry | None) -> bool:
    return is_directory(entry) and path.rpartition("/")[2] == GIT


class Trees:
    """A path's *state* is its entry, made comparable.

    A folder's state is only its mode, since each path in it has a state of its own. A repository's
    `.git` has one state for all that is in it, and `git status` refreshing its index is no new state.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._read = lru_cache(maxsize=256)(partial(read_tree, store))
        self._repositories: dict[str, list[Entry]] = {}
        # By tree and path, so that a deep path is not looked up from the top each time.
        self._folders: dict[str, dict[str, Entry | None]] = {}

    def children(self, entry: Entry | None) -> dict[str, Entry]:
        return self._read(entry.digest) if entry and is_directory(entry) else {}

    def entry_at(self, tree: str, path: str) -> Entry | None:
        folders = self._folders.setdefault(tree, {"": _root(tree)})
        unknown = []
        folder = parent_of(path)
        while folder not in folders:
            unknown.append(folder)
            folder = parent_of(folder)
        entry = folders[folder]
        for folder in reversed(unknown):
            entry = folders[folder] = self._child(entry, folder)
        return self._child(entry, path)

    def _child(self, folder: Entry | None, path: str) -> Entry | None:
        return UNSEEN if is_left_out(folder) else self.children(folder).get(path.rpartition("/")[2])

    def state_at(self, tree: str, path: str) -> Entry | None:
        return self.state(path, self.entry_at(tree, path))

    def state(self, path: str, entry: Entry | None) -> Entry | None:
        if entry is None or not is_repository(path, entry):
            return _shallow(entry)
        seen = self._repositories.setdefault(path, [])
        for earlier in seen:
            if all(map(self._is_noise, self.file_edits(path, earlier, entry))):
                return earlier
        seen.append(entry)
        return entry

    def edits(self, old_tree: str, new_tree: str) -> Iterator[Edit]:
        """The paths whose state differs."""
        for path, old, new in self._pairs("", _root(old_tree), _root(new_tree), into_repositories=False):
            before, after = self.state(path, old), self.state(path, new)
            if before != after:
                yield Edit(path, before, after)

    def file_edits(self, top: str, old: Entry | None, new: Entry | None) -> Iterator[Edit]:
        """Every difference at or below a path, with repositories taken apart."""
        for path, before, after in self._pairs(top, old, new, into_repositories=True):
            if _shallow(before) != _shallow(after):
                yield Edit(path, _shallow(before), _shallow(after))

    def _pairs(
        self, top: str, old: Entry | None, new: Entry | None, into_repositories: bool
    ) -> Iterator[tuple[str, Entry | None, Entry | None]]:
        pending = [(top, old, new)] if old != new else []
        while pending:
            path, old, new = pair = pending.pop()
            yield pair
            if not into_repositories and (is_repository(path, old) or is_repository(path, new)):
                continue
            old_children, new_children = self.children(old), self.children(new)
            for name in old_children.keys() | new_children.keys():
                before = UNSEEN if is_left_out(old) else old_children.get(name)
                after = UNSEEN if is_left_out(new) else new_children.get(name)
                if before != after:
                    pending.append((join(path, name), before, after))

    def _is_noise(self, edit: Edit) -> bool:
        path, before, after, _ = edit
        if before and after and is_index(path) and stat.S_ISREG(before.mode) and stat.S_ISREG(after.mode):
            return stages_the_same(chunks(self.store, before), chunks(self.store, after))
        # Such as the socket of git's file monitor coming and going.
        return all(entry is None or is_left_out(entry) for entry in (before, after))


def _root(tree: str) -> Entry:
    return Entry(stat.S_IFDIR, 0, tree)


def _shallow(entry: Entry | None) -> Entry | None:
    return Entry(entry.mode, 0, "") if entry and is_directory(entry) else entry


def is_index(path: str) -> bool:
    """The index of a repository, or of one of its submodules or worktrees."""
    return re.search(r"(^|/)\.git/((modules|worktrees)/.+/)?index\Z", path) is not None


def stages_the_same(one: Iterable[bytes], other: Iterable[bytes]) -> bool:
    """Whether two index files stage the same. False if libgit2 cannot read one, such as a split one."""
    from pygit2 import GitError

    try:
        return staged_entries(one) == staged_entries(other)
    except (GitError, OSError, ValueError):
        return False


def staged_entries(content: Iterable[bytes]) -> list[tuple[str, int, str]]:
    from pygit2 import Index

    with TemporaryDirectory() as scratch:
        path = Path(scratch, "index")
        path.write_bytes(b"".join(content))
        return [(str(entry.path), entry.mode, str(entry.id)) for entry in Index(str(path))]
