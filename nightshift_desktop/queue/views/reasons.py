"""Why a task stands where it does."""

from collections.abc import Callable
from dataclasses import dataclass

from nightshift_desktop.gate.calls import Call
from nightshift_desktop.pricing.own_hours import first_start
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.eligibility import QueueState, may_pay_peak, why_not_start
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.waits import FOR_A_PARENT, Wait, WaitsFor
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time

_NEEDS_THE_OTHER_DEALT_WITH = (WaitsFor.PROVIDER, WaitsFor.FOLDER_KEPT, *FOR_A_PARENT)


@dataclass(frozen=True)
class Reason:
    """A code for programs and words for people, with the time to start and the task in the way if known."""

    code: str | None = None
    words: str = ""
    starts_at: float | None = None
    waits_for: str | None = None


def outcome_in_words(outcome: str | None, detail: str) -> str:
    return explain(Outcome(outcome), detail) if outcome else ""


def reason_of(
    task: Task, queue_state: QueueState, settings: Settings, held: list[Call], title_of: Callable[[str], str]
) -> Reason:
    if task.status == Status.QUEUED:
        wait = why_not_start(task, queue_state) or Wait(WaitsFor.GAP)
        return _while_queued(task, wait, settings, title_of(wait.other) if wait.other else "")
    if task.status == Status.RUNNING:
        return _while_running(task, held)
    if task.outcome == Outcome.PAUSED_FOR_PEAK:
        return _paused_for_peak(task, queue_state)
    return Reason(task.outcome, outcome_in_words(task.outcome, task.detail))


def _while_queued(task: Task, wait: Wait, settings: Settings, other_title: str) -> Reason:
    words = wait.in_words(other_title)
    if wait.cause is WaitsFor.RETRY:
        words = f"{outcome_in_words(task.outcome, task.detail)} {words}".strip()
    waits_for = wait.other if wait.cause in _NEEDS_THE_OTHER_DEALT_WITH else None
    return Reason(wait.cause, words, _start_of(task, wait, settings), waits_for)


def _start_of(task: Task, wait: Wait, settings: Settings) -> float | None:
    """The first moment after the wait that is off-peak, and in the user's hours."""
    provider = settings.all_providers.get(task.provider)
    if wait.until is None or provider is None:
        return wait.until
    if wait.cause is WaitsFor.OFF_PEAK or may_pay_peak(task, wait.until):
        return wait.until
    return first_start(
        provider.tariff.for_model(task.model), settings.queue.own_hours, wait.until, settings.gate.margin_s
    )


def _while_running(task: Task, held: list[Call]) -> Reason:
    for call in held:
        if call.task_id == task.id and call.decision:
            return Reason("held", call.decision.message)
    return Reason("pausing", tr("Pausing at its next step.")) if task.pause_wanted else Reason()


def _paused_for_peak(task: Task, queue_state: QueueState) -> Reason:
    opening = queue_state.opening(task.provider, task.model)
    if opening and queue_state.resumes_by_itself:
        words = tr("Paused for the peak, until {time}.").format(time=local_time(opening))
        return Reason(task.outcome, words, opening)
    return Reason(task.outcome, tr("Paused for the peak, until you resume it."))
