"""Compares the starts of two model requests, as a provider's cache does. Only digests are kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

_CACHE_MARKER = "cache_control"
_SYSTEM_ROLES = ("system", "developer")


class Part(StrEnum):
    """The parts of a request, in the order in which a provider reads them."""

    TOOLS = "tools"
    SYSTEM = "system"
    MESSAGES = "messages"


class Block(NamedTuple):
    """One tool, or one piece of the system prompt or of a message."""

    part: Part
    digest: int
    length: int
    is_reply: bool = False
    """Whether the model wrote it."""


@dataclass(frozen=True)
class Change:
    """Where a request first differs from an earlier one."""

    part: Part
    kept: float
    """The share of the earlier request that comes before the difference."""


class _Request(msgspec.Struct):
    tools: list[dict[str, Any]] | None = None
    system: str | list[Any] | None = None
    instructions: str | None = None
    messages: list[dict[str, Any]] | None = None
    input: str | list[dict[str, Any]] | None = None


def blocks_of(body: bytes) -> list[Block]:
    """Digests a request on any of the three wires. Empty if it cannot be read.

    Digests can be compared only within one process.
    """
    try:
        return list(_blocks(msgspec.json.decode(body, type=_Request)))
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return []


def first_change(earlier: list[Block], later: list[Block]) -> Change | None:
    """Where `later` departs from `earlier`, or None if it starts with all of it."""
    kept = 0
    for index, block in enumerate(earlier):
        other = later[index] if index < len(later) else None
        if block != other:
            # If one has a tool more, the other is already at its next part.
            parts = (block.part, other.part) if other else (block.part,)
            total = sum(one.length for one in earlier)
            return Change(min(parts, key=list(Part).index), kept / total)
        kept += block.length
    return None


def asks_for_caching(body: bytes) -> bool:
    """Whether the request has the marker without which Anthropic caches nothing."""
    return f'"{_CACHE_MARKER}"'.encode() in body


def _blocks(request: _Request) -> Iterator[Block]:
    for tool in request.tools or ():
        yield _block(Part.TOOLS, "", tool)
    for piece in _pieces(request.system or request.instructions):
        yield _block(Part.SYSTEM, "", piece)
    messages = request.messages or request.input or []
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    part = Part.SYSTEM
    for message in messages:
        if message.get("tools"):
            # Codex lists its tools in an item of the input, for some models.
            yield _block(Part.TOOLS, "", message["tools"])
            continue
        role = _role_of(message)
        if role not in _SYSTEM_ROLES:
            part = Part.MESSAGES
        for piece in _pieces_of_message(message):
            yield _block(part, role, piece)


def _role_of(message: dict[str, Any]) -> str:
    """A message's role. In the Responses API, a tool call and its output have only a type."""
    if "role" in message:
        return str(message["role"])
    return "assistant" if str(message.get("type")).endswith("_call") else "tool"


def _pieces_of_message(message: dict[str, Any]) -> list[Any]:
    if "role" not in message:
        return [message]
    others = [message.get(name) for name in ("reasoning_content", "tool_call_id", "tool_calls")]
    return [*_pieces(message.get("content")), *filter(None, others)]


def _pieces(content: Any) -> list[Any]:
    if not content:
        return []
    return content if isinstance(content, list) else [content]


def _block(part: Part, role: str, piece: Any) -> Block:
    plain = _plain(piece)
    text = plain if isinstance(plain, str) else msgspec.json.encode(plain)
    return Block(part, hash((role, text)), len(text), role == "assistant")


def _plain(piece: Any) -> Any:
    """Drops the cache marker, which moves with each request, and the wrapping that text needs to bear it."""
    if not isinstance(piece, dict):
        return piece
    if piece.get("type") == "text":
        return piece.get("text")
    plain = {name: value for name, value in piece.items() if name != _CACHE_MARKER}
    if "content" in plain:
        plain["content"] = [_plain(inner) for inner in _pieces(plain["content"])]
    return plain
