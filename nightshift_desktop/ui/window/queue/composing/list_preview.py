"""Shows how a list would be split, before it is queued."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.lists.split import MAX_ITEMS, Split, split_list
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import MAX_PROMPT_BYTES, headline
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Line, set_tone, tooltip
from nightshift_desktop.ui.window.parts.panels import column, row

_ROWS_SHOWN = 5


class ListPreview(QFrame):
    """Hidden unless the prompt could be a list. One that plainly is, is split until the user says not to."""

    toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.choice: bool | None = None
        """Whether the user asked for a task for each item. None until they say."""
        self._split = split_list("")
        self._splits_unasked = False
        self._summary = Line()
        self._switch = button("", self._toggle, "quiet")
        self.items = QListWidget()
        self.items.setObjectName("bare")
        self.items.setAccessibleName(tr("The tasks in the list"))
        self.items.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = column(row(self._summary, self._switch, grow=self._summary), self.items, gap=0)
        layout.setContentsMargins(12, 2, 6, 4)
        self.setLayout(layout)
        self.hide()

    @property
    def is_split(self) -> bool:
        wanted = self._splits_unasked if self.choice is None else self.choice
        return wanted and self._could_be_a_list

    @property
    def count(self) -> int:
        """How many tasks the prompt would become."""
        return len(self._split.items) if self.is_split else 1

    @property
    def _could_be_a_list(self) -> bool:
        return len(self._split.items) + len(self._split.skipped) > 1

    def read(self, prompt: str, is_script: bool) -> None:
        """The lines of a shell script belong together, however much they look like a list."""
        self._split = split_list(prompt if len(prompt) <= MAX_PROMPT_BYTES else "")
        self._splits_unasked = self._split.is_evident and not is_script
        self._show()

    def _toggle(self) -> None:
        self.choice = not self.is_split
        self._show()
        self.toggled.emit()

    def _show(self) -> None:
        self.setVisible(self._could_be_a_list)
        self.items.clear()
        self.items.setVisible(self.is_split and bool(self._split.items))
        if not self.is_split:
            set_tone(self, "")
            self._summary.say(tr("This is one task."), "muted")
            self._switch.setText(tr("As {count} tasks").format(count=len(self._split.items)))
            return
        summary, tone = _summary_of(self._split)
        set_tone(self, tone)
        self._summary.say(summary, "")
        self._switch.setText(tr("As one task"))
        for number, item in enumerate(self._split.items[:MAX_ITEMS], 1):
            entry = QListWidgetItem(f"{number}.  {headline(item.text, 200)}", self.items)
            entry.setToolTip(tooltip(item.prompt()))
        for skipped in self._split.skipped[:MAX_ITEMS]:
            entry = QListWidgetItem(f"–  {headline(skipped.text, 200)}  ({skipped.reason.words})", self.items)
            entry.setFlags(Qt.ItemFlag.NoItemFlags)
        self.items.setFixedHeight(self.items.sizeHintForRow(0) * min(self.items.count(), _ROWS_SHOWN))


def _summary_of(split: Split) -> tuple[str, str]:
    try:
        split.prompts()
    except BadInput as error:
        return str(error), "bad"
    parts = [tr("One task for each item: {count}").format(count=len(split.items))]
    if split.skipped:
        parts.append(split.skipped_in_words())
    if any(item.context for item in split.items):
        parts.append(tr("with shared context"))
    return "  ·  ".join(parts), "accent"
