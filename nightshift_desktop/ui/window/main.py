"""The window itself: which page is in sight, and keeping it up to date for as long as it is."""

import gc
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QScrollArea, QTabWidget, QWidget

from nightshift_desktop.api_types import State
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.text.language import current_language, tr
from nightshift_desktop.ui.drops import DropReceiver
from nightshift_desktop.ui.icons import app_icon
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.window.body import Body
from nightshift_desktop.ui.window.gate import GatePage
from nightshift_desktop.ui.window.hub import Hub, Offer, Page
from nightshift_desktop.ui.window.morning.page import MorningPage
from nightshift_desktop.ui.window.queue.page import QueuePage
from nightshift_desktop.ui.window.reports.page import ReportsPage
from nightshift_desktop.ui.window.routines import RoutinesPage
from nightshift_desktop.ui.window.settings.page import SettingsPage
from nightshift_desktop.ui.window.task.page import TaskPage
from nightshift_desktop.ui.window.welcome import WelcomePage

SomePage = TypeVar("SomePage", bound=Page)

# A locked keyring may take any time to say whether this is the first run.
_KEYRING_PATIENCE_MS = 1500
# The title bar comes on top of the size that is asked for.
_TITLE_BAR = QSize(0, 40)
_PAGES: dict[str, type[Page]] = {
    "queue": QueuePage,
    "morning": MorningPage,
    "reports": ReportsPage,
    "gate": GatePage,
    "settings": SettingsPage,
    "routines": RoutinesPage,
}


@cache
def _shorten_collections() -> None:
    # A full collection would walk every imported module, and hold the window for 200 ms or more.
    gc.freeze()


class MainWindow(QMainWindow):
    """The main window.

    Build it after the link has started. The `show_…` methods turn the page and bring it forward.
    """

    dropped = Signal(object)  # DroppedText or DroppedFolder
    demo_requested = Signal()
    closed = Signal()

    def __init__(self, link: EngineLink, demo: bool = False) -> None:
        super().__init__()
        _shorten_collections()
        self._link = link
        self._demo = demo
        self._in_sight = False
        self._hub = hub = Hub(link, self)
        self._clock = QTimer(self, interval=1000, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        # A running row shows its current step, which only someone who is looking needs to know.
        self._next_step = QTimer(self, interval=500, singleShot=True)
        self._next_step.timeout.connect(link.refresh)
        self.setWindowIcon(app_icon())
        room = self.screen().availableSize() - _TITLE_BAR
        self.resize(room.boundedTo(QSize(1240, 800)))
        self.setMinimumSize(680, 480)
        self._came_from: type[Page] = QueuePage
        self._install(Body(hub, demo))
        self._turn_to(QueuePage)

        hub.told.connect(self._tell)
        hub.offered.connect(lambda offer: self.body.tell(offer))
        hub.page_wanted.connect(lambda name: self._turn_to(_PAGES[name]))
        hub.task_wanted.connect(self.show_task)
        hub.back_wanted.connect(lambda: self._turn_to(self._came_from))
        hub.composer_wanted.connect(self.compose)
        hub.edit_wanted.connect(self.edit_task)
        hub.copy_wanted.connect(lambda task_id: self._turn_to(QueuePage).composer.duplicate(task_id))
        hub.routine_wanted.connect(lambda *chore: self._turn_to(QueuePage).composer.begin_routine(*chore))
        hub.routine_edit_wanted.connect(lambda one: self._turn_to(QueuePage).composer.edit_routine(one))
        hub.demo_wanted.connect(self.demo_requested)
        link.state_changed.connect(self._follow_state)
        link.event_arrived.connect(self._follow_event)
        drops = DropReceiver(self)
        drops.dropped.connect(self.dropped)
        drops.refused.connect(self._tell)
        QShortcut(QKeySequence("Ctrl+N"), self, self.compose)
        QShortcut(QKeySequence("Ctrl+W"), self, self.close)
        if not demo:
            self.body.show_pages(False)
            hub.call(self, lambda service: service.keys.is_first_run(), self._welcome)
            QTimer.singleShot(_KEYRING_PATIENCE_MS, self, lambda: self.body.show_pages(True))

    def show_queue(self) -> None:
        self._present(QueuePage)

    def compose(self, prompt: str = "", folder: Path | str | None = None) -> None:
        self._present(QueuePage).composer.begin(prompt, folder)

    def edit_task(self, task_id: str) -> None:
        self._present(QueuePage).composer.edit(task_id)

    def show_task(self, task_id: str) -> None:
        self.body.page(TaskPage).view.choose(task_id)
        self._present(TaskPage)

    def show_morning(self) -> None:
        self._present(MorningPage)

    def show_report(self) -> None:
        """Shows the latest report."""
        self.body.page(ReportsPage).date = None
        self._present(ReportsPage)

    def show_settings(self) -> None:
        self._present(SettingsPage)

    def showEvent(self, event: QShowEvent) -> None:
        self._in_sight = True
        self._clock.start()
        if self._link.state["running"]:
            self._link.refresh()
        self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        # A minimised window gets this too, though Qt still calls it visible.
        self._in_sight = False
        self._clock.stop()
        self._next_step.stop()
        self._hub.drafts.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops = order_as_laid_out(self.body)
        if forward and stops and stops[-1].hasFocus():
            # Qt would come to the page itself first, which hands the focus back to its own first control.
            stops[0].setFocus(Qt.FocusReason.TabFocusReason)
            return True
        return super().focusNextPrevChild(forward)

    def _present(self, kind: type[SomePage]) -> SomePage:
        self._turn_to(kind)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        return self.body.page(kind)

    def _turn_to(self, kind: type[SomePage]) -> SomePage:
        self.body.message.clear()
        if kind is not TaskPage:
            self._came_from = kind
        self.body.turn_to(kind)
        self.body.current.setFocus()
        if self._in_sight:
            self._catch_up()
        return self.body.page(kind)

    def _install(self, body: Body) -> None:
        self.body = body
        self.setCentralWidget(body)
        self.setWindowTitle(tr("Nightshift (demo)") if self._demo else "Nightshift")

    def _catch_up(self) -> None:
        if self.body.language != current_language():
            body = Body(self._hub, self._demo)
            body.take_over_from(self.body)
            self._install(body)
        body = self.body
        names = {kind: name for name, kind in _PAGES.items()}
        body.sidebar.mark(names.get(self._came_from, ""))
        body.follow_state(self._link.state)
        body.header.read_tariff()
        body.current.enter()

    def _follow_state(self, state: State) -> None:
        if self._in_sight:
            self.body.follow_state(state)
            self.body.current.follow_state(state)

    def _follow_event(self, event: Event) -> None:
        if self._in_sight and event.topic is Topic.SETTINGS:
            self._catch_up()
        elif self._in_sight:
            self.body.current.follow_event(event)
            if event.topic is Topic.ACTIVITY and not self._next_step.isActive():
                self._next_step.start()

    def _tick(self) -> None:
        self.body.header.tick()
        self.body.current.tick()

    def _tell(self, message: str, tone: str = "bad") -> None:
        self.body.tell(Offer(message, tone))

    def _welcome(self, is_first_run: bool) -> None:
        page = self.body.current
        if is_first_run and isinstance(page, QueuePage) and not page.composer.prompt.toPlainText():
            self._turn_to(WelcomePage)
        self.body.show_pages(True)


def order_as_laid_out(root: QWidget) -> list[QWidget]:
    """Makes Tab visit the controls in the order of the layout, and returns those that it can visit now.

    Qt's own order is that of creation, so a control that was built again would come last.
    """
    stops = list(_stops(root))
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)
    return [stop for stop in stops if stop.isEnabled()]


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for index in range(part.count()):
            if item := part.itemAt(index):
                yield from _stops(item.widget() or item.layout())
    elif part is None or part.isHidden():
        return
    elif isinstance(part, QTabWidget):
        yield part.tabBar()
        yield from _stops(part.currentWidget())
    elif isinstance(part, QScrollArea):
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        yield from _stops(part.widget())
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    else:
        yield from _stops(part.layout())
