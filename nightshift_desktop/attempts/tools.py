"""Watches an agent's tool calls: asks the guard, counts steps, and notices a loop."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nightshift_desktop.agents.interface import ToolCall
from nightshift_desktop.agents.tool_steps import record_allowed, record_plugin_end
from nightshift_desktop.attempts.idle_time import IdleTime
from nightshift_desktop.attempts.jobs import Jobs
from nightshift_desktop.attempts.loops import (
    LOOP_WARNING,
    ROUNDS_ALLOWED,
    ROUNDS_ALLOWED_BESIDE_A_JOB,
    ROUNDS_ALLOWED_UNWARNED,
    LoopDetector,
)
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.contract.terms import Decision
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.guard import Action, action_of
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.store.tables import Json
from nightshift_desktop.tasks.budget import Spent, overrun
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text.language import in_english, tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.workspace import Workspace

_SHELL_TOOLS = ("bash", "pwsh", "powershell", "shell", "monitor")


@dataclass(frozen=True)
class _RunningCall:
    action: Action
    call: ToolCall
    began_at: float


class ToolMonitor:
    """The agent's supervisor. The guard is asked on the attempt's own `thread`, one call at a time."""

    def __init__(
        self,
        record: Record,
        stop: Stop,
        log: TaskLog,
        workspace: Workspace,
        thread: Threads,
        minutes: Callable[[], float],
        steps_taken: int,
        jobs: Jobs,
        asks_before_writing: bool,
    ) -> None:
        self._record = record
        self._stop = stop
        self._log = log
        self.step_log = log.steps
        self._workspace = workspace
        self._thread = thread
        self._minutes = minutes
        self._steps = steps_taken
        self._under_way: dict[str, _RunningCall] = {}
        self._loops = LoopDetector()
        self.jobs = jobs
        self._judging = 0
        self._started_job = False
        self._asked: set[str] = set()
        self._asks_before_writing = asks_before_writing
        self.idle_time = IdleTime(workspace, thread, stop, jobs, self._may_be_writing)
        self.sandbox: Sandbox | None = None
        self.greeted = asyncio.Event()
        self.made_progress = False
        self.last_call_at = 0.0
        self.changed_at = time.monotonic()

    @property
    def busy(self) -> bool:
        """Whether a command is being judged or run."""
        return self._judging > 0 or self._running_command() is not None

    @property
    def may_have_job(self) -> bool:
        return self._started_job or bool(self.jobs.commands)

    def tool_reported(self, call: ToolCall) -> None:
        action = action_of(call.name, call.arguments, self._workspace.folder, call.kind)
        if call.id not in self._asked:
            self._count_unasked(action, call)
        if action.may_write and call.id not in self._asked and not self._stop.is_set:
            # It ran unasked, so there is no telling when it began, or when the next such call will.
            self._asks_before_writing = False
            self._thread.run(partial(self._workspace.run.end_idle_time, was_idle=False))

    def said(self, text: str) -> None:
        self._log.write(text)

    async def hear(self, step: str, told: Json) -> Json:
        """What an agent's plugin or hook says: hello, or that a call is about to run, or has."""
        with in_english():
            if step == "before":
                return {"refusal": await self.before_tool(_call_in(told))}
            if step == "hello":
                self.greeted.set()
            elif told.get("noSandbox"):
                cause = tr(
                    "dsh's own sandbox cannot work in this folder. "
                    "Set `sandbox = false` under [agents.dsh] to run without one."
                )
                self._stop.set(Ending(Outcome.CANNOT_START, cause))
            else:
                record_plugin_end(self.step_log, told)
                self.after_tool(str(told.get("id")), bool(told.get("failed")), str(told.get("output") or ""))
                await self.idle_time.begin()
            return {}

    async def before_tool(self, call: ToolCall) -> str | None:
        action = action_of(call.name, call.arguments, Path(call.cwd or self._workspace.folder), call.kind)
        # What a hook or a plugin has asked about may be asked again over ACP.
        allowed = self._under_way.get(call.id)
        if allowed and _covers(allowed.action, action) and not self._stop.is_set:
            return None
        # Codex asks again, under a new id, about a patch that came as a shell command.
        if any(_is_same_patch(call, other.call) for other in self._under_way.values()):
            return None
        self.last_call_at = time.monotonic()
        self._asked.add(call.id)
        self._judging += 1
        try:
            await self.jobs.before_tool(action.describe() if _runs_command(call) else self._running_command())
            if self._loops.would_repeat(
                call, ROUNDS_ALLOWED_BESIDE_A_JOB if self.jobs.commands else ROUNDS_ALLOWED
            ):
                return self._break_loop(action, call)
            refusal = await self._refusal_of(action)
        except NightshiftError as error:
            refusal = str(error)
        finally:
            self._judging -= 1
            self.changed_at = time.monotonic()
        if refusal is not None:
            self._log.note("✗", f"{headline(action.describe(), 200)}: {refusal}")
            self.step_log.refuse(call.id, action.text, refusal)
            self._note_result(action, call, failed=True)
            if not self._stop.is_set:
                self._record.note(progress.refused)
            self.idle_time.begin_soon()
            return tr("Nightshift refused this, and nothing was run. {reason}").format(reason=refusal)
        self._log.note("▸", action.describe())
        record_allowed(self.step_log, call)
        self._under_way[call.id] = _RunningCall(action, call, time.monotonic())
        self._started_job |= bool(call.arguments.get("run_in_background"))
        self.idle_time.begin_soon()
        return None

    def after_tool(self, call_id: str, failed: bool, output: str) -> None:
        self.changed_at = time.monotonic()
        if self.sandbox:
            self.sandbox.notice_refusals(output)
        if finished := self._under_way.pop(call_id, None):
            took_s = time.monotonic() - finished.began_at
            self._note_result(finished.action, finished.call, failed, output, took_s)
            self.made_progress |= not failed
        self.idle_time.begin_soon()

    def refuse_way_out(self, call_id: str) -> None:
        if call_id not in self._under_way or self._stop.is_set:
            return
        action = self._under_way[call_id].action
        self._record.note(progress.refused)
        reason = tr("It asked to leave the sandbox.")
        self._log.note("✗", reason)
        self.step_log.refuse(call_id, action.text, reason)
        self._thread.run(self._workspace.run.note_refusal, action, reason)

    def _may_be_writing(self) -> bool:
        if not self._asks_before_writing or self._judging:
            return True
        return any(running.action.may_write for running in self._under_way.values())

    async def _refusal_of(self, action: Action) -> str | None:
        # Should Nightshift be killed, the next attempt must know that the agent has begun to act.
        await self._record.save()
        if spent := overrun(self._workspace.run.contract.budget, Spent(steps=self._steps)):
            self._stop.set(Ending(Outcome.BUDGET_SPENT, spent))
        if self._stop.is_set:
            return tr("The task is stopping.")
        self._steps += 1
        verdict = await self._thread.run(self._workspace.judge, action, self._minutes())
        if verdict.decision is Decision.REFUSE:
            self._steps -= 1
            return verdict.reason
        return None

    def _running_command(self) -> str | None:
        return next(
            (one.action.describe() for one in self._under_way.values() if _runs_command(one.call)), None
        )

    def _note_result(
        self, action: Action, call: ToolCall, failed: bool, output: str = "", took_s: float = 0
    ) -> None:
        self._loops.ended(call, failed, output, took_s)
        if self._loops.keeps_failing:
            self._stop.set(Ending(Outcome.REPEATING, headline(action.describe(), 200)))

    def _count_unasked(self, action: Action, call: ToolCall) -> None:
        """Stops a loop of calls that the agent does not ask about, such as searches. It cannot be told."""
        self._loops.ended(call, failed=False)
        if self._loops.would_repeat(call, ROUNDS_ALLOWED_UNWARNED):
            self._stop.set(Ending(Outcome.REPEATING, headline(action.describe(), 200)))

    def _break_loop(self, action: Action, call: ToolCall) -> str:
        """Tells the agent the first time, and stops the attempt the second. Returns what it is told."""
        described = headline(action.describe(), 200)
        if not self._loops.warn_once(call):
            self._stop.set(Ending(Outcome.REPEATING, described))
        reason = tr("It was repeating itself.")
        self._log.note("✗", f"{described}: {reason}")
        self.step_log.refuse(call.id, action.text, reason)
        return LOOP_WARNING


def _covers(allowed: Action, asked: Action) -> bool:
    """Whether `asked` does no more than what was allowed. One file may be named in two ways."""
    if not (allowed.may_write or asked.may_write):
        return True
    files = _files_of(asked)
    return allowed == asked or (bool(files) and files <= _files_of(allowed))


def _files_of(action: Action) -> set[Path]:
    return {action.cwd / path for path in (*action.writes, *action.deletes)}


def _is_same_patch(call: ToolCall, other: ToolCall) -> bool:
    first, second = (str(one.arguments.get("patchText", "")).strip() for one in (call, other))
    return bool(first) and first == second and call.cwd == other.cwd


def _runs_command(call: ToolCall) -> bool:
    return call.kind == "execute" or call.name.lower() in _SHELL_TOOLS


def _call_in(told: Json) -> ToolCall:
    arguments = told["arguments"] if isinstance(told.get("arguments"), dict) else {}
    return ToolCall(str(told.get("id")), str(told.get("name")), arguments, cwd=told.get("cwd"))
