"""Everything inside the window, in one language. A page is built when it is first wanted."""

import asyncio
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from nightshift_desktop.api_types import State
from nightshift_desktop.text.language import current_language, tr
from nightshift_desktop.ui.window.header import Header
from nightshift_desktop.ui.window.hub import Hub, Offer, Page
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import Notice, column, panel, row
from nightshift_desktop.ui.window.sidebar import Sidebar

SomePage = TypeVar("SomePage", bound=Page)

_WIDE_FROM = 1000


class ProblemsBanner(Notice):
    """Lists the app's problems.

    A dismissed problem stays away while it lasts. Advice, which stops nothing, stays away for good.
    """

    def __init__(self, hub: Hub) -> None:
        dismiss = button(tr("Dismiss"), kind="quiet")
        super().__init__(dismiss)
        self._hub = hub
        self._file = hub.link.home.root / "advice-dismissed"
        self._dismissed: set[str] = set()
        self._dismissed_advice: set[str] | None = None
        dismiss.clicked.connect(self._dismiss)
        hub.call(self, lambda _: asyncio.to_thread(self._read), self._know)

    def follow_state(self, state: State) -> None:
        self._dismissed &= set(state["problems"])
        advice = state["advice"] if self._dismissed_advice is None else self._dismissed_advice
        hidden = self._dismissed.union(advice)
        self.say("\n".join(one for one in state["problems"] if one not in hidden), "warn")

    def _know(self, advice: set[str]) -> None:
        self._dismissed_advice = advice
        self.follow_state(self._hub.link.state)

    def _dismiss(self) -> None:
        state = self._hub.link.state
        self._dismissed.update(state["problems"])
        advice = set(state["advice"]).union(self._dismissed_advice or ())
        self._know(advice)
        self._hub.call(self, lambda _: asyncio.to_thread(self._write, advice))

    def _read(self) -> set[str]:
        with suppress(OSError):
            return set(self._file.read_text(encoding="utf-8", errors="replace").split("\n\n"))
        return set()

    def _write(self, advice: set[str]) -> None:
        # If it cannot be written, the advice only comes back.
        with suppress(OSError):
            self._file.write_text("\n\n".join(advice), encoding="utf-8")


class Body(QWidget):
    """The sidebar, the header, the messages and the pages."""

    def __init__(self, hub: Hub, demo: bool) -> None:
        super().__init__()
        self._hub = hub
        self.language = current_language()
        self._pages: dict[type[Page], Any] = {}
        self._stack = QStackedWidget()
        self.sidebar = Sidebar(hub)
        self.header = Header(hub)
        self._offer = Offer("", "")
        self._offer_button = button("", self._take_offer)
        self.message = Notice(self._offer_button, closable=True)
        self._problems = ProblemsBanner(hub)
        self._budget = Label(tone="muted", scale=0.92)
        banner = Notice()
        # A message comes last, or it would move the buttons from under the pointer.
        parts = (self.header, self._budget, banner, self._problems, self._stack, self.message)
        self._content = panel(column(*parts, grow=self._stack, gap=12, margin=16))
        room = column(self._content)
        self.setLayout(row(self.sidebar, room, grow=room, gap=0))
        if demo:
            banner.say(tr("This is a demo. The model is scripted: no key, no network, no cost."), "accent")

    @property
    def current(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    def page(self, kind: type[SomePage]) -> SomePage:
        if kind not in self._pages:
            self._pages[kind] = kind(self._hub)
            self._stack.addWidget(self._pages[kind])
        page: SomePage = self._pages[kind]
        return page

    def turn_to(self, kind: type[Page]) -> None:
        self._stack.setCurrentWidget(self.page(kind))
        self.header.setVisible(kind.shows_tariff)
        self._place_budget()
        self.show_pages(True)

    def show_pages(self, shown: bool) -> None:
        """Shows the pages, which stay hidden until it is known which comes first."""
        was_hidden = self._content.isHidden()
        self._content.setVisible(shown)
        self.sidebar.setVisible(shown)
        if shown and was_hidden:
            self.current.setFocus()

    def tell(self, offer: Offer) -> None:
        self._offer = offer
        self._offer_button.setText(offer.button)
        self._offer_button.setVisible(offer.act is not None)
        self.message.say(offer.message, offer.tone)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sidebar.set_narrow(self.width() < _WIDE_FROM)
        self._place_budget()

    def follow_state(self, state: State) -> None:
        self.sidebar.follow_state(state)
        self.header.follow_state(state)
        self._place_budget()
        self._problems.follow_state(state)

    def take_over_from(self, earlier: "Body") -> None:
        for kind, page in earlier._pages.items():
            self.page(kind).recall(page.remember())
        self.turn_to(type(earlier.current))

    def _place_budget(self) -> None:
        """Puts the day's budget in the sidebar, or under the header if the sidebar is too narrow."""
        words = self.sidebar.budget.text()
        self._budget.say(words)
        self._budget.setVisible(bool(words) and self.sidebar.budget.isHidden() and not self.header.isHidden())

    def _take_offer(self) -> None:
        self.message.clear()
        if self._offer.act:
            self._offer.act()
