"""Notes on what a snapshot does not hold, by which its loss can at least be noticed."""

import json
import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nightshift_desktop.snapshots.coverage import GIT, Coverage, Reason, join
from nightshift_desktop.snapshots.results import LeftOut
from nightshift_desktop.snapshots.store import Store

MAX_NOTED_FILES = 20_000
# What is left out for these reasons may be someone's only copy.
IRREPLACEABLE = (Reason.EXCLUDED, Reason.TOO_LARGE, Reason.UNREADABLE)


@dataclass
class Notes:
    """What one snapshot noted about the things that it left out."""

    # For each path that is left out, the size of every file at or below it. Missing if there are too many.
    sizes: dict[str, dict[str, int]] = field(default_factory=dict)
    # When the folder's repository lies outside it: where, and the id of the folder's tree in its HEAD.
    repository: str | None = None
    committed: str | None = None


def note(store: Store, snapshot_id: str, coverage: Coverage, left_out: Iterable[LeftOut]) -> None:
    found = Notes()
    room = MAX_NOTED_FILES
    irreplaceable = sorted(one.path for one in left_out if one.reason in IRREPLACEABLE)
    for path in irreplaceable[:MAX_NOTED_FILES]:
        sizes, looked_at = _sizes(coverage.folder, path, max(room, 0))
        room -= looked_at
        if sizes is not None:
            found.sizes[path] = sizes
    found.repository, found.committed = _outer_repository(coverage.folder)
    if found != Notes():
        digest = store.put(json.dumps(vars(found), sort_keys=True).encode())
        store.sql("CREATE TABLE IF NOT EXISTS surroundings (snapshot TEXT PRIMARY KEY, digest TEXT NOT NULL)")
        store.sql("INSERT OR REPLACE INTO surroundings VALUES (?, ?)", (snapshot_id, digest))


def load(store: Store, snapshot_id: str) -> Notes:
    query = "SELECT digest FROM surroundings WHERE snapshot = ?"
    row = store.sql(query, (snapshot_id,)).fetchone() if _has_notes(store) else None
    return Notes(**json.loads(store.get(row[0]))) if row else Notes()


def keep_only(store: Store, snapshot_ids: set[str]) -> set[str]:
    """Drop the notes of all other snapshots. Returns the objects that the rest need."""
    needed = set()
    rows = store.sql("SELECT snapshot, digest FROM surroundings").fetchall() if _has_notes(store) else []
    for snapshot_id, digest in rows:
        if snapshot_id in snapshot_ids:
            needed.add(digest)
        else:
            store.sql("DELETE FROM surroundings WHERE snapshot = ?", (snapshot_id,))
    return needed


def _has_notes(store: Store) -> bool:
    return store.sql("SELECT 1 FROM sqlite_master WHERE name = 'surroundings'").fetchone() is not None


def _sizes(folder: Path, top: str, room: int) -> tuple[dict[str, int] | None, int]:
    """The sizes, unless they cannot all be had, and how many names were looked at below `top`."""
    sizes = {}
    looked_at = 0
    try:
        pending = [(top, os.lstat(folder / top))]
        while pending:
            path, status = pending.pop()
            if not stat.S_ISDIR(status.st_mode):
                sizes[path] = status.st_size
                continue
            with os.scandir(f"{folder}/{path}") as entries:
                for entry in entries:
                    looked_at += 1
                    if looked_at > room:
                        return None, looked_at
                    pending.append((join(path, entry.name), entry.stat(follow_symlinks=False)))
    except OSError:
        return None, looked_at
    return sizes, looked_at


def _outer_repository(folder: Path) -> tuple[str | None, str | None]:
    """The path of a repository that lies outside the folder, and the folder's tree in its HEAD."""
    top = next((one for one in (folder, *folder.parents) if os.path.lexists(one / GIT)), None)
    if top is None or (top == folder and os.path.isdir(top / GIT)):
        return None, None
    from pygit2 import GitError, Repository, Tree
    from pygit2.enums import RepositoryOpenFlag

    shown = Path(os.path.relpath(top / GIT, folder)).as_posix()
    try:
        repository = Repository(str(top), RepositoryOpenFlag.NO_SEARCH)
        try:
            tree = repository.head.peel(Tree)
            return shown, str(tree.id if top == folder else tree[folder.relative_to(top).as_posix()].id)
        finally:
            # Windows cannot repack while the packs are open.
            repository.free()
    except (GitError, KeyError, OSError, ValueError):
        return shown, None
