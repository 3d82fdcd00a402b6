"""What the start and the end of an attempt do to a task."""

from dataclasses import asdict, dataclass, replace

from nightshift_desktop.pricing.estimates import converted
from nightshift_desktop.store.tables import from_pico, to_pico
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.lifecycle.steps import back_in_line, halted
from nightshift_desktop.tasks.lifecycle.undoing import work_undone
from nightshift_desktop.tasks.outages import WAITED_OUT
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.results import Tally, result_of, tally_of
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import WAITING, Status
from nightshift_desktop.tasks.transitions import RETRIED, STOPS_PROVIDER, Move, RetryRules, move_after

_NOTED_AS_ERRORS = frozenset({*RETRIED, *WAITED_OUT, Outcome.CONVERSATION_BUSY})


@dataclass(frozen=True)
class Leftover:
    """What an attempt left where it worked."""

    has_changes: bool
    rolled_back: bool = False
    """Its work was undone because it failed, as the contract asks."""
    left_open: bool = False
    """Its last snapshot could not be taken."""
    tally: Tally | None = None
    """Of work in place that has stopped, if it can be counted."""


@dataclass(frozen=True)
class Closing:
    """Everything that is known of an attempt when it is over."""

    attempt_id: str
    ending: Ending
    leftover: Leftover | None = None
    """None if it never began to work."""
    run_s: float = 0
    key_digest: str = ""
    """Of the key that it used."""
    converses: bool = True
    """Whether its answer is an agent's word, and not a script's output."""


def claimed(task: TaskState, attempt_id: str, now: float, currency: str) -> TaskState:
    """A queued task starts. Until its first request, it follows the currency of the settings."""
    if not task.requests and currency != task.currency:
        # The user never chose this number, and ¥35 must not become $35.
        default = task.default_budget
        default = default and from_pico(converted(to_pico(default), task.currency, currency))
        task = replace(task, currency=currency, default_budget=default)
    return replace(
        task,
        status=Status.RUNNING,
        attempt_id=attempt_id,
        outcome=None,
        detail="",
        next_retry_at=None,
        started_at=task.started_at or now,
        rolled_back=False,
    )


def pause_lifted(task: TaskState, paused_as: str | None) -> TaskState:
    """What paused it is over. If the user has since given an order, that stands."""
    if task.status == Status.PAUSED and task.outcome == paused_as:
        return back_in_line(task)
    return task


def next_move(task: TaskState, ending: Ending, rules: RetryRules, now: float, chance: float) -> Move:
    busy_for_s = now - (task.busy_since or now)
    return move_after(ending, task.retries, rules, chance, busy_for_s)


def ended(task: TaskState, closing: Closing, move: Move, now: float, tail_position: float) -> TaskState:
    """Ends an attempt. If it no longer holds the task, the user's order stands."""
    if closing.leftover and closing.leftover.left_open:
        task = replace(task, left_open_at=now)
    if closing.leftover and closing.leftover.tally:
        task = replace(task, tally=asdict(closing.leftover.tally))
    if task.attempt_id != closing.attempt_id:
        return _ended_late(task, closing)
    task = replace(task, run_s=task.run_s + closing.run_s)
    task = _with_leftover(task, closing.leftover)
    task = _with_trouble_noted(task, closing, move, now)
    if move.to_tail:
        task = replace(task, position=tail_position)
    task = _moved(task, closing.ending, move, now)
    if task.status == Status.PAUSED and closing.leftover and task.branch is None:
        task = replace(task, keeps_folder=True)
    if task.status == Status.DONE:
        task = _with_result(task, closing)
    return task


def _with_result(task: TaskState, closing: Closing) -> TaskState:
    tally = tally_of(task)
    # Without a last snapshot, nothing shows that it changed nothing.
    is_unknown = tally is None or (closing.leftover is not None and closing.leftover.left_open)
    has_other_work = task.branch is not None and task.branch.has_other_work
    has_changed_files = tally is not None and tally.files > 0
    if has_other_work and not has_changed_files and task.verdict == "passed":
        # Its checks saw only the base, since nothing that it made is in a commit.
        task = replace(task, verdict="unverified", evidence=None)
    has_changes = is_unknown or has_other_work or has_changed_files
    return replace(task, result=result_of(task.answer if closing.converses else "", has_changes))


def _ended_late(task: TaskState, closing: Closing) -> TaskState:
    if task.status == Status.CANCELLED:
        return replace(task, run_s=task.run_s + closing.run_s)
    if closing.leftover:
        return replace(task, keeps_folder=closing.leftover.has_changes and task.branch is None)
    return task


def _with_leftover(task: TaskState, leftover: Leftover | None) -> TaskState:
    if leftover is None:
        return task
    if leftover.rolled_back:
        task = work_undone(task)
    return replace(task, keeps_folder=leftover.has_changes and task.branch is None)


def _with_trouble_noted(task: TaskState, closing: Closing, move: Move, now: float) -> TaskState:
    ending = closing.ending
    is_busy = ending.outcome is Outcome.CONVERSATION_BUSY
    task = replace(task, busy_since=(task.busy_since or now) if is_busy else None)
    if move.spends_retry:
        task = replace(task, retries=task.retries + 1)
    if move.status in (Status.FAILED, Status.BLOCKED) or ending.outcome in _NOTED_AS_ERRORS:
        task = replace(task, last_error=ending.detail or explain(ending.outcome))
    if ending.outcome in STOPS_PROVIDER:
        task = replace(task, refused_key=closing.key_digest)
    return task


def _moved(task: TaskState, ending: Ending, move: Move, now: float) -> TaskState:
    if move.status in WAITING and task.pause_wanted:
        return halted(task, Status.PAUSED, Ending(Outcome.PAUSED_BY_HAND), now)
    resumed_while_stopping = ending.outcome is Outcome.PAUSED_BY_HAND
    if move.status is not Status.QUEUED and not resumed_while_stopping:
        return halted(task, move.status, ending, now)
    return replace(
        task,
        status=Status.QUEUED,
        attempt_id=None,
        outcome=ending.outcome,
        detail=ending.detail,
        next_retry_at=now + move.delay_s if move.delay_s else None,
        run_now_at=None,
    )
