"""Switches off the hooks and git settings that a command in place leaves where no mount could stop it.

That is in a repository that it makes, and in one that lies in a subfolder, which it must be able to move
or delete. Nothing is deleted: a file is renamed, and a setting becomes a comment.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.sandbox.package_managers import read_settings
from nightshift_desktop.sandbox.repositories import with_submodules

_MORE_SETTINGS = ("commondir", "config.worktree")
_SWITCHED_OFF = ".switched-off"
# What `git init` writes, an identity, and remotes.
_HARMLESS_LINE = re.compile(
    r"""\s*(\#.* | \[(core|user|extensions|(remote|branch)\ "[\w./-]+")\]
    | (repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks
      |objectformat|refstorage|name|email|url|fetch|remote|merge)\s*=[^\\]*)?""",
    re.I | re.X,
)


class NewHooks:
    """Notes what the repositories in a folder would run now, to know later what is new. Blocks."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.realpath(folder))
        self._top = self._folder / ".git"
        self._was_repository = os.path.lexists(self._top)
        # These are read-only in the sandbox, so a change to them is the user's.
        self._protected = set(with_submodules(self._top)) if self._was_repository else set()
        found = list(_git_folders(self._folder))
        self._files = {file for data in found for file in _more_settings(data)}
        # By their contents, so that a repository that is moved keeps them.
        self._hooks = {_identity(hook) for data in found for hook in _hooks(data)}
        self._lines = {line for data in found for line in _settings_lines(data)}

    def switch_off(self) -> None:
        if not self._was_repository and (self._top.is_symlink() or self._top.is_file()):
            _rename(self._top)
        for data in _git_folders(self._folder):
            for file in set(_more_settings(data)) - self._files:
                _rename(file)
            if data in self._protected:
                continue
            for hook in _hooks(data):
                if _identity(hook) not in self._hooks:
                    _rename(hook)
            self._comment_out_new_settings(data)

    def _comment_out_new_settings(self, data: Path) -> None:
        lines = _settings_lines(data)
        safe = [one if one in self._lines or _HARMLESS_LINE.fullmatch(one) else f"# {one}" for one in lines]
        if safe != lines:
            with suppress(OSError):
                # It may be a link, which must not be written through.
                (data / "config").unlink()
                (data / "config").write_bytes(os.fsencode("\n".join(safe)))


def _git_folders(folder: Path) -> Iterator[Path]:
    """Each folder of git's data at any depth, whatever its name, since a `.git` file can lead to any."""
    for place, inner, files in os.walk(folder):
        if "HEAD" in files and ("objects" in inner or "commondir" in files):
            inner[:] = [name for name in inner if name not in ("objects", "refs", "logs", "worktrees")]
            yield Path(place)


def _hooks(data: Path) -> list[Path]:
    hooks = data / "hooks"
    if hooks.is_symlink():
        return [hooks]
    return [hook for hook in hooks.glob("*") if hook.suffix not in (".sample", _SWITCHED_OFF)]


def _identity(hook: Path) -> tuple[str, str | None]:
    return hook.name, os.readlink(hook) if hook.is_symlink() else read_settings(hook)


def _more_settings(data: Path) -> list[Path]:
    return [data / name for name in _MORE_SETTINGS if os.path.lexists(data / name)]


def _settings_lines(data: Path) -> list[str]:
    return (read_settings(data / "config") or "").split("\n")


def _rename(file: Path) -> None:
    with suppress(OSError):
        file.rename(file.with_name(file.name + _SWITCHED_OFF))
