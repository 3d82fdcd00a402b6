"""Checks the folder that a user names, and gives each path one spelling where a file system has several."""

import os
import sys
import unicodedata
from pathlib import Path

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


def folded(name: str) -> str:
    """The form in which two names are compared. Those of macOS and Windows ignore case."""
    composed = unicodedata.normalize("NFC", name)
    return composed if sys.platform == "linux" else composed.lower()


def real_path(path: str | os.PathLike[str]) -> Path:
    """The path with its links followed, and with each name that exists spelled as it is on disk."""
    real = Path(os.path.realpath(path))
    # On Windows realpath does this itself. On macOS it keeps the case and accents that it was given.
    if sys.platform == "darwin":
        real = _as_on_disk(real)
    return real


def _as_on_disk(path: Path) -> Path:
    spelled = Path(path.anchor)
    for name in path.parts[1:]:
        spelled /= _entry_for(spelled, name)
    return spelled


def _entry_for(directory: Path, name: str) -> str:
    try:
        names = os.listdir(directory) if os.path.lexists(directory / name) else []
    except OSError:
        return name
    if name in names:
        return name
    return next((entry for entry in names if folded(entry) == folded(name)), name)


def existing_folder(typed: str | Path) -> Path:
    """Returns the full, real path of a folder that the user named. Raises BadInput. Blocks."""
    path = os.path.expanduser(str(typed).strip('"'))
    if not os.path.isabs(path) or not os.path.isdir(path):
        cause = tr("The folder {path} does not exist.").format(path=headline(path, 300))
        raise BadInput(cause, tr("Create it, or give the full path of another."))
    if any("\ud800" <= character <= "\udfff" for character in path):
        cause = tr("The name of the folder {path} is not UTF-8.").format(path=headline(path, 300))
        raise BadInput(cause, tr("Rename it."))
    return real_path(path)
