"""Whether a reply said anything: words or a tool call. Thinking does not count."""

from typing import Any

_THINKING_BLOCKS = ("thinking", "redacted_thinking", "reasoning", "compaction")
_TEXT_BLOCKS = ("text", "text_delta", "output_text")
_OPENS_THOUGHT = "<think>"
_CLOSES_THOUGHT = "</think>"


class Substance:
    """Reads events or a whole body, of any of the three wires, until it has found some."""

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
