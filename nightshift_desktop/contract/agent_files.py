"""The files in a folder that tell an agent what else to read and run."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md")
_EXTENSIONS = (
    ".mcp.json", "mcp.json", ".*/mcp.json", "opencode.json*", ".claude/settings*.json", ".dsh/*.y*ml",
    ".claude/skills/**/*", ".agents/skills/**/*", ".dsh/skills/**/*", ".opencode/skill*/**/*",
    ".codex/config.toml", ".codex/hooks.json", ".codex/rules/*", ".codex/skills/**/*",
)  # fmt: skip


def instruction_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in _files(folder, _INSTRUCTIONS))


def extension_digests(folder: Path) -> dict[str, str]:
    """A digest of each of the folder's MCP settings and skills, by path."""
    digests = {}
    for file in _files(folder, _EXTENSIONS):
        name = file.relative_to(folder).as_posix()
        try:
            with file.open("rb") as opened:
                digests[name] = hashlib.file_digest(opened, "sha256").hexdigest()[:16]
        except OSError:
            digests[name] = "unreadable"
    return digests


def _files(folder: Path, patterns: Iterable[str]) -> set[Path]:
    return {path for pattern in patterns for path in folder.glob(pattern) if path.is_file()}
