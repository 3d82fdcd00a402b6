"""The queue at one moment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import (
    ActivityStep,
    MessageView,
    OpenRun,
    ReportSummary,
    State,
    TaskDetails,
    TaskView,
)
from nightshift_desktop.api_types.reports import report_summary
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.contract.journal import refusal_reasons
from nightshift_desktop.gate.billing import Billing
from nightshift_desktop.gate.holds import Holds
from nightshift_desktop.gate.views import held_view, provider_states
from nightshift_desktop.home import Home
from nightshift_desktop.queue.journal_entries import thread_of
from nightshift_desktop.queue.reader import QueueReader
from nightshift_desktop.queue.views.tasks import TaskViews
from nightshift_desktop.runtime.problems import Problems
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Report, from_pico
from nightshift_desktop.tasks.queries import count_to_review, find_task, latest_finished, tasks_in
from nightshift_desktop.tasks.status import WAITING, Status
from nightshift_desktop.tasks.step_log import StepLog, read_steps, steps_file
from nightshift_desktop.text.language import Translatable
from nightshift_desktop.text.stored import translated
from nightshift_desktop.workspaces.folder_runs import FolderRuns, open_run_view

HISTORY_SHOWN = 50


@dataclass
class Overview:
    """Reads the database and the owners of what is in memory. Every call blocks."""

    _home: Home
    _config: ConfigFile
    _database: Database
    _queue_reader: QueueReader
    _holds: Holds
    _billing: Billing
    _problems: Problems
    _folder_runs: FolderRuns
    _step_logs: Callable[[], dict[str, StepLog]]

    def views_in(self, session: Session) -> TaskViews:
        queue_state = self._queue_reader.queue_state(session)
        views = TaskViews(self._home, self._config.settings, session, queue_state, self._holds.shown())
        views.current_steps = {task_id: log.current for task_id, log in self._step_logs().items()}
        return views

    @contextmanager
    def look(self) -> Iterator[TaskViews]:
        with self._database.reading() as session:
            yield self.views_in(session)

    def task(self, task_id: str) -> TaskDetails:
        with self.look() as views:
            return views.task_in_full(find_task(views.session, task_id))

    def steps(self, task_id: str) -> list[ActivityStep]:
        with self._database.reading() as session:
            task_id = find_task(session, task_id).id
            reasons = refusal_reasons(session, task_id)
        # The log has a refusal's English, and the journal its template.
        with_template = {reason: reason for reason in reasons}
        live = self._step_logs().get(task_id)
        steps = read_steps(steps_file(self._home.activity(task_id)), live.attempt if live else None)

        def in_users_language(english: str) -> str:
            return translated(with_template.get(english) or Translatable(english, english, {}))

        return [
            {**step, "output": in_users_language(step["output"])} if step["kind"] == "refusal" else step
            for step in steps
        ]

    def tasks(self, task_ids: list[str]) -> list[TaskDetails]:
        with self.look() as views:
            return [views.task_in_full(find_task(views.session, task_id)) for task_id in task_ids]

    def tries(self, task_id: str) -> list[TaskView]:
        with self.look() as views:
            task = find_task(views.session, task_id)
            return [views.task(one) for one in views.tries_of(task)]

    def thread(self, task_id: str) -> list[MessageView]:
        with self._database.reading() as session:
            return thread_of(session, find_task(session, task_id))

    def state(self, history: int | None = HISTORY_SHOWN, cwd: str | None = None) -> State:
        """The whole queue. `history` limits the finished tasks, and `cwd` adds that folder's open run."""
        with self.look() as views:
            return self.state_in(views, history, cwd)

    def state_in(self, views: TaskViews, history: int | None, cwd: str | None = None) -> State:
        settings = self._config.settings
        session = views.session
        queue_state = views.queue_state
        phase = settings.provider().tariff.phase(queue_state.now)
        stopped = tasks_in(session, [Status.BLOCKED]) + latest_finished(session, history)
        return {
            "now": ms(queue_state.now),
            "window": phase.window,
            "reason": phase.why,
            "nextTransitionAt": ms(phase.until),
            "appRunning": queue_state.app_running,
            "paused": queue_state.queue_paused_at is not None,
            "problems": self._problems.messages(),
            "advice": self._problems.advice(),
            "toReview": count_to_review(session),
            "running": [views.task(task) for task in tasks_in(session, [Status.RUNNING])],
            "queue": [views.task(task) for task in tasks_in(session, WAITING)],
            "history": [views.task(task) for task in stopped],
            "held": [held_view(call) for call in views.held],
            "lastReport": _last_report(session),
            "currency": settings.currency,
            "spentToday": from_pico(self._billing.spent_today) if queue_state.app_running else None,
            "unpricedToday": self._billing.unpriced_today,
            "estimateToday": self._billing.estimated_today.view(),
            "providers": provider_states(settings, queue_state),
            "dailyBudget": settings.queue.daily_budget,
            "run": self._open_run(cwd) if cwd else None,
        }

    def _open_run(self, cwd: str) -> OpenRun | None:
        run = self._folder_runs.open_at(Path(cwd))
        return open_run_view(self._database, run, self._config.settings.currency) if run else None


def _last_report(session: Session) -> ReportSummary | None:
    reports = select(Report.date, Report.generated_at, Report.unread, Report.summary)
    latest = session.exec(reports.order_by(col(Report.date).desc()).limit(1)).first()
    return report_summary(*latest) if latest else None
