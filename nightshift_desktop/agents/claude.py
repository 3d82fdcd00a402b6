"""Claude Code, through its ACP adapter."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.acp.session import Program
from nightshift_desktop.agents.client_variables import CLAUDE_MODEL_VARIABLES, CLAUDE_OTHER_ROUTES
from nightshift_desktop.agents.interface import Launch, locate
from nightshift_desktop.agents.models import context_window
from nightshift_desktop.agents.node_runtime import node_for
from nightshift_desktop.bundled import resource
from nightshift_desktop.gate.client_setup import CLAUDE_PATIENCE
from nightshift_desktop.sandbox.agents import own_state, settings_without_keys
from nightshift_desktop.sandbox.policy import Access, Kind, paths
from nightshift_desktop.text.language import tr

_GUARDED_TOOLS = ("Bash", "PowerShell", "Monitor", "Edit", "Write", "NotebookEdit", "Read", "mcp__*")
_DISABLED_TOOLS = (
    # A worktree would put a second copy of the repository in the task's work.
    "EnterWorktree", "ExitWorktree",
    # A timer would never fire.
    "CronCreate", "CronDelete", "CronList", "ScheduleWakeup",
    # These need a person to approve a plan or to ask for them.
    "EnterPlanMode", "ExitPlanMode", "Workflow", "Agent(statusline-setup)",
    # Nothing would show the findings, and the user's other sessions must be left alone.
    "ReportFindings", "ListAgents", "SendMessage",
)  # fmt: skip
# These set timers, or change Claude Code's own settings.
_DISABLED_SKILLS = (
    "loop", "update-config", "keybindings-help", "fewer-permission-prompts", "plugin-authoring",
    "workflow-authoring",
)  # fmt: skip
# Each of these keeps the start of its requests the same, so that the provider's cache is used.
_FOR_THE_CACHE = {
    # The system prompt would begin with a line that differs from task to task.
    "CLAUDE_CODE_ATTRIBUTION_HEADER": "0",
    # The system prompt would name a folder for memories, which differs for each copy and goes with it.
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    # Tools would be added in the middle of a conversation.
    "ENABLE_TOOL_SEARCH": "false",
    # DeepSeek keeps a cache for each user_id, and in the sandbox Claude Code makes a new one at each start.
    "CLAUDE_CODE_EXTRA_BODY": json.dumps({"metadata": {"user_id": "nightshift"}}),
}
_DAY_S = 86_400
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
        command = self.command()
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
            **{name: self.settings.env.get(name, value) for name, value in _FOR_THE_CACHE.items()},
            **launch.guard_variables,
        }
        if tokens := context_window(launch.provider, launch.model):
            own["CLAUDE_CODE_MAX_CONTEXT_TOKENS"] = str(tokens)
        environment = self.environment(launch, own)
        # With this inherited, it takes itself for a nested session and will not start.
        environment.pop("CLAUDECODE", None)
        # The user's and the project's settings files beat the environment, but not these.
        settings: dict[str, Any] = {
            "env": own,
            "model": launch.model,
            "permissions": {"defaultMode": "default", "ask": _GUARDED_TOOLS, "deny": _DISABLED_TOOLS},
            "hooks": _hooks(node_for(command[0]) or "node"),
            "skillOverrides": dict.fromkeys(_DISABLED_SKILLS, "off"),
            "disabledMcpjsonServers": launch.project_servers,
            "sandbox": {"autoAllowBashIfSandboxed": False},
        }
        if launch.is_sandboxed:
            # Its own sandbox cannot start inside Nightshift's.
            settings["sandbox"] = {"enabled": False}
            # It would ask Anthropic about each page first, and the sandbox would refuse that.
            settings["skipWebFetchPreflight"] = True
        options = {"settings": settings, "model": launch.model, "allowDangerouslySkipPermissions": False}
        return Program(
            command,
            environment,
            meta={"claudeCode": {"options": options}},
            options={"mode": "default"},
            title=launch.title,
            access=lambda: _access(launch.folder, environment),
        )


def _hooks(node: str) -> dict[str, Any]:
    script = str(resource("claude", "guard.mjs"))
    ask_guard = {"type": "command", "command": node, "args": [script], "timeout": _DAY_S}
    guarded = "|".join(_GUARDED_TOOLS).replace("*", ".*")
    return {
        "PreToolUse": [{"matcher": f"^({guarded})$", "hooks": [ask_guard]}],
        "WorktreeCreate": [{"hooks": [_REFUSE_WORKTREE]}],
    }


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
