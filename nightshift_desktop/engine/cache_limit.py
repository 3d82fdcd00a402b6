"""Keeps the package caches and the kept dependencies within their limits."""

import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.checker.cache import LIMIT_BYTES, DependencyCache
from nightshift_desktop.copies.ignored_files import BLOCK_BYTES
from nightshift_desktop.copies.private_copy import remove_tree
from nightshift_desktop.home import Home


@dataclass
class CacheLimit:
    """Empties the package caches once they are past the limit. Every call blocks.

    They go as a whole, because only a package manager knows which of its files can go alone.
    """

    _home: Home
    limit_bytes: int = LIMIT_BYTES
    may_have_grown: bool = True
    """Measuring reads every folder, so it is done only at the start and after tasks have run."""

    def enforce(self) -> None:
        """Does nothing while the caches are in use, so call it again later."""
        if not self.may_have_grown or self._are_in_use():
            return
        home = self._home
        DependencyCache(home.environments, self.limit_bytes).trim()
        is_too_large = _size_of(home.cache) > self.limit_bytes
        if self._are_in_use():
            return
        self.may_have_grown = False
        # They are moved away first, so that no task finds half a cache, even after a crash.
        removed = home.root / "removed-caches"
        if is_too_large:
            removed.mkdir(mode=0o700, exist_ok=True)
            # Kept dependencies may point into the package caches, as a venv does to a Python from uv.
            for folder in (home.environments, home.cache):
                with suppress(OSError):
                    folder.rename(removed / secrets.token_hex(4))
        remove_tree(removed)

    def _are_in_use(self) -> bool:
        """Whether an agent or a sandbox runs in any process, or there is any copy of a repository.

        A copy counts even while it is idle, as at peak: its dependencies are not installed again.
        """
        return any(self._home.attempts.glob("*")) or any(self._home.copies.glob("*"))


def _size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += BLOCK_BYTES + os.lstat(os.path.join(parent, name)).st_size
    return total
