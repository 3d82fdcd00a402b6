"""Dependencies on folders beside the repository, such as Cargo's `path = "../ledger"`."""

import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

from nightshift_desktop.checker.manifests import ARCHIVES, Files, local_paths

_MANIFESTS = ("Cargo.toml", "package.json", "go.mod", "pyproject.toml", "setup.py")
_BUILT = {"target", "node_modules", ".git", ".venv", "__pycache__"}


def find_outside_packages(root: Path, files: Files) -> list[str]:
    """Each package that the manifests reach by a path that begins with "..", and those that it reaches.

    Give it the user's own manifests: a task must not choose which of the user's folders it can read.
    """
    found: list[str] = []
    pending = list(local_paths(files))
    while pending:
        path = pending.pop()
        place = Path(os.path.realpath(root / path))
        if (
            not path.startswith("../")
            or path in found
            or root.is_relative_to(place)
            or place.is_relative_to(root)
        ):
            continue
        manifests = {
            f"{path}/{name}": (place / name).read_bytes() for name in _MANIFESTS if (place / name).is_file()
        }
        if manifests or (path.endswith(ARCHIVES) and place.is_file()):
            found.append(path)
            pending += local_paths(manifests)
    return sorted(found)


def levels_up(path: str) -> int:
    return PurePosixPath(path).parts.count("..")


def link_outside_package(path: str, checkout: Path, root: Path, holder: Path) -> Path | None:
    """Makes the path lead from the copy's root to the user's package. None if the holder has no room."""
    place = Path(os.path.normpath(root / path))
    if not place.is_relative_to(holder):
        return None
    # The link is to the first folder on the way, since a member of a workspace needs the files above it.
    first = Path(*PurePosixPath(path).parts[: levels_up(path) + 1])
    link = Path(os.path.normpath(root / first))
    # Windows may not allow links.
    with suppress(OSError):
        link.symlink_to(os.path.realpath(checkout / first), (checkout / first).is_dir())
    return place if link.is_symlink() else None


def last_change(place: Path) -> int:
    """When a file or anything in a folder was last changed, apart from what is built or installed there."""
    latest = place.stat().st_mtime_ns
    for folder, folders, files in os.walk(place):
        folders[:] = [name for name in folders if name not in _BUILT]
        for name in (*folders, *files):
            with suppress(OSError):
                latest = max(latest, os.lstat(os.path.join(folder, name)).st_mtime_ns)
    return latest
