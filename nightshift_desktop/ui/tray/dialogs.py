"""The two questions that the tray app asks."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLabel, QPushButton, QVBoxLayout

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.system.opener import open_path
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, printable, unwritable
from nightshift_desktop.ui.icons import app_icon

Role = QDialogButtonBox.ButtonRole


def plain_label(text: str, bold: bool = False) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setText(printable(text))
    if bold:
        font = label.font()
        font.setBold(True)
        label.setFont(font)
    return label


class Question(QDialog):
    """A dialog with no event loop of its own, so that it never delays a signal to quit."""

    went_wrong = Signal(object)  # NightshiftError, from any thread

    def __init__(self, heading: str, explanation: str) -> None:
        super().__init__()
        self.setWindowTitle("Nightshift")
        picture = QLabel(pixmap=app_icon().pixmap(48), alignment=Qt.AlignmentFlag.AlignTop)
        self._explanation = plain_label(explanation)
        self._explanation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._explanation.setMinimumWidth(420)
        self._buttons = QDialogButtonBox(self)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.went_wrong.connect(self._add_error)
        words = QVBoxLayout()
        words.setSpacing(10)
        words.addWidget(plain_label(heading, bold=True))
        words.addWidget(self._explanation, stretch=1)
        words.addSpacing(6)
        words.addWidget(self._buttons)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(16)
        layout.addWidget(picture)
        layout.addLayout(words, stretch=1)

    def add_button(self, text: str, role: Role) -> QPushButton:
        return self._buttons.addButton(text, role)

    def ask(self, on_yes: Callable[[], None], on_no: Callable[[], None]) -> "Question":
        self.accepted.connect(on_yes)
        self.rejected.connect(on_no)
        self.show()
        self.raise_()
        self.activateWindow()
        return self

    def _add_error(self, error: NightshiftError) -> None:
        self._explanation.setText(f"{self._explanation.text()}\n\n{error}")
        self.adjustSize()


def ask_after_failed_start(
    error: NightshiftError, home: Home, try_again: Callable[[], None], give_up: Callable[[], None]
) -> Question:
    question = Question(tr("Nightshift could not start"), f"{error.cause}\n\n{error.remedy}".strip())

    def open_config() -> None:
        # With no file the defaults are in force, and the user needs one in which to change them.
        try:
            if not home.config.exists():
                home.config.touch()
        except OSError as problem:
            question.went_wrong.emit(unwritable(home.config, problem))
        else:
            open_path(home.config, question.went_wrong.emit)

    question.add_button(tr("Open config.toml"), Role.ActionRole).clicked.connect(open_config)
    folder = question.add_button(tr("Open the data folder"), Role.ActionRole)
    folder.clicked.connect(lambda: open_path(home.root, question.went_wrong.emit))
    question.add_button(tr("Quit"), Role.RejectRole)
    again = question.add_button(tr("Try again"), Role.AcceptRole)
    again.setDefault(True)
    again.setFocus()
    return question.ask(try_again, give_up)


def ask_before_quitting(
    running: Sequence[TaskView], leave: Callable[[], None], stay: Callable[[], None]
) -> Question:
    def consequence(task: TaskView) -> str:
        if task["agent"] == "shell":
            text = tr("“{task}” will be stopped. A shell command does not start again until you retry it.")
        else:
            text = tr("“{task}” will stop now, and resume the next time Nightshift starts.")
        return text.format(task=headline(task["prompt"]))

    question = Question(tr("Quit while a task is running?"), "\n\n".join(map(consequence, running)))
    question.add_button(tr("Quit"), Role.AcceptRole)
    keep = question.add_button(tr("Keep running"), Role.RejectRole)
    keep.setDefault(True)
    keep.setFocus()
    return question.ask(leave, stay)
