"""The morning's inbox."""

from sqlmodel import col, select

from nightshift_desktop.api_types import Morning, TogetherView
from nightshift_desktop.providers.ledger import Estimated
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.queue.views.tasks import TaskViews, needs_attention
from nightshift_desktop.store.tables import Task, from_pico
from nightshift_desktop.tasks.queries import UNREVIEWED, tasks_in
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import STOPPED, WAITING, Status


def morning_of(overview: Overview, together: list[TogetherView]) -> Morning:
    """Lists what is not reviewed, with the tasks that were sent back, and what has not run. Blocks."""
    with overview.look() as views:
        return _morning(views, together)


def _morning(views: TaskViews, together: list[TogetherView]) -> Morning:
    currency = views.settings.currency
    begun = views.session.exec(select(Task).where(*UNREVIEWED).order_by(col(Task.created_at)))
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


def _urgency(task: Task) -> tuple[bool, bool, bool]:
    is_question = task.status == Status.DONE and task.result == TaskResult.QUESTION
    return not is_question, not needs_attention(task), task.status not in STOPPED
