"""What a user can do to a task, a held request or the queue. Each is one transaction."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlmodel import Session, col, delete, update

from nightshift_desktop.contract.file import with_flags
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.engine.core import QUEUE_PAUSED_AT, Core
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.intake import terms_entry
from nightshift_desktop.engine.settlement import ROLLED_BACK, journal_ending, stop
from nightshift_desktop.engine.waiting import Situation, daily_budget_spent
from nightshift_desktop.errors import BadInput, Forbidden, WrongState
from nightshift_desktop.gate.calls import Act, Call
from nightshift_desktop.language import tr
from nightshift_desktop.store.queries import find_task, tail_position, tasks_in
from nightshift_desktop.store.tables import Entry, Task
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.states import ALLOWED_IN, WAITING, Control, Status
from nightshift_desktop.text import checked_prompt
from nightshift_desktop.wording import status_name

_FOR_EVER_S = 86_400
_EDITABLE = (
    "prompt", "message", "folder", "continues", "session_id", "agent", "provider", "model", "priority",
    "not_before", "time_limit_s", "takes_snapshots", "contract", "instructions",
)  # fmt: skip


class Controls:
    def __init__(self, core: Core) -> None:
        self._core = core

    def cancel(self, task_id: str) -> Task:
        with self._changing(task_id, Control.CANCEL) as (_, task):
            stop(task, Status.CANCELLED, Ending(Outcome.CANCELLED))
            task.refused_key = None
        journal_ending(self._core, task)
        return task

    def run_now(self, task_id: str) -> Task:
        core = self._core
        if not core.settings.queue.allow_run_now:
            raise Forbidden(tr("Run-now is switched off."), tr("Set allow_run_now = true in config.toml."))
        with self._changing(task_id, Control.RUN_NOW) as (session, task):
            if core.live.url is None:
                raise WrongState(tr("Nightshift is not running."), tr("Start it with `nightshift`."))
            if daily_budget_spent(core):
                raise WrongState(tr("The daily budget is spent. Raise daily_budget, or wait for tomorrow."))
            if Situation(core, session).wait_for_room(task):
                remedy = tr("Wait for the running task, pause it, or raise max_parallel.")
                raise WrongState(tr("There is no free slot for it."), remedy)
            task.status, task.outcome, task.run_now_at = Status.QUEUED, None, time.time()
            task.not_before = task.next_retry_at = None
        return task

    def retry(self, task_id: str, max_cost: float | None, contract: Contract | None, allow: bool) -> Task:
        with self._changing(task_id, Control.RETRY) as (session, task):
            if allow and not task.asked_for:
                raise WrongState(tr("This task has asked for nothing that could be allowed."))
            if allow:
                task.allowed, task.message_answered = task.asked_for, False
                task.message = f"The user now allows this outside the sandbox, once: {task.asked_for}"
            elif (task.status == Status.DONE and task.message_answered) or task.agent == "shell":
                task.message, task.message_answered = task.prompt, False
            elif task.outcome == Outcome.CONVERSATION_LOST:
                task.message, task.message_answered = task.prompt, False
                task.session_id, task.continues = None, False
            self._requeue(session, task, max_cost, contract)
        return task

    def reply(self, task_id: str, text: str, max_cost: float | None) -> Task:
        message = checked_prompt(text)
        with self._changing(task_id, Control.REPLY) as (session, task):
            if task.agent == "shell":
                raise BadInput(tr("A shell task has no conversation."), tr("Retry it, or add a new task."))
            if not (task.message_answered or task.requests):
                # It never got as far as hearing its prompt.
                message = f"{task.message}\n\n{message}"
            elif not task.message_answered and task.message.startswith(ROLLED_BACK):
                message = ROLLED_BACK + message
            task.message = message
            task.message_answered = False
            self._requeue(session, task, max_cost, None)
        return task

    def pause(self, task_id: str) -> Task:
        with self._changing(task_id, Control.PAUSE) as (_, task):
            if task.status == Status.RUNNING:
                task.pause_wanted = True
            else:
                stop(task, Status.PAUSED, Ending(Outcome.PAUSED_BY_HAND))
        return task

    def resume(self, task_id: str) -> Task:
        core = self._core
        with self._changing(task_id, Control.RESUME) as (_, task):
            held = [call for call in core.live.held.values() if call.task_id == task.id]
            if task.status == Status.RUNNING and not (task.pause_wanted or held):
                raise _wrong_state(task, Control.RESUME)
            if task.status == Status.PAUSED:
                task.status, task.outcome = Status.QUEUED, None
            task.pause_wanted = False
            task.through_until = self._end_of_peak(task.provider)
            for call in held:
                call.by_hand = Act.SEND
        return task

    def keep(self, task_id: str) -> Task:
        with self._changing(task_id, Control.KEEP) as (_, task):
            task.keeps_folder, task.seen = False, True
        return task

    def edit(self, task_id: str, draft: Task) -> Task:
        with self._changing(task_id, Control.EDIT) as (session, task):
            _check_not_begun(task, tr("Duplicate it instead."))
            task.sqlmodel_update({name: getattr(draft, name) for name in _EDITABLE} | {"preflight": None})
            session.add(terms_entry(task))
        return task

    def withdraw(self, task_id: str) -> None:
        """Undoes adding it. Unlike cancelling, this leaves nothing in the history or the report."""
        with self._changing(task_id, Control.EDIT) as (session, task):
            _check_not_begun(task, tr("Cancel it instead."))
            session.exec(delete(Entry).where(col(Entry.run_id) == task.id))
            session.delete(task)
        folder = Path(task.folder)
        if folder.parent == self._core.home.work.resolve() and folder.name.endswith(task.id):
            with suppress(OSError):
                folder.rmdir()

    def move(self, task_id: str, before_id: str | None) -> Task:
        """It takes its new neighbour's priority, or it would not stay where it was put."""
        with self._changing(task_id, Control.EDIT) as (session, task):
            others = [other for other in tasks_in(session, WAITING) if other.id != task.id]
            before = find_task(session, before_id) if before_id else None
            if before is None:
                task.priority = min(other.priority for other in (task, *others))
                task.position = tail_position(session)
            elif before.id != task.id:
                task.priority, place = before.priority, before.position
                session.exec(
                    update(Task).where(col(Task.position) >= place).values(position=Task.position + 1)
                )
                task.position = place
        return task

    def pause_queue(self) -> None:
        self._set_queue_pause(time.time())

    def resume_queue(self) -> None:
        """Lets nothing through at peak: that takes a word about one task or client."""
        core = self._core
        with core.database.writing() as session:
            for task in tasks_in(session, [Status.PAUSED]) if not core.settings.gate.auto_resume else ():
                if task.outcome == Outcome.PAUSED_FOR_PEAK:
                    task.status, task.outcome = Status.QUEUED, None
        for call in core.live.held.values():
            if call.by_hand is None and self._end_of_peak(call.provider) is None:
                call.by_hand = Act.SEND
        self._set_queue_pause(None)

    def decide(self, call: Call, act: Act) -> None:
        call.by_hand = act
        if act is Act.SEND and (until := self._end_of_peak(call.provider)):
            self._core.live.clients_let_through[call.client] = until
        self._core.events.emit(Topic.QUEUE)

    @contextmanager
    def _changing(self, task_id: str, control: Control) -> Iterator[tuple[Session, Task]]:
        with self._core.database.writing() as session:
            task = find_task(session, task_id)
            if task.status not in ALLOWED_IN[control]:
                raise _wrong_state(task, control)
            yield session, task
        self._core.events.emit(Topic.TASK, task.id)

    def _requeue(
        self, session: Session, task: Task, max_cost: float | None, contract: Contract | None
    ) -> None:
        if max_cost is not None or contract is not None:
            terms = with_flags(contract or Contract.model_validate(task.contract), max_cost=max_cost)
            task.contract = terms.model_dump(mode="json")
            session.add(terms_entry(task))
        if task.refused_key:
            session.exec(update(Task).where(col(Task.provider) == task.provider).values(refused_key=None))
        task.sqlmodel_update(dict.fromkeys(("retries", "continuations", "repairs", "run_s"), 0))
        task.sqlmodel_update(dict.fromkeys(("outcome", "ended_at", "last_error", "refused_key", "preflight")))
        task.status, task.detail, task.seen, task.asked_for = Status.QUEUED, "", False, None

    def _set_queue_pause(self, at: float | None) -> None:
        self._core.database.set_mark(QUEUE_PAUSED_AT, at)
        self._core.queue_paused_at = at
        self._core.events.emit(Topic.QUEUE)

    def _end_of_peak(self, provider_name: str) -> float | None:
        settings, now = self._core.settings, time.time()
        provider = settings.all_providers.get(provider_name)
        opening = provider.tariff.opens_at(now, settings.gate.margin_s) if provider else now
        return None if opening == now else opening or now + _FOR_EVER_S


def _check_not_begun(task: Task, remedy: str) -> None:
    if task.started_at is not None:
        raise WrongState(tr("Task {id} has already begun.").format(id=task.id), remedy)


def _wrong_state(task: Task, control: Control) -> WrongState:
    cause = tr("Task {id} is {status}, so `{control}` does not apply to it.")
    return WrongState(cause.format(id=task.id, status=status_name(task.status), control=control))
