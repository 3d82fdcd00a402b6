"""Copies of the files that were attached to tasks. They live in Nightshift's home, outside every project."""

import os
import secrets
import shutil
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from nightshift_desktop.errors import BadInput, TooLarge
from nightshift_desktop.home import Home
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, unwritable

VARIABLE = "NIGHTSHIFT_ATTACHMENTS"
MAX_FILES = 20
MAX_MEGABYTES = 25
"""For all the attachments of one task together."""

# A draft in the composer has attachments that no task names yet.
_UNCLAIMED_FOR_S = 7 * 86_400


class AttachmentFolder:
    """The copies of attached files, each in a folder of its own so that it keeps its name. Blocks."""

    def __init__(self, home: Home) -> None:
        self._root = home.attachments

    def keep(self, paths: Sequence[str]) -> list[str]:
        """Copies all the files or none, and gives the copies' paths. A copy is not copied again."""
        files = [Path(path) for path in dict.fromkeys(paths)]
        _check_limits(len(files), sum(map(_size_of, files)))
        kept: list[str] = []
        try:
            for file in files:
                is_kept = file.parent.parent == self._root
                kept.append(str(file) if is_kept else self.keep_bytes(file.name, _content_of(file)))
        except BaseException:
            self.drop(set(kept) - set(paths))
            raise
        return kept

    def keep_bytes(self, name: str, content: bytes) -> str:
        """Stores bytes that have no file, such as a pasted screenshot, and gives the path."""
        _check_limits(1, len(content))
        # The name is shown to the agent on a line of its own.
        copy = self._root / secrets.token_hex(6) / headline(name, 200)
        try:
            copy.parent.mkdir(mode=0o700, parents=True)
            copy.write_bytes(content)
        except OSError as error:
            self.drop([str(copy)])
            raise unwritable(copy, error) from None
        return str(copy)

    def drop(self, copies: Iterable[str]) -> None:
        """Deletes copies. Any other path is left alone."""
        for folder in (Path(copy).parent for copy in copies):
            if folder.parent == self._root:
                shutil.rmtree(folder, ignore_errors=True)

    def old_copies(self) -> list[str]:
        """The copies that are old enough to be deleted, if nothing names them."""
        oldest = time.time() - _UNCLAIMED_FOR_S
        return [str(copy) for copy in self._root.glob("*/*") if copy.parent.stat().st_mtime < oldest]


def with_attachments(prompt: str, copies: Sequence[str]) -> str:
    """The prompt as the agent reads it."""
    if not copies:
        return prompt
    listed = "\n".join(f"- {copy}" for copy in copies)
    return (
        f"{prompt}\n\nThe user attached these files. Read them first. They are not part of the project, "
        f"so do not change them, and copy one into it only if the task asks for that:\n{listed}"
    )


def attachment_variables(copies: Sequence[str]) -> dict[str, str]:
    """The variable that tells a shell task where its attachments are."""
    return {VARIABLE: os.pathsep.join(copies)} if copies else {}


def _size_of(file: Path) -> int:
    shown = headline(str(file), 300)
    if os.path.isdir(file):
        cause = tr("{path} is a folder, and only files can be attached.").format(path=shown)
        raise BadInput(cause, tr("Attach the files in it, or name it in the prompt."))
    if not file.is_absolute() or not os.path.isfile(file):
        raise BadInput(tr("{path} is not a file.").format(path=shown), tr("Correct the path."))
    return file.stat().st_size


def _content_of(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_MEGABYTES * 1024**2 + 1)
    except OSError as error:
        cause = tr("{path} cannot be read: {error}.").format(path=file, error=error.strerror)
        raise BadInput(cause, tr("Make sure that you may read it.")) from None


def _check_limits(count: int, size: int) -> None:
    remedy = tr("Put the rest in the task's folder, and name it in the prompt.")
    if count > MAX_FILES:
        raise BadInput(tr("A task can have at most {limit} attachments.").format(limit=MAX_FILES), remedy)
    if size > MAX_MEGABYTES * 1024**2:
        cause = tr("A task's attachments can be at most {limit} MB in all.").format(limit=MAX_MEGABYTES)
        raise TooLarge(cause, remedy)
