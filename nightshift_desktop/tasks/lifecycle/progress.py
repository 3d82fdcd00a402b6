"""What an attempt finds out while it holds a task. None of it changes the task's status."""

from dataclasses import asdict, replace
from typing import Any

from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.lifecycle.steps import message_noted, with_message
from nightshift_desktop.tasks.results import is_doubtful
from nightshift_desktop.tasks.second_opinion import (
    Opinion,
    OpinionState,
    before_more_work,
    findings_for_author,
)
from nightshift_desktop.tasks.state import TaskState


def preflight_done(task: TaskState, result: dict[str, Any]) -> TaskState:
    return replace(task, preflight=result)


def work_began(task: TaskState) -> TaskState:
    """Clears the verdict, which says nothing of the work that follows."""
    return replace(
        task, verdict=None, evidence=None, left_open_at=None, opinion=before_more_work(task.opinion)
    )


def conversation_opened(task: TaskState, session_id: str | None) -> TaskState:
    return replace(task, session_id=session_id)


def message_sent(task: TaskState) -> TaskState:
    return message_noted(task, sent=True)


def heard(task: TaskState) -> TaskState:
    """Records that the model has answered the message, and so has heard the notes that came with it."""
    return message_noted(task, answered=True, rollback_untold=False, terms_untold=False)


def answered(task: TaskState, answer: str, seen_by_gate: bool = True) -> TaskState:
    unmetered = task.unmetered or not seen_by_gate
    return replace(heard(task), answer=answer, answers=task.answers + 1, unmetered=unmetered)


def commit_message_proposed(task: TaskState, message: str) -> TaskState:
    return replace(task, branch=replace(branch_of(task), next_message=message))


def briefed(task: TaskState, guidance: list[dict[str, Any]]) -> TaskState:
    return replace(task, guidance=guidance)


def answer_prefaced(task: TaskState, preface: str) -> TaskState:
    return replace(task, answer=f"{preface}\n\n{task.answer}")


def retries_restored(task: TaskState) -> TaskState:
    """Resets the retries of a task that has got further since it last failed."""
    return replace(task, retries=0)


def continued(task: TaskState) -> TaskState:
    return replace(task, continuations=task.continuations + 1)


def judged(task: TaskState, verdict: str, evidence: dict[str, Any] | None = None) -> TaskState:
    """Records the verdict and the evidence. Doubtful work is unverified, although its checks passed."""
    return replace(task, verdict="unverified" if is_doubtful(evidence) else verdict, evidence=evidence)


def repair_asked(task: TaskState, feedback: str) -> TaskState:
    return replace(with_message(task, MessageKind.FAILED_CHECK, feedback), repairs=task.repairs + 1)


def doubts_sent_back(task: TaskState, doubts: str) -> TaskState:
    return replace(repair_asked(task, doubts), doubts_sent=True)


def opinion_given(task: TaskState, opinion: Opinion) -> TaskState:
    """Stores a second opinion, and sends any findings to the agent. The verdict stays."""
    if opinion.state == OpinionState.FINDINGS:
        task = with_message(task, MessageKind.FINDINGS, findings_for_author(opinion))
    return replace(task, opinion=asdict(opinion))


def opinion_still_holds(task: TaskState) -> TaskState:
    return replace(task, opinion=(task.opinion or {}) | {"outdated": False})


def refused(task: TaskState) -> TaskState:
    return replace(task, was_refused=True)


def denied(task: TaskState, thing: str) -> TaskState:
    """Records a host, a local port or a path that the sandbox has refused."""
    return replace(task, denied=[*task.denied, thing], was_refused=True)
