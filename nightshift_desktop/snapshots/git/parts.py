"""The parts of a repository that can be undone one by one.

Each has a path and a state, as a file has: a ref (`refs/heads/main`), what is staged for one file
(`index/src/app.py`), a section of the settings (`config/[core]`), a linked worktree, or any other file.
"""

import stat
from collections.abc import Iterable

from nightshift_desktop.snapshots.entries import Entry, chunks
from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.git.directory import GitDirectory, is_ref
from nightshift_desktop.snapshots.store import Store
from nightshift_desktop.snapshots.trees import staged_entries

STAGED = layout.INDEX + "/"
SECTION = layout.CONFIG + "/"
_TAKEN_APART = (layout.INDEX, layout.CONFIG, layout.PACKED_REFS)


class Parts:
    """Takes apart the given states of one repository, all in the same way."""

    def __init__(self, store: Store, directories: Iterable[GitDirectory]) -> None:
        indexes = {directory.files.get(layout.INDEX) for directory in directories}
        # None when the index never changes, or libgit2 cannot read it. Then it is a single part.
        self._indexes = _read_indexes(store, indexes) if len(indexes) > 1 else None

    def of(self, directory: GitDirectory) -> dict[str, Entry]:
        found = {path: entry for path, entry in directory.files.items() if _is_plain_file(path)}
        found |= {name: as_state(value) for name, value in directory.refs.items()}
        found |= {SECTION + heading: as_state(text) for heading, text in directory.sections.items()}
        found |= {path: one.entry for path, one in directory.worktrees.items() if one.entry}
        for path in (layout.REFTABLE, layout.ALTERNATES):
            if entry := directory.at(path):
                found[path] = entry
        index = directory.files.get(layout.INDEX)
        if self._indexes is not None:
            found |= self._indexes[index]
        elif index:
            found[layout.INDEX] = index
        return found

    def index_that_stages(self, staged: dict[str, Entry]) -> Iterable[Entry | None]:
        """The known index files with exactly these parts. None stands for having no index."""
        return [index for index, known in (self._indexes or {}).items() if known == staged]


def as_state(value: str) -> Entry:
    """A part that is not a whole file has its value in place of a digest."""
    return Entry(stat.S_IFREG, 0, value)


def file_of(part: str) -> str:
    """The name under which a part is shown."""
    return part.partition("/")[0] if part.startswith((STAGED, SECTION)) else part


def _is_plain_file(path: str) -> bool:
    return not (
        path in _TAKEN_APART or is_ref(path) or path.startswith("logs/") or layout.is_incidental(path)
    )


def _read_indexes(store: Store, indexes: set[Entry | None]) -> dict[Entry | None, dict[str, Entry]] | None:
    from pygit2 import GitError

    try:
        return {index: _read_index(store, index) if index else {} for index in indexes}
    except (GitError, OSError, ValueError):
        return None


def _read_index(store: Store, index: Entry) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for path, mode, blob in staged_entries(chunks(store, index)):
        # A file with a merge conflict is staged up to three times.
        earlier = found.get(STAGED + path)
        found[STAGED + path] = Entry(mode, 0, f"{earlier.digest} {blob}" if earlier else blob)
    return found
