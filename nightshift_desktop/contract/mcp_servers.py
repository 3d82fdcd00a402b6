"""The MCP servers that a project's .mcp.json names. They start only with trust."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, read_text_file

MCP_FILE = ".mcp.json"
_LARGEST_FILE = 1024**2
_SECRET_NAME = re.compile("key|token|secret|password|authorization|cookie", re.IGNORECASE)


class McpServer(BaseModel, frozen=True):
    """A program to start, or with a `url`, a server to connect to."""

    type: Literal["stdio", "http", "sse"] | None = None
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    headers: dict[str, str] = {}

    def for_consent(self) -> dict[str, Any]:
        """All that it says, with a digest in place of each secret."""
        shown = self.model_copy(update={"env": _digested(self.env), "headers": _digested(self.headers)})
        return shown.model_dump(exclude_defaults=True)


class _McpFile(BaseModel):
    servers: dict[str, McpServer] = Field(default={}, alias="mcpServers")


def read_servers(project: Path) -> dict[str, McpServer]:
    """The project's servers by name. Raises BadInput for a broken file. Blocks."""
    file = project / MCP_FILE
    if not os.path.exists(file):
        return {}
    try:
        return _McpFile.model_validate_json(read_text_file(file, _LARGEST_FILE)).servers
    except ValidationError as error:
        first = error.errors()[0]
        detail = headline(" ".join([".".join(map(str, first["loc"])), first["msg"]]), 200)
        raise BadInput(tr("{path} cannot be read: {error}.").format(path=file, error=detail)) from None


def _digested(values: dict[str, str]) -> dict[str, str]:
    def shown(name: str, value: str) -> str:
        is_secret = _SECRET_NAME.search(name) and "${" not in value
        return f"sha256:{hashlib.sha256(value.encode()).hexdigest()[:16]}" if is_secret else value

    return {name: shown(name, value) for name, value in values.items()}
