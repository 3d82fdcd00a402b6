"""One tool call, as the agent reveals it over several ACP updates."""

import re
from typing import Any

from acp.schema import (
    ContentToolCallContent,
    FileEditToolCallContent,
    TextContentBlock,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

from nightshift_desktop.agents.interface import ToolCall

CallUpdate = ToolCallStart | ToolCallProgress | ToolCallUpdate

_KEPT_CHARACTERS = 4000
# ACP has no field for it. Claude Code begins a failed command's output with it.
_EXIT_CODE_IN_WORDS = re.compile(r"Exit code (\d{1,10})\n?")


class ReportedCall:
    """Everything that is known so far of one tool call."""

    def __init__(self, first: CallUpdate) -> None:
        self._id = first.tool_call_id
        # The first title is the tool's name; later ones describe the call.
        self._name = first.title or ""
        self._kind: str | None = None
        self._arguments: dict[str, Any] = {}
        self._paths: list[str] = []
        self._content = ""
        self._printed = ""
        self._exit: Any = None
        self._raw_output: Any = None
        self._status: str | None = None

    def update(self, news: CallUpdate) -> None:
        self._name = _dig(news.field_meta, "claudeCode", "toolName") or news.name or self._name
        self._kind = news.kind or self._kind
        self._status = news.status or self._status
        self._raw_output = news.raw_output or self._raw_output
        if isinstance(news.raw_input, dict):
            self._arguments |= news.raw_input
        # Codex's own way to tell of a command.
        printed = _dig(news.field_meta, "terminal_output_delta", "data") or ""
        self._printed = (self._printed + str(printed))[-_KEPT_CHARACTERS:]
        self._exit = _dig(news.field_meta, "terminal_exit") or self._exit
        diffs = [one.path for one in news.content or () if isinstance(one, FileEditToolCallContent)]
        self._paths = self._paths or diffs
        if news.locations:
            self._paths = [location.path for location in news.locations]
        # Before it runs, the content only describes the call.
        if news.content and self._status != "pending":
            blocks = [one.content for one in news.content if isinstance(one, ContentToolCallContent)]
            self._content = "".join(block.text for block in blocks if isinstance(block, TextContentBlock))

    @property
    def tool_call(self) -> ToolCall:
        arguments = dict(self._arguments)
        if self._kind in ("edit", "delete", "move") and self._paths:
            arguments.setdefault("paths", self._paths)
        return ToolCall(self._id, str(self._name), arguments, self._kind)

    @property
    def is_described(self) -> bool:
        """Whether more is known of it than its name."""
        return self._status != "pending"

    @property
    def has_ended(self) -> bool:
        return self._status in ("completed", "failed")

    @property
    def failed(self) -> bool:
        return self._status == "failed" or bool(self.exit_code)

    @property
    def exit_code(self) -> int | None:
        told = (self._exit, self._raw_output, _dig(self._raw_output, "metadata"))
        for code in (_dig(one, key) for one in told for key in ("exit_code", "exitCode", "exit")):
            if isinstance(code, int):
                return code
        if self._kind != "execute":
            return None
        if self._status == "completed":
            return 0
        in_words = _EXIT_CODE_IN_WORDS.match(str(self._raw_output))
        return int(in_words[1]) if in_words else None

    @property
    def output(self) -> str:
        if isinstance(self._raw_output, str):
            in_words = self._status == "failed" and _EXIT_CODE_IN_WORDS.match(self._raw_output)
            return self._raw_output[in_words.end() :] if in_words else self._raw_output
        return self._printed or self._content


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
