"""Put a folder into the store, reading only the files that may have changed since last time."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress

from nightshift_desktop.snapshots import folder_listing
from nightshift_desktop.snapshots.coverage import Coverage, Reason, join
from nightshift_desktop.snapshots.entries import Entry, is_directory, is_left_out, read_entry
from nightshift_desktop.snapshots.folder_listing import Listing, TooManyFiles, pack, unpack
from nightshift_desktop.snapshots.long_paths import reachable
from nightshift_desktop.snapshots.results import LeftOut
from nightshift_desktop.snapshots.store import Store
from nightshift_desktop.snapshots.trees import Trees, read_tree, write_tree

# A file can change again within one tick of the file system's clock (two seconds on FAT) and keep
# its stamp. So the stamp of a file that changed this recently is not remembered.
RACY_NS = 2_100_000_000


class Capture:
    """Stores a folder's content. `tree` is the digest of the whole folder as it is now."""

    def __init__(self, store: Store, coverage: Coverage, earlier_tree: str | None = None) -> None:
        """With `earlier_tree`, too many files are no error: some that it did not hold are left out."""
        self._store = store
        self._folder = coverage.folder
        self._trusted_until = time.time_ns() - RACY_NS
        try:
            found = folder_listing.list_folder(coverage)
        except TooManyFiles:
            if earlier_tree is None:
                raise
            found = folder_listing.list_folder(coverage, overflow(coverage, Trees(store), earlier_tree))
        self.left_out = found.left_out
        self._cache: dict[bytes, tuple[str, bytes, bytes | None]] = {
            row[0]: row[1:] for row in store.sql("SELECT directory, tree, files, others FROM stat_cache")
        }
        trees: dict[str, str] = {}
        for listing in reversed(found.listings):
            for name, entry in listing.others.items():
                if entry.mode:
                    listing.others[name] = Entry(entry.mode, 0, trees.pop(join(listing.path, name)))
            trees[listing.path] = self._tree_of(listing)
        self.tree = trees[""]

    def _tree_of(self, listing: Listing) -> str:
        key = os.fsencode(listing.path)
        others = pack([(name, entry.mode, entry.digest) for name, entry in listing.others.items()])
        old_tree, old_files, old_others = self._cache.get(key) or ("", pack([]), None)
        if (old_files, old_others) == (listing.files, others):
            return old_tree

        known = set(unpack(old_files))
        old_entries = read_tree(self._store, old_tree) if known else {}
        entries, trusted, whole = dict(listing.others), [], True
        for stamp in unpack(listing.files):
            name, mode, _, modified, changed, _ = stamp
            entry = old_entries[name] if stamp in known else self._read(join(listing.path, name), mode)
            if entry:
                entries[name] = entry
            if entry and entry.mode and max(modified, changed) < self._trusted_until:
                trusted.append(stamp)
            else:
                whole = False
        tree = write_tree(self._store, entries)
        # Without `others` the row never matches as a whole: its tree holds files that it has no stamp for.
        row = (key, tree, pack(trusted), others if whole else None)
        self._store.sql("INSERT OR REPLACE INTO stat_cache VALUES (?, ?, ?, ?)", row)
        return tree

    def _read(self, path: str, mode: int) -> Entry | None:
        try:
            with reachable(f"{self._folder}/{path}") as name:
                return read_entry(name, mode, self._store.put)
        except FileNotFoundError:
            return None
        except OSError:
            self.left_out.append(LeftOut(path, Reason.UNREADABLE))
            return Entry(0, 0, Reason.UNREADABLE.value)


def overflow(coverage: Coverage, trees: Trees, earlier_tree: str) -> dict[str, set[str]]:
    """Returns the names to leave out, by folder. All that the earlier snapshot held stays in.

    Each new folder is a group, and so are the new files of each old one. The smallest groups get the room.
    """
    room = folder_listing.MAX_FILES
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
    """Count the entries below a folder, up to the limit."""
    size = 1
    pending = [top]
    while pending:
        path = pending.pop()
        for name, is_folder in _names(coverage, path):
            size += 1
            if size > folder_listing.MAX_FILES:
                return size
            if is_folder:
                pending.append(join(path, name))
    return size


def _names(coverage: Coverage, path: str) -> Iterator[tuple[str, bool]]:
    with suppress(OSError):
        for name, status, reason in coverage.listing(path):
            if reason is None:
                yield name, stat.S_ISDIR(status.st_mode)
