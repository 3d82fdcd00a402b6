"""The sheet with a project's standing notes."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import NotesView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button, entry
from nightshift_desktop.ui.window.parts.labels import Label, short_path
from nightshift_desktop.ui.window.parts.panels import column, panel, replace_widgets, row, scrolling
from nightshift_desktop.ui.window.parts.sheet import Sheet


def show_notes(hub: Hub, folder: str, when_closed: Callable[[], object] = lambda: None) -> None:
    def open_sheet(view: NotesView) -> None:
        NotesSheet(hub, view).finished.connect(lambda _: when_closed())

    hub.call(hub, lambda service: service.notes.of(folder), open_sheet)


class NotesSheet(Sheet):
    """Lists the notes, and adds or removes one at once."""

    def __init__(self, hub: Hub, view: NotesView) -> None:
        rows = column(gap=6)
        listed = scrolling(column(rows, None))
        listed.setMinimumHeight(200)
        new_note = entry(tr("A new note, such as: Never edit generated files"))
        new_note.setAccessibleName(tr("New note"))
        text = tr("Every later task in {project} is given these notes.").format(
            project=short_path(view["project"])
        )
        super().__init__(hub.window, tr("Project notes"), text, listed, new_note)
        self._hub = hub
        self._project = view["project"]
        self._rows = rows
        self._new_note = new_note
        self._decline.setText(tr("Close"))
        self._show(view)
        self.ask(tr("Add"), self._add)

    def _show(self, view: NotesView) -> None:
        self.problem.clear()
        rows = [self._row(number, note) for number, note in enumerate(view["notes"], 1)]
        replace_widgets(self._rows, *(rows or [Label(tr("No notes yet."), "muted")]))

    def _row(self, number: int, note: str) -> QWidget:
        def remove() -> None:
            self._change(lambda service: service.notes.remove(self._project, number, note), self._show)

        label = Label(note, wrap=True)
        remover = button(tr("Remove"), remove, "quiet")
        layout = row(label, remover, grow=label)
        layout.setAlignment(remover, Qt.AlignmentFlag.AlignTop)
        return panel(layout)

    def _add(self) -> None:
        def added(view: NotesView) -> None:
            self._new_note.clear()
            self._show(view)

        text = self._new_note.text()
        self._change(lambda service: service.notes.add(self._project, text), added)

    def _change(
        self, change: Callable[[Service], Awaitable[NotesView]], then: Callable[[NotesView], None]
    ) -> None:
        self._hub.call(self, change, then, self.problem.complain)
