"""The attachments of tasks, routines and drafts."""

import json
from collections.abc import Sequence
from contextlib import suppress

from sqlmodel import col, func, select

from nightshift_desktop.home import Home
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Routine, Task
from nightshift_desktop.tasks.attachment_folder import AttachmentFolder

DRAFT_FILE = "draft.json"
"""In the home, what the composer has not sent yet."""


class Attachments:
    """Copies files into the home, and removes the copies that nothing needs."""

    def __init__(self, home: Home, database: Database) -> None:
        self._folder = AttachmentFolder(home)
        self._database = database
        self._draft_file = home.root / DRAFT_FILE

    async def keep(self, paths: Sequence[str]) -> list[str]:
        """The paths of the copies. Raises BadInput, having copied nothing."""
        return await threads.folders.run(self._folder.keep, paths) if paths else []

    async def write(self, name: str, content: bytes) -> str:
        """Stores bytes that have no file, such as a pasted screenshot, and gives the path."""
        return await threads.folders.run(self._folder.keep_bytes, name, content)

    def prune(self) -> None:
        """Deletes the old copies that no task, routine or unsent draft names. Blocks."""
        if not (old := self._folder.old_copies()):
            return
        with self._database.reading() as session:
            of_tasks = select(Task.attachments).where(func.json_array_length(col(Task.attachments)) > 0)
            used = {copy for copies in session.exec(of_tasks) for copy in copies}
            for order in session.exec(select(Routine.order)):
                used.update(order.get("attach", ()))
        self._folder.drop(set(old) - used - self._in_the_draft())

    def _in_the_draft(self) -> set[str]:
        copies: set[str] = set()
        with suppress(OSError, ValueError):
            draft = json.loads(self._draft_file.read_bytes())
            while isinstance(draft, dict):
                copies.update(draft.get("attachments", ()))
                draft = draft.get("displaced")
        return copies
