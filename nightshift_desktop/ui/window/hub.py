"""What the pages share: the way to the engine, and the ways to each other."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from nightshift_desktop.api_types import State
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.events import Event
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.window.diff.viewed import ViewedFiles
from nightshift_desktop.ui.window.drafts import Drafts

Result = TypeVar("Result")
Json = dict[str, Any]


class Offer(NamedTuple):
    """A message, with a button if something can be done about it."""

    message: str
    tone: str
    button: str = ""
    act: Callable[[], object] | None = None


class Hub(QObject):
    """Carries a page's calls to the engine, and its requests to other pages."""

    told = Signal(str, str)  # A message and its tone
    offered = Signal(object)  # An Offer
    page_wanted = Signal(str)
    task_wanted = Signal(str)
    back_wanted = Signal()
    composer_wanted = Signal()
    edit_wanted = Signal(str)
    copy_wanted = Signal(str)
    routine_wanted = Signal(str, str)  # A prompt, and how often
    routine_edit_wanted = Signal(object)  # RoutineView
    demo_wanted = Signal()

    def __init__(self, link: EngineLink, window: QWidget) -> None:
        super().__init__(window)
        self.link = link
        self.window = window
        self.drafts = Drafts(link.home.drafts, self)
        self.drafts.not_saved.connect(self.complain)
        self.viewed_files = ViewedFiles(link.home.viewed_files)

    def call(
        self,
        owner: QObject,
        work: Callable[[Service], Awaitable[Result]],
        on_done: Callable[[Result], object] | None = None,
        on_error: Callable[[NightshiftError], object] | None = None,
    ) -> None:
        """Calls the engine.

        An answer is dropped if `owner` has gone meanwhile. An error is then shown by the window.
        """

        def done(result: Result) -> None:
            if on_done and isValid(owner):
                on_done(result)

        def failed(error: NightshiftError) -> None:
            (on_error if on_error and isValid(owner) else self.complain)(error)

        self.link.call(work, done, failed)

    def complain(self, error: NightshiftError) -> None:
        """Shows an error in the window. Any thread may call this."""
        if isValid(self):
            self.told.emit(str(error), "bad")


class Page(QWidget):
    """One page of the window. Only the page in sight is told of changes."""

    shows_tariff = True
    """False for a page that needs the header's room."""

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub

    def enter(self) -> None:
        """Called when the page comes into sight. It may have missed any number of changes."""
        self.follow_state(self.hub.link.state)

    def follow_state(self, state: State) -> None:
        pass

    def follow_event(self, event: Event) -> None:
        pass

    def tick(self) -> None:
        """Called once a second."""

    def remember(self) -> Any:
        """What the user would miss if the page were built again, as it is for a new language."""

    def recall(self, memory: Any) -> None:
        pass
