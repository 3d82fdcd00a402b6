"""When a task fills its folder past the limit, choose what to leave out so that the rest can be captured."""

import stat
from collections.abc import Iterator
from contextlib import suppress

from nightshift_desktop.snapshots import survey
from nightshift_desktop.snapshots.coverage import Coverage, join
from nightshift_desktop.snapshots.entries import Entry, is_directory, is_left_out
from nightshift_desktop.snapshots.trees import Trees


def crowds(coverage: Coverage, trees: Trees, earlier_tree: str) -> dict[str, set[str]]:
    """By folder, the names to leave out. All that the earlier snapshot held stays in.

    Each new folder is a group, and so are the new files of each old one. The smallest groups get the room.
    """
    room = survey.MAX_FILES
    groups: list[tuple[int, str, list[str]]] = []
    pending = [("", Entry(stat.S_IFDIR, 0, earlier_tree))]
    while pending:
        path, folder = pending.pop()
        known = trees.children(folder)
        new_files = []
        for name, is_folder in _names(coverage, path):
            earlier = known.get(name)
            if is_folder and earlier and is_directory(earlier):
                room -= 1
                pending.append((join(path, name), earlier))
            elif is_folder:
                groups.append((_size(coverage, join(path, name)), path, [name]))
            elif earlier and not is_left_out(earlier):
                room -= 1
            else:
                new_files.append(name)
        groups.append((len(new_files), path, new_files))

    left_out: dict[str, set[str]] = {}
    for size, path, names in sorted(groups):
        room -= size
        if room < 0 and names:
            left_out.setdefault(path, set()).update(names)
    return left_out


def _size(coverage: Coverage, top: str) -> int:
    """Counts no further than the limit."""
    size = 1
    pending = [top]
    while pending:
        path = pending.pop()
        for name, is_folder in _names(coverage, path):
            size += 1
            if size > survey.MAX_FILES:
                return size
            if is_folder:
                pending.append(join(path, name))
    return size


def _names(coverage: Coverage, path: str) -> Iterator[tuple[str, bool]]:
    with suppress(OSError):
        for name, status, reason in coverage.listing(path):
            if reason is None:
                yield name, stat.S_ISDIR(status.st_mode)
