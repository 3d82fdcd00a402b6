"""The first run: a provider and its key, or the demo, or neither.

A preset is added, as the default, only once it has answered.
"""

from collections.abc import Awaitable

from PySide6.QtCore import QSize, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import ProviderChoice
from nightshift_desktop.engine.service import Service
from nightshift_desktop.providers.account import Account
from nightshift_desktop.providers.presets import LOCAL, NewProvider, Preset, preset_named, presets
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.icons import app_icon
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import Choice, button, entry
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import Notice, captioned, card, column, panel, row
from nightshift_desktop.ui.window.settings.key import KeyForm


class _FirstKey(KeyForm):
    """Takes a key for a provider that may still be only a preset."""

    def look(self) -> None:
        if self.provider in self._hub.link.settings.all_providers:
            super().look()
            return
        self.status.say(tr("No key yet. It goes into the system's keyring, and never into a file."), "muted")
        self._balance.hide()
        self._delete.hide()

    def _keep(self, service: Service, name: str, typed: str) -> Awaitable[Account]:
        if name == service.settings.queue.provider:
            return super()._keep(service, name, typed)
        return service.providers.add_with_key(NewProvider(name, default=True), typed)


class FirstProvider(QWidget):
    """A provider and its key, or the address of a local server."""

    ready = Signal()

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        default = hub.link.settings.queue.provider
        titles = {default: default} | {preset.name: preset.title for preset in presets()}
        self._choice = Choice((title, name) for name, title in titles.items())
        self._choice.setAccessibleName(tr("Provider"))
        self._choice.setMinimumContentsLength(18)
        self._heading = Label(bold=True)
        self._get_key = button(tr("Get a key"), self._open_keys_page, "quiet")
        self._without_key = button(tr("Add it without a key"), self._add, "quiet")
        self.key = _FirstKey(hub, default)
        self._server = entry(preset_named(LOCAL).server)
        self._model = entry(tr("The server's own model"))
        self._server.returnPressed.connect(self._add)
        self._model.returnPressed.connect(self._add)
        boxes = row(captioned(tr("Server"), self._server), captioned(tr("Default model"), self._model))
        self._local = panel(column(boxes, row(None, button(tr("Connect"), self._add, "primary"))))
        self._keyed = panel(column(row(self._heading, None, self._without_key, self._get_key), self.key))
        self._verdict = Notice()
        chooser = row(Label(tr("Provider"), bold=True), self._choice, None)
        self.setLayout(column(chooser, self._keyed, self._local, self._verdict))
        self._choice.currentIndexChanged.connect(self._turn)
        self.key.stored.connect(self._without_key.hide)
        self.key.stored.connect(self.ready)
        self._show_choice()

    def _preset(self) -> Preset | None:
        return next((preset for preset in presets() if preset.name == self._choice.value()), None)

    def _turn(self) -> None:
        self._verdict.clear()
        self._show_choice()
        self.key.turn_to(self._choice.value())

    def _show_choice(self) -> None:
        name = self._choice.value()
        preset = self._preset()
        self._local.setVisible(name == LOCAL)
        self._keyed.setVisible(name != LOCAL)
        self._heading.say(tr("API key for {provider}").format(provider=name))
        self._get_key.setVisible(preset is not None)
        self._without_key.setVisible(preset is not None and name != self._hub.link.settings.queue.provider)

    def _open_keys_page(self) -> None:
        if preset := self._preset():
            QDesktopServices.openUrl(QUrl(preset.keys_page))

    def _add(self) -> None:
        new = NewProvider(self._choice.value(), default=True)
        if new.preset == LOCAL:
            new = NewProvider(LOCAL, model=self._model.text(), url=self._server.text().strip(), default=True)
        self._hub.call(self, lambda service: service.providers.add(new), self._added, self._verdict.complain)

    def _added(self, choice: ProviderChoice) -> None:
        self._verdict.say(tr("Tasks will use {model} at {name}.").format(**choice), "good")
        self._without_key.hide()
        self.key.look()
        self.ready.emit()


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
            tr("No key yet? The demo runs a few tasks with a scripted model, for free."), "muted", wrap=True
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
