"""Watches an agent's tool calls: asks the guard, counts steps, and notices a loop."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nightshift_desktop.agents import dsh_sandbox
from nightshift_desktop.agents.interface import ToolCall
from nightshift_desktop.agents.tool_steps import record_allowed, record_plugin_end
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.contract.terms import Decision
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.guard import Action, action_of
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.store.tables import Json
from nightshift_desktop.tasks.budget import Spent, overrun
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text.language import in_english, tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.workspace import Workspace

REPEATS_ALLOWED = 5
_SHELL_TOOLS = ("bash", "pwsh", "powershell", "shell")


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
    ) -> None:
        self._record = record
        self._stop = stop
        self._log = log
        self.step_log = log.steps
        self._workspace = workspace
        self._thread = thread
        self._minutes = minutes
        self._steps = steps_taken
        self._under_way: dict[str, tuple[Action, ToolCall]] = {}
        self._failing_call = ""
        self._failures = 0
        self._judging = 0
        self.greeted = asyncio.Event()
        self.started_background_job = False
        self.made_progress = False
        self.last_call_at = 0.0
        self.changed_at = time.monotonic()

    @property
    def busy(self) -> bool:
        """Whether a command is being judged or run."""
        return self._judging > 0 or any(_runs_command(call) for _, call in self._under_way.values())

    def said(self, text: str) -> None:
        self._log.write(text)

    async def hear(self, step: str, told: Json) -> Json:
        """What dsh's plugin or Codex's hook says: hello, or that a call is about to run, or has."""
        with in_english():
            if step == "before":
                return {"refusal": await self.before_tool(_call_in(told))}
            if step == "hello":
                self.greeted.set()
            elif told.get("noSandbox"):
                self._stop.set(Ending(Outcome.CANNOT_START, dsh_sandbox.unavailable()))
            else:
                record_plugin_end(self.step_log, told)
                self.after_tool(str(told.get("id")), bool(told.get("failed")))
            return {}

    async def before_tool(self, call: ToolCall) -> str | None:
        action = action_of(call.name, call.arguments, Path(call.cwd or self._workspace.folder), call.kind)
        # Codex asks a second time about a call that must leave its sandbox.
        if call.id in self._under_way and self._under_way[call.id][0] == action and not self._stop.is_set:
            return None
        self.last_call_at = time.monotonic()
        self._judging += 1
        try:
            refusal = await self._refusal_of(action)
        except NightshiftError as error:
            refusal = str(error)
        finally:
            self._judging -= 1
            self.changed_at = time.monotonic()
        if refusal is not None:
            self._log.note("✗", f"{headline(action.describe(), 200)}: {refusal}")
            self.step_log.refuse(call.id, action.text, refusal)
            self._count_failure(action, call)
            if not self._stop.is_set:
                self._record.note(progress.refused)
            return tr("Nightshift refused this, and nothing was run. {reason}").format(reason=refusal)
        self._log.note("▸", action.describe())
        record_allowed(self.step_log, call)
        self._under_way[call.id] = (action, call)
        if call.arguments.get("run_in_background"):
            self.started_background_job = True
        return None

    def after_tool(self, call_id: str, failed: bool) -> None:
        self.changed_at = time.monotonic()
        finished = self._under_way.pop(call_id, None)
        if finished and failed:
            self._count_failure(*finished)
        elif finished:
            self.made_progress = True
            self._failures = 0

    def may_leave_sandbox(self, call_id: str) -> bool:
        if call_id not in self._under_way or self._stop.is_set:
            return False
        action, _ = self._under_way[call_id]
        if action.describe() == self._record.task.allowed:
            self._record.note(progress.permission_used)
            return True
        self._record.note(partial(progress.permission_asked, action=action.describe()))
        self._record.note(progress.refused)
        reason = tr("It asked to leave the sandbox.")
        self._log.note("✗", reason)
        self.step_log.refuse(call_id, action.text, reason)
        self._thread.run(self._workspace.run.note_refusal, action, reason)
        return False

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

    def _count_failure(self, action: Action, call: ToolCall) -> None:
        arguments = {name: value for name, value in call.arguments.items() if name != "description"}
        essence = repr((call.name, arguments))
        self._failures = self._failures + 1 if essence == self._failing_call else 1
        self._failing_call = essence
        if self._failures >= REPEATS_ALLOWED:
            self._stop.set(Ending(Outcome.REPEATING, headline(action.describe(), 200)))


def _runs_command(call: ToolCall) -> bool:
    return call.kind == "execute" or call.name.lower() in _SHELL_TOOLS


def _call_in(told: Json) -> ToolCall:
    arguments = told["arguments"] if isinstance(told.get("arguments"), dict) else {}
    return ToolCall(str(told.get("id")), str(told.get("name")), arguments, cwd=told.get("cwd"))
