"""The one facade that the window, the API and the commands all call, on the engine's loop."""

import asyncio
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nightshift_desktop.api_types import (
    ActivityStep,
    Brief,
    Conversation,
    Diagnosis,
    DiffView,
    FindingView,
    HeldRequest,
    MessageView,
    Morning,
    QueuePause,
    RollbackPlan,
    State,
    TariffView,
    TaskDetails,
    Tonight,
    VerdictView,
)
from nightshift_desktop.engine.wiring import Wiring
from nightshift_desktop.gate.calls import Act, Call
from nightshift_desktop.gate.views import held_view, tariff_view
from nightshift_desktop.home import Home
from nightshift_desktop.preflight.doctor import doctor, tested_keys
from nightshift_desktop.queue.order import given_contract
from nightshift_desktop.queue.stored_order import amended, amended_contract, order_of
from nightshift_desktop.queue.views.overview import HISTORY_SHOWN
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import FolderRun, Json, Task
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.tasks.times import parse_moment

if TYPE_CHECKING:
    from nightshift_desktop.engine.running import RunningEngine
    from nightshift_desktop.runs.service import Runs

_STOPPING_TAKES_S = 15


class Service:
    """Everything that Nightshift can do for one home. A task's id may be shortened to any unique start."""

    def __init__(self, home: Home) -> None:
        """Opens the home, and so blocks."""
        self._parts = Wiring(home)
        self._running_now = asyncio.Lock()
        self.reports = self._parts.reports
        self.providers = self._parts.providers
        self.keys = self._parts.keys
        self.branches = self._parts.review
        self.attachments = self._parts.attachments
        self.kept_files = self._parts.kept_files
        self.routines = self._parts.routines
        self.projects = self._parts.projects
        self.sandbox = self._parts.sandbox
        self.trust = self._parts.trust
        self.notes = self._parts.notes
        self.notices = self._parts.notices
        self.runtime: RunningEngine | None = None
        """None unless this process is the running app."""
        self.has_window = False

    @property
    def runs(self) -> "Runs":
        """The contract outside the queue: `preflight` and `step`."""
        return self._parts.runs

    @property
    def settings(self) -> Settings:
        return self._parts.config.settings

    @property
    def problems(self) -> list[str]:
        return self._parts.problems.messages()

    @property
    def advice(self) -> list[str]:
        """The problems that stop nothing."""
        return self._parts.problems.advice()

    @property
    def url(self) -> str | None:
        """Where the app listens, if this process is the running app."""
        return self._parts.address.url

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Calls the listener, on the loop, for every change. Returns the function that ends this."""
        return self._parts.events.subscribe(listener)

    def recover_if_abandoned(self) -> None:
        """Puts right what a crash left, if no app is running to do so. Blocks."""
        self._parts.recovery.recover_if_abandoned()

    def become_the_app(self) -> "RunningEngine":
        """Makes the running engine. The server calls it once it has claimed the home."""
        from nightshift_desktop.engine.running import RunningEngine

        self.runtime = RunningEngine(self._parts)
        return self.runtime

    def close(self) -> None:
        self._parts.database.close()

    def show_window(self) -> bool:
        """Raises the window, and says whether there is one."""
        self._parts.events.emit(Topic.SHOW)
        return self.has_window

    async def follow_settings(self) -> None:
        """Takes up an edit of config.toml now. The running app does so every second."""
        await self._parts.follow_settings()

    async def save_settings(self, changes: Mapping[tuple[str, ...], Any]) -> None:
        await threads.writing.run(self._parts.config.save, changes)
        self._parts.events.emit(Topic.SETTINGS)

    async def state(self, everything: bool = False, cwd: str | None = None) -> State:
        await self._parts.intake.let_withdrawals_end()
        history = None if everything else HISTORY_SHOWN
        return await threads.reading.run(self._parts.overview.state, history, cwd)

    async def task(self, task_id: str) -> TaskDetails:
        return await threads.reading.run(self._parts.overview.task, task_id)

    async def steps(self, task_id: str) -> list[ActivityStep]:
        """What a task has done so far, oldest first."""
        return await threads.reading.run(self._parts.overview.steps, task_id)

    async def thread(self, task_id: str) -> list[MessageView]:
        """The prompt, and then each answer and reply."""
        return await threads.reading.run(self._parts.overview.thread, task_id)

    async def morning(self) -> Morning:
        """Everything not yet reviewed, however old, and what has not run."""
        return await self.branches.morning()

    async def tariff(
        self, at: str | None = None, provider: str | None = None, model: str | None = None
    ) -> TariffView:
        moment = parse_moment(at, time.time()) if at else None
        chosen = self.settings.provider(provider)
        return await threads.reading.run(
            tariff_view, chosen, self.settings.currency, self.url, moment, model or ""
        )

    async def preview_tariff(self, changes: Mapping[tuple[str, ...], Any], provider: str) -> TariffView:
        """Gives the tariff as it would be after `save_settings(changes)`. Nothing is written."""
        _, settings = await threads.reading.run(self._parts.config.edited, changes)
        return await threads.reading.run(
            tariff_view, settings.provider(provider), settings.currency, self.url
        )

    async def diagnosis(self) -> Diagnosis:
        state = await self.state()
        return {
            "now": state["now"],
            "paused": state["paused"],
            "problems": state["problems"],
            "held": state["held"],
            "gate": self.settings.gate.model_dump(),
            "providers": [await self.tariff(provider=name) for name in self.settings.all_providers],
            "decisions": self.runtime.admission.decisions() if self.runtime else [],
        }

    async def doctor(self, folder: str | None = None) -> list[FindingView]:
        """Looks for problems in the installation and, given a folder, in its nightshift.toml."""
        found = Path(folder) if folder else None
        return await doctor(self._parts.home, self.settings, self._parts.database, found)

    async def tested_keys(self) -> list[FindingView]:
        return await tested_keys(self.settings)

    async def recent_folders(self) -> list[str]:
        """The folders of recent tasks, the latest first."""
        return await threads.folders.run(self.projects.recent_folders)

    async def sessions(self, agent: str | None = None) -> list[Conversation]:
        return await self._parts.conversations.of_agent(agent)

    async def enqueue(self, order: Mapping[str, Any]) -> TaskDetails:
        """Queues an order, which is the body of the API's `/enqueue`, and gives its first task."""
        return (await self.enqueue_all(order))[0]

    async def enqueue_all(self, order: Mapping[str, Any]) -> list[TaskDetails]:
        """Queues all the tasks of an order, such as one for each item of a list, or none of them."""
        add = self._parts.intake.add if order.get("every") is None else self.routines.add
        tasks = await add(order)
        return await threads.reading.run(self._parts.overview.tasks, [task.id for task in tasks])

    async def tonight(self, afresh: bool = False) -> Tonight:
        """What will run, when, for how much, and what would stop it. `afresh` asks the providers again."""
        return await self._parts.forecaster.tonight(afresh)

    async def edit(self, task_id: str, order: Mapping[str, Any]) -> TaskDetails:
        """Replaces the whole order of a task that has not begun."""
        task = await threads.reading.run(self._parts.store.get, task_id)
        replaced = await threads.folders.run(lambda: order_of(task).replaced(order))
        return await self._changed(await self._parts.intake.edit(task, replaced))

    async def amend(self, task_id: str, changes: Mapping[str, Any]) -> TaskDetails:
        """Changes the named fields of a task's order. Once it has begun, only `check` and `maxCost`."""
        task = await threads.reading.run(self._parts.store.get, task_id)
        if task.started_at is None:
            order = await threads.folders.run(amended, task, changes)
            return await self._changed(await self._parts.intake.edit(task, order))
        contract = amended_contract(task, changes)
        return await self._changed(
            await threads.writing.run(self._parts.controls.change_terms, task.id, contract)
        )

    async def withdraw(self, task_id: str) -> None:
        """Undoes adding a task that has not begun."""
        task = await self._parts.intake.withdraw(task_id)
        await self._parts.task_changed(task.id)

    async def move(self, task_id: str, before_id: str | None = None) -> TaskDetails:
        return await self._changed(await threads.writing.run(self._parts.store.move, task_id, before_id))

    async def run_now(self, task_id: str) -> TaskDetails:
        # One at a time, so that the next finds the slot taken.
        async with self._running_now:
            task = await threads.writing.run(self._parts.controls.run_now, task_id)
            if self.runtime:
                await self.runtime.pass_over_queue()
        return await self._changed(task)

    async def retry(
        self,
        task_id: str,
        max_cost: float | None = None,
        contract: str | Json | None = None,
        allow: bool = False,
    ) -> TaskDetails:
        terms = None if contract is None else await threads.folders.run(given_contract, contract)
        task = await threads.writing.run(self._parts.controls.retry, task_id, max_cost, terms, allow)
        return await self._changed(task)

    async def reply(
        self, task_id: str, text: str, max_cost: float | None = None, remember: bool = False
    ) -> TaskDetails:
        """With `remember`, the reply also becomes a note for every later task in the project."""
        if remember:
            await self.notes.require_room((await self.task(task_id))["target"]["cwd"], text)
        task = await threads.writing.run(self._parts.controls.reply, task_id, text, max_cost)
        if remember:
            await self.notes.add(task.folder, text)
        return await self._changed(task)

    async def keep(self, task_id: str) -> TaskDetails:
        return await self._changed(await threads.writing.run(self._parts.controls.keep, task_id))

    async def cancel(self, task_id: str) -> TaskDetails | HeldRequest:
        """Cancels a task, or rejects a held request. Returns once the task's processes are gone."""
        if call := self._parts.holds.find(task_id):
            return self._decide(call, Act.REFUSE)
        task = await threads.writing.run(self._parts.controls.cancel, task_id)
        await self._parts.task_changed(task.id)
        await self._parts.active_attempts.wait_for(task.id, _STOPPING_TAKES_S)
        return await self.task(task.id)

    async def pause(self, task_id: str | None = None) -> TaskDetails | HeldRequest | QueuePause:
        """Pauses a task, a held request, or with no id the whole queue."""
        parts = self._parts
        if task_id is None:
            await threads.writing.run(parts.controls.pause_queue)
            parts.events.emit(Topic.QUEUE)
            return QueuePause(paused=True)
        if call := parts.holds.find(task_id):
            if call.task_id is None:
                return self._decide(call, Act.HOLD)
            task_id = call.task_id
        return await self._changed(await threads.writing.run(parts.controls.pause, task_id))

    async def resume(self, task_id: str | None = None) -> TaskDetails | HeldRequest | QueuePause:
        """Resumes a task, a held request, or with no id the whole queue."""
        parts = self._parts
        if task_id is None:
            await threads.writing.run(parts.controls.resume_queue)
            parts.holds.release_off_peak()
            parts.events.emit(Topic.QUEUE)
            return QueuePause(paused=False)
        if call := parts.holds.find(task_id):
            if call.task_id is None:
                return self._decide(call, Act.SEND)
            task_id = call.task_id
        held_tasks = {call.task_id for call in parts.holds.all()}
        task = await threads.writing.run(parts.controls.resume, task_id, held_tasks)
        await parts.task_changed(task.id)
        parts.holds.release_task(task.id)
        return await self.task(task.id)

    async def check(self, command: str, cwd: str) -> VerdictView:
        """What the guard would say to a command. Nothing is run."""
        return await threads.folders.run(lambda: self.runs.verdict_on(command, existing_folder(cwd)))

    async def brief(self, run_id: str | None, cwd: str | None = None, close: bool = False) -> Brief:
        """Gives the brief of a task, or of a folder's run. `close` ends that run first."""
        subject = await self.branches.subject(run_id, cwd)
        if close and isinstance(subject, FolderRun) and subject.closed_at is None:
            await threads.folders.run(self.runs.close, subject)
        return await self.branches.brief(subject)

    async def diff(self, run_id: str | None, cwd: str | None = None, since: str | None = None) -> DiffView:
        """Gives what a task or a folder's run changed.

        `since` is a commit on the task's branch, after which to begin, or "look" for the last reply.
        """
        return await self.branches.diff(await self.branches.subject(run_id, cwd), since)

    async def rollback(
        self,
        run_id: str | None,
        cwd: str | None = None,
        to: str | None = None,
        yes: bool = False,
        overwrite: bool = False,
    ) -> RollbackPlan:
        """Undoes work that was done in place. Without `yes`, this only gives the plan."""
        subject = await self.branches.subject(run_id, cwd)
        plan = await self.branches.rollback(subject, to, yes, overwrite)
        if yes:
            await self._parts.task_changed(subject.id)
        return plan

    async def _changed(self, task: Task) -> TaskDetails:
        await self._parts.task_changed(task.id)
        return await self.task(task.id)

    def _decide(self, call: Call, act: Act) -> HeldRequest:
        self._parts.holds.decide(call, act)
        self._parts.events.emit(Topic.QUEUE)
        return held_view(call)
