"""Claude Code, through its ACP adapter."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.acp.session import Program
from nightshift_desktop.agents.client_variables import CLAUDE_MODEL_VARIABLES, CLAUDE_OTHER_ROUTES
from nightshift_desktop.agents.interface import Launch, locate
from nightshift_desktop.agents.models import context_window
from nightshift_desktop.gate.client_setup import CLAUDE_PATIENCE
from nightshift_desktop.sandbox.agents import own_state, settings_without_keys
from nightshift_desktop.sandbox.policy import Access, Kind, paths
from nightshift_desktop.text.language import tr

_GUARDED_TOOLS = ("Bash", "PowerShell", "Monitor", "Edit", "Write", "NotebookEdit", "Read", "mcp__*")
# A worktree would put a second copy of the repository in the task's work, and a timer would never fire.
_DISABLED_TOOLS = ("EnterWorktree", "ExitWorktree", "CronCreate", "ScheduleWakeup")
# Subagents can ask for a worktree too. Claude Code leaves making one to this hook.
_REFUSE_WORKTREE = {
    "type": "command",
    "command": "echo 'Worktrees are off. Work in this folder.' >&2; exit 1",
}
_USERS_FILES = ("CLAUDE.md", "rules", "agents", "skills", "commands", "plugins", "hooks", "output-styles")
_LONGEST_FOLDER_NAME = 200


class Claude(AcpAgent):
    wires = ("anthropic",)
    tested_version = "0.117"
    asks_before_writing = True
    reads = (
        "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules", ".claude/skills",
        "~/.claude/CLAUDE.md", "~/.claude/rules", "~/.claude/skills",
    )  # fmt: skip

    def command(self) -> list[str]:
        return locate(self.settings.command or ("claude-agent-acp",), self.how_to_install(), self.task_path)

    def how_to_install(self) -> str:
        package = f"@agentclientprotocol/claude-agent-acp@{self.tested_version}"
        return tr("With Node 22 or later, run `npm install -g {package}`.").format(package=package)

    def program(self, launch: Launch) -> Program:
        own = {
            "ANTHROPIC_BASE_URL": launch.gate_urls.get("anthropic", ""),
            "ANTHROPIC_AUTH_TOKEN": launch.token,
            "ANTHROPIC_API_KEY": "",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
            # Otherwise a `cd` outlasts its command, and the guard would misread later paths.
            "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1",
            **dict.fromkeys(CLAUDE_MODEL_VARIABLES, launch.model),
            **dict.fromkeys(CLAUDE_OTHER_ROUTES, ""),
            **CLAUDE_PATIENCE,
        }
        if tokens := context_window(launch.provider, launch.model):
            own["CLAUDE_CODE_MAX_CONTEXT_TOKENS"] = str(tokens)
        environment = self.environment(launch, own)
        # With this inherited, it takes itself for a nested session and will not start.
        environment.pop("CLAUDECODE", None)
        # The user's and the project's settings files beat the environment, but not these.
        settings = {
            "env": own,
            "model": launch.model,
            "permissions": {"defaultMode": "default", "ask": _GUARDED_TOOLS, "deny": _DISABLED_TOOLS},
            "hooks": {"WorktreeCreate": [{"hooks": [_REFUSE_WORKTREE]}]},
            "disabledMcpjsonServers": launch.project_servers,
            "sandbox": {"autoAllowBashIfSandboxed": False},
        }
        if launch.sandbox and launch.sandbox.is_enforced:
            # Its own sandbox cannot start inside Nightshift's.
            settings["sandbox"] = {"enabled": False}
        options = {"settings": settings, "model": launch.model, "allowDangerouslySkipPermissions": False}
        return Program(
            self.command(),
            environment,
            meta={"claudeCode": {"options": options}},
            options={"mode": "default"},
            access=lambda: _access(launch.folder, environment),
        )


def _access(folder: Path, environment: Mapping[str, str]) -> Access:
    """Returns what Claude may reach: this folder's conversations and the user's settings.

    No hook that it leaves is kept."""
    home = Path(environment.get("HOME") or Path.home())
    own = Path(environment.get("CLAUDE_CONFIG_DIR") or home / ".claude")
    name = re.sub(r"[^A-Za-z0-9]", "-", os.path.realpath(folder))
    # It ends a longer name with a hash of its own.
    conversations = own / "projects" / (name if len(name) <= _LONGEST_FOLDER_NAME else "")
    settings = settings_without_keys([own / "settings.json", own / ".claude.json", home / ".claude.json"])
    return own_state(conversations) | paths(Kind.READ, [own / name for name in _USERS_FILES]) | settings
