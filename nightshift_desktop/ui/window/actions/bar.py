"""A task's buttons: the main one at the right, as many others as fit, and a menu of the rest."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.one_task import Action, menu_of
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.panels import replace_widgets, row

# A decision takes more than a letter, which someone who meant to write a reply could type.
KEYS = {
    "accept": "Ctrl+Shift+A",
    "keep": "Ctrl+Shift+A",
    "discard": "Ctrl+Shift+D",
    "roll_back": "Ctrl+Shift+D",
    "pull_request": "P",
    "editor": "E",
}
_GAP = 6


def key_name(keys: str) -> str:
    """A shortcut's name as this system writes it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


class ActionBar(QWidget):
    """A task's buttons.

    Buttons are built again only when their words change, so that the focus can stay on one.
    """

    focus_lost = Signal()

    def __init__(self, at_most: int) -> None:
        super().__init__()
        self._at_most = at_most
        self._actions: Mapping[str, Action] = {}
        self._offered: object = None
        self._others: dict[str, QPushButton] = {}
        self._left = row(gap=_GAP)
        self._right = row()
        self._more = button(tr("More…"), self._offer_rest)
        self.setLayout(row(self._left, self._more, None, self._right, gap=_GAP))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self._more.sizeHint().height())
        self._more.hide()

    def offer(self, actions: Mapping[str, Action], main: str | None = None) -> None:
        self._actions = actions
        offered = (main, [(name, action.text) for name, action in actions.items()])
        if offered == self._offered:
            return
        self._offered = offered
        if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
            self.focus_lost.emit()
        self._others = {name: self._button(name, "") for name in actions if name != main}
        replace_widgets(self._left, *self._others.values())
        replace_widgets(self._right, *([self._button(main, "primary")] if main else []))
        self._fit()

    def runner(self, *names: str) -> Callable[[], None]:
        """Runs the first of those actions that the task has by then, if it is in sight."""

        def run() -> None:
            action = next(filter(None, map(self._actions.get, names)), None)
            if action and self.isVisible():
                action.run()

        return run

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _button(self, name: str, kind: str) -> QPushButton:
        made = button(self._actions[name].text, self.runner(name), kind)
        made.setToolTip(key_name(KEYS.get(name, "")))
        return made

    def _fit(self) -> None:
        main = self._right.itemAt(0)
        main_button = main.widget() if main else None
        room = self.width() - (main_button.sizeHint().width() + _GAP if main_button else 0)
        widths = [one.sizeHint().width() + _GAP for one in self._others.values()]
        shown = len(widths)
        # A menu of one entry would take the room of that entry's button.
        if sum(widths) > room or shown > self._at_most + 1:
            shown = min(shown, self._at_most)
            while shown and sum(widths[:shown]) + self._more.sizeHint().width() + _GAP > room:
                shown -= 1
        for place, one in enumerate(self._others.values()):
            one.setVisible(place < shown)
        self._more.setVisible(shown < len(widths))

    def _offer_rest(self) -> None:
        rest = [self._actions[name] for name, one in self._others.items() if one.isHidden()]
        menu_of(self, rest).popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))
