"""What undoing a task's work, or bringing it back, does to the task."""

from dataclasses import replace

from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.lifecycle.steps import with_message
from nightshift_desktop.tasks.messages import ROLLED_BACK, WRITTEN_BY_USER, MessageKind
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED


def work_undone(task: TaskState) -> TaskState:
    """Notes that the work was rolled back. The prompt is sent again, unless a reply is waiting."""
    user_waits = task.message_kind in WRITTEN_BY_USER and not task.message_answered
    if not user_waits:
        # 0.1.0 stored the note with the message, and programs read it there.
        note = ROLLED_BACK if task.session_id else ""
        task = with_message(task, MessageKind.PROMPT_AGAIN, note + task.prompt)
    return replace(task, keeps_folder=False, rolled_back=True, rollback_untold=task.session_id is not None)


def work_remains(task: TaskState) -> TaskState:
    """Notes that the folder holds the task's work, perhaps again, so its prompt need not be repeated."""
    if task.rollback_untold and task.message_kind == MessageKind.PROMPT_AGAIN:
        task = replace(task, message=task.prompt, message_answered=True)
    return replace(task, keeps_folder=False, rollback_untold=False)


def rolled_back_by_user(task: TaskState, to_start: bool, remains: bool) -> TaskState:
    """Notes the user's rollback, after which the task holds no other back."""
    task = work_remains(task) if remains else work_undone(task)
    rolled_back = to_start or not remains
    review = Review.DISCARDED if rolled_back and task.status in STOPPED else Review.PENDING
    return replace(task, seen=True, rolled_back=rolled_back, left_open_at=None, review=review)


def last_snapshot_taken(task: TaskState) -> TaskState:
    return replace(task, left_open_at=None)
