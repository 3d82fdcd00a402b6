"""One attempt at a task, from preflight to the last snapshot. Whatever happens, it ends in order."""

import asyncio
import random
import shutil
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.seam import Agent, Launch, Session, Stopped
from nightshift_desktop.client_setup import gate_urls, without_proxy_for_gate
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.run import Run
from nightshift_desktop.engine.activity import Activity
from nightshift_desktop.engine.core import Core, log
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.folder_runs import close_runs_around
from nightshift_desktop.engine.folders import FolderLock, existing_folder
from nightshift_desktop.engine.readiness import clear_for_start
from nightshift_desktop.engine.settlement import Settlement, run_at_rest
from nightshift_desktop.engine.supervision import Supervision
from nightshift_desktop.engine.traffic import Traffic
from nightshift_desktop.engine.turns import Turns
from nightshift_desktop.engine.watch import Watch
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.calls import Ticket
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.language import tr
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.keys import NoKey, key_digest, keyless_environment, read_key
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.wording import status_name

INTERRUPT_LIMIT_S = 4
HELLO_LIMIT_S = 10
_TRY_AGAIN_S = 2


class Attempt:
    def __init__(self, core: Core, gate: Gate, task: Task, attempt_id: str) -> None:
        self.core, self._gate, self.task, self.id = core, gate, task, attempt_id
        self.converses = task.agent != "shell"
        self.activity = Activity(
            core.home.activity(task.id), lambda: core.events.emit(Topic.ACTIVITY, task.id)
        )
        self.traffic = Traffic(task, self.converses, self.stop, self._note_answered)
        self.supervision: Supervision | None = None
        self.own_ending: Ending | None = None
        self.in_turn = False
        self.watch = Watch(self)
        self._stopped = asyncio.Event()
        self._session: Session | None = None
        self._beginning: asyncio.Future[Run] | None = None
        self._key: str | None = None
        self._unsaved: dict[str, Any] = {}
        self._lock = FolderLock(core.home, task.folder)
        self.finished = asyncio.create_task(self._live())

    def stop(self, ending: Ending) -> None:
        """The first reason stands."""
        self.own_ending = self.own_ending or ending
        self.traffic.stopping = True
        if self.supervision:
            self.supervision.stopping = True
        self._stopped.set()

    def follow_task(self) -> None:
        self.task = self.core.task(self.task.id).sqlmodel_update(self._unsaved)
        if self.task.status != Status.RUNNING:
            self.stop(Ending(Outcome.CANCELLED))

    def save(self, **changes: Any) -> None:
        """Raises StoreError. For what must be on disk before the work may go on."""
        self.task = self.core.update(self.task.id, **self._unsaved | changes)
        self._unsaved = {}

    def note(self, **changes: Any) -> None:
        """What the database will not take now is written with the next change."""
        self._unsaved |= changes
        self.task.sqlmodel_update(changes)
        with suppress(StoreError):
            self.save()

    def _note_answered(self) -> None:
        if not self.task.message_answered:
            self.note(message_answered=True)

    async def _live(self) -> None:
        async with AsyncExitStack() as cleanup:
            cleanup.callback(asyncio.create_task(self.watch.keep()).cancel)
            ending = await self._until_stopped(asyncio.create_task(self._work(cleanup)))
            self.traffic.stopping = True
        if ending.outcome is Outcome.INTERRUPTED and not self.converses and self.task.message_answered:
            ending = Ending(Outcome.COMMAND_INTERRUPTED)
        try:
            await self._settle(ending)
        finally:
            self._lock.release()

    async def _until_stopped(self, work: asyncio.Task[Ending]) -> Ending:
        work.add_done_callback(lambda _: self._stopped.set())
        await self._stopped.wait()
        if self.in_turn and self._session and not work.done():
            with suppress(TimeoutError):
                async with asyncio.timeout(INTERRUPT_LIMIT_S):
                    await self._session.interrupt()
                    await asyncio.wait([work])
        work.cancel()
        await asyncio.wait([work])
        if work.cancelled():
            return self.own_ending or Ending(Outcome.INTERRUPTED)
        return _ending_of_failure(error) if (error := work.exception()) else work.result()

    async def _work(self, cleanup: AsyncExitStack) -> Ending:
        core, task = self.core, self.task
        agent, provider = (
            agent_named(task.agent, core.settings, core.home),
            core.settings.provider(task.provider),
        )
        agent.check_wire(provider)
        folder = existing_folder(task.folder)
        # A script may not need the model at all.
        with suppress(*(() if self.converses else (NoKey,))):
            self._key = await asyncio.to_thread(read_key, provider)
        environment = await asyncio.to_thread(keyless_environment, core.settings, [self._key])
        runner = Runner(folder, environment, self.id)
        while not self._lock.take():
            await asyncio.sleep(random.uniform(0.05, 0.5))
        await clear_for_start(core, task, runner)
        # Shielded: a snapshot under way cannot be stopped, and the last one must come after it.
        self._beginning = asyncio.ensure_future(asyncio.to_thread(self._begin))
        run = await asyncio.shield(self._beginning)
        self.supervision = Supervision(self, run)
        self.save(verdict=None)

        scratch = core.home.agents / "attempts" / self.id
        scratch.mkdir(parents=True)
        cleanup.push_async_callback(asyncio.to_thread, shutil.rmtree, scratch, ignore_errors=True)
        cleanup.push_async_callback(self.traffic.settled)
        ticket = Ticket(provider.name, self._key, tr("task {id}").format(id=task.id), task.id)
        self._gate.issue(ticket)
        cleanup.callback(self._gate.revoke, ticket)
        cleanup.push_async_callback(self._close_session)
        launch = Launch(
            folder,
            scratch,
            core.home.activity(task.id),
            self.id,
            without_proxy_for_gate(environment),
            task.model,
            task.session_id,
            gate_urls(str(core.live.url), provider.name, provider.urls),
            f"{core.live.url}/guard",
            ticket.token,
        )
        turns = Turns(self, await self._open(agent, launch, self.supervision), run, runner)
        return await (turns.converse() if self.converses else turns.run_command())

    def _begin(self) -> Run:
        close_runs_around(self.core, Path(self.task.folder))
        run = run_at_rest(self.core, self.task)
        run.begin()
        return run

    async def _open(self, agent: Agent, launch: Launch, supervision: Supervision) -> Session:
        self._session = agent.session(launch, supervision)
        try:
            self.traffic.session_id = await self._session.open()
        except Stopped as stopped:
            task = self.task
            nothing_to_lose = not (task.continues or task.message_answered or task.message != task.prompt)
            if stopped.ending.outcome is not Outcome.CONVERSATION_LOST or not nothing_to_lose:
                raise
            await self._session.close()
            return await self._open(agent, replace(launch, session_id=None), supervision)
        self.save(session_id=self.traffic.session_id)
        try:
            if agent.has_plugin:
                await asyncio.wait_for(supervision.greeted.wait(), HELLO_LIMIT_S)
        except TimeoutError:
            cause = tr("The guard did not load into the agent, so nothing was run.")
            raise NightshiftError(cause, tr("Check the agent's command and settings.")) from None
        return self._session

    async def _close_session(self) -> None:
        try:
            if self._session:
                await self._session.close()
        except Exception:
            log.exception("The agent of task %s did not close in order", self.task.id)

    async def _settle(self, ending: Ending) -> None:
        core = self.core
        settlement = Settlement(core, self.task.id, self.id, ending)
        if self._beginning:
            await asyncio.wait([self._beginning])
        if self._beginning and self._beginning.exception() is None:
            try:
                await asyncio.to_thread(settlement.close_run, self._beginning.result())
            except (NightshiftError, OSError) as error:
                self.activity.note("✗", str(error))
                core.set_problem("chore", str(error))
        digest = core.live.key_digests[self.task.provider] = key_digest(self._key)
        while True:
            try:
                if self._unsaved:
                    self.save()
                # On the loop, so that no request finds the task ended while its slot is still taken.
                task = settlement.commit(self.watch.run_s, self.traffic.largest_context, digest)
                break
            except StoreError as error:
                core.set_problem("database", str(error))
                await asyncio.sleep(_TRY_AGAIN_S)
        if self.converses or task.status != Status.DONE:
            self.activity.note("■", f"{status_name(task.status)}  {explain(ending.outcome, ending.detail)}")
        if task.status in (Status.BLOCKED, Status.FAILED):
            core.events.emit(Topic.ATTENTION, task.id)


def _ending_of_failure(error: BaseException) -> Ending:
    if isinstance(error, Stopped):
        return error.ending
    if isinstance(error, StoreError):
        return Ending(Outcome.INTERRUPTED, str(error))
    if isinstance(error, NoKey):
        return Ending(Outcome.NO_KEY, str(error))
    if not isinstance(error, NightshiftError | OSError):
        log.error("An attempt failed unexpectedly", exc_info=error)
    return Ending(Outcome.CANNOT_START, str(error) or repr(error))
