"""Entering a provider's API key: it is tested, then stored, and the balance is shown."""

from collections.abc import Awaitable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.providers.account import Account
from nightshift_desktop.providers.keys import KeyStatus
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button, entry
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import Notice, column, row
from nightshift_desktop.ui.window.parts.sheet import confirm


class KeyForm(QWidget):
    stored = Signal()

    def __init__(self, hub: Hub, provider: str) -> None:
        super().__init__()
        self._hub = hub
        self.provider = provider
        self.key = entry(tr("Paste the key here"))
        self.status = Label(tone="muted", wrap=True)
        self.verdict = Notice()
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.key.setAccessibleName(tr("API key"))
        self.key.returnPressed.connect(self._store)
        self._save = button(tr("Test and store"), self._store, "primary")
        self._balance = button(tr("Show balance"), self._test)
        self._delete = button(tr("Delete key"), self._ask_to_delete)
        self.setLayout(
            column(row(self.key, self._save, self._balance, self._delete), self.status, self.verdict)
        )
        self._balance.hide()
        self._delete.hide()

    def look(self) -> None:
        name = self.provider
        self._hub.call(self, lambda service: service.keys.status(name), self._show, self._refused)

    def turn_to(self, provider: str) -> None:
        if provider != self.provider:
            # A key that was typed for one provider must never be sent to another.
            self.provider = provider
            self.key.clear()
            self.verdict.clear()
        self.look()

    def _show(self, status: KeyStatus) -> None:
        if status.present:
            words = status.variable_note or tr("A key is stored in the system's keyring.")
        elif status.needed:
            words = tr("No key yet. It goes into the system's keyring, and never into a file.")
        else:
            words = tr("No key is stored. This provider may need none.")
        self.status.say(status.trouble or words, "warn" if status.trouble else "muted")
        self._balance.setVisible(status.present)
        self._delete.setVisible(status.present and not status.variable_note)

    def _store(self) -> None:
        name, typed = self.provider, self.key.text()
        if self._save.isEnabled():
            self._wait()
            self._hub.call(self, lambda service: self._keep(service, name, typed), self._kept, self._refused)

    def _keep(self, service: Service, name: str, typed: str) -> Awaitable[Account]:
        return service.keys.set(name, typed)

    def _test(self) -> None:
        name = self.provider
        self._wait()
        self._hub.call(self, lambda service: service.keys.account(name), self._tested, self._refused)

    def _wait(self) -> None:
        self._save.setEnabled(False)
        self.verdict.say(tr("Asking {provider}…").format(provider=self.provider), "accent")

    def _kept(self, account: Account) -> None:
        self.key.clear()
        self._tested(account)
        self.look()
        self.stored.emit()

    def _tested(self, account: Account) -> None:
        self._save.setEnabled(True)
        balances = ", ".join(money(amount, currency) for currency, amount in account.balances.items())
        if not account.key_tested:
            self.verdict.say(tr("The provider has no free way to test a key."), "warn")
        elif balances:
            self.verdict.say(tr("The key works. Balance: {balance}").format(balance=balances), "good")
        else:
            self.verdict.say(tr("The key works."), "good")

    def _refused(self, error: NightshiftError) -> None:
        self._save.setEnabled(True)
        self.verdict.complain(error)
        # The next paste replaces it, where it would join a key that cannot be seen.
        self.key.selectAll()

    def _ask_to_delete(self) -> None:
        name = self.provider

        def delete() -> None:
            self.verdict.clear()
            self._hub.call(
                self,
                lambda service: service.keys.delete(name),
                lambda _: self.look(),
                self._refused,
            )

        text = tr("Tasks for {provider} cannot run until you enter another.").format(provider=name)
        confirm(self, tr("Delete the key?"), text, tr("Delete"), delete)
