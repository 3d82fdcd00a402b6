"""DeepSeek Harness, the agent that ships with Nightshift."""

import asyncio
import json
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.acp.session import Program
from nightshift_desktop.agents.interface import Launch
from nightshift_desktop.agents.models import (
    MAX_OUTPUT_TOKENS,
    context_window,
    is_deepseek,
    needs_responses_api,
)
from nightshift_desktop.bundled import resource
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.sandbox.agents import own_state, settings_without_keys, without_logins
from nightshift_desktop.sandbox.policy import Access
from nightshift_desktop.text.language import tr

COMMAND_LIMIT_S = 30 * 60
LONGEST_COMMAND_S = 4 * 3600

# dsh hides variables with TOKEN in their name from commands. A name of our own also means that a key
# stored in the user's dsh is never chosen instead.
_TOKEN_VARIABLE = "NIGHTSHIFT_TOKEN"
_PATIENCE = {"streamIdleTimeoutMs": 86_400_000}
_KNOWN_MODELS = ("deepseek-flash", "deepseek-v4-pro")
_SWITCHED_OFF = (
    # These would send more than the model requests.
    "session-log-deepseek",
    "plugin-package-inventory-deepseek",
    "session-telemetry-otel",
    # This would send model requests around the gate.
    "llm-deepseek-account",
    # Their tools need a person to approve a plan or to ask for them, and would lengthen every request.
    "plan-mode",
    "tool-goal",
    "goal-round-driver",
    "tool-workflow",
    # The guard refuses any change of directory that it could not follow.
    "tool-working-directory",
)
# On Windows dsh's own sandbox lets a command write only its folder and a temporary one, which is known
# only inside. So this PowerShell runs before each command, and moves the package caches there.
_CACHE_VARIABLES = (
    "XDG_CACHE_HOME npm_config_cache npm_config_devdir YARN_CACHE_FOLDER YARN_GLOBAL_FOLDER GRADLE_USER_HOME "
    "npm_config_store_dir BUN_INSTALL_CACHE_DIR PIP_CACHE_DIR UV_CACHE_DIR GOCACHE GOPATH GOMODCACHE "
    "CARGO_HOME"
)
WINDOWS_PREAMBLE = "".join(f'$env:{name} = "$env:TEMP/cache/{name}"; ' for name in _CACHE_VARIABLES.split())

# A stored conversation keeps the mode that it began in, and dsh's own sandbox cannot start inside ours.
# This runner drops the options that dsh gives its sandbox, and runs the command that follows them.
_WITHOUT_OWN_SANDBOX = {
    "runnerCommand": ["/bin/sh", "-c", 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "runner"],
    "runnerFailureSignatures": ["runner: "],
}


class Dsh(AcpAgent):
    has_plugin = True
    asks_before_writing = True
    reads = (
        "AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md", ".agents/skills", ".dsh/skills",
        "~/.agents/AGENTS.md", "~/.agents/skills",
    )  # fmt: skip

    def command(self) -> list[str]:
        if self.settings.command:
            return super().command()
        return [str(bundled_dsh())]

    def how_to_install(self) -> str:
        return super().how_to_install() if self.settings.command else tr("Install Nightshift again.")

    async def version(self, launch: Launch) -> str:
        # Over ACP it gives the version of one plugin, which never changes.
        await super().version(launch)
        return "" if self.settings.command else await asyncio.to_thread(_bundled_version)

    def program(self, launch: Launch) -> Program:
        dsh_home = Path(self.settings.home or self.home.agents / "dsh")
        dsh_home.mkdir(parents=True, exist_ok=True)
        route, overlay = _routed(launch) if launch.gate_urls else ("", [])
        own = {"DSH_HOME": str(dsh_home), _TOKEN_VARIABLE: launch.token}
        overlay += [{"id": plugin, "disabled": True} for plugin in _SWITCHED_OFF]
        if launch.guard_url:
            own["NIGHTSHIFT_GUARD_URL"] = launch.guard_url
            # Without its keys, git would reject the count that goes with them.
            git_keys = [name for name in launch.environment if name.startswith("GIT_CONFIG_KEY_")]
            own["NIGHTSHIFT_SHOWN"] = json.dumps([*launch.given, *git_keys])
            overlay += [{"insert": [{"id": "nightshift", "name": str(resource("dsh", "guard.mjs"))}]}]
            limits = {"timeoutMs": COMMAND_LIMIT_S * 1000, "maxTimeoutMs": LONGEST_COMMAND_S * 1000}
            overlay += [
                {"id": "pwsh-sandbox" if sys.platform == "win32" else "bash-sandbox", "config": limits}
            ]
            own["DSH_PERMISSION_MODE"] = (
                "workspace-write" if launch.uses_own_sandbox else "danger-full-access"
            )
            if launch.uses_own_sandbox:
                own["NIGHTSHIFT_PREAMBLE"] = WINDOWS_PREAMBLE
            elif sys.platform != "win32":
                overlay += [{"id": "sandbox", "config": _WITHOUT_OWN_SANDBOX}]
        # JSON is YAML too.
        patch = launch.scratch / "patch.yml"
        patch.write_text(json.dumps(overlay, ensure_ascii=False), encoding="utf-8")
        return Program(
            [*self.command(), "--profile", "acp", "--patch", str(patch)],
            self.environment(launch, own),
            options={"model": json.dumps([route, launch.model], separators=(",", ":"), ensure_ascii=False)},
            access=lambda: _access(dsh_home),
        )


def bundled_dsh() -> Path:
    """The program that ships with Nightshift. Raises NightshiftError."""
    from deepseek_harness_runtime import bundled_runtime_path

    try:
        return Path(bundled_runtime_path())
    except (OSError, RuntimeError) as error:
        cause = tr("The bundled agent cannot be found: {error}.").format(error=error)
        raise NightshiftError(cause, tr("Install Nightshift again.")) from None


def _access(dsh_home: Path) -> Access:
    logins = [*dsh_home.glob("*credentials*"), *dsh_home.glob(".env")]
    return own_state(dsh_home) | without_logins(*logins) | settings_without_keys([dsh_home / "settings.yaml"])


def _bundled_version() -> str:
    try:
        return metadata.version("deepseek-harness-runtime-bin")
    except metadata.PackageNotFoundError:
        return ""


def _wire_and_api(launch: Launch) -> tuple[str, str]:
    """The gate's wire for this model, and dsh's name for the API that is spoken on it."""
    if "openai" in launch.gate_urls and needs_responses_api(launch.provider, launch.model):
        return "openai", "openai-responses"
    if "anthropic" in launch.gate_urls:
        return "anthropic", "anthropic-messages"
    return "openai", "openai-completions"


def _routed(launch: Launch) -> tuple[str, list[dict[str, Any]]]:
    """Points every plugin that can reach a provider at the gate, whatever the user's own settings say."""
    base = next(iter(launch.gate_urls.values())).rpartition("/")[0]
    through_gate = {"apiKeyEnv": _TOKEN_VARIABLE, "baseURL": f"{base}/anthropic"}
    model: dict[str, Any] = {"id": launch.model}
    if tokens := context_window(launch.provider, launch.model):
        model["contextWindow"] = tokens
    own_models = {} if launch.model in _KNOWN_MODELS else {"models": [model]}
    route = "deepseek-official"
    others = {}
    # Its own route asks for more output than others allow, and for thinking in a form that they reject.
    if "anthropic" not in launch.gate_urls or not is_deepseek(launch.provider, launch.model):
        route = "nightshift"
        wire, api_name = _wire_and_api(launch)
        output = min(MAX_OUTPUT_TOKENS, tokens // 4) if tokens else MAX_OUTPUT_TOKENS
        api = {"api": api_name, "baseURL": f"{base}/{wire}", "models": [model | {"maxTokens": output}]}
        others = {route: through_gate | api | _PATIENCE}
    chosen = {"provider": route, "model": launch.model}
    configs: dict[str, dict[str, Any]] = {
        "llm-deepseek": through_gate | _PATIENCE | own_models,
        "llm-pi-ai": {"providers": others},
        # Only DeepSeek answers its searches. The time limit is dsh's own.
        "tool-web": {"search": route != "nightshift", "fetch": True, "searchTimeoutMs": 60_000},
        "web-search-deepseek": through_gate | {"baseURL": f"{base}/anthropic/v1"},
        "web-deepseek-api": through_gate | {"baseURL": f"{base}/openai/v1/tools"},
        "agent-default-model": chosen,
        "acp": chosen,
    }
    return route, [{"id": plugin, "config": config} for plugin, config in configs.items()]
