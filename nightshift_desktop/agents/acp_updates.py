"""Handles what an agent sends during a turn: its words, its tool calls and its requests for permission."""

from typing import Any

from nightshift_desktop.agents.seam import Supervisor, ToolCall

MAX_ANSWER_CHARACTERS = 200_000


class Updates:
    def __init__(self, supervisor: Supervisor | None, has_plugin: bool) -> None:
        self._supervisor, self._has_plugin = supervisor, has_plugin
        self._calls: dict[str, dict[str, Any]] = {}
        self._in_turn = False
        self._after_tool = False
        self.answer = ""
        """What the agent said after its last tool call."""

    def begin_turn(self) -> None:
        self._in_turn, self.answer = True, ""

    async def handle(self, method: str, params: Any, is_notification: bool) -> Any:
        from acp.exceptions import RequestError

        # Before the first turn, updates only replay the conversation so far.
        supervisor = self._supervisor if self._in_turn else None
        if method == "session/request_permission":
            allowed = supervisor is not None and await self._permit(supervisor, params["toolCall"])
            return _choice(params["options"], "allow_once" if allowed else "reject_once")
        if not is_notification:
            raise RequestError.method_not_found(method)
        if method == "session/update" and supervisor is not None:
            self._note(supervisor, params["update"])
        return None

    def _note(self, supervisor: Supervisor, update: dict[str, Any]) -> None:
        kind = update.get("sessionUpdate")
        if kind == "agent_message_chunk" and isinstance(text := update.get("content", {}).get("text"), str):
            text = text.encode(errors="replace").decode()
            self.answer = (("" if self._after_tool else self.answer) + text)[-MAX_ANSWER_CHARACTERS:]
            self._after_tool = False
            supervisor.said(text)
        elif kind in ("tool_call", "tool_call_update") and not self._has_plugin:
            self._merged(update)
            if update.get("status") in ("completed", "failed"):
                del self._calls[update["toolCallId"]]
                supervisor.after_tool(update["toolCallId"], _failed(update))
        self._after_tool |= kind == "tool_call"

    async def _permit(self, supervisor: Supervisor, asked: dict[str, Any]) -> bool:
        if self._has_plugin:
            return supervisor.may_leave_sandbox(asked["toolCallId"])
        call = self._merged(asked)
        name = call.get("_meta", {}).get("claudeCode", {}).get("toolName") or call.get("name") or call["tool"]
        arguments = call["rawInput"] if isinstance(call.get("rawInput"), dict) else {}
        if call.get("kind") in ("edit", "delete", "move") and call.get("locations"):
            arguments = {"paths": [location["path"] for location in call["locations"]], **arguments}
        tool_call = ToolCall(asked["toolCallId"], str(name), arguments, call.get("kind"))
        return await supervisor.before_tool(tool_call) is None

    def _merged(self, update: dict[str, Any]) -> dict[str, Any]:
        # The first title is the tool's name; later ones describe the call.
        call = self._calls.setdefault(update["toolCallId"], {"tool": update.get("title", "")})
        call.update((key, value) for key, value in update.items() if value and key != "rawInput")
        if isinstance(update.get("rawInput"), dict):
            call["rawInput"] = call.get("rawInput", {}) | update["rawInput"]
        return call


def _failed(update: dict[str, Any]) -> bool:
    output = update.get("rawOutput")
    exit_code = (output.get("metadata") or {}).get("exit") if isinstance(output, dict) else None
    return update["status"] == "failed" or bool(exit_code)


def _choice(options: list[dict[str, Any]], kind: str) -> dict[str, Any]:
    # "Always" would stop the agent from asking again, so it is never chosen.
    for option in options:
        if option.get("kind") == kind:
            return {"outcome": {"outcome": "selected", "optionId": option["optionId"]}}
    return {"outcome": {"outcome": "cancelled"}}
