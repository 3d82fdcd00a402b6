"""Adding a provider: from a preset, or by its URLs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nightshift_desktop.providers.presets import NewProvider, preset_named, presets
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import Choice, entry
from nightshift_desktop.ui.window.parts.panels import captioned, column, panel
from nightshift_desktop.ui.window.parts.sheet import Sheet


class AddProviderSheet(Sheet):
    """Asks for a new provider. With a preset, every field may be left empty."""

    added = Signal(str)

    def __init__(self, parent: QWidget, hub: Hub) -> None:
        preset = Choice([(tr("None: I have the URLs"), ""), *((one.title, one.name) for one in presets())])
        fields = column()
        text = tr("Choose a preset, or give the URLs. One of the two is enough.")
        super().__init__(parent, tr("Add a provider"), text, panel(fields))
        self._hub = hub
        self._preset = preset
        self._name = entry()
        self._server = entry()
        self._openai_url = entry("http://localhost:11434/v1")
        self._anthropic_url = entry()
        self._model = entry()
        self._of_preset = panel(captioned(tr("Server"), self._server))
        self._by_hand = panel(
            column(
                captioned(tr("OpenAI-style URL"), self._openai_url),
                captioned(tr("Anthropic-style URL"), self._anthropic_url),
            )
        )
        fields.addLayout(captioned(tr("Preset"), preset))
        fields.addLayout(captioned(tr("Name"), self._name))
        fields.addWidget(self._of_preset)
        fields.addWidget(self._by_hand)
        fields.addLayout(captioned(tr("Default model"), self._model))
        preset.currentIndexChanged.connect(self._show_preset)
        self._show_preset()
        self.ask(tr("Add"), self._add)
        preset.setFocus()

    def _show_preset(self) -> None:
        preset = preset_named(self._preset.value()) if self._preset.value() else None
        self._by_hand.setVisible(preset is None)
        self._of_preset.setVisible(preset is not None)
        self._name.setPlaceholderText(preset.name if preset else "")
        self._server.setPlaceholderText(preset.server if preset else "")
        self._model.setPlaceholderText((preset.model or tr("The server's own model")) if preset else "")
        self.problem.clear()

    def _add(self) -> None:
        if not self._preset.value():
            self._add_by_hand()
            return
        new = NewProvider(
            self._preset.value(), self._name.text(), self._model.text(), self._server.text().strip()
        )
        self._hub.call(
            self,
            lambda service: service.providers.add(new),
            lambda choice: self._close_with(choice["name"]),
            self.problem.complain,
        )

    def _add_by_hand(self) -> None:
        name = self._name.text().strip().lower()
        if not name or name in self._hub.link.settings.all_providers:
            self.problem.say(tr("Give it a name that no other provider has."))
            return
        boxes = {"openai_url": self._openai_url, "anthropic_url": self._anthropic_url, "model": self._model}
        table = {key: text for key, box in boxes.items() if (text := box.text().strip())}
        self._hub.call(
            self,
            lambda service: service.save_settings({("providers", name): table}),
            lambda _: self._close_with(name),
            self.problem.complain,
        )

    def _close_with(self, name: str) -> None:
        self.accept()
        self.added.emit(name)
