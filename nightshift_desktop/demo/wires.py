"""Each provider's format: what a request offers, which requests are invalid, and a scripted reply."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nightshift_desktop.demo.script import CODE_TOOL
from nightshift_desktop.pricing.tokens import Tokens

USAGE = Tokens(uncached_input=10_000, cache_read=90_000, output=2_000)

_Formats = tuple[dict[str, Any], list[str]]
_CLAUDE_OUTPUT_LIMIT = 128_000
_CALLS = ("function_call", "custom_tool_call")


@dataclass(frozen=True)
class Said:
    model: str
    text: str
    tool_call: tuple[str, str] | None
    cut: bool
    thinks: bool = False
    """The text is thinking, and there is no answer."""
    aborted: bool = False
    usage: Tokens = USAGE


def _named(events: list[dict[str, Any]]) -> list[str]:
    return [f"event: {event['type']}\ndata: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events]


def messages(said: Said) -> _Formats:
    usage = {
        "input_tokens": said.usage.uncached_input,
        "cache_read_input_tokens": said.usage.cache_read,
        "cache_creation_input_tokens": said.usage.cache_write,
        "output_tokens": said.usage.output,
    }
    empty: dict[str, Any] = {"type": "text", "text": ""}
    full, growth = empty | {"text": said.text}, {"type": "text_delta", "text": said.text}
    reason = "max_tokens" if said.cut else "end_turn"
    if said.thinks:
        empty = {"type": "thinking", "thinking": "", "signature": ""}
        full = empty | {"thinking": said.text}
        growth = {"type": "thinking_delta", "thinking": said.text}
    if said.aborted:
        reason = "aborted"
    elif said.tool_call:
        name, arguments = said.tool_call
        empty = {"type": "tool_use", "id": f"toolu_{secrets.token_hex(8)}", "name": name, "input": {}}
        full = empty
        reason = "tool_use"
        # A stream can carry arguments that are not JSON, as a real model's sometimes does.
        with suppress(ValueError):
            full = empty | {"input": json.loads(arguments)}
        growth = {"type": "input_json_delta", "partial_json": arguments}
    message = {
        "id": f"msg_{secrets.token_hex(8)}",
        "type": "message",
        "role": "assistant",
        "model": said.model,
    }
    begun: dict[str, Any] = message | {
        "content": [],
        "stop_reason": None,
        "usage": usage | {"output_tokens": 0},
    }
    events: list[dict[str, Any]] = [
        {"type": "message_start", "message": begun},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": growth},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": reason},
            "usage": {"output_tokens": said.usage.output},
        },
        {"type": "message_stop"},
    ]
    return message | {"content": [full], "stop_reason": reason, "usage": usage}, _named(events)


def completions(said: Said) -> _Formats:
    usage = {
        "prompt_tokens": said.usage.context,
        "prompt_cache_hit_tokens": said.usage.cache_read,
        "prompt_cache_miss_tokens": said.usage.uncached_input,
        "completion_tokens": said.usage.output,
        "total_tokens": said.usage.total,
    }
    message: dict[str, Any] = {"role": "assistant", "content": said.text}
    reason = "length" if said.cut else "stop"
    if said.thinks:
        message |= {"content": "", "reasoning_content": said.text}
    if said.aborted:
        reason = "aborted"
    elif said.tool_call:
        function = dict(zip(("name", "arguments"), said.tool_call, strict=True))
        call = {"index": 0, "id": f"call_{secrets.token_hex(8)}", "type": "function", "function": function}
        message, reason = message | {"content": "", "tool_calls": [call]}, "tool_calls"

    def body(kind: str, finish: str | None, **choice: Any) -> dict[str, Any]:
        head = {"id": "chat_scripted", "object": kind, "created": 0, "model": said.model}
        choices = [{"index": 0, "finish_reason": finish, **choice}]
        return head | {"choices": choices, "usage": usage if finish else None}

    deltas = [(None, {"role": "assistant", "content": ""}), (reason, message)]
    chunks = [
        json.dumps(body("chat.completion.chunk", end, delta=delta), ensure_ascii=False)
        for end, delta in deltas
    ]
    return body("chat.completion", reason, message=message), [
        f"data: {chunk}\n\n" for chunk in (*chunks, "[DONE]")
    ]


def responses(said: Said) -> _Formats:
    usage = {
        "input_tokens": said.usage.context,
        "input_tokens_details": {"cached_tokens": said.usage.cache_read},
        "output_tokens": said.usage.output,
        "total_tokens": said.usage.total,
    }
    item = output_item(said.text, said.tool_call)
    if said.thinks:
        item = {"id": "item", "type": "reasoning", "summary": [{"type": "summary_text", "text": said.text}]}
    status = "incomplete" if said.cut or said.aborted else "completed"
    begun = {
        "id": "resp_scripted",
        "object": "response",
        "model": said.model,
        "status": "in_progress",
        "output": [],
    }
    why = {"reason": "max_output_tokens"} if said.cut else None
    if said.aborted:
        why = {"reason": "aborted"}
    whole = begun | {
        "status": status,
        "incomplete_details": why,
        "error": None,
        "output": [item],
        "usage": usage,
    }
    empty: dict[str, Any] = {"content": []}
    growth = {"type": "response.output_text.delta", "content_index": 0, "delta": said.text}
    if said.thinks:
        empty = {"summary": []}
        growth = {"type": "response.reasoning_summary_text.delta", "summary_index": 0, "delta": said.text}
    if item["type"] == "custom_tool_call":
        empty = {"input": ""}
        growth = {"type": "response.custom_tool_call_input.delta", "delta": item["input"]}
    elif said.tool_call:
        empty = {"arguments": ""}
        growth = {"type": "response.function_call_arguments.delta", "delta": said.tool_call[1]}
    events: list[dict[str, Any]] = [
        {"type": "response.created", "response": begun},
        {"type": "response.output_item.added", "output_index": 0, "item": item | empty},
        growth | {"output_index": 0, "item_id": item["id"]},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": f"response.{status}", "response": whole},
    ]
    return whole, _named(events)


BY_PATH_END = {"messages": messages, "completions": completions, "responses": responses}


def as_messages(given: str | list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Converts the request to messages. Each tool call counts as a reply, as it does on the other wires."""
    if isinstance(given, str):
        return [{"role": "user", "content": given}]
    return [{"role": "assistant" if item.get("type") in _CALLS else "tool", **item} for item in given]


def output_item(text: str, tool_call: tuple[str, str] | None) -> dict[str, Any]:
    item = {"id": f"item_{secrets.token_hex(8)}", "status": "completed"}
    if tool_call is None:
        part = {"type": "output_text", "text": text, "annotations": []}
        return item | {"type": "message", "role": "assistant", "content": [part]}
    name, arguments = tool_call
    item |= {"call_id": f"call_{secrets.token_hex(8)}", "name": name}
    if name == CODE_TOOL:
        return item | {"type": "custom_tool_call", "input": arguments}
    return item | {"type": "function_call", "arguments": arguments}


def tools_in(request: dict[str, Any]) -> list[dict[str, Any]]:
    """The tools that a request offers, at its top or in an item of its input, with namespaces opened."""
    items = request["input"] if isinstance(request.get("input"), list) else []
    offered = [tool for holder in (request, *items) for tool in holder.get("tools") or []]
    return [inner for tool in offered for inner in tool.get("tools", [tool])]


def invalid_because(path: str, request: dict[str, Any]) -> str | None:
    """Why the real maker of the model would answer this request with 400, if it would."""
    model = request["model"]
    if model.startswith(("gpt-5", "gpt-6")):
        if (
            path.endswith("/completions")
            and request.get("tools")
            and request.get("reasoning_effort") != "none"
        ):
            return f"{model} takes function tools only at /v1/responses."
        if "max_tokens" in request and not path.endswith("/messages"):
            return f"{model} does not take max_tokens."
    if model.startswith("claude-") and path.endswith("/messages"):
        if not 0 < request.get("max_tokens", 0) <= _CLAUDE_OUTPUT_LIMIT:
            return f"max_tokens is required, and is at most {_CLAUDE_OUTPUT_LIMIT}."
        if request.get("thinking") == {"type": "enabled"}:
            return "thinking.budget_tokens is required."
    return None
