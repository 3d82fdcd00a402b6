"""A task's buttons: the decisions at the right, as many others as fit, and a menu of the rest."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontMetrics, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.one_task import Action, menu_of
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import font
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
# The actions that can stand in each of the two places at the right.
_DECISIONS = (("discard", "roll_back"), ("accept", "keep"))
_GAP = 6
_PADDING = 28


def key_name(keys: str) -> str:
    """A shortcut's name as this system writes it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


class ActionBar(QWidget):
    """A task's buttons.

    Discarding and accepting each have a place of their own, which no other button ever takes, so that the
    pointer can rest there from task to task. `decision_texts` are what those places say while they are off.
    Buttons are built again only when their words change, so that the focus can stay on one.
    """

    focus_lost = Signal()

    def __init__(self, at_most: int, decision_texts: Sequence[str] = ()) -> None:
        super().__init__()
        self._decision_texts = decision_texts
        self._decisions: list[QPushButton] = []
        self._at_most = at_most
        self._actions: Mapping[str, Action] = {}
        self._offered: object = None
        self._others: dict[str, QPushButton] = {}
        self._left = row(gap=_GAP)
        self._right = row(gap=_GAP)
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
        placed = [next((name for name in names if name in actions), None) for names in _DECISIONS]
        self._decisions = self._decision_buttons(placed, main) if any(placed) else []
        others = sorted((name for name in actions if name not in placed), key=lambda name: name != main)
        self._others = {name: self._button(name, main) for name in others}
        # The main step goes beside the decisions, where it moves no other button from its place.
        step = [self._others[main]] if self._decisions and main in self._others else []
        replace_widgets(self._left, *(one for one in self._others.values() if one not in step))
        replace_widgets(self._right, *step, *self._decisions)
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

    def _decision_buttons(self, names: Sequence[str | None], main: str | None) -> list[QPushButton]:
        buttons = []
        other_texts = (tr("Roll back…"), tr("Keep changes"))
        for name, usual_text, other_text in zip(names, self._decision_texts, other_texts, strict=True):
            made = self._button(name, main) if name else button(usual_text)
            made.setEnabled(name is not None)
            made.setFixedWidth(self._width_of(usual_text, other_text))
            buttons.append(made)
        return buttons

    def _width_of(self, *texts: str) -> int:
        """The width of a button that fits each of these texts, in bold."""
        return max(map(QFontMetrics(font(bold=True)).horizontalAdvance, texts)) + _PADDING

    def _button(self, name: str, main: str | None) -> QPushButton:
        made = button(self._actions[name].text, self.runner(name), "primary" if name == main else "")
        made.setToolTip(key_name(KEYS.get(name, "")))
        return made

    def _fit(self) -> None:
        room = self.width() - sum(one.width() + _GAP for one in self._decisions)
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
