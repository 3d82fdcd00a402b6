"""The first run: a provider and its key, or the demo, or neither."""

from PySide6.QtCore import QSize

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.icons import app_icon
from nightshift_desktop.ui.window.first_provider import FirstProvider
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import card, column, row


class WelcomePage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        logo = Label()
        logo.setPixmap(app_icon().pixmap(QSize(56, 56), self.devicePixelRatioF()))
        provider = FirstProvider(hub)
        self.key = provider.key
        self._skip = button(tr("Skip for now"), self._finish, "quiet")
        self._start = button(tr("Add your first task"), self._finish, "primary")
        pitch = tr(
            "Queue work for a coding agent. It runs when the model is cheap, "
            "and in the morning you see what it did and what you saved."
        )
        no_key = Label(
            tr("No key at hand? The demo plays a short night with a scripted model."), "muted", wrap=True
        )
        box = card(
            row(logo, Label(tr("Welcome to Nightshift"), scale=1.7, bold=True), None, gap=14),
            Label(pitch, wrap=True),
            provider,
            no_key,
            row(button(tr("Watch the demo"), hub.demo_wanted.emit), None, self._skip, self._start),
            gap=16,
            margin=28,
        )
        box.setMaximumWidth(self.fontMetrics().horizontalAdvance("x") * 90)
        centred = row(None, box, None)
        centred.setStretchFactor(box, 100)
        self.setLayout(column(None, centred, None))
        self.setFocusProxy(self.key.key)
        self._start.hide()
        for step in (no_key.hide, self._skip.hide, self._start.show, self._start.setFocus):
            provider.ready.connect(step)

    def enter(self) -> None:
        self.key.look()

    def _finish(self) -> None:
        self.hub.call(self, lambda service: service.keys.end_first_run())
        self.hub.composer_wanted.emit()
