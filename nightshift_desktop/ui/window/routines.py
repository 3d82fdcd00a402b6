"""The routines page: each routine with its controls, and ready-made chores to start from."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import RoutineView, State
from nightshift_desktop.routines.periods import every_in_words
from nightshift_desktop.routines.templates import Chore, chores
from nightshift_desktop.routines.words import routine_in_words, skipped_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label, Line, short_path, tooltip
from nightshift_desktop.ui.window.parts.panels import card, column, panel, replace_widgets, row, scrolling
from nightshift_desktop.ui.window.parts.sheet import confirm


class RoutinesPage(Page):
    """Routines are written and edited in the composer, which this page asks for through the hub."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.routines: list[RoutineView] | None = None
        self._cards = column()
        title = Label(tr("Routines"), scale=1.1, bold=True)
        new = button(tr("New routine"), lambda: hub.routine_wanted.emit("", "night"), "primary")
        about = tr(
            "A routine adds a new task on each evening that you choose. It skips an evening if its last "
            "task is unfinished or not yet reviewed."
        )
        offers = card(Label(tr("Start from a ready-made chore"), bold=True), *map(self._offer, chores()))
        content = column(row(title, None, new), Label(about, "muted", wrap=True), self._cards, offers, None)
        self.setLayout(column(scrolling(content)))
        self.setFocusProxy(new)

    def follow_state(self, state: State) -> None:
        self.hub.call(self, lambda service: service.routines.all(), self._show)

    def _show(self, routines: list[RoutineView]) -> None:
        if routines != self.routines:
            self.routines = routines
            replace_widgets(self._cards, *map(self._card, routines))

    def _card(self, routine: RoutineView) -> QWidget:
        title = Line(routine["title"], bold=True)
        title.setToolTip(tooltip(routine["prompt"]))
        where = short_path(routine["folder"]) if routine["folder"] else tr("In a new, empty folder")
        facts = [where, *routine_in_words(routine)]
        buttons = [
            button(tr("Edit"), lambda: self.hub.routine_edit_wanted.emit(routine)),
            button(tr("Resume") if routine["paused"] else tr("Pause"), partial(self._toggle, routine)),
            button(tr("Remove…"), partial(self._ask_to_remove, routine)),
        ]
        if last := routine["lastTaskId"]:
            buttons.insert(0, button(tr("Last run"), lambda: self.hub.task_wanted.emit(last), "quiet"))
        lines = [Label("  ·  ".join(facts), "muted", wrap=True)]
        if skipped := skipped_in_words(routine):
            lines.append(Label(skipped, "warn", wrap=True))
        return card(row(title, *buttons, grow=title), *lines, gap=4)

    def _offer(self, chore: Chore) -> QWidget:
        title = Line(chore.title)
        title.setToolTip(tooltip(chore.instructions))
        use = button(tr("Set up…"), lambda: self.hub.routine_wanted.emit(chore.prompt, chore.every))
        use.setAccessibleName(chore.title)
        return panel(row(title, Label(every_in_words(chore.every), "muted"), use, grow=title, gap=12))

    def _toggle(self, routine: RoutineView) -> None:
        paused = not routine["paused"]
        self.hub.call(self, lambda service: service.routines.set_paused(routine["id"], paused))

    def _ask_to_remove(self, routine: RoutineView) -> None:
        def remove() -> None:
            self.hub.call(self, lambda service: service.routines.remove(routine["id"]))

        text = tr("“{title}” will not be queued again. The tasks that it has made stay.")
        confirm(self, tr("Remove this routine?"), text.format(title=routine["title"]), tr("Remove"), remove)
