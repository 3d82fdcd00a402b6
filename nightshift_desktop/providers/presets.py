"""The providers that can be added by name alone."""

import difflib
from dataclasses import dataclass

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr

LOCAL = "local"


@dataclass(frozen=True)
class Preset:
    """A provider's server, the path of each wire on it, and a model to begin with."""

    name: str
    title: str
    server: str
    openai_path: str | None
    anthropic_path: str | None
    model: str = ""
    key_env: str = ""
    keys_page: str = ""
    tariff: str = ""
    """Empty leaves it to the host."""

    def urls(self, server: str = "") -> dict[str, str]:
        """Returns the URL of each wire. `server` replaces the usual one, and may end in a wire's path."""
        server = server.strip().rstrip("/") or self.server
        if "://" not in server:
            server = f"{self.server.partition('://')[0]}://{server}"
        paths = {"openai": self.openai_path, "anthropic": self.anthropic_path}
        requests = ("/chat/completions", "/responses", "/v1/messages", "/messages")
        for ending in (*requests, *filter(None, paths.values()), "/v1"):
            server = server.removesuffix(ending)
        return {wire: server + path for wire, path in paths.items() if path is not None}


def presets() -> list[Preset]:
    """Every preset, with its title in the user's language."""
    return [
        Preset(
            name="deepseek",
            title="DeepSeek",
            server="https://api.deepseek.com",
            openai_path="",
            anthropic_path="/anthropic",
            model="deepseek-flash",
            key_env="DEEPSEEK_API_KEY",
            keys_page="https://platform.deepseek.com/api_keys",
        ),
        Preset(
            name="alibaba",
            title=tr("Alibaba Model Studio"),
            server="https://dashscope.aliyuncs.com",
            openai_path="/compatible-mode/v1",
            anthropic_path="/apps/anthropic",
            model="deepseek-v4.1-flash",
            key_env="DASHSCOPE_API_KEY",
            keys_page="https://bailian.console.aliyun.com",
        ),
        Preset(
            name="ollama",
            title=tr("Ollama cloud"),
            server="https://ollama.com",
            openai_path="/v1",
            anthropic_path="",
            model="deepseek-v4.1-flash",
            key_env="OLLAMA_API_KEY",
            keys_page="https://ollama.com/settings/keys",
        ),
        Preset(
            name="openrouter",
            title="OpenRouter",
            server="https://openrouter.ai",
            openai_path="/api/v1",
            anthropic_path="/api",
            model="deepseek/deepseek-v4.1-flash",
            key_env="OPENROUTER_API_KEY",
            keys_page="https://openrouter.ai/settings/keys",
        ),
        Preset(
            name="openai",
            title="OpenAI",
            server="https://api.openai.com",
            openai_path="/v1",
            anthropic_path=None,
            model="gpt-6.1-sol",
            key_env="OPENAI_API_KEY",
            keys_page="https://platform.openai.com/api-keys",
        ),
        Preset(
            name="anthropic",
            title="Anthropic",
            server="https://api.anthropic.com",
            openai_path=None,
            anthropic_path="",
            model="claude-sonnet-5-5",
            key_env="ANTHROPIC_API_KEY",
            keys_page="https://platform.claude.com/settings/keys",
        ),
        Preset(
            name=LOCAL,
            title=tr("A local server"),
            server="http://127.0.0.1:8080",
            openai_path="/v1",
            anthropic_path="",
            tariff="free",
        ),
    ]


def preset_named(typed: str) -> Preset:
    """The preset of this name. Raises BadInput that suggests a close one."""
    known = {preset.name: preset for preset in presets()}
    name = typed.strip().lower()[:100]
    if name in known:
        return known[name]
    cause = tr('There is no preset "{name}".').format(name=name)
    if close := difflib.get_close_matches(name, known, n=1):
        raise BadInput(cause, tr('Did you mean "{close}"?').format(close=close[0]))
    raise BadInput(cause, tr("Use one of {known}.").format(known=", ".join(known)))


@dataclass(frozen=True)
class NewProvider:
    """A preset, and what is to differ from it. What is empty stays as the preset has it."""

    preset: str
    name: str = ""
    model: str = ""
    url: str = ""
    tariff: str = ""
    flex: bool = False
    default: bool = False
