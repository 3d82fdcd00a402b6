"""Codex, through its ACP adapter. A hook puts each of its tool calls to the guard."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.acp.session import Program
from nightshift_desktop.agents.interface import Launch, Stopped, locate
from nightshift_desktop.agents.models import context_window
from nightshift_desktop.agents.node_runtime import node_for
from nightshift_desktop.bundled import resource
from nightshift_desktop.sandbox.agents import own_state, without_logins
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.agents.acp.client import AcpClient

_DAY_S = 86_400
_PROVIDER = "nightshift"
_HOOK_EVENTS = ("PreToolUse", "PostToolUse")
_FEATURES = {
    "hooks": True,
    # What is typed into a running program would never reach the hook.
    "unified_exec_tty": False,
    # This would give commands the profile's PATH, and not the task's.
    "shell_snapshot": False,
    # These would reach OpenAI's own services, around the gate.
    "apps": False,
    "plugins": False,
    "remote_plugin": False,
    "image_generation": False,
    # Only a person can set a goal.
    "goals": False,
    # This would offer OpenAI's models for subagents, whatever the provider.
    "model_catalog_lookup": False,
}
# For a model that it does not know, its prompt names a tool that it does not offer.
_ABOUT_PATCHES = (
    "If apply_patch is not among your tools, run it as a shell command, with the patch in a here-document "
    "(apply_patch <<'EOF') or as its one argument."
)


class Codex(AcpAgent):
    """OpenAI's agent. It speaks only the Responses API."""

    wires = ("openai",)
    tested_version = "2.14"
    asks_before_writing = True
    reads = ("AGENTS.md", "AGENTS.override.md")

    def command(self) -> list[str]:
        return locate(self.settings.command or ("codex-acp",), self.how_to_install(), self.task_path)

    def how_to_install(self) -> str:
        package = f"@agentclientprotocol/codex-acp@{self.tested_version}"
        return tr("With Node 22 or later, run `npm install -g {package}`.").format(package=package)

    def program(self, launch: Launch) -> Program:
        command = self.command()
        codex_home = Path(self.settings.home or self.home.agents / "codex")
        codex_home.mkdir(parents=True, exist_ok=True)
        if not self.settings.home:
            _switch_off_at_start(codex_home / "config.toml")
        # Its default mode has its own model approve what it asks for. Neither of these does.
        mode = "workspace-write" if launch.uses_own_sandbox else "agent-full-access"
        own = {"CODEX_HOME": str(codex_home), "INITIAL_AGENT_MODE": mode, "NO_BROWSER": "1"}
        own["CODEX_ACP_PROMPT_SUGGESTIONS"] = "false"
        own["MODEL_PROVIDER"] = _PROVIDER
        own |= launch.guard_variables
        own["NIGHTSHIFT_NODE"] = node_for(command[0]) or "node"
        own["NIGHTSHIFT_HOOK"] = str(resource("codex", "guard.mjs"))
        own["CODEX_CONFIG"] = json.dumps(_config(launch))
        return Program(
            command,
            self.environment(launch, own),
            options={"mode": mode, "model": launch.model},
            prepare=lambda client: _switch_on_hook(client, launch.folder),
            # Without one it asks for a title from a model of OpenAI's, whatever the provider.
            title=launch.title,
            note=_ABOUT_PATCHES,
            access=lambda: own_state(codex_home) | without_logins(codex_home / "auth.json"),
        )


def _switch_off_at_start(file: Path) -> None:
    """Switches features off from the start.

    Codex fetches its plugins as it starts, before it has been given Nightshift's settings.
    """
    text = file.read_text(encoding="utf-8") if file.exists() else ""
    if "[features]" not in text:
        off = "".join(f"{feature} = false\n" for feature, is_on in _FEATURES.items() if not is_on)
        file.write_text(f"{text}\n[features]\n{off}", encoding="utf-8")


def _config(launch: Launch) -> dict[str, Any]:
    """Codex's settings, which beat the user's and the project's files."""
    gate = {
        "name": "Nightshift",
        # To list its conversations it needs a provider, but asks it nothing.
        "base_url": launch.gate_urls.get("openai", "http://127.0.0.1:0"),
        "wire_api": "responses",
        "env_key": "NIGHTSHIFT_TOKEN",
        "stream_idle_timeout_ms": _DAY_S * 1000,
    }
    hook = {"type": "command", "command": _hook_command(), "timeout": _DAY_S}
    config: dict[str, Any] = {
        "model_providers": {_PROVIDER: gate},
        "hooks": {event: [{"hooks": [hook]}] for event in _HOOK_EVENTS},
        "features": _FEATURES,
        "approvals_reviewer": "user",
        "allow_login_shell": False,
        "shell_environment_policy": {"inherit": "all", "ignore_default_excludes": True},
        "tools": {"update_plan": {"enabled": True}, "experimental_request_user_input": {"enabled": False}},
        # Its own skills need OpenAI's services, or change Codex itself.
        "skills": {"bundled": {"enabled": False}},
        # After a pause it would tell the model that the user had stopped it on purpose.
        "agents": {"interrupt_message": False},
        # It would tell the model that there is no sandbox, and that the network is open.
        "include_permissions_instructions": not launch.is_sandboxed,
        "web_search": "disabled",
        "analytics": {"enabled": False},
        "check_for_update_on_startup": False,
    }
    if launch.model:
        config["model"] = launch.model
    if tokens := context_window(launch.provider, launch.model):
        config["model_context_window"] = tokens
    return config


def _hook_command() -> str:
    """The hook's command line. It is the same for every task, because Codex trusts a hook by its text."""
    if sys.platform == "win32":
        return "& $env:NIGHTSHIFT_NODE $env:NIGHTSHIFT_HOOK; if (-not $?) { exit 2 }"
    return '"$NIGHTSHIFT_NODE" "$NIGHTSHIFT_HOOK" || exit 2'


async def _switch_on_hook(client: "AcpClient", folder: Path) -> None:
    """Trusts the guard's hook, which Codex would skip otherwise. The adapter lists only our own hooks."""
    listed = await client.extension("codex/hooks/list", {"cwd": str(folder)})
    hooks = [hook for hook in listed.get("hooks", []) if hook.get("enabled")]
    trust = {"cwd": str(folder), "hooks": hooks}
    if len(hooks) != len(_HOOK_EVENTS) or not (await client.extension("codex/hooks/trust", trust)).get(
        "trusted"
    ):
        cause = tr("The guard did not load into the agent, so nothing was run.")
        raise Stopped(Ending(Outcome.CANNOT_START, cause))
