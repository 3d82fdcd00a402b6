"""Everything inside the window, in one language. A page is built when it is first wanted."""

from typing import Any, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from nightshift_desktop._shapes import State
from nightshift_desktop.language import current_language, tr
from nightshift_desktop.ui.window.header import Header
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.panels import Notice, column, row
from nightshift_desktop.ui.window.sidebar import Sidebar

SomePage = TypeVar("SomePage", bound=Page)


class Body(QWidget):
    def __init__(self, hub: Hub, demo: bool) -> None:
        super().__init__()
        self._hub, self.language = hub, current_language()
        self._pages: dict[type[Page], Any] = {}
        self._stack = QStackedWidget()
        self.sidebar, self.header = Sidebar(hub), Header(hub)
        self.message, self._problems, banner = Notice(closable=True), Notice(), Notice()
        notices = (banner, self._problems, self.message)
        content = column(self.header, *notices, self._stack, grow=self._stack, gap=12, margin=18)
        self.setLayout(row(self.sidebar, content, grow=content, gap=0))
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

    def follow_state(self, state: State) -> None:
        self.sidebar.follow_state(state)
        self.header.follow_state(state)
        self._problems.say("\n".join(state["problems"]), "warn")

    def take_over_from(self, earlier: "Body") -> None:
        for kind, page in earlier._pages.items():
            self.page(kind).recall(page.remember())
        self.turn_to(type(earlier.current))
