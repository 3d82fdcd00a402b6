"""The settings' section for notices to a phone or a chat."""

from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from nightshift_desktop.api_types import AddressView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.notices.addresses import address_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button, entry
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import Notice, column, panel, replace_widgets, row


class NoticesSection(QFrame):
    """Edits the addresses of notices.

    The keyring holds these and not config.toml, so each change takes effect at once.
    """

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self.setObjectName("card")
        self._addresses = column(gap=4)
        self._problem = Notice()
        self._url = entry(tr("An Apprise URL, such as ntfy://my-topic"))
        self._url.setAccessibleName(tr("Address for notices"))
        self._url.setEchoMode(QLineEdit.EchoMode.Password)
        self._url.returnPressed.connect(self._add)
        self._test = button(tr("Send a test"), lambda: self._do(lambda service: service.notices.test()))
        self._controls = panel(row(self._url, button(tr("Add"), self._add), self._test, grow=self._url))
        title = Label(tr("Notices to a phone or a chat"), scale=1.1, bold=True)
        about = tr(
            "Get the night's summary, a task's question or a provider's outage by ntfy, Bark, Telegram, "
            "Slack, Feishu, WeCom, DingTalk and others. Only titles and counts are sent, never code."
        )
        explanation = Label(about, "muted", 0.92, wrap=True)
        self.setLayout(column(title, explanation, self._addresses, self._controls, self._problem, margin=16))
        hub.call(self, lambda service: service.notices.addresses(), self._show, self._refused)

    def _add(self) -> None:
        url = self._url.text()
        self._do(lambda service: service.notices.add(url), then=self._url.clear)

    def _do(
        self,
        work: Callable[[Service], Awaitable[list[AddressView]]],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        def done(addresses: list[AddressView]) -> None:
            self._show(addresses)
            then()

        self._controls.setEnabled(False)
        self._problem.clear()
        self._hub.call(self, work, done, self._refused)

    def _show(self, addresses: list[AddressView]) -> None:
        self._controls.setEnabled(True)
        self._test.setEnabled(bool(addresses))
        replace_widgets(self._addresses, *map(self._line, addresses))

    def _refused(self, error: NightshiftError) -> None:
        self._controls.setEnabled(True)
        self._problem.complain(error)

    def _line(self, address: AddressView) -> QWidget:
        tone = {None: "", "ok": "good"}.get(address["outcome"], "bad")
        words = Label(f"{address['id']}  {address_in_words(address)}", tone, wrap=True)
        remove = button(tr("Remove"), lambda: self._do(lambda service: service.notices.remove(address["id"])))
        remove.setEnabled(address["source"] == "keyring")
        return panel(row(words, remove, grow=words))
