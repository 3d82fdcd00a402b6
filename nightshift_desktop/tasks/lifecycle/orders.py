"""What the user's orders do to a task. Each raises WrongState if it does not apply."""

from dataclasses import replace
from typing import Any

from nightshift_desktop.errors import WrongState
from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.labels import status_name
from nightshift_desktop.tasks.lifecycle.steps import back_in_line, halted, message_noted, with_message
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import ALLOWED_IN, WAITING, Control, Status
from nightshift_desktop.text.language import tr


def require(task: TaskState, control: Control) -> None:
    if task.status not in ALLOWED_IN[control]:
        raise _does_not_apply(task, control)


def require_not_begun(task: TaskState, remedy: str) -> None:
    require(task, Control.EDIT)
    if task.started_at is not None:
        raise WrongState(tr("Task {id} has already begun.").format(id=task.id), remedy)


def cancel(task: TaskState, now: float) -> TaskState:
    """Cancels the task. An attempt under way loses it at once, and winds down by itself."""
    require(task, Control.CANCEL)
    task = halted(task, Status.CANCELLED, Ending(Outcome.CANCELLED), now)
    if task.branch is not None and task.branch.landed_commit:
        # It was sent back after it had landed, and has not begun again, so there is nothing new to decide.
        task = replace(task, review=Review.ACCEPTED)
    has_nothing_to_review = task.started_at is None
    return replace(task, refused_key=None, review=Review.DISCARDED if has_nothing_to_review else task.review)


def pause(task: TaskState, now: float) -> TaskState:
    require(task, Control.PAUSE)
    if task.status == Status.RUNNING:
        return replace(task, pause_wanted=True)
    return halted(task, Status.PAUSED, Ending(Outcome.PAUSED_BY_HAND), now)


def resume(task: TaskState, peak_ends_at: float | None, is_held: bool) -> TaskState:
    """Resumes the task. At peak, this lets it through for the rest of that peak."""
    require(task, Control.RESUME)
    if task.status == Status.PAUSED:
        task = back_in_line(task)
    elif not (task.pause_wanted or is_held):
        raise _does_not_apply(task, Control.RESUME)
    return replace(task, pause_wanted=False, through_until=peak_ends_at)


def run_now(task: TaskState, now: float, peak_ends_at: float | None) -> TaskState:
    """Lets the task start at once. That covers its next attempt and the current peak, and no more."""
    require(task, Control.RUN_NOW)
    return replace(
        back_in_line(task), run_now_at=now, through_until=peak_ends_at, not_before=None, next_retry_at=None
    )


def retry(task: TaskState, converses: bool, allow: bool = False) -> TaskState:
    require(task, Control.RETRY)
    if allow:
        task = _with_denied_opened(task)
    if allow and converses and task.message.answered:
        text = f"The user has now allowed this in the sandbox: {', '.join(task.denied)}. Go on with the task."
        task = with_message(task, MessageKind.PERMISSION, text)
    elif not converses or (task.status == Status.DONE and task.message.answered):
        task = with_message(task, MessageKind.PROMPT_AGAIN, task.prompt)
    elif task.outcome == Outcome.CONVERSATION_LOST:
        task = _in_a_new_conversation(task)
    return replace(_queued_afresh(task), was_retried=True)


def reply(task: TaskState, text: str) -> TaskState:
    """Queues the task with a reply, after any words of the user's that never reached the model."""
    if task.status in WAITING and task.last_look is not None:
        return _with_reply_added(task, text)
    require(task, Control.REPLY)
    reached_model = task.message.sent or task.message.answered
    if task.message.is_the_users and not reached_model:
        task = with_message(task, MessageKind(task.message.kind), f"{task.message.text}\n\n{text}")
    else:
        task = with_message(task, MessageKind.REPLY, text)
    return _queued_afresh(task)


def change_terms(task: TaskState, contract: dict[str, Any], concerns_agent: bool) -> TaskState:
    """Replaces the contract. With `concerns_agent`, the agent is told of the new terms."""
    if contract["acceptance"] != task.contract["acceptance"]:
        task = _unchecked(task)
    if concerns_agent:
        task = message_noted(task, terms_untold=True)
    return replace(task, contract=contract)


def keep(task: TaskState) -> TaskState:
    require(task, Control.KEEP)
    # Only accepting lands a branch.
    review = Review.ACCEPTED if task.branch is None and not task.rolled_back else task.review
    return replace(task, keeps_folder=False, seen=True, review=review)


def require_not_running(task: TaskState) -> None:
    if task.status == Status.RUNNING:
        raise WrongState(tr("Task {id} is running.").format(id=task.id), tr("Pause or cancel it first."))


def _with_reply_added(task: TaskState, text: str) -> TaskState:
    """Adds to the message of a task that was sent back and waits. It keeps its place, or stays paused."""
    if task.branch and task.branch.update_under_way:
        # The reply's work will be mixed with the update's, so going back would lose it.
        task = replace(task, branch=replace(task.branch, updates=[]))
    if task.message.answered or task.message.kind == MessageKind.PROMPT_AGAIN:
        return with_message(task, MessageKind.REPLY, text)
    kind = MessageKind.PROMPT if task.message.kind == MessageKind.PROMPT else MessageKind.REPLY
    return with_message(task, kind, f"{task.message.text}\n\n{text}")


def _unchecked(task: TaskState) -> TaskState:
    """Takes away a verdict that other checks gave."""
    branch = task.branch and replace(task.branch, checked_tree=None)
    return replace(task, branch=branch, verdict=task.verdict and "unverified", evidence=None)


def _with_denied_opened(task: TaskState) -> TaskState:
    if not task.denied:
        raise WrongState(tr("The sandbox has not refused this task anything that can be allowed."))
    return replace(task, opened=list(dict.fromkeys([*task.opened, *task.denied])))


def _in_a_new_conversation(task: TaskState) -> TaskState:
    unanswered = not task.message.answered
    if unanswered and task.message.kind == MessageKind.REPLY:
        text = f"{task.prompt}\n\n{task.message.text}"
    elif unanswered and task.message.kind == MessageKind.PROMPT:
        text = task.message.text
    else:
        text = task.prompt
    task = with_message(task, MessageKind.PROMPT, text)
    return replace(message_noted(task, rollback_untold=False), session_id=None, continues=False)


def _queued_afresh(task: TaskState) -> TaskState:
    if task.branch and task.branch.is_updated_unasked:
        # The user goes on from the night's update, so it is no longer taken back if it fails.
        task = replace(task, branch=replace(task.branch, updates=task.branch.with_last_update(by="user")))
    if task.branch:
        task = replace(task, branch=replace(task.branch, was_undone=False))
    return replace(
        back_in_line(task),
        detail="",
        ended_at=None,
        last_error=None,
        seen=False,
        review=Review.PENDING,
        preflight=None,
        refused_key=None,
        denied=[],
        retries=0,
        continuations=0,
        repairs=0,
        doubts_sent=False,
        run_s=0,
        earlier_run_s=task.earlier_run_s + task.run_s,
        result=None,
        was_refused=False,
        last_look=_look_at(task),
    )


def _look_at(task: TaskState) -> dict[str, Any] | None:
    """When the task last stopped, and its commit then, from which to show what is new."""
    if task.started_at is None:
        return None
    return {"at": task.ended_at, "commit": task.branch and task.branch.tip}


def _does_not_apply(task: TaskState, control: Control) -> WrongState:
    cause = tr("Task {id} is {status}, so `{control}` does not apply to it.")
    return WrongState(cause.format(id=task.id, status=status_name(task.status), control=control))
