"""`Views`, and the views that took the `Core`."""

from sqlmodel import Session

from nightshift_desktop._compat.core import Core
from nightshift_desktop._shapes import OpenRun, State, TariffView, TaskDetails, TaskView
from nightshift_desktop.engine._views.others import open_run_view, tariff_view
from nightshift_desktop.engine._views.overview import HISTORY_SHOWN
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import FolderRun, Task


class Views:
    """One consistent look at the queue."""

    def __init__(self, core: Core, session: Session) -> None:
        self._overview = core.parts.overview
        self._views = self._overview.views_in(session)

    def state(self, history: int | None = HISTORY_SHOWN) -> State:
        return self._overview.state_in(self._views, history)

    def task(self, task: Task) -> TaskView:
        return self._views.task(task)

    def task_in_full(self, task: Task) -> TaskDetails:
        return self._views.task_in_full(task)


def open_run_json(core: Core, run: FolderRun) -> OpenRun:
    return open_run_view(core.database, run, core.settings.currency)


def tariff_json(core: Core, provider: Provider, at: float | None = None, currency: str = "") -> TariffView:
    return tariff_view(provider, currency or core.settings.currency, core.live.url, at)
