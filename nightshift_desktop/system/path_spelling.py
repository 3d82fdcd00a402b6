"""One spelling for each path, on file systems that accept several."""

import os
import sys
import unicodedata
from pathlib import Path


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
