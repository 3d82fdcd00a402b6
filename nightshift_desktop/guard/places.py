"""Rates how much is at stake when a path changes, by where it is."""

import os
import sys
from functools import lru_cache
from pathlib import Path

from nightshift_desktop.guard.disk_state import tracked_below
from nightshift_desktop.guard.effects import Change, Touch, temporary_folder
from nightshift_desktop.guard.verdict import Level
from nightshift_desktop.snapshots.coverage import Cover, Coverage
from nightshift_desktop.system.path_spelling import real_path

_KEEPS_THE_FILE = (Change.CREATE, Change.ALTER, Change.SAVE)


def temporary_roots() -> tuple[str, ...]:
    return _temporary_roots(temporary_folder(), os.environ.get("TMPDIR", ""))


@lru_cache(maxsize=4)
def _temporary_roots(*chosen: str) -> tuple[str, ...]:
    usual = () if sys.platform == "win32" else ("/tmp", "/var/tmp")
    return tuple({str(real_path(root)) for root in (*chosen, *usual) if os.path.isabs(root)})


class Places:
    """Gives the level of a change to a path."""

    def __init__(self, folder: Path, coverage: Coverage | None) -> None:
        self._folder = folder
        self._has_snapshots = coverage is not None
        self._coverage = coverage or Coverage(folder)
        # What the user has opened for writing, outside the folder.
        self.opened: list[Path] = []
        homes = (os.path.expanduser("~"), os.environ.get("NIGHTSHIFT_HOME"))
        self._protected = [folder, *(real_path(home) for home in homes if home)]
        self._temporary = [Path(root) for root in temporary_roots()]
        # Right in the temporary folder, only having been there first tells a neighbour from scratch.
        self._neighbours = _folders_in(folder.parent) if folder.parent in self._temporary else set()

    def level(self, touch: Touch) -> Level:
        path, change = touch.path, touch.change
        if path is None:
            return Level.UNKNOWN if change is Change.CREATE else Level.ONE_WAY_TERMINAL
        if not path.is_relative_to(self._folder):
            if self._is_scratch(path) or (change is Change.CREATE and os.path.isdir(path)):
                return Level.TWO_WAY
            if change in _KEEPS_THE_FILE and any(map(path.is_relative_to, self.opened)):
                return Level.TWO_WAY
            return Level.UNKNOWN if change is Change.CREATE else Level.ONE_WAY_TERMINAL
        if change in (Change.CREATE, Change.ALTER):
            return Level.TWO_WAY
        if change in (Change.SAVE, Change.WIPE) and not os.path.lexists(path):
            return Level.TWO_WAY
        keeps_the_work = change is Change.SAVE or (
            touch.moved_to is not None and self._coverage.of(touch.moved_to) is Cover.CAPTURED
        )
        if keeps_the_work and not self._has_snapshots:
            return Level.TWO_WAY
        cover = self._cover(path, change)
        if cover is Cover.REBUILDABLE or (cover is Cover.CAPTURED and keeps_the_work):
            return Level.TWO_WAY
        is_recoverable = cover is Cover.CAPTURED and self._has_snapshots
        return Level.ONE_WAY_RECOVERABLE if is_recoverable else Level.ONE_WAY_TERMINAL

    def _cover(self, path: Path, change: Change) -> Cover:
        cover = self._coverage.of(path)
        if cover is Cover.LEFT_OUT and change is Change.REVERT and path.is_dir():
            tracked = tracked_below(path)
            if tracked is not None and all(self._coverage.of(one) is not Cover.LEFT_OUT for one in tracked):
                return Cover.CAPTURED
        return cover

    def _is_scratch(self, path: Path) -> bool:
        if any(kept.is_relative_to(path) for kept in (*self._protected, *self._temporary)):
            return False
        return any(
            path.is_relative_to(root)
            and root not in self._protected
            and self._is_disposable(root / path.relative_to(root).parts[0])
            for root in self._temporary
        )

    def _is_disposable(self, top: Path) -> bool:
        """Whether an entry of a temporary folder is scratch. Not if it holds the task or a home."""
        if top in self._neighbours or any(kept.is_relative_to(top) for kept in self._protected):
            return False
        return sys.platform == "win32" or not os.path.lexists(top) or top.lstat().st_uid == os.getuid()


def _folders_in(directory: Path) -> set[Path]:
    try:
        with os.scandir(directory) as entries:
            return {Path(entry.path) for entry in entries if entry.is_dir()}
    except OSError:
        return set()
