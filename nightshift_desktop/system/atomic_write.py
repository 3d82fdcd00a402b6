"""Writes a file so that a reader, or a crash, finds either the old text or the new."""

import os
import secrets
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from nightshift_desktop.text.plain import unwritable


def write_atomically(path: Path, text: str, *, newline: str | None = None, mode: int = 0o600) -> None:
    """Writes UTF-8. A file keeps its permissions, and a new one gets `mode`. Raises NightshiftError."""
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.saving")
    try:
        with open(draft, "x", encoding="utf-8", newline=newline, opener=partial(os.open, mode=mode)) as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise unwritable(path, error) from None
