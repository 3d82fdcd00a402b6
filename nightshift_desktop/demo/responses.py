"""The Responses API for the scripted model: a request's input as messages, and a reply's one output item."""

import secrets
from typing import Any

_CALLS = ("function_call", "custom_tool_call")


def as_messages(given: str | list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each tool call counts as a reply, as it does on the other wires."""
    if isinstance(given, str):
        return [{"role": "user", "content": given}]
    return [{"role": "assistant" if item.get("type") in _CALLS else "tool", **item} for item in given]


def output_item(text: str, tool_call: tuple[str, str] | None) -> dict[str, Any]:
    item = {"id": f"item_{secrets.token_hex(8)}", "status": "completed"}
    if tool_call is None:
        part = {"type": "output_text", "text": text, "annotations": []}
        return item | {"type": "message", "role": "assistant", "content": [part]}
    name, arguments = tool_call
    call_id = f"call_{secrets.token_hex(8)}"
    return item | {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}
