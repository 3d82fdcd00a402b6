"""Reads usage and the finish reason from a reply as it passes, however its bytes are split."""

import json
import re
from typing import Any

from nightshift_desktop.pricing.tokens import Tokens

# Most events are a few words of text. Only those that can end a reply or count it are parsed.
_WORTH_PARSING = re.compile(rb'"(?:usage"\s*:\s*\{|finish_reason"\s*:\s*"|message_|error"|response")')
# These too, until the reply has said something. Thinking can run to thousands of events.
_MAY_SAY_SOMETHING = re.compile(
    rb'"(?:(?:text|content|refusal)"\s*:\s*(?:"[^"]|\[\s*\{)|item"|response\.output_text'
    rb'|(?:tool_calls|function_call|audio|images)"\s*:\s*[\[{])|tool_use"|tool_result"'
)
_LOOKS_STREAMED = re.compile(rb"\s*(?:data:|event:|:)")
_OPENING_BYTES = 2000
_MAX_PENDING_BYTES = 64 * 1024**2
_MAX_TOKENS = 10**9
_THINKING_BLOCKS = ("thinking", "redacted_thinking", "reasoning", "compaction")
_TEXT_BLOCKS = ("text", "text_delta", "output_text")
_CACHE_FIELDS = (
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
    "prompt_cache_hit_tokens",
    "cached_tokens",
    "cache_write_tokens",
)
_OPENS_THOUGHT = "<think>"
_CLOSES_THOUGHT = "</think>"


class Meter:
    """Reads one reply, in Anthropic Messages, OpenAI chat or OpenAI Responses format."""

    def __init__(self, streamed: bool) -> None:
        self.finish: str | None = None
        self.error = ""
        self.complete = False
        self.opening = b""
        """How the body begins, after any blank lines and keep-alives."""
        self.model = ""
        """The model that the reply says it came from."""
        self.tier = ""
        """The service tier that the reply names."""
        self.error_body = ""
        self._content = ContentDetector()
        self._streamed = streamed
        self._pending = bytearray()
        self._data: list[bytes] = []
        self._after_carriage_return = False
        self._usage: dict[str, Any] = {}
        self._anthropic = False
        self._failed = False

    @property
    def tokens(self) -> Tokens | None:
        """The reply's usage, or None unless it arrived whole and gave one."""
        return _tokens_in(self._usage, self._anthropic) if self.complete else None

    @property
    def reports_cache(self) -> bool:
        """Whether the usage says how much was read from the cache, even if that is nothing."""
        holders = (self._usage, _details(self._usage))
        return any(holder.get(field) is not None for holder in holders for field in _CACHE_FIELDS)

    @property
    def succeeded(self) -> bool:
        return self.complete and not self._failed

    @property
    def said_something(self) -> bool:
        """Whether the reply held words or a tool call, and not only thinking."""
        return self._content.found

    def feed(self, chunk: bytes) -> None:
        if len(self._pending) > _MAX_PENDING_BYTES:
            return
        if not self._streamed:
            self._pending += chunk
            self.opening = self.opening or chunk.lstrip()[:_OPENING_BYTES]
        elif chunk:
            split_pair = self._after_carriage_return and chunk.startswith(b"\n")
            self._after_carriage_return = chunk.endswith(b"\r")
            *ended, rest = chunk[split_pair:].replace(b"\r\n", b"\n").replace(b"\r", b"\n").split(b"\n")
            if ended:
                ended[0] = bytes(self._pending + ended[0])
                self._pending.clear()
            for line in ended:
                if not line.startswith(b"event:"):
                    self._read_line(line)
            self._pending += rest

    def end(self) -> None:
        """Finishes reading a body that has ended in good order."""
        if not self._streamed and _LOOKS_STREAMED.match(self._pending):
            self._read_again_as_stream()
        if self._streamed:
            self.feed(b"\n\n")
            # Some OpenAI-style servers never send [DONE].
            self.complete |= not self._anthropic and self.finish is not None
        else:
            body = _parsed(self._pending)
            self.complete = True
            self._content.read(body)
            self._read_event(body)
            if body.get("object") == "response":
                self._read_response(body)

    def _read_again_as_stream(self) -> None:
        """Parses the body as a stream, which some servers label as JSON or plain text."""
        body = bytes(self._pending)
        self._pending.clear()
        self._streamed = True
        self.opening = b""
        self.feed(body)

    def _read_line(self, line: bytes) -> None:
        if not self.opening and not line.startswith(b":"):
            self.opening = line.strip()[:_OPENING_BYTES]
        if line.startswith(b"data:"):
            self._data.append(line[5:].strip())
        elif not line and self._data:
            data, self._data = b"\n".join(self._data), []
            if data == b"[DONE]":
                self.complete |= not self._failed
                return
            if not self._content.found and _MAY_SAY_SOMETHING.search(data):
                self._content.read(_parsed(data))
            if _WORTH_PARSING.search(data):
                self._read_event(_parsed(data))

    def _read_event(self, event: dict[str, Any]) -> None:
        kind = event.get("type")
        if kind in ("message", "message_start", "message_delta", "message_stop"):
            self._anthropic = True
            message = _table(event, "message") or event
            self._count(message)
            self._note_finish((_table(event, "delta") or message).get("stop_reason"))
            self.complete |= kind == "message_stop"
        elif kind in ("response.completed", "response.incomplete", "response.failed"):
            self._read_response(_table(event, "response"))
        elif kind == "error" or event.get("error"):
            self._note_error(event)
        else:
            self._count(event)
            choices = event.get("choices")
            for choice in choices if isinstance(choices, list) else ():
                if isinstance(choice, dict):
                    self._count(choice)
                    self._note_finish(choice.get("finish_reason"))

    def _read_response(self, response: dict[str, Any]) -> None:
        self.complete = True
        self._count(response)
        self._note_finish(_table(response, "incomplete_details").get("reason") or response.get("status"))
        if response.get("error"):
            self._note_error(response)

    def _count(self, holder: dict[str, Any]) -> None:
        if isinstance(model := holder.get("model"), str):
            self.model = model[:200]
        if isinstance(tier := holder.get("service_tier"), str):
            self.tier = tier[:200]
        # Counts are cumulative, so each replaces the last. A null carries nothing.
        self._usage.update(
            (key, value) for key, value in _table(holder, "usage").items() if value is not None
        )

    def _note_finish(self, reason: object) -> None:
        if reason and isinstance(reason, str):
            self.finish = reason

    def _note_error(self, event: dict[str, Any]) -> None:
        self._failed = True
        self.error_body = json.dumps(event.get("error") or event, ensure_ascii=False)
        message = _table(event, "error").get("message") or event.get("message") or event.get("error")
        self.error = str(message)[:1000].encode(errors="replace").decode()


def _parsed(data: bytes | bytearray) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def _tokens_in(usage: dict[str, Any], anthropic: bool) -> Tokens | None:
    try:
        return _anthropic_tokens(usage) if anthropic else _openai_tokens(usage)
    except (ValueError, TypeError, AttributeError):
        return None


def _anthropic_tokens(usage: dict[str, Any]) -> Tokens:
    tokens = Tokens(
        _number(usage.get("input_tokens")),
        _number(usage.get("cache_read_input_tokens") or 0),
        _number(usage.get("cache_creation_input_tokens") or 0),
        _number(usage.get("output_tokens")),
    )
    # Server-side compaction is billed, but left out of the totals above.
    for iteration in usage.get("iterations", ()):
        if iteration.get("type") == "compaction":
            tokens += _anthropic_tokens(iteration)
    return tokens


def _openai_tokens(usage: dict[str, Any]) -> Tokens:
    given = _number(usage.get("prompt_tokens", usage.get("input_tokens")))
    details = _details(usage)
    hits = usage.get("prompt_cache_hit_tokens") or details.get("cached_tokens") or usage.get("cached_tokens")
    read, written = _number(hits or 0), _number(details.get("cache_write_tokens") or 0)
    # Embeddings give only a total.
    rest = usage.get("total_tokens", -1) - given
    output = _number(usage.get("completion_tokens", usage.get("output_tokens", rest)))
    return Tokens(_number(given - read - written), read, written, output)


def _details(usage: dict[str, Any]) -> dict[str, Any]:
    return _table(usage, "prompt_tokens_details") or _table(usage, "input_tokens_details")


def _number(count: Any) -> int:
    if not 0 <= count <= _MAX_TOKENS:
        raise ValueError
    return int(count)


class ContentDetector:
    """Finds whether a reply holds words or a tool call, in any format. Thinking does not count."""

    def __init__(self) -> None:
        self.found = False
        self._in_thought = False

    def read(self, event: dict[str, Any]) -> None:
        kind = event.get("type")
        if kind == "response.output_text.delta":
            self._read_text(event.get("delta"))
        elif kind == "content_block_delta":
            for delta in _tables(event.get("delta")):
                self._read_text(delta.get("text"))
        for whole in (event, *_tables(event.get("response"))):
            for key in ("content", "content_block", "output", "item"):
                self._read_blocks(whole.get(key))
        for choice in _tables(event.get("choices")):
            self._read_text(choice.get("text"))
            for message in _tables(choice.get("delta") or choice.get("message")):
                self._read_message(message)

    def _read_message(self, message: dict[str, Any]) -> None:
        self._read_text(message.get("content"))
        self._read_blocks(message.get("content"))
        others = ("tool_calls", "function_call", "refusal", "audio", "images")
        self.found |= any(message.get(key) for key in others)

    def _read_blocks(self, blocks: object) -> None:
        for block in _tables(blocks):
            kind = block.get("type")
            if kind == "message":
                self._read_blocks(block.get("content"))
            elif kind in _TEXT_BLOCKS:
                self._read_text(block.get("text"))
            else:
                self.found |= kind not in _THINKING_BLOCKS

    def _read_text(self, text: object) -> None:
        if not isinstance(text, str):
            return
        # Models that are served raw put their thinking in the text, between tags.
        if self._in_thought or text.lstrip().startswith(_OPENS_THOUGHT):
            _, closed, text = text.partition(_CLOSES_THOUGHT)
            self._in_thought = not closed
        self.found |= bool(text.strip())


def _tables(value: object) -> list[dict[str, Any]]:
    values = value if isinstance(value, list) else [value]
    return [one for one in values if isinstance(one, dict)]
