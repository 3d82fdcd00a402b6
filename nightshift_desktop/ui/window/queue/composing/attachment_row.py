"""The files that go with the task being written. Each is copied as soon as it is pasted or dropped."""

import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QScrollArea, QWidget

from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import tooltip
from nightshift_desktop.ui.window.parts.panels import panel, row

_SCROLL_BAR = 10


class AttachmentRow(QScrollArea):
    """A button for each file, which takes it off again. Hidden while there is none."""

    changed = Signal()
    refused = Signal(object)  # NightshiftError

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self.copies: tuple[str, ...] = ()
        self.being_copied = 0
        self.setObjectName("bare")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def fill(self, copies: Sequence[str]) -> None:
        self.copies = tuple(copies)
        chips = panel(row(*map(self._chip, self.copies), gap=6), "bare")
        if old := self.takeWidget():
            # Not at once: one of its buttons may be in the middle of its click.
            old.deleteLater()
        self.setWidget(chips)
        self.setFixedHeight(chips.sizeHint().height() + _SCROLL_BAR)
        self.setVisible(bool(self.copies))
        self.changed.emit()

    def browse(self) -> None:
        dialog = QFileDialog(self.window(), tr("Attach files"))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(self.add_files)
        dialog.open()

    def add_files(self, paths: Sequence[str]) -> None:
        # Those already attached go along, since they count towards the limits.
        together = [*self.copies, *paths]
        self._copy(lambda service: service.attachments.keep(together))

    def add_image(self, source: QMimeData) -> None:
        png = QBuffer()
        png.open(QBuffer.OpenModeFlag.WriteOnly)
        QImage(source.imageData()).save(png, "PNG")  # type: ignore[call-overload]
        content = bytes(png.data().data())
        name = time.strftime("pasted-%H%M%S.png")
        earlier = self.copies

        async def keep(service: Service) -> list[str]:
            return await service.attachments.keep([*earlier, await service.attachments.write(name, content)])

        self._copy(keep)

    def _copy(self, work: Callable[[Service], Awaitable[list[str]]]) -> None:
        self.being_copied += 1
        self._hub.call(self, work, partial(self._copied, self.copies), self._not_copied)

    def _copied(self, earlier: Sequence[str], copies: list[str]) -> None:
        self.being_copied -= 1
        self.fill([*self.copies, *(copy for copy in copies if copy not in earlier)])

    def _not_copied(self, error: NightshiftError) -> None:
        self.being_copied -= 1
        self.refused.emit(error)

    def _chip(self, copy: str) -> QWidget:
        name = Path(copy).name
        chip = button(
            f"{headline(name, 28)}  ×", lambda: self.fill([one for one in self.copies if one != copy])
        )
        chip.setAccessibleName(tr("Remove {name}").format(name=name))
        chip.setToolTip(tooltip(chip.accessibleName()))
        return chip
