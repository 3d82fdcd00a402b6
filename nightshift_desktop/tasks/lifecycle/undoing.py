"""What undoing a task's work, or bringing it back, does to the task."""

from dataclasses import replace

from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.lifecycle.steps import message_noted, with_message
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED


def work_undone(task: TaskState) -> TaskState:
    """Notes that the work was rolled back. The prompt is sent again, unless a reply is waiting."""
    if task.message.answered or not task.message.is_the_users:
        task = with_message(task, MessageKind.PROMPT_AGAIN, task.prompt)
    task = message_noted(task, rollback_untold=task.session_id is not None)
    return replace(task, keeps_folder=False, rolled_back=True)


def work_remains(task: TaskState) -> TaskState:
    """Notes that the folder holds the task's work, perhaps again, so its prompt need not be repeated."""
    if task.message.rollback_untold and task.message.kind == MessageKind.PROMPT_AGAIN:
        task = message_noted(task, answered=True)
    return replace(message_noted(task, rollback_untold=False), keeps_folder=False)


def rolled_back_by_user(task: TaskState, to_start: bool, remains: bool) -> TaskState:
    """Notes the user's rollback, after which the task holds no other back."""
    task = work_remains(task) if remains else work_undone(task)
    rolled_back = to_start or not remains
    review = Review.DISCARDED if rolled_back and task.status in STOPPED else Review.PENDING
    return replace(task, seen=True, rolled_back=rolled_back, left_open_at=None, review=review)


def last_snapshot_taken(task: TaskState) -> TaskState:
    return replace(task, left_open_at=None)
