"""What the gate asks for on a task's behalf: the flex tier, and the usage of a stream."""

import re
import time
from contextlib import suppress
from typing import Any

import msgspec

from nightshift_desktop.gate.calls import Call, Kind
from nightshift_desktop.pricing.estimates import FLEX
from nightshift_desktop.tasks.outcomes import Answer

FIRST_WAIT_S = 2
LONGEST_WAIT_S = 60
# After this the failure is passed on, and the provider counts as busy. No agent gives up so soon.
WAITS_FOR_CAPACITY_S = 240

_TIER = "service_tier"
_OPTIONS = "stream_options"
_NAMED_IN_A_REFUSAL = {
    _TIER: re.compile(r"service.tier|\bflex\b", re.IGNORECASE),
    _OPTIONS: re.compile(r"stream_options|include_usage"),
}
_NO_CAPACITY = (429, 503)
_END_OF_EVENT = re.compile(rb"(?<=\n\n)|(?<=\n\r\n)")
_HAS_USAGE = re.compile(rb'"usage"\s*:\s*\{')
_LONGEST_EVENT_BYTES = 1024**2


class _Requested(msgspec.Struct):
    service_tier: str | None = None
    stream_options: dict[str, Any] | None = None


class AddedFields:
    """The fields added to one request. A provider that refuses one is asked again without it."""

    def __init__(self, call: Call, body: bytes, flex: bool) -> None:
        self._call = call
        self._body = body
        self._added: dict[str, Any] = {}
        self._next_wait_s: float = FIRST_WAIT_S
        self._waited_s = 0.0
        if call.task_id and call.kind is Kind.MODEL and call.wire == "openai":
            with suppress(msgspec.DecodeError, ValueError, RecursionError):
                self._choose(msgspec.json.decode(body, type=_Requested), flex)

    def __bool__(self) -> bool:
        return bool(self._added)

    @property
    def asks_for_usage(self) -> bool:
        return _OPTIONS in self._added

    @property
    def body(self) -> bytes:
        """The request's body with the added fields. Every other field keeps its bytes."""
        if not self._added:
            return self._body
        fields = msgspec.json.decode(self._body, type=dict[str, msgspec.Raw])
        return msgspec.json.encode(fields | self._added)

    def are_to_blame(self, answer: Answer) -> bool:
        """Whether a failure came from asking for them. If so, the request is made ready to go again."""
        if answer.meaning is not None:
            return False
        if answer.status in _NO_CAPACITY and _TIER in self._added:
            return self._wait_for_capacity(answer.retry_after_s)
        refused = [name for name in self._added if _NAMED_IN_A_REFUSAL[name].search(answer.error)]
        if answer.status not in (400, 422) or not refused:
            return False
        del self._added[refused[0]]
        return True

    def _choose(self, requested: _Requested, flex: bool) -> None:
        if flex and requested.service_tier in (None, "auto", FLEX):
            self._added[_TIER] = FLEX
        # The other wires always give usage.
        is_chat_stream = self._call.streamed and self._call.path.rstrip("/").endswith("/completions")
        options = requested.stream_options or {}
        if is_chat_stream and not options.get("include_usage"):
            self._added[_OPTIONS] = options | {"include_usage": True}

    def _wait_for_capacity(self, asked_s: float) -> bool:
        wait_s = max(self._next_wait_s, asked_s)
        self._waited_s += wait_s
        if self._waited_s > WAITS_FOR_CAPACITY_S:
            return False
        self._next_wait_s = min(2 * self._next_wait_s, LONGEST_WAIT_S)
        self._call.capacity_due_at = time.time() + wait_s
        return True


class _Chunk(msgspec.Struct):
    choices: list[msgspec.Raw] | None = None


class UsageFilter:
    """Takes out of a stream the chunk that has only usage. A client that did not ask may trip on it."""

    def __init__(self) -> None:
        self.rest = b""
        """The event that has not ended yet."""

    def passed(self, data: bytes) -> bytes:
        *events, self.rest = _END_OF_EVENT.split(self.rest + data)
        if len(self.rest) > _LONGEST_EVENT_BYTES:
            events.append(self.rest)
            self.rest = b""
        return b"".join(event for event in events if not _is_only_usage(event))


def _is_only_usage(event: bytes) -> bool:
    if not _HAS_USAGE.search(event):
        return False
    data = b"\n".join(line[5:] for line in event.splitlines() if line.startswith(b"data:"))
    try:
        return not msgspec.json.decode(data, type=_Chunk).choices and b'"error"' not in data
    except (msgspec.DecodeError, ValueError, RecursionError):
        return False
