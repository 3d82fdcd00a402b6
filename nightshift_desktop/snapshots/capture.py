"""Put a folder into the store, reading only the files that may have changed since last time."""

import os
import time

from nightshift_desktop.snapshots.coverage import Coverage, Reason, join
from nightshift_desktop.snapshots.entries import Entry, read_entry
from nightshift_desktop.snapshots.long_paths import reachable
from nightshift_desktop.snapshots.results import LeftOut
from nightshift_desktop.snapshots.size_limit import crowds
from nightshift_desktop.snapshots.store import Store
from nightshift_desktop.snapshots.survey import Listing, _TooManyFiles, pack, survey, unpack
from nightshift_desktop.snapshots.trees import Trees, read_tree, write_tree

# A file can change again within one tick of the file system's clock (two seconds on FAT) and keep
# its stamp. So the stamp of a file that changed this recently is not remembered.
RACY_NS = 2_100_000_000


class Capture:
    """`tree` is the digest of the whole folder as it is now."""

    def __init__(self, store: Store, coverage: Coverage, earlier_tree: str | None = None) -> None:
        """With `earlier_tree`, too many files are no error: some that it did not hold are left out."""
        self._store = store
        self._folder = coverage.folder
        self._trusted_until = time.time_ns() - RACY_NS
        try:
            found = survey(coverage)
        except _TooManyFiles:
            if earlier_tree is None:
                raise
            found = survey(coverage, crowds(coverage, Trees(store), earlier_tree))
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
