"""List a folder without opening any file, so that one too large for a snapshot is refused quickly."""

import marshal
import stat
import sys
from dataclasses import dataclass, field

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.snapshots.coverage import Coverage, Reason, join
from nightshift_desktop.snapshots.entries import Entry
from nightshift_desktop.snapshots.results import LeftOut
from nightshift_desktop.text.language import tr

MAX_FILES = 250_000
# Rollback builds each file under this name before moving it into place.
SCRATCH_NAME = ".nightshift-rollback.tmp"

# Name, mode, size, mtime, ctime and inode: while these stay the same, so does the content.
Stamp = tuple[str, int, int, int, int, int]


class TooManyFiles(NightshiftError):
    """The folder holds more than MAX_FILES."""


@dataclass
class Listing:
    """One folder's entries. `files` is packed stamps, which are quick to compare; `others` is the rest."""

    path: str
    files: bytes
    others: dict[str, Entry]


@dataclass
class FolderListing:
    """The listings of a whole tree, with each folder before the folders inside it."""

    listings: list[Listing] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    files: int = 0
    bytes: int = 0


def pack(value: list[Stamp] | list[tuple[str, int, str]]) -> bytes:
    # Later versions of marshal can encode equal values differently.
    return marshal.dumps(value, 2)


def unpack(files: bytes) -> list[Stamp]:
    stamps: list[Stamp] = marshal.loads(files)
    return stamps


def list_folder(coverage: Coverage, overflow: dict[str, set[str]] | None = None) -> FolderListing:
    """List a tree. `overflow` has the names to leave out of each folder, and then no limit applies."""
    found = FolderListing()
    if coverage.folder.is_symlink() or not coverage.folder.is_dir():
        cause = tr("{path} is not a folder.").format(path=coverage.folder)
        raise NightshiftError(cause, tr("Make sure that it has not been moved or deleted."))
    pending: list[tuple[str, dict[str, Entry]]] = [("", {})]
    while pending:
        path, siblings = pending.pop()
        try:
            listing = _list(coverage, path, found, overflow)
        except OSError as error:
            name = path.rpartition("/")[2]
            if not path:
                cause = tr("{path} cannot be read: {error}.").format(
                    path=coverage.folder, error=error.strerror
                )
                raise NightshiftError(cause, tr("Make sure that you may read it.")) from None
            if isinstance(error, FileNotFoundError):
                del siblings[name]
            else:
                siblings[name] = Entry(0, 0, Reason.UNREADABLE.value)
                found.left_out.append(LeftOut(path, Reason.UNREADABLE))
            continue
        found.listings.append(listing)
        skipped = overflow.get(path, ()) if overflow else ()
        if len(skipped) > 1:
            found.left_out.append(LeftOut(join(path, "*"), Reason.TOO_MANY))
        for name, entry in listing.others.items():
            if entry.mode:
                pending.append((join(path, name), listing.others))
            elif len(skipped) <= 1 or name not in skipped:
                found.left_out.append(LeftOut(join(path, name), Reason(entry.digest)))
    return found


def _list(
    coverage: Coverage, path: str, found: FolderListing, overflow: dict[str, set[str]] | None
) -> Listing:
    stamps: list[Stamp] = []
    others: dict[str, Entry] = {}
    size = 0
    room = MAX_FILES - found.files - len(found.listings) - len(found.left_out)
    skipped = overflow.get(path) if overflow else None
    if overflow is not None:
        room = sys.maxsize
    for count, (name, status, reason) in enumerate(coverage.listing(path)):
        if count >= room:
            raise _too_many_files(coverage)
        mode = status.st_mode
        if name == SCRATCH_NAME:
            continue
        if reason:
            others[name] = Entry(0, 0, reason.value)
        elif skipped and name in skipped:
            others[name] = Entry(0, 0, Reason.TOO_MANY.value)
        elif stat.S_ISDIR(mode):
            others[name] = Entry(mode, 0, "")
        else:
            size += status.st_size
            stamps.append((name, mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
    found.files += len(stamps)
    found.bytes += size
    return Listing(path, pack(stamps), others)


def _too_many_files(coverage: Coverage) -> NightshiftError:
    cause = tr("{path} holds more than {limit} files and folders, too many for a snapshot.")
    return TooManyFiles(
        cause.format(path=coverage.folder, limit=f"{MAX_FILES:,}"),
        tr("Choose a smaller folder, or list large folders under [snapshot] exclude."),
    )
