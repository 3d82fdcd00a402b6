"""Notifies the user of a report, a task that needs them, or a problem. A click opens what it is about."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from nightshift_desktop._shapes import ReportView, State, TaskView
from nightshift_desktop.engine.events import Event, Topic
from nightshift_desktop.language import tr
from nightshift_desktop.reports.savings import saving_of
from nightshift_desktop.system.notifications import Notifier
from nightshift_desktop.text import headline
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.tray.windows import Windows
from nightshift_desktop.wording import cost_of

# Every report has the same key, so that a night leaves one summary. A task's key is its id.
_REPORT, _PROBLEM = "report", "problem"


class Announcer(QObject):
    _clicked = Signal(str)
    _undelivered = Signal(str, str, str)

    def __init__(self, link: EngineLink, windows: Windows, icon: QSystemTrayIcon) -> None:
        super().__init__()
        self._link, self._windows, self._icon = link, windows, icon
        self._report_date: str | None = None
        self._problems_told: set[str] = set()
        self._in_balloon = _REPORT
        self._clicked.connect(self._open)
        self._undelivered.connect(self._show_balloon)
        icon.messageClicked.connect(self._open_balloon)
        self._notifier = Notifier(self._clicked.emit, self._undelivered.emit)

    def hear(self, event: Event) -> None:
        # What has gone again before it could be read needs no announcement.
        subject = event.subject or ""
        if event.topic is Topic.REPORT:
            self._link.call(lambda service: service.reports.report(subject), self._of_report, lambda _: None)
        elif event.topic is Topic.ATTENTION:
            self._link.call(lambda service: service.task(subject), self._of_task, lambda _: None)

    def follow(self, state: State) -> None:
        """Each problem is told once, since one such as sleep that cannot be held off recurs every night."""
        if news := [problem for problem in state["problems"] if problem not in self._problems_told]:
            self._problems_told.update(news)
            self._send(_PROBLEM, tr("Nightshift needs your attention"), "\n".join(news))

    def close(self) -> None:
        self._notifier.close()

    def _of_report(self, report: ReportView) -> None:
        self._report_date, counts = report["date"], report["tasks"]
        lines = [tr("Tasks done: {done} of {total}, for {cost}.").format(**counts, cost=cost_of(report))]
        if stopped := counts["failed"] + counts["blocked"]:
            lines.append(tr("{count} blocked or failed").format(count=stopped))
        self._send(_REPORT, saving_of(report), "\n".join(lines))

    def _of_task(self, task: TaskView) -> None:
        if task["needsAttention"]:
            title = tr("A task is blocked") if task["status"] == "blocked" else tr("A task has failed")
            self._send(
                task["id"], title, f"{headline(task['prompt'])}\n{headline(task['reason'] or '', 200)}"
            )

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
            window.show_report(self._report_date)
        elif key == _PROBLEM:
            window.show_queue()
        else:
            window.show_task(key)
