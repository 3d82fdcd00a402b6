"""One attempt at a task, from preflight to the last snapshot. Whatever happens, it ends in order."""

import asyncio
import random
from contextlib import suppress
from dataclasses import replace
from functools import partial

from nightshift_desktop.agents.interface import Stopped
from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.attempts.agent_process import AgentProcess
from nightshift_desktop.attempts.checking import check_work
from nightshift_desktop.attempts.clock import Clock
from nightshift_desktop.attempts.conversation import Conversation
from nightshift_desktop.attempts.dependencies import AttemptDependencies
from nightshift_desktop.attempts.ending import AttemptEnd
from nightshift_desktop.attempts.folder_release import FolderRelease
from nightshift_desktop.attempts.jobs import Jobs
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.requests import RequestMonitor
from nightshift_desktop.attempts.second_opinion import seek_second_opinion
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.attempts.tools import ToolMonitor
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.terms import Decision
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.preflight.folder import objections
from nightshift_desktop.preflight.task import Preflight
from nightshift_desktop.providers.key_store import NoKey, key_digest
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Topic
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.sandbox.enforcement import NoSandbox
from nightshift_desktop.sandbox.tasks import Sandboxes, root_of
from nightshift_desktop.sandbox.words import refused_in_words
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.labels import status_name
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import in_english, tr

INTERRUPT_LIMIT_S = 4
MOST_DENIED = 50
_TRY_AGAIN_S = 2


class AttemptRunner:
    """Puts an attempt's parts together and runs them.

    All work in the workspace is done on one thread of the attempt's own. So the last snapshot comes after
    any that is under way, even when the attempt is stopped in the middle of one.
    """

    def __init__(self, dependencies: AttemptDependencies, task: Task, attempt_id: str, stop: Stop) -> None:
        self.id = attempt_id
        self.stop = stop
        self.record = Record(dependencies.store, task, attempt_id, stop)
        self.converses = dependencies.agents.converses(task.agent)
        self.requests = RequestMonitor(self.record, self.converses, stop, dependencies.outage_probes)
        self.tools: ToolMonitor | None = None
        self.conversation: Conversation | None = None
        self.log = TaskLog(
            dependencies.home.activity(task.id), partial(dependencies.events.emit, Topic.ACTIVITY, task.id)
        )
        self.clock = Clock(
            self.record,
            self.converses,
            stop,
            self.log,
            dependencies.config,
            partial(dependencies.holds.of_task, task.id),
            lambda: self.tools is not None and self.tools.may_have_job,
        )
        self.clock.monitors.append(self.requests)
        self._dependencies = dependencies
        self._workspace = dependencies.workspaces.of(task)
        self._process = AgentProcess(dependencies, self.record, attempt_id)
        self._thread = threads.Threads(f"task-{task.id}", 1)
        self._key: str | None = None
        self._began = False

    async def run(self) -> None:
        ticking = asyncio.create_task(self.clock.keep())
        ticking.add_done_callback(self._stop_without_clock)
        ending = await self._work_until_stopped()
        try:
            await self._process.close()
            await self.requests.settled()
            await self._dependencies.billing.record()
        except Exception:
            log.exception("Task %s was not cleaned up in order", self.record.task.id)
        ticking.cancel()
        ending = await self.requests.provider_failures.settle(
            ending, bool(self.tools and self.tools.made_progress)
        )
        if ending.outcome is Outcome.INTERRUPTED and not self.converses and self.record.task.message.answered:
            ending = Ending(Outcome.COMMAND_INTERRUPTED)
        try:
            await self._settle(ending)
        finally:
            self._thread.close()

    def _stop_without_clock(self, ticking: asyncio.Task[None]) -> None:
        """Stops the attempt if its clock has failed, since it would have no limits."""
        if not ticking.cancelled() and (error := ticking.exception()):
            self.stop.set(ending_of_failure(error))

    async def _work_until_stopped(self) -> Ending:
        work = asyncio.create_task(self._work())
        work.add_done_callback(lambda _: self.stop.set())
        await self.stop.wait()
        if not work.done():
            await self._interrupt(work)
        work.cancel()
        await asyncio.wait([work])
        if work.cancelled():
            return self.stop.ending or Ending(Outcome.INTERRUPTED)
        error = work.exception()
        return ending_of_failure(error) if error else work.result()

    async def _interrupt(self, work: asyncio.Task[Ending]) -> None:
        """Gives the agent a moment to end its turn, which leaves its conversation usable."""
        session = self._process.session
        if session and self.conversation and self.conversation.in_turn:
            # It is about to be ended by force, so however this fails, nothing is lost.
            with suppress(Exception):
                async with asyncio.timeout(INTERRUPT_LIMIT_S):
                    await session.interrupt()
                    await asyncio.wait([work])

    async def _work(self) -> Ending:
        dependencies = self._dependencies
        task = self.record.task
        workspace = self._workspace
        agent = dependencies.agents.named(task.agent, task.environment.get("PATH", ""))
        provider = dependencies.config.settings.provider(task.provider)
        agent.check_wire(provider)
        while not await self._thread.run(workspace.try_lock):
            await asyncio.sleep(random.uniform(0.05, 0.5))
        await self._thread.run(workspace.prepare)
        await self._read_key(provider)
        environment = await asyncio.to_thread(
            task_environment, dependencies.config.settings, task.environment, [self._key]
        )
        runner = Runner(workspace.folder, await self._thread.run(workspace.variables, environment), self.id)
        runner = await self._sandboxed(runner)
        runner = await workspace.set_up(runner, self._thread, self.log.note)
        await self._pass_preflight(runner)
        tools = await self._begin(agent.asks_before_writing)
        tools.sandbox = runner.sandbox
        if runner.sandbox:
            await self._thread.run(workspace.run.guard.allow_saving_in, runner.sandbox.opened_paths)
        if runner.sandbox and runner.sandbox.is_enforced:
            workspace.run.guard.expect_tmpdir()
        session = await self._process.start(agent, provider, self._key, runner, tools)
        check = partial(check_work, workspace, self._thread, runner, self.record, self.log)
        ask = partial(self._process.ask_model, provider)
        self.conversation = Conversation(
            session,
            self.record,
            self.stop,
            self.log,
            self.requests,
            tools,
            dependencies.config,
            workspace.run.contract,
            partial(tools.idle_time.suspended_for, check),
            partial(self._thread.run, workspace.has_changes),
            partial(seek_second_opinion, self.record, workspace, self._thread, self.log, ask),
        )
        if self.converses:
            return await self.conversation.converse()
        return await self.conversation.run_command()

    async def _sandboxed(self, runner: Runner) -> Runner:
        dependencies = self._dependencies
        task = self.record.task
        sandboxes = Sandboxes(dependencies.home, dependencies.config, dependencies.database)
        sandbox = await self._thread.run(
            sandboxes.for_task, task, root_of(task), runner.environment, self._workspace.read_only_paths
        )
        loop = asyncio.get_running_loop()

        def refused(thing: str) -> None:
            loop.call_soon_threadsafe(self._note_denial, thing)

        return runner.inside(sandbox and replace(sandbox, refused=refused))

    def _note_denial(self, thing: str) -> None:
        denied = self.record.task.denied
        if thing not in denied and len(denied) < MOST_DENIED:
            with in_english():
                self.log.note("✗", tr("The sandbox refused {thing}.").format(thing=refused_in_words([thing])))
            self.record.note(partial(progress.denied, thing=thing))

    async def _read_key(self, provider: Provider) -> None:
        try:
            self._key = await self._dependencies.keys.read(provider)
        except NoKey:
            # A script may not need the model at all.
            if self.converses:
                self._dependencies.keys.note_missing(provider)
                raise

    async def _pass_preflight(self, runner: Runner) -> None:
        dependencies = self._dependencies
        run = await self._thread.run(lambda: self._workspace.run)
        preflight = Preflight(dependencies.home, dependencies.config, dependencies.database)
        result = await preflight.check(run, self.record.task, runner, key=self._key)
        await self.record.save(partial(progress.preflight_done, result=dict(result)))
        dependencies.events.emit(Topic.STATUS, self.record.task.id)
        if result["decision"] == Decision.REFUSE:
            raise NightshiftError(objections(result))

    async def _begin(self, asks_before_writing: bool) -> ToolMonitor:
        def begin() -> int:
            self._workspace.begin()
            self._began = True
            return self._workspace.run.journal.steps_taken()

        steps_taken = await self._thread.run(begin)
        await self.record.save(progress.work_began)
        self.tools = ToolMonitor(
            self.record,
            self.stop,
            self.log,
            self._workspace,
            self._thread,
            lambda: self.clock.minutes,
            steps_taken,
            Jobs(self.id, lambda: self.clock.seconds_left),
            asks_before_writing,
        )
        self.clock.monitors.append(self.tools)
        self._mark_holds()
        await self.tools.idle_time.begin()
        return self.tools

    def _mark_holds(self) -> None:
        holds = self._dependencies.holds
        task_id = self.record.task.id
        holds.snapshots[task_id] = FolderRelease(
            self._workspace,
            self._thread,
            self.stop,
            self.converses,
            self.clock.monitors,
            partial(holds.of_task, task_id),
            partial(self._dependencies.events.emit, Topic.HELD),
        )

    async def _settle(self, ending: Ending) -> None:
        dependencies = self._dependencies
        task_id = self.record.task.id
        dependencies.holds.snapshots.pop(task_id, None)
        attempt_end = AttemptEnd(dependencies.store, dependencies.config, task_id, self.id, ending)
        await self.record.try_to_save()
        await self._leave_workspace(attempt_end)
        await self.log.pulse()
        task = await self._commit(attempt_end)
        if self.converses or task.status != Status.DONE:
            self.log.note("■", f"{status_name(task.status)}  {explain(ending.outcome, ending.detail)}")
        await self.log.pulse()
        if task.branch and task.branch.is_updated_unasked:
            # A bad update is taken back, so it is no reason to wake the user.
            return
        if task.status in (Status.BLOCKED, Status.FAILED) or task.result == TaskResult.QUESTION:
            dependencies.events.emit(Topic.ATTENTION, task_id)

    async def _leave_workspace(self, attempt_end: AttemptEnd) -> None:
        """Closes the work and unlocks the folder, so that whoever sees the task end finds it free."""

        def leave() -> None:
            try:
                if self._began:
                    attempt_end.finish_work(self._workspace)
            finally:
                self._workspace.unlock()

        try:
            await self._thread.run(leave)
        except (NightshiftError, OSError) as error:
            self.log.note("✗", str(error))
        except Exception:
            log.exception("The work of task %s was not closed in order", self.record.task.id)

    async def _commit(self, attempt_end: AttemptEnd) -> Task:
        """Stores the attempt's end, trying until the database takes it."""
        problems = self._dependencies.problems
        source = f"ending {self.record.task.id}"
        facts = (self.clock.run_s, self.requests.largest_context, key_digest(self._key), self.converses)
        while True:
            try:
                await self.record.save()
                task = await threads.writing.run(attempt_end.commit, *facts)
            except StoreError as error:
                problems.report(source, str(error))
                await asyncio.sleep(_TRY_AGAIN_S)
            else:
                problems.clear(source)
                return task


def ending_of_failure(error: BaseException) -> Ending:
    """How an attempt ends that raised this."""
    if isinstance(error, Stopped):
        return error.ending
    if isinstance(error, StoreError):
        return Ending(Outcome.INTERRUPTED, str(error))
    if isinstance(error, NoSandbox):
        return Ending(Outcome.NO_SANDBOX, str(error))
    if isinstance(error, NoKey):
        return Ending(Outcome.NO_KEY, str(error))
    if not isinstance(error, NightshiftError | OSError):
        log.error("An attempt failed unexpectedly", exc_info=error)
    return Ending(Outcome.CANNOT_START, str(error) or repr(error))
