"""What is at one path, and how its content is cut into stored objects."""

import os
import stat
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from nightshift_desktop.snapshots.store import Store

CHUNK_BYTES = 1024**2

# A path can turn into a link or a pipe between being listed and being opened.
_READ = sum(getattr(os, flag, 0) for flag in ("O_RDONLY", "O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Entry(NamedTuple):
    """What is at one path.

    `digest` names a file's content, a link's target or a folder's tree.

    What is left out has mode 0, and the reason in place of a digest.
    """

    mode: int
    size: int
    digest: str


# Stands for whatever may be inside a folder that is left out.
UNSEEN = Entry(0, 0, "unseen")


class Edit(NamedTuple):
    """One path going from one state to another. None means that nothing is there."""

    path: str
    before: Entry | None
    after: Entry | None
    by: Literal["task", "rollback", "task and user", "unknown"] = "task"


def is_directory(entry: Entry | None) -> bool:
    return entry is not None and stat.S_ISDIR(entry.mode)


def is_left_out(entry: Entry | None) -> bool:
    return entry is not None and entry.mode == 0


def read_entry(path: str, mode: int, put: Callable[[bytes], str]) -> Entry:
    """Read a file or link. A file of several chunks is named by the list of them."""
    if stat.S_ISLNK(mode):
        target = os.fsencode(os.readlink(path))
        return Entry(stat.S_IFLNK, len(target), put(target))
    size, digests = 0, []
    with open(os.open(path, _READ), "rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            size += len(chunk)
            digests.append(put(chunk))
            if len(chunk) < CHUNK_BYTES:
                break
    return Entry(mode, size, digests[0] if len(digests) == 1 else put(" ".join(digests).encode()))


def chunk_digests(store: Store, entry: Entry) -> list[str]:
    return [entry.digest] if entry.size <= CHUNK_BYTES else store.get(entry.digest).decode().split()


def chunks(store: Store, entry: Entry) -> Iterator[bytes]:
    return map(store.get, chunk_digests(store, entry))


def content(store: Store, entry: Entry) -> bytes:
    return b"".join(chunks(store, entry))


def stored(store: Store, mode: int, data: bytes) -> Entry:
    """The entry that `read_entry` would give for a file with this content."""
    digests = [store.put(data[start : start + CHUNK_BYTES]) for start in range(0, len(data), CHUNK_BYTES)]
    return Entry(mode, len(data), digests[0] if len(digests) == 1 else store.put(" ".join(digests).encode()))
