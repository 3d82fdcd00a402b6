"""The variables for a program that Nightshift does not drive: a shell task's command, or `exec`'s."""

from collections.abc import Mapping

from nightshift_desktop.agents.models import context_window
from nightshift_desktop.gate.client_setup import client_variables
from nightshift_desktop.settings.model import Provider

CLAUDE_MODEL_VARIABLES = (
    "ANTHROPIC_MODEL",
    "ANTHROPIC_DEFAULT_OPUS_MODEL",
    "ANTHROPIC_DEFAULT_SONNET_MODEL",
    "ANTHROPIC_DEFAULT_HAIKU_MODEL",
    "ANTHROPIC_SMALL_FAST_MODEL",
    "CLAUDE_CODE_SUBAGENT_MODEL",
)
CLAUDE_OTHER_ROUTES = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_CLAUDE_NAMES = ("claude", "opus", "sonnet", "haiku")


def through_gate(
    environment: Mapping[str, str], urls: Mapping[str, str], token: str, provider: Provider | None, model: str
) -> dict[str, str]:
    """The environment, changed so that a model client in it asks the gate for this model."""
    routed = {name: value for name, value in environment.items() if name not in CLAUDE_OTHER_ROUTES}
    routed |= client_variables(urls, token)
    routed["NIGHTSHIFT_MODEL"] = model
    # Otherwise a base URL in Claude Code's settings files beats these variables.
    routed["CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"] = "1"
    if model:
        routed |= {name: model for name in _model_variables(model) if not _suits(routed.get(name), model)}
    if tokens := context_window(provider, model):
        routed.setdefault("CLAUDE_CODE_MAX_CONTEXT_TOKENS", str(tokens))
    return routed


def _model_variables(model: str) -> tuple[str, ...]:
    """The variables to set to the model. For a Claude model, only the default is set."""
    claude = CLAUDE_MODEL_VARIABLES[:1] if _is_claude(model) else CLAUDE_MODEL_VARIABLES
    return ("OPENAI_MODEL", *claude)


def _suits(chosen: str | None, model: str) -> bool:
    """Whether to keep the user's model. Other providers bill a Claude name as their dearest model."""
    return bool(chosen) and (_is_claude(model) or not _is_claude(str(chosen)))


def _is_claude(model: str) -> bool:
    return model.lower().rpartition("/")[2].startswith(_CLAUDE_NAMES)
