"""`note`: adds, lists and removes a project's standing notes."""

from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.api_types import NotesView
from nightshift_desktop.guidance.notes import Notes
from nightshift_desktop.runtime import threads
from nightshift_desktop.system.path_spelling import existing_folder


@dataclass
class NotesService:
    """It is `service.notes`. Each method takes a folder as it was typed."""

    _notes: Notes

    async def of(self, folder: str) -> NotesView:
        return await threads.folders.run(self._notes.of, await _found(folder))

    async def require_room(self, folder: str, text: str) -> None:
        await threads.folders.run(self._notes.require_room, await _found(folder), text)

    async def add(self, folder: str, text: str) -> NotesView:
        return await threads.writing.run(self._notes.add, await _found(folder), text)

    async def remove(self, folder: str, number: int, text: str | None = None) -> NotesView:
        """Notes count from 1. With `text`, it is removed only if it still has that number."""
        return await threads.writing.run(self._notes.remove, await _found(folder), number, text)


async def _found(folder: str) -> Path:
    return await threads.folders.run(existing_folder, folder)
