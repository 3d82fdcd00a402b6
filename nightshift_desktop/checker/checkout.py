"""A clean checkout of one commit, in which checks run and from which nothing reaches a branch."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from nightshift_desktop.checker.cache import DependencyCache
from nightshift_desktop.checker.environment import Environment
from nightshift_desktop.checker.outside_packages import levels_up
from nightshift_desktop.checker.preparing import make_copy
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy, remove_copy, remove_tree
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.home import Home
from nightshift_desktop.system.process_marks import end_marked

MOST_CHANGED_FILES = 50

_NOTE_SUFFIX = ".repository"

_Facts = tuple[int, ...]


class HolderLock:
    """Shows other processes that a checkout's folder is in use. Blocks."""

    def __init__(self, home: Home, name: str) -> None:
        self._lock = FileLock(home.locks / f"{name}.lock", timeout=0, thread_local=False)
        self._note = home.locks / f"{name}{_NOTE_SUFFIX}"

    def take(self) -> bool:
        """Takes the lock without waiting, and returns whether this object now holds it."""
        with suppress(Timeout):
            self._lock.acquire()
        return self._lock.is_locked

    def note_repository(self, repository: Repository) -> None:
        """Records where the checkout pins its commit, so that the pin can be removed after a kill."""
        self._note.write_bytes(os.fsencode(repository.main_root))

    def noted_repository(self) -> Path | None:
        with suppress(FileNotFoundError):
            if noted := self._note.read_bytes():
                return Path(os.fsdecode(noted))
        return None

    def discard(self) -> None:
        self._note.unlink(missing_ok=True)
        self._lock.release(force=True)
        with suppress(OSError):
            os.unlink(self._lock.lock_file)


def noted_checkouts(home: Home) -> set[str]:
    """The names of the checkouts that are in use or were abandoned, even if their folder is gone. Blocks."""
    return {note.stem for note in home.locks.glob(f"*{_NOTE_SUFFIX}")}


def remove_if_abandoned(home: Home, name: str) -> None:
    """Ends the checks that a killed Nightshift left running, and removes their checkout. Blocks."""
    lock = HolderLock(home, name)
    if lock.take():
        end_marked(name)
        remove_copy(home.copies / name)
        if root := lock.noted_repository():
            # The repository may have been moved or deleted since.
            with suppress(NightshiftError):
                clone.unpin(Repository.at(root), name)
        lock.discard()


class CleanCheckout:
    """A checkout that is reused from check to check, until one changes a file that was there. Blocks."""

    def __init__(
        self,
        repository: Repository,
        holder: Path,
        commit: str,
        environment: Environment,
        cache: DependencyCache,
    ) -> None:
        # A path such as ../../libs needs that many folders of Nightshift's own above the checkout.
        depth = max(map(levels_up, environment.outside_packages), default=1)
        self.copy = PrivateCopy(repository, holder, depth=depth)
        self.commit = commit
        self.environment = environment
        self.is_clean = False
        self._cache = cache
        self._files: dict[str, _Facts] = {}

    def make(self, base: str, subfolder: str) -> None:
        make_copy(self.copy, CopyState(self.commit, "nightshift-check"), base, subfolder, self.environment)
        for key, project in self._rust_projects():
            self._cache.lend_cargo_target(key, project)

    def mark_clean(self) -> None:
        """Notes every file, now that the dependencies and the set-up are there."""
        self._files = dict(_walk(str(self.copy.root)))
        self.is_clean = True

    def clean_up(self) -> list[str]:
        """Deletes what a check added, and gives the tracked files that it changed.

        If it changed anything that was there, the checkout stays unclean, and another must be made.
        """
        root = self.copy.root
        now = dict(_walk(str(root)))
        changed = {path for path, facts in self._files.items() if now.get(path) != facts}
        if not changed and not any((project / "target").exists() for _, project in self._rust_projects()):
            added = now.keys() - self._files.keys()
            for path in added:
                if os.path.dirname(path) not in added:
                    _remove(Path(path))
            self.is_clean = not any(map(os.path.lexists, added))
        inside_git = f"{root / '.git'}{os.sep}"
        if all(path.startswith(inside_git) for path in changed):
            return []
        # A check may have broken the checkout's git too, and its result stands all the same.
        with suppress(NightshiftError):
            differing = self.copy.git.fields("diff", "--name-only", "--no-renames", "-z", self.commit, "--")
            return [path for path in differing if str(root / path) in changed][:MOST_CHANGED_FILES]
        return []

    def remove(self) -> None:
        for key, project in self._rust_projects():
            self._cache.keep_cargo_target(key, project)
        remove_copy(self.copy.holder)
        with suppress(NightshiftError):
            clone.unpin(self.copy.repository, self.copy.owner)

    def _rust_projects(self) -> Iterator[tuple[str, Path]]:
        for project in self.environment.rust_projects:
            digest = hashlib.sha256(os.fsencode(self.copy.repository.main_root / project.folder))
            yield f"cargo-{digest.hexdigest()[:16]}", self.copy.root / project.folder


def _walk(root: str) -> Iterator[tuple[str, _Facts]]:
    """Each path with what shows a change to it. A folder changes only in its mode. No link is followed."""
    folders = [root]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                facts = entry.stat(follow_symlinks=False)
                if not stat.S_ISDIR(facts.st_mode):
                    yield entry.path, (facts.st_mode, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
                    continue
                yield entry.path, (facts.st_mode,)
                # A junction on Windows looks like a folder.
                if not getattr(facts, "st_reparse_tag", 0):
                    folders.append(entry.path)


def _remove(place: Path) -> None:
    if place.is_dir() and not place.is_symlink():
        remove_tree(place)
    else:
        with suppress(OSError):
            place.unlink()
