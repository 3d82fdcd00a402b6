"""Notifies the user of a night's work, a task that needs them, or a problem. A click opens it."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from nightshift_desktop.api_types import Morning, ReportView, RoutineView, State, TaskView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.pricing.words import cost_of
from nightshift_desktop.reports.savings import counts_to_tell
from nightshift_desktop.review.morning_words import morning_headline, without_declaration
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.system.notifications import Notifier
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.tray.window_opener import WindowOpener

# Every report has the same key, so that a night leaves one summary. A task's key is its id.
_REPORT, _PROBLEM = "report", "problem"


class Notifications(QObject):
    _clicked = Signal(str)
    _undelivered = Signal(str, str, str)

    def __init__(self, link: EngineLink, windows: WindowOpener, icon: QSystemTrayIcon) -> None:
        super().__init__()
        self._link = link
        self._windows = windows
        self._icon = icon
        self._ended_told: set[tuple[str, int]] = set()
        self._requests_told = ("", 0)
        self._problems_told: set[str] = set()
        self._in_balloon = _REPORT
        self._clicked.connect(self._open)
        self._undelivered.connect(self._show_balloon)
        icon.messageClicked.connect(self._open_balloon)
        self._notifier = Notifier(self._clicked.emit, self._undelivered.emit)

    def hear(self, event: Event) -> None:
        # What has gone again before it could be read needs no announcement.
        subject = event.subject or ""

        async def read_night(service: Service) -> tuple[ReportView, Morning]:
            return await service.reports.report(subject), await service.morning()

        if not self._link.settings.desktop.notifications:
            return
        if event.topic is Topic.REPORT:
            self._link.call(read_night, self._of_report, lambda _: None)
        elif event.topic is Topic.ATTENTION:
            self._link.call(lambda service: service.task(subject), self._of_task, lambda _: None)
        elif event.topic is Topic.ROUTINE:
            self._link.call(lambda service: service.routines.one(subject), self._of_routine, lambda _: None)

    def follow(self, state: State) -> None:
        """Notifies of new problems, each once, since some recur every night."""
        if news := [problem for problem in state["problems"] if problem not in self._problems_told]:
            self._problems_told.update(news)
            self._send(_PROBLEM, tr("Nightshift needs your attention"), "\n".join(news))

    def close(self) -> None:
        self._notifier.close()

    def _of_report(self, found: tuple[ReportView, Morning]) -> None:
        """Notifies of a report, if work was done since the last one."""
        report, morning = found
        ended = {(task["id"], task["endedAt"]) for task in morning["tasks"] if task["endedAt"]}
        requests = (report["date"], report["requests"] + report["outside"]["requests"])
        is_news = bool(ended - self._ended_told) or (requests[1] > 0 and requests != self._requests_told)
        self._ended_told = ended
        self._requests_told = requests
        if is_news:
            body = tr("Tasks done: {done} of {total}, for {cost}.")
            self._send(
                _REPORT,
                morning_headline(morning),
                body.format(**counts_to_tell(report), cost=cost_of(report)),
            )

    def _of_task(self, task: TaskView) -> None:
        if not task["needsAttention"]:
            return
        if task["status"] == "done":
            is_question = task["result"] == "question"
            title = tr("A task has a question") if is_question else tr("A task could not finish")
            words = without_declaration(task["answer"] or "").strip().rpartition("\n")[2]
        else:
            title = tr("A task is blocked") if task["status"] == "blocked" else tr("A task has failed")
            words = task["reason"] or ""
        self._send(task["id"], title, f"{task['title']}\n{headline(words, 200)}")

    def _of_routine(self, routine: RoutineView) -> None:
        if routine["skipped"] and routine["lastTaskId"]:
            body = f"{routine['title']}\n{routine['skipped']['reason']}"
            self._send(routine["lastTaskId"], tr("A routine was paused"), body)

    def _send(self, key: str, title: str, body: str) -> None:
        if self._link.settings.desktop.notifications:
            self._notifier.send(key, title, body)

    def _show_balloon(self, key: str, title: str, body: str) -> None:
        self._in_balloon = key
        self._icon.showMessage(title, body)

    def _open_balloon(self) -> None:
        self._open(self._in_balloon)

    def _open(self, key: str) -> None:
        window = self._windows.raised()
        if key == _REPORT:
            window.show_morning()
        elif key == _PROBLEM:
            window.show_queue()
        else:
            window.show_task(key)
