"""Watches an agent's tool calls: asks the guard, counts steps, and notices a loop."""

import asyncio
import time
from pathlib import Path
from typing import TYPE_CHECKING

from nightshift_desktop.agents import dsh_sandbox
from nightshift_desktop.agents.seam import ToolCall
from nightshift_desktop.contract.guard import Action, action_of
from nightshift_desktop.contract.run import Run
from nightshift_desktop.contract.terms import Decision
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.language import tr
from nightshift_desktop.store.tables import Json
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text import headline

if TYPE_CHECKING:
    from nightshift_desktop.engine.attempt import Attempt

REPEATS_ALLOWED = 5
_SHELL_TOOLS = ("bash", "pwsh", "powershell", "shell")


class Supervision:
    def __init__(self, attempt: "Attempt", run: Run) -> None:
        self._attempt, self._run = attempt, run
        self._activity, self._stop = attempt.activity, attempt.stop
        self._steps = run.journal.steps_taken()
        self._under_way: dict[str, tuple[Action, ToolCall]] = {}
        self._failing: tuple[str, int] = ("", 0)
        self._judging = 0
        self.greeted = asyncio.Event()
        self.stopping = False
        self.started_background_job = False
        self.changed_at = time.monotonic()

    @property
    def busy(self) -> bool:
        calls = (call for _, call in self._under_way.values())
        return bool(self._judging) or any(
            one.kind == "execute" or one.name.lower() in _SHELL_TOOLS for one in calls
        )

    def said(self, text: str) -> None:
        self._activity.write(text)

    async def hear(self, step: str, told: Json) -> Json:
        """What dsh's plugin says: hello, or that a call is about to run, or has."""
        if step == "before":
            arguments = told["arguments"] if isinstance(told.get("arguments"), dict) else {}
            call = ToolCall(str(told.get("id")), str(told.get("name")), arguments, cwd=told.get("cwd"))
            return {"refusal": await self.before_tool(call)}
        if step == "hello":
            self.greeted.set()
        elif told.get("noSandbox"):
            self._stop(Ending(Outcome.CANNOT_START, dsh_sandbox.unavailable()))
        else:
            self.after_tool(str(told.get("id")), bool(told.get("failed")))
        return {}

    async def before_tool(self, call: ToolCall) -> str | None:
        action = action_of(call.name, call.arguments, Path(call.cwd or self._run.folder), call.kind)
        self._judging += 1
        try:
            refusal = await self._refusal_of(action)
        except NightshiftError as error:
            refusal = str(error)
        finally:
            self._judging -= 1
            self.changed_at = time.monotonic()
        if refusal is not None:
            self._activity.note("✗", f"{headline(action.describe(), 200)}: {refusal}")
            self._count_failure(action, call)
            return tr("Nightshift refused this, and nothing was run. {reason}").format(reason=refusal)
        self._activity.note("▸", action.describe())
        self._under_way[call.id] = (action, call)
        self.started_background_job |= bool(call.arguments.get("run_in_background"))
        return None

    def after_tool(self, call_id: str, failed: bool) -> None:
        self.changed_at = time.monotonic()
        if finished := self._under_way.pop(call_id, None):
            if failed:
                self._count_failure(*finished)
            else:
                self._failing = ("", 0)

    def may_leave_sandbox(self, call_id: str) -> bool:
        if call_id not in self._under_way:
            return False
        action, _ = self._under_way[call_id]
        if action.describe() == self._attempt.task.allowed:
            self._attempt.note(allowed=None)
            return True
        self._attempt.note(asked_for=action.describe())
        reason = tr("It asked to leave the sandbox.")
        self._activity.note("✗", reason)
        self._run.note_refusal(action, reason)
        return False

    async def _refusal_of(self, action: Action) -> str | None:
        limit = self._run.contract.budget.steps
        if limit is not None and self._steps >= limit:
            share = tr("{spent} of {limit}").format(spent=self._steps, limit=limit)
            self._stop(Ending(Outcome.BUDGET_SPENT, f"steps: {share}"))
        if self.stopping:
            return tr("The task is stopping.")
        self._steps += 1
        verdict = await asyncio.to_thread(self._run.judge, action, self._attempt.watch.minutes)
        if verdict.decision is Decision.REFUSE:
            self._steps -= 1
            return verdict.reason
        return None

    def _count_failure(self, action: Action, call: ToolCall) -> None:
        essence = repr(
            (call.name, {key: value for key, value in call.arguments.items() if key != "description"})
        )
        self._failing = (essence, self._failing[1] + 1 if essence == self._failing[0] else 1)
        if self._failing[1] >= REPEATS_ALLOWED:
            self._stop(Ending(Outcome.REPEATING, headline(action.describe(), 200)))
