"""What a repository once held and no longer does: objects, stashes and lines of its reflogs."""

import re
from collections.abc import Iterator

from nightshift_desktop.snapshots.entries import Entry, content, is_directory, is_left_out
from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.git.authorship import event_in
from nightshift_desktop.snapshots.git.directory import GitDirectory

_LOOSE = re.compile(r"objects/([0-9a-f]{2})/([0-9a-f]{38,62})\Z")
_PACK = re.compile(r"(objects/pack/.*-([0-9a-f]{40,64}))\.(idx|pack)\Z")
_LARGE_FILE = re.compile(r"(lfs|annex)/objects/")
_PACK_FILES = ("pack", "idx", "promisor", "mtimes")
# A pack's index opens with a signature and a version, then 256 running totals, then the names.
_NAMES_START = 8 + 256 * 4


def lost_objects(old: GitDirectory, new: GitDirectory) -> dict[str, Entry]:
    """The files of `old` that hold objects which `new` lacks. Repacking loses nothing."""
    gone = dict(_files_gone(old, new))
    found = {path: entry for path, entry in gone.items() if _LARGE_FILE.match(path)}
    holders = [path for path in gone if _LOOSE.match(path) or _PACK.match(path)]
    present = _all_objects(new) if holders else set()
    for path in holders:
        if not present.issuperset(_objects_in(old, path)):
            pack = _PACK.match(path)
            wanted = [f"{pack[1]}.{ending}" for ending in _PACK_FILES] if pack else [path]
            found |= {one: gone[one] for one in wanted if one in gone}
    return found


def lost_events(old: GitDirectory, new: GitDirectory) -> dict[str, set[str]]:
    """Returns the lines that each ref's reflog has lost. A deleted branch's reflog goes and comes with it."""
    found = {}
    for path, entry in old.files.items():
        ref = path.removeprefix("logs/")
        is_unchanged = new.files.get(path) == entry and ref != layout.STASH
        if ref == path or is_unchanged or not has_reflog(new, ref):
            continue
        if events := set(map(event_in, old.log(ref))) - set(map(event_in, new.log(ref))):
            found[ref] = events
    return found


def has_reflog(directory: GitDirectory, ref: str) -> bool:
    return ref in (layout.HEAD, layout.STASH) or ref in directory.refs


def _files_gone(old: GitDirectory, new: GitDirectory) -> Iterator[tuple[str, Entry]]:
    for store in layout.OBJECT_STORES:
        for path, before, after, _ in old.trees.file_edits(store, old.at(store), new.at(store)):
            if before and after is None and not is_directory(before) and not is_left_out(before):
                yield path, before


def _all_objects(directory: GitDirectory) -> set[bytes]:
    found: set[bytes] = set()
    for path, *_ in directory.trees.file_edits("objects", None, directory.at("objects")):
        if not path.endswith(".pack"):
            found.update(_objects_in(directory, path))
    return found


def _objects_in(directory: GitDirectory, path: str) -> list[bytes]:
    if loose := _LOOSE.match(path):
        return [bytes.fromhex(loose[1] + loose[2])] if len(loose[2]) % 2 == 0 else []
    pack = _PACK.match(path)
    index = pack and directory.at(f"{pack[1]}.pack") and directory.at(f"{pack[1]}.idx")
    if not pack or not index or is_left_out(index):
        return []
    data = content(directory.trees.store, index)
    if not data.startswith(b"\xfftOc\0\0\0\2"):
        # With an index of another version, only the very same pack is known to hold its objects.
        return [pack[1].encode()]
    width = len(pack[2]) // 2
    count = int.from_bytes(data[_NAMES_START - 4 : _NAMES_START])
    end = min(_NAMES_START + count * width, len(data))
    return [data[start : start + width] for start in range(_NAMES_START, end, width)]
