"""A project's standing notes, which every later task's agent there is told."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.api_types import NotesView
from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.sandbox.openings import project_of
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Mark
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable

MAX_NOTE_CHARACTERS = 2000
MOST_NOTES = 100


@dataclass(frozen=True)
class Notes:
    """Keeps them in the database, where no agent and no clone can write any. Every call blocks."""

    _database: Database

    def of(self, folder: Path) -> NotesView:
        project = project_of(folder)
        return {"project": str(project), "notes": self._database.mark(_mark_of(project)) or []}

    def require_room(self, folder: Path, text: str) -> None:
        """Raises BadInput if `add` would."""
        _with_note(self.of(folder)["notes"], text)

    def add(self, folder: Path, text: str) -> NotesView:
        return self._change(folder, lambda notes: _with_note(notes, text))

    def remove(self, folder: Path, number: int, text: str | None = None) -> NotesView:
        """Notes count from 1. With `text`, it is removed only if it still has that number."""

        def without_it(notes: list[str]) -> list[str]:
            if not 1 <= number <= len(notes) or text not in (None, notes[number - 1]):
                cause = tr("This project has no note {number}.").format(number=number)
                raise NotFound(cause, tr("See them with `nightshift note --list`."))
            return notes[: number - 1] + notes[number:]

        return self._change(folder, without_it)

    def _change(self, folder: Path, change: Callable[[list[str]], list[str]]) -> NotesView:
        project = project_of(folder)
        with self._database.writing() as session:
            stored = session.get(Mark, _mark_of(project))
            notes = change(stored.value if stored else [])
            session.merge(Mark(name=_mark_of(project), value=notes))
        return {"project": str(project), "notes": notes}


def _with_note(notes: list[str], text: str) -> list[str]:
    if len(text) > MAX_NOTE_CHARACTERS:
        cause = tr("A note has at most {limit} characters.").format(limit=MAX_NOTE_CHARACTERS)
        raise BadInput(cause, tr("Shorten it, or put it in the project's AGENTS.md."))
    note = printable(text).strip()
    if not note:
        raise BadInput(tr("The note is empty."), tr("Say what the agents here should know."))
    if note in notes:
        return notes
    if len(notes) >= MOST_NOTES:
        cause = tr("A project has at most {limit} notes.").format(limit=MOST_NOTES)
        raise BadInput(cause, tr("Remove one with `nightshift note --remove N`."))
    return [*notes, note]


def _mark_of(project: Path) -> str:
    return f"notes:{project}"
