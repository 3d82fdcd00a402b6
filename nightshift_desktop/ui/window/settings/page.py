"""The settings. Only the keys that were changed are written to config.toml."""

from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTabWidget

from nightshift_desktop.system.opener import open_path
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import Choice, button
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import (
    Notice,
    card,
    column,
    replace_widgets,
    row,
    scrolling,
)
from nightshift_desktop.ui.window.parts.sheet import confirm
from nightshift_desktop.ui.window.settings import sections
from nightshift_desktop.ui.window.settings.add_provider import AddProviderSheet
from nightshift_desktop.ui.window.settings.edits import Edits
from nightshift_desktop.ui.window.settings.key import KeyForm
from nightshift_desktop.ui.window.settings.notices import NoticesSection
from nightshift_desktop.ui.window.settings.provider import TariffForm, addresses
from nightshift_desktop.ui.window.settings.sandbox import SandboxSection


class SettingsPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.edits = Edits(self, hub.link.settings)
        self._is_built = False
        self.provider = Choice()
        self.key = KeyForm(hub, hub.link.settings.queue.provider)
        self.provider.setAccessibleName(tr("Provider"))
        self.provider.setMinimumContentsLength(12)
        self.problem = Notice()
        self._state = Label(tone="muted")
        self._remove = button(tr("Remove…"), self._ask_to_remove)
        self._revert = button(tr("Revert"), self._discard)
        self._save = button(tr("Save"), self._store, "primary")
        self._save.setShortcut(QKeySequence.StandardKey.Save)
        self._of_provider = column(gap=12)
        self._general = column(gap=12)
        self._limits = column(gap=12)
        adding = button(tr("Add a provider…"), self._ask_to_add)
        chooser = row(Label(tr("API key"), scale=1.1, bold=True), None, self.provider, adding, self._remove)
        self.sandbox = SandboxSection(hub)
        self.tabs = QTabWidget()
        for title, parts in {
            tr("Provider"): (card(chooser, self.key, margin=16), self._of_provider),
            tr("General"): (self._general,),
            tr("Limits"): (self._limits,),
            tr("Notices"): (NoticesSection(hub),),
            tr("Sandbox"): (self.sandbox,),
        }.items():
            content = column(*parts, None, gap=12)
            content.setContentsMargins(0, 12, 0, 0)
            self.tabs.addTab(scrolling(content), title)
        file = button(tr("Open config.toml"), lambda: open_path(hub.link.home.config, hub.complain), "quiet")
        bar = row(file, None, self._state, self._revert, self._save)
        self.setLayout(column(self.tabs, self.problem, bar, grow=self.tabs))
        self.setFocusProxy(self.tabs)
        self.edits.changed.connect(self._show_pending)
        self.provider.activated.connect(self._build_provider)

    def enter(self) -> None:
        self.sandbox.refresh()
        if not self._is_built or self.edits.settings is not self.hub.link.settings:
            self._build()
        else:
            self.key.look()

    def remember(self) -> Any:
        return self.edits.pending, self.tabs.currentIndex()

    def recall(self, memory: Any) -> None:
        self.edits.pending, tab = memory
        self.tabs.setCurrentIndex(tab)

    def _build(self) -> None:
        edits, self._is_built = self.edits, True
        edits.settings = settings = self.hub.link.settings
        edits.pending = {key: value for key, value in edits.pending.items() if value != edits.saved(key)}
        self.provider.offer(
            (name, name) for name in dict.fromkeys([settings.queue.provider, *settings.all_providers])
        )
        replace_widgets(self._general, sections.general(edits), sections.desktop(edits, self.hub))
        replace_widgets(self._limits, sections.limits(edits))
        self._build_provider()
        self._show_pending()

    def _build_provider(self) -> None:
        name = self.provider.value()
        self.key.turn_to(name)
        self._remove.setVisible(name not in ("deepseek", self.edits.settings.queue.provider))
        replace_widgets(
            self._of_provider, TariffForm(self.hub, self.edits, name), addresses(self.edits, name)
        )

    def _show_pending(self) -> None:
        pending = bool(self.edits.pending)
        self._save.setEnabled(pending)
        self._revert.setEnabled(pending)
        self._state.say(tr("There are unsaved changes.") if pending else "")
        self.problem.clear()

    def _discard(self) -> None:
        self.edits.pending = {}
        self._build()

    def _store(self) -> None:
        changes = dict(self.edits.pending)
        self.hub.call(
            self, lambda service: service.save_settings(changes), self._saved, self.problem.complain
        )

    def _saved(self, _: None) -> None:
        self._discard()
        self._state.say(tr("Saved."))

    def _ask_to_add(self) -> None:
        AddProviderSheet(self, self.hub).added.connect(self._show_added)

    def _show_added(self, name: str) -> None:
        self.provider.choose(name)
        self._build()

    def _ask_to_remove(self) -> None:
        table = ("providers", self.provider.value())

        def remove() -> None:
            self.edits.pending = {key: value for key, value in self.edits.pending.items() if key[:2] != table}
            self.hub.call(
                self, lambda service: service.save_settings({table: None}), None, self.problem.complain
            )

        title = tr("Remove {provider}?").format(provider=table[1])
        confirm(self, title, tr("Tasks that are queued for it will be blocked."), tr("Remove"), remove)
