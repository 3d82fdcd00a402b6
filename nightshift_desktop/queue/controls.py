"""What a user can do to a task or to the queue."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.contract.file import with_flags
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.contract.words import with_terms
from nightshift_desktop.errors import BadInput, Forbidden, WrongState
from nightshift_desktop.gate.holds import end_of_peak
from nightshift_desktop.queue.journal_entries import message_entry
from nightshift_desktop.queue.pause import QueuePause
from nightshift_desktop.queue.reader import QueueReader
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.eligibility import why_no_room, why_not_after_parents
from nightshift_desktop.tasks.lifecycle import attempts, orders
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.queries import find_task, tasks_in
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import Control, Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import checked_prompt


@dataclass
class Controls:
    """Finds what each order needs to know, and has the store apply it. Every call blocks."""

    _config: ConfigFile
    _database: Database
    _store: TaskStore
    _agents: Agents
    _queue_reader: QueueReader
    _pause: QueuePause

    def cancel(self, task_id: str) -> Task:
        return self._store.change(task_id, lambda task: orders.cancel(task, time.time()))

    def pause(self, task_id: str) -> Task:
        return self._store.change(task_id, lambda task: orders.pause(task, time.time()))

    def keep(self, task_id: str) -> Task:
        return self._store.change(task_id, orders.keep)

    def resume(self, task_id: str, held_tasks: Collection[str | None]) -> Task:
        """Resumes a paused or held task. `held_tasks` are those with a request at the gate."""
        task = self._store.get(task_id)
        peak_ends_at = end_of_peak(self._config.settings, task.provider, time.time(), task.model)
        resumed = partial(orders.resume, peak_ends_at=peak_ends_at, is_held=task.id in held_tasks)
        return self._store.change(task.id, resumed)

    def run_now(self, task_id: str) -> Task:
        settings = self._config.settings
        if not settings.queue.allow_run_now:
            raise Forbidden(
                tr("Running a task now is switched off in the settings."),
                tr("Set allow_run_now = true in config.toml."),
            )
        with self._database.reading() as session:
            task = find_task(session, task_id)
            queue_state = self._queue_reader.queue_state(session)
        orders.require(TaskState.of(task), Control.RUN_NOW)
        if not queue_state.app_running:
            raise WrongState(tr("Nightshift is not running."), tr("Start it with `nightshift`."))
        if queue_state.daily_budget_spent:
            raise WrongState(tr("The daily budget is spent. Raise daily_budget, or wait for tomorrow."))
        if why_not_after_parents(task, queue_state):
            raise WrongState(tr("It comes after a task that is not done."), tr("Run that one first."))
        if why_no_room(task, queue_state):
            remedy = tr("Wait for the running task, pause it, or raise max_parallel.")
            raise WrongState(tr("The maximum number of tasks is already running."), remedy)
        peak_ends_at = end_of_peak(settings, task.provider, queue_state.now, task.model)
        return self._store.change(
            task.id, partial(orders.run_now, now=queue_state.now, peak_ends_at=peak_ends_at)
        )

    def retry(self, task_id: str, max_cost: float | None, contract: Contract | None, allow: bool) -> Task:
        converses = self._agents.converses(self._store.get(task_id).agent)

        def retried(task: TaskState) -> TaskState:
            return with_new_terms(orders.retry(task, converses, allow), max_cost, contract)

        return self._store.change(task_id, retried)

    def reply(self, task_id: str, text: str, max_cost: float | None) -> Task:
        message = checked_prompt(text)
        stored = self._store.get(task_id)
        converses = self._agents.converses(stored.agent)

        def replied(task: TaskState) -> TaskState:
            task = orders.reply(task, message)
            if not converses:
                raise BadInput(tr("A shell task has no conversation."), tr("Retry it, or add a new task."))
            return with_new_terms(task, max_cost, None)

        return self._store.change(task_id, replied, [message_entry(stored, "reply", message)])

    def change_terms(self, task_id: str, contract: Contract) -> Task:
        """Gives a task that has begun a new contract. Its status stays as it is."""

        def changed(task: TaskState) -> TaskState:
            orders.require_not_running(task)
            return with_new_terms(task, None, contract)

        return self._store.change(task_id, changed)

    def pause_queue(self) -> None:
        self._pause.set(time.time())

    def resume_queue(self) -> None:
        """Lifts the queue's pause. With `auto_resume` off, also resumes the tasks paused for the peak."""
        if not self._config.settings.gate.auto_resume:
            with self._database.reading() as session:
                paused = tasks_in(session, [Status.PAUSED])
            for task in paused:
                self._store.change(task.id, partial(attempts.pause_lifted, paused_as=Outcome.PAUSED_FOR_PEAK))
        self._pause.set(None)


def with_new_terms(task: TaskState, max_cost: float | None, contract: Contract | None) -> TaskState:
    """The task under another contract, another budget, or both."""
    if max_cost is None and contract is None:
        return task
    before = Contract.model_validate(task.contract)
    after = with_flags(contract or before, max_cost=max_cost)
    concerns_agent = with_terms("", after) != with_terms("", before)
    return orders.change_terms(task, after.model_dump(mode="json"), concerns_agent)
