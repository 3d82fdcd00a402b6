"""Keeps installed dependencies, and Cargo's compiled ones, from one checkout to the next."""

import asyncio
import json
import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakValueDictionary

from nightshift_desktop.checker.manifests import items, table
from nightshift_desktop.copies.ignored_files import measured, pack
from nightshift_desktop.copies.private_copy import PrivateCopy, remove_tree

LIMIT_BYTES = 10 * 1024**3
KEPT_S = 14 * 86_400
# An entry that was used this recently may still be being read.
_IN_USE_S = 1800
_RECORD = "entry.json"
_FILES = "files"
_CARGO_FOLDERS = (".fingerprint", "build", "deps")


class Turns:
    """Gives one lock for each key, so that a second caller waits for the first and reuses its result."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def of(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


@dataclass(frozen=True)
class DependencyCache:
    """Caches installed dependencies in a folder, and evicts the least recently used. Blocks.

    An entry is written whole or not at all.
    """

    folder: Path
    limit_bytes: int = LIMIT_BYTES

    def bring(self, key: str, copy: PrivateCopy) -> bool:
        """Copies a cached installation into the copy. Returns False if it is not cached."""
        entry = self.folder / key
        try:
            os.utime(entry)
            record = json.loads((entry / _RECORD).read_bytes())
        except FileNotFoundError:
            return False
        origins = (Path(record["root"]), entry / _FILES)
        copy.bring(
            [replace(measured(path, entry / _FILES / path), origins=origins) for path in record["paths"]]
        )
        return True

    def keep(self, key: str, copy: PrivateCopy, paths: Sequence[str]) -> None:
        """Keeps a copy of what an installation has just made."""
        made = [measured(path, copy.root / path) for path in paths]
        size = sum(one.size for one in made)
        if size <= self.limit_bytes:
            with self._new_entry(key, size=size, root=str(copy.root), paths=paths) as files:
                pack(made, copy.repository, files)

    def lend_cargo_target(self, key: str, project: Path) -> None:
        """Moves the compiled dependencies into a checkout. Another checkout meanwhile compiles its own."""
        if not os.path.lexists(project / "target"):
            with suppress(OSError):
                (self.folder / key / _FILES).rename(project / "target")
                remove_tree(self.folder / key)

    def keep_cargo_target(self, key: str, project: Path) -> None:
        """Takes back what was compiled from downloaded crates.

        Cargo judges the project's own crates by their files' times, which say nothing about another
        checkout. So those are always compiled afresh, and nothing else that a check wrote is kept.
        """
        if Path(os.path.realpath(project / "target")) != project / "target":
            return
        with suppress(OSError):
            compiled = list(_compiled_downloads(project))
            if not compiled:
                return
            size = sum(measured("", place).size for place in compiled)
            if size > self.limit_bytes:
                return
            with self._new_entry(key, size=size) as files:
                for place in compiled:
                    kept = files / place.relative_to(project / "target")
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    place.rename(kept)

    def trim(self) -> None:
        """Removes what is old, and then the least recently used until the rest is within the limit."""
        total = 0
        now = time.time()
        with suppress(OSError):
            for entry in sorted(self.folder.glob("*"), key=os.path.getmtime, reverse=True):
                idle_s = now - entry.stat().st_mtime
                record = entry / _RECORD
                size = json.loads(record.read_bytes())["size"] if record.exists() else self.limit_bytes + 1
                if idle_s > KEPT_S or (total + size > self.limit_bytes and idle_s > _IN_USE_S):
                    record.unlink(missing_ok=True)
                    remove_tree(entry)
                elif record.exists():
                    total += size

    @contextmanager
    def _new_entry(self, key: str, **record: object) -> Iterator[Path]:
        unfinished = self.folder / f"unfinished-{secrets.token_hex(4)}"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        (unfinished / _FILES).mkdir(parents=True)
        try:
            yield unfinished / _FILES
            (unfinished / _RECORD).write_text(json.dumps(record), encoding="utf-8")
            # Another checkout may have kept the same meanwhile.
            with suppress(OSError):
                unfinished.rename(self.folder / key)
        finally:
            remove_tree(unfinished)
        self.trim()


def _compiled_downloads(project: Path) -> Iterator[Path]:
    lock = project / "Cargo.lock"
    packages = items(table(lock, lock.read_bytes()), "package", dict)
    own = {one.get("name") for one in packages if "source" not in one}
    downloaded = {one.get("name") for one in packages} - own
    target = project / "target"
    for fingerprints in (*target.glob("*/.fingerprint"), *target.glob("*/*/.fingerprint")):
        units = (name.rpartition("-") for name in os.listdir(fingerprints))
        hashes = {digest for name, _, digest in units if name in downloaded}
        for name in _CARGO_FOLDERS:
            for place in fingerprints.with_name(name).glob("*"):
                is_real = Path(os.path.realpath(place)) == place
                if is_real and place.name.partition(".")[0].rpartition("-")[2] in hashes:
                    yield place
