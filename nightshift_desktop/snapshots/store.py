"""One SQLite file per working folder: its snapshots, and their content addressed by hash.

The file is named `<hash of the folder's path>.snapshots`. All of the folder's tasks and runs share it, under
a file lock, and it is deleted with the last of them. `PRAGMA user_version` is its format. A newer format is
refused, and left untouched. The tables are:

- `objects`: zlib data by SHA-256, verified on every read. It holds file content in 1 MiB chunks, the chunk
  lists of larger files, link targets, lists of what was left out, and folders as JSON
  `{name: [mode, size, digest]}`.
- `snapshots`: one JSON record for each snapshot, by run.
- `surroundings`: for a snapshot, the sizes of the files that it left out, and what an outer repository had
  committed. It is optional; without it, a rollback keeps more.
- `stat_cache`: the file stamps last seen in each folder. It is safe to empty.
"""

import hashlib
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from filelock import FileLock

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import tr

FORMAT = 1
SUFFIX = ".snapshots"
# Snapshots stop short of filling the disk, which the database and the user need too.
RESERVE_BYTES = 64 * 1024**2

_SCHEMA = f"""
PRAGMA page_size = 8192;
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE objects (digest TEXT NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE snapshots (position INTEGER PRIMARY KEY, run TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX snapshots_by_run ON snapshots (run);
CREATE TABLE stat_cache (directory BLOB PRIMARY KEY, tree TEXT NOT NULL, files BLOB, others BLOB);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    """An open store. Nothing lasts until `commit`, so a crash leaves a whole snapshot or none."""

    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path = path
        self.sql = database.execute
        self.commit = database.commit
        self._unchecked_bytes = 0

    def put(self, data: bytes) -> str:
        digest = digest_of(data)
        if not self.sql("SELECT 1 FROM objects WHERE digest = ?", (digest,)).fetchone():
            packed = zlib.compress(data, 0 if _is_packed_already(data) else 1)
            self._unchecked_bytes += len(packed)
            if self._unchecked_bytes > RESERVE_BYTES // 8:
                self._unchecked_bytes = 0
                require_space(self.path.parent, len(packed))
            self.sql("INSERT INTO objects VALUES (?, ?)", (digest, packed))
        return digest

    def get(self, digest: str) -> bytes:
        row = self.sql("SELECT data FROM objects WHERE digest = ?", (digest,)).fetchone()
        try:
            if row and digest_of(data := zlib.decompress(row[0])) == digest:
                return data
        except zlib.error:
            pass
        raise _damaged(self.path)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def store_path(root: Path, folder: Path) -> Path:
    return root / (digest_of(os.fsencode(os.path.normcase(folder)))[:24] + SUFFIX)


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    """Lock a store and open it. One that is left without snapshots is removed."""
    try:
        # Snapshots hold ignored files, and so secrets.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _lock(path):
            if not path.exists():
                path.touch(mode=0o600)
            with closing(sqlite3.connect(path)) as database:
                _prepare(path, database)
                yield Store(path, database)
                database.rollback()
                in_use = database.execute("SELECT 1 FROM snapshots").fetchone()
            if not in_use:
                path.unlink()
    except (OSError, sqlite3.Error) as error:
        raise _explained(path, error) from error


def require_space(directory: Path, needed: int) -> None:
    if shutil.disk_usage(directory).free < needed + RESERVE_BYTES:
        raise _disk_full(directory)


def _lock(path: Path) -> AbstractContextManager[object]:
    return FileLock(path.with_suffix(".lock"))


def _prepare(path: Path, database: sqlite3.Connection) -> None:
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found > FORMAT:
        cause = tr("The snapshots in {path} were written by a newer Nightshift.").format(path=path)
        raise NightshiftError(cause, tr("Upgrade Nightshift to use them."))
    if not found:
        database.executescript(_SCHEMA)
    # Some builds overwrite deleted pages, for which pruning would need as much room as it frees.
    database.execute("PRAGMA secure_delete = OFF")
    # Digests arrive in random order, so inserting slows down once their index outgrows the cache.
    database.execute("PRAGMA cache_size = -32768")


def _is_packed_already(data: bytes) -> bool:
    sample = 4096
    return len(data) > 16 * sample and len(zlib.compress(data[-sample:], 1)) >= sample


def _explained(path: Path, error: OSError | sqlite3.Error) -> NightshiftError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return _disk_full(path.parent)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _damaged(path)
    cause = tr("The snapshots in {path} cannot be used: {error}.").format(path=path.parent, error=error)
    return NightshiftError(
        cause, tr("Make sure that the folder is writable and that its disk has free space.")
    )


def _disk_full(directory: Path) -> NightshiftError:
    cause = tr("The disk that holds {path} has no room for a snapshot.").format(path=directory)
    return NightshiftError(cause, tr("Free some space, or list large folders under [snapshot] exclude."))


def _damaged(path: Path) -> NightshiftError:
    cause = tr("The snapshot store {path} is damaged.").format(path=path)
    return NightshiftError(cause, tr("Restore it from a backup, or move it away to start a new one."))
