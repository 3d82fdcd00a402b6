"""Handles what an agent sends during a turn: its words, its tool calls and its requests for permission.

It imports the ACP library, which is slow to load: import it off the event loop, when an agent starts.
"""

from typing import Any

from acp.schema import (
    AgentMessageChunk,
    AgentPlanUpdate,
    AllowedOutcome,
    DeniedOutcome,
    PermissionOption,
    RequestPermissionResponse,
    SessionUpdateNotice,
    TextContentBlock,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

from nightshift_desktop.agents.acp.tool_calls import CallUpdate, ReportedCall
from nightshift_desktop.agents.interface import Supervisor
from nightshift_desktop.agents.tool_steps import record_call
from nightshift_desktop.api_types.steps import PlanItem
from nightshift_desktop.tasks.step_log import StepLog
from nightshift_desktop.text.plain import headline

MAX_ANSWER_CHARACTERS = 200_000


class Updates:
    """Nightshift as an ACP client. It offers the agent no files and no terminal."""

    def __init__(self, supervisor: Supervisor | None, has_plugin: bool, steps: StepLog | None = None) -> None:
        self._supervisor = supervisor
        self._has_plugin = has_plugin
        self._steps = steps
        self._calls: dict[str, ReportedCall] = {}
        self._in_turn = False
        self._after_tool = False
        self.answer = ""
        """What the agent said after its last tool call."""

    def begin_turn(self) -> None:
        self._in_turn = True
        self.answer = ""

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        self.hear(update)

    def hear(self, update: object) -> None:
        # Before the first turn, updates only replay the conversation so far.
        if self._supervisor is None or not self._in_turn:
            return
        if isinstance(update, AgentMessageChunk) and isinstance(update.content, TextContentBlock):
            self._hear_words(self._supervisor, update.content.text)
        elif isinstance(update, SessionUpdateNotice):
            notice = ": ".join(filter(None, [update.title, update.description]))
            self._supervisor.said(f"{headline(notice, 500)}\n")
        elif isinstance(update, AgentPlanUpdate) and self._steps:
            self._steps.plan([PlanItem(text=entry.content, status=entry.status) for entry in update.entries])
        elif isinstance(update, ToolCallStart | ToolCallProgress):
            self._after_tool |= isinstance(update, ToolCallStart)
            if not self._has_plugin:
                self._hear_of_call(self._supervisor, update)

    async def request_permission(
        self, session_id: str, tool_call: ToolCallUpdate, options: list[PermissionOption], **_: Any
    ) -> RequestPermissionResponse:
        # "Always" would stop the agent from asking again, so it is never chosen.
        kind = "allow_once" if await self._permits(tool_call) else "reject_once"
        for option in options:
            if option.kind == kind:
                chosen = AllowedOutcome(outcome="selected", option_id=option.option_id)
                return RequestPermissionResponse(outcome=chosen)
        return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))

    def _hear_words(self, supervisor: Supervisor, text: str) -> None:
        text = text.encode(errors="replace").decode()
        earlier = "" if self._after_tool else self.answer
        self.answer = (earlier + text)[-MAX_ANSWER_CHARACTERS:]
        self._after_tool = False
        supervisor.said(text)
        if self._steps:
            self._steps.say(text)

    def _hear_of_call(self, supervisor: Supervisor, update: CallUpdate) -> None:
        call = self._merged(update)
        call_id = update.tool_call_id
        # What the guard was told of a call is at least as exact.
        if self._steps and call.is_described and not self._steps.was_judged(call_id):
            record_call(self._steps, call.tool_call)
        if call.has_ended:
            del self._calls[call_id]
            if self._steps:
                self._steps.end(call_id, call.failed, call.exit_code, call.output)
            if not call.failed:
                supervisor.tool_reported(call.tool_call)
            supervisor.after_tool(call_id, call.failed, call.output)

    async def _permits(self, asked: ToolCallUpdate) -> bool:
        if self._supervisor is None or not self._in_turn:
            return False
        if self._has_plugin:
            self._supervisor.refuse_way_out(asked.tool_call_id)
            return False
        return await self._supervisor.before_tool(self._merged(asked).tool_call) is None

    def _merged(self, update: CallUpdate) -> ReportedCall:
        call = self._calls.setdefault(update.tool_call_id, ReportedCall(update))
        call.update(update)
        return call
