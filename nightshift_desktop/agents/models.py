"""What an agent must be told about its model, since behind the gate it cannot find out."""

import re
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from nightshift_desktop.settings.model import Provider

MAX_OUTPUT_TOKENS = 32_000
"""The most that is asked for in one reply, where the model's own limit is unknown."""

_DEEPSEEK_HOST = "api.deepseek.com"
_DEEPSEEK_CONTEXT = 1_000_000
_OPENAI_HOST = "api.openai.com"
_GPT_5_OR_LATER = re.compile(r"gpt-([5-9]|1\d)")
# The first match counts.
_CONTEXT_WINDOWS = {
    "deepseek-flash*": _DEEPSEEK_CONTEXT,
    "deepseek-v4*": _DEEPSEEK_CONTEXT,
    "*[[]1m]": 1_000_000,
    "claude-*": 200_000,
    "gpt-[56]*chat*": 128_000,
    # The least input that any of them takes.
    "gpt-[56]*": 272_000,
}


def is_deepseek(provider: Provider | None, model: str) -> bool:
    """Whether requests reach DeepSeek's own API, directly or by a relay. It takes more than others do."""
    if provider is None:
        return model.lower().startswith("deepseek")
    if any(urlsplit(url).hostname == _DEEPSEEK_HOST for url in provider.urls.values()):
        return True
    return provider.name == "deepseek" and model.lower().startswith("deepseek")


def needs_responses_api(provider: Provider | None, model: str) -> bool:
    """Whether to use OpenAI's Responses API. Its current models refuse tools in chat completions."""
    if provider is not None and urlsplit(provider.urls.get("openai", "")).hostname == _OPENAI_HOST:
        return True
    return _GPT_5_OR_LATER.match(model.lower()) is not None


def context_window(provider: Provider | None, model: str) -> int | None:
    """How many tokens the model can hold, or None to leave it to the agent."""
    if provider is not None and provider.context_window:
        return provider.context_window
    if provider is not None and is_deepseek(provider, model):
        return _DEEPSEEK_CONTEXT
    name = model.lower().rpartition("/")[2]
    return next((tokens for glob, tokens in _CONTEXT_WINDOWS.items() if fnmatchcase(name, glob)), None)
