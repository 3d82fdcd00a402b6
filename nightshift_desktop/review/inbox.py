"""The morning's inbox, and a task's thread. Every call blocks."""

from sqlmodel import Session, col, func, select

from nightshift_desktop.api_types import MessageView, Morning, TogetherView
from nightshift_desktop.contract.journal import Kind, written
from nightshift_desktop.contract.journal_entries import MessageEntry
from nightshift_desktop.providers.ledger import Estimated
from nightshift_desktop.queue.views.tasks import TaskViews, needs_attention
from nightshift_desktop.queue.views.values import ms
from nightshift_desktop.store.tables import Entry, Task, from_pico
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.queries import tasks_in
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import STOPPED, WAITING, Status

_UNREVIEWED = (Task.review == Review.PENDING, col(Task.started_at).is_not(None))


def count_to_review(session: Session) -> int:
    return session.exec(select(func.count()).where(*_UNREVIEWED, col(Task.status).in_(STOPPED))).one()


def morning_of(views: TaskViews, together: list[TogetherView], currency: str) -> Morning:
    """A task that the user has sent back stays in the inbox while it waits and runs again."""
    begun = views.session.exec(select(Task).where(*_UNREVIEWED).order_by(col(Task.created_at)))
    tasks = sorted((task for task in begun if task.status in STOPPED or task.last_look), key=_urgency)
    listed = {task.id for task in tasks}
    not_run = [task for task in tasks_in(views.session, WAITING) if task.id not in listed]
    counted = [task for task in tasks if task.currency == currency]
    unknown = sum(task.unknown_requests + task.unmetered for task in counted)
    cost = from_pico(sum(task.cost for task in counted))
    return {
        "tasks": [views.task(task) for task in tasks],
        "notRun": [views.task(task) for task in not_run],
        "together": together,
        "cost": None if unknown else cost,
        "savedVsPeak": None if unknown else from_pico(sum(task.saved for task in counted)),
        "knownCost": cost,
        "unpricedRequests": unknown,
        "currency": currency,
        "estimate": sum(map(Estimated.of, counted), Estimated()).view(),
    }


def thread_of(session: Session, task: Task) -> list[MessageView]:
    """Of several answers in a row, as after a failed check, only the last is kept."""
    query = select(Entry).where(Entry.run_id == task.id, Entry.kind == Kind.MESSAGE).order_by(col(Entry.id))
    thread: list[MessageView] = [{"role": "prompt", "text": task.prompt, "at": ms(task.created_at)}]
    for entry in written(session.exec(query), MessageEntry):
        if entry.data["role"] == thread[-1]["role"] == "answer":
            thread.pop()
        thread.append({"role": entry.data["role"], "text": entry.data["text"], "at": ms(entry.at)})
    return thread


def _urgency(task: Task) -> tuple[bool, bool, bool]:
    is_question = task.status == Status.DONE and task.result == TaskResult.QUESTION
    return not is_question, not needs_attention(task), task.status not in STOPPED
