"""opencode, which speaks ACP itself."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.acp.session import Program
from nightshift_desktop.agents.dsh import bundled_dsh
from nightshift_desktop.agents.interface import Launch, locate
from nightshift_desktop.agents.models import MAX_OUTPUT_TOKENS, context_window, needs_responses_api
from nightshift_desktop.bundled import resource
from nightshift_desktop.sandbox.agents import own_state, settings_without_keys, without_logins
from nightshift_desktop.sandbox.package_managers import Places
from nightshift_desktop.sandbox.policy import Access, Kind, file_with, paths
from nightshift_desktop.text.language import tr

_SWITCHED_OFF = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
# An MCP server's tools are named SERVER_TOOL.
_PERMISSIONS = dict.fromkeys(("*_*", "bash", "edit", "read"), "ask") | {"external_directory": "allow"}


class Opencode(AcpAgent):
    tested_version = "1.19"
    asks_before_writing = True
    reads = (
        "AGENTS.md", ".agents/skills", ".claude/skills", ".opencode/skills", "~/.agents/skills",
        "~/.claude/CLAUDE.md", "~/.claude/skills", "~/.config/opencode/AGENTS.md",
        "~/.config/opencode/skills",
    )  # fmt: skip

    def command(self) -> list[str]:
        return locate(self.settings.command or ("opencode", "acp"), self.how_to_install(), self.task_path)

    def how_to_install(self) -> str:
        package = f"opencode-ai@{self.tested_version}"
        return tr("Run `npm install -g {package}`.").format(package=package)

    def program(self, launch: Launch) -> Program:
        if "openai" in launch.gate_urls and needs_responses_api(launch.provider, launch.model):
            library, url = "@ai-sdk/openai", launch.gate_urls["openai"]
        elif "openai" in launch.gate_urls:
            library, url = "@ai-sdk/openai-compatible", launch.gate_urls["openai"]
        else:
            library, url = "@ai-sdk/anthropic", launch.gate_urls.get("anthropic", "") + "/v1"
        patience = dict.fromkeys(("timeout", "headerTimeout", "chunkTimeout"), False)
        options = {"baseURL": url, "apiKey": launch.token, "includeUsage": True, **patience}
        model = f"nightshift/{launch.model}"
        # With no limit it never compacts.
        tokens = context_window(launch.provider, launch.model)
        limits = (
            {"limit": {"context": tokens, "output": min(MAX_OUTPUT_TOKENS, tokens // 4)}} if tokens else {}
        )
        agent = {"permission": _PERMISSIONS, "model": model}
        config = {
            "provider": {
                "nightshift": {"npm": library, "options": options, "models": {launch.model: limits}}
            },
            "enabled_providers": ["nightshift"],
            "model": model,
            "small_model": model,
            "share": "disabled",
            # Its own snapshots serve only its /undo, and would outlast the task's copy.
            "snapshot": False,
            "permission": _PERMISSIONS,
            # An agent's own permissions beat the general ones.
            "agent": {"build": agent, "general": agent, "title": {"disable": True}},
            "plugin": [resource("opencode", "plugin.mjs").as_uri()],
            "default_agent": "build",
            "experimental": {"continue_loop_on_deny": True},
        }
        own = {f"OPENCODE_DISABLE_{feature}": "1" for feature in _SWITCHED_OFF}
        # This beats the user's and the project's files.
        own["OPENCODE_CONFIG_CONTENT"] = json.dumps(config)
        environment = self.environment(launch, own | launch.guard_variables)
        if launch.is_sandboxed:
            environment["PATH"] += os.pathsep + str(_folder_with_ripgrep(launch.scratch))
        return Program(
            self.command(), environment, options={"model": model}, access=lambda: _access(environment)
        )


def _folder_with_ripgrep(scratch: Path) -> Path:
    """Makes a folder in which dsh's ripgrep is `rg`.

    opencode searches with it. With none on the PATH it tries to download one, which the sandbox refuses.
    """
    link = scratch / "bin/rg"
    if not link.is_symlink():
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(f"{bundled_dsh()}-rg")
    return link.parent


def _access(environment: Mapping[str, str]) -> Access:
    """Returns what opencode may reach: its conversations and the user's settings.

    No plugin that it leaves is kept."""
    places = Places(environment)
    state, own = places["XDG_DATA_HOME/opencode"], places["XDG_CONFIG_HOME/opencode"]
    logins = without_logins(state / "auth.json", state / "mcp-auth.json")
    folders = [place for place in own.glob("*") if place.is_dir()]
    files = settings_without_keys(
        place for place in own.glob("*") if place.suffix in (".json", ".jsonc", ".md")
    )
    return own_state(state) | logins | paths(Kind.READ, folders) | files | _without_download(own)


def _without_download(settings: Path) -> Access:
    """Makes its library for plugins look installed, unless the user has installed it.

    Our plugin does not need it, and opencode would download it at every start, since the sandbox keeps none.
    """
    if (settings / "node_modules").exists():
        return Access()
    lock = json.dumps({"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}})
    folder = file_with(settings / "node_modules/.keep", b"")
    return folder | file_with(settings / "package-lock.json", lock.encode())
