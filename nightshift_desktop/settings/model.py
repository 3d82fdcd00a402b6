"""The settings of config.toml, with their defaults."""

import locale
import os
import re
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from nightshift_desktop.errors import BadInput
from nightshift_desktop.pricing.own_hours import OwnHours
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.settings.sandbox import CheckedSandboxSettings, SandboxSettings
from nightshift_desktop.settings.tariffs import OwnTariff, build_tariff, built_in_tariffs, check_complete
from nightshift_desktop.settings.toml_file import Choice, Section
from nightshift_desktop.text.language import tr

BUILT_IN_AGENTS = ("dsh", "claude", "opencode", "codex", "shell")
DEFAULT_TASK_BUDGETS = {"CNY": 35.0, "USD": 5.0}
NO_TARIFF = "none"
_DEEPSEEK_URLS = {
    "openai_url": "https://api.deepseek.com",
    "anthropic_url": "https://api.deepseek.com/anthropic",
}
_DEEPSEEK = {"model": "deepseek-flash", "key_env": "DEEPSEEK_API_KEY"}


def system_locale() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None)
    if not name and sys.platform == "darwin":
        from nightshift_desktop.system.macos.locale import apple_locale

        name = apple_locale()
    return (name or locale.getlocale()[0] or "").lower()


def system_language() -> Literal["en", "zh"]:
    return "zh" if system_locale().startswith(("zh", "chinese")) else "en"


def _local_currency() -> Literal["CNY", "USD"]:
    return _currency_in(system_locale())


def _currency_in(locale_name: str) -> Literal["CNY", "USD"]:
    region = locale_name.partition(".")[0].partition("_")[2]
    return "CNY" if region in ("", "cn", "china") else "USD"


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    plain = not (parts.query or parts.fragment or parts.username or parts.port == 0 or " " in url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname and plain):
        raise ValueError(tr('This is not a base URL. Write it like "https://api.deepseek.com".'))
    return url.rstrip("/")


def _variable_name(name: str) -> str:
    if name and not name.isidentifier():
        raise ValueError(tr("This must be the name of an environment variable, not the key itself."))
    return name


def _lower_keys(table: Any) -> Any:
    return {key.lower(): value for key, value in table.items()} if isinstance(table, Mapping) else table


def _full_path(text: str) -> str:
    if text and not os.path.isabs(path := os.path.expanduser(text)):
        raise ValueError(tr('"{path}" is not a full path on this computer.').format(path=path))
    return os.path.expanduser(text)


def _delivery_mode(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    return re.sub(r"^in[\W_]*place$", "in-place", unicodedata.normalize("NFKC", typed))


def _plain_spaces(command: str) -> str:
    """A command that was copied from a web page may have no-break ones, which part no words."""
    return command.replace("\u00a0", " ").replace("\u3000", " ")


def _plain_hours(text: str) -> str:
    return text and str(OwnHours.parse(text))


Trimmed = Annotated[str, StringConstraints(strip_whitespace=True)]
Name = Annotated[str, Choice, StringConstraints(pattern=r"^[\w.-]+$")]
Url = Annotated[Trimmed, AfterValidator(_base_url)]
Folder = Annotated[Trimmed, AfterValidator(_full_path)]
Seconds = Annotated[float, Field(ge=0, le=10**8)]
Count = Annotated[int, Field(ge=0)]
_DeliveryMode = Annotated[Literal["branch", "in-place"], BeforeValidator(_delivery_mode), Choice]
_Command = Annotated[Trimmed, AfterValidator(_plain_spaces)]


class QueueSettings(Section):
    agent: Name = "dsh"
    provider: Name = "deepseek"
    folder: Folder = ""
    at_peak: Annotated[Literal["pause", "finish"], Choice] = "pause"
    max_parallel: Annotated[int, Field(ge=1)] = 1
    after_failure: Annotated[Literal["wait", "continue"], Choice] = "wait"
    quiet_s: Seconds = 300
    gap_s: Seconds = 5
    max_retries: Count = 3
    retry_base_s: Seconds = 60
    retry_factor: Annotated[float, Field(ge=1, le=1000)] = 2
    retry_max_s: Seconds = 1800
    continuation_limit: Count = 3
    continuation_prompt: Annotated[Trimmed, Field(min_length=1)] = "Continue."
    job_wait_s: Seconds = 600
    task_limit_s: Annotated[Seconds, Field(gt=0)] = 14400
    allow_run_now: bool = True
    history_days: Annotated[float, Field(ge=0)] = 30
    daily_budget: Annotated[float, Field(ge=0)] | None = None
    task_budget: Annotated[float, Field(ge=0)] | None = None
    delivery: Annotated[Literal["auto", "branch", "in-place"], BeforeValidator(_delivery_mode), Choice] = (
        "auto"
    )
    resolve_conflicts: bool = True
    hours: Annotated[Trimmed, AfterValidator(_plain_hours)] = ""

    @cached_property
    def own_hours(self) -> OwnHours | None:
        """The only hours in which tasks may start, if the user has set any."""
        return OwnHours.parse(self.hours) if self.hours else None


class GateSettings(Section):
    at_peak: Annotated[Literal["hold", "error", "pass"], Choice] = "hold"
    auto_resume: bool = True
    margin_s: Seconds = 60
    step_hold_s: Seconds = 240
    max_hold_s: Seconds = 21600


class DesktopSettings(Section):
    notifications: bool = True
    keep_awake: Annotated[Literal["mains", "always", "running", "never"], Choice] = "mains"
    drop_pad: bool = False
    editor: _Command = ""


class ProviderSettings(Section):
    openai_url: Url = ""
    anthropic_url: Url = ""
    model: Trimmed = ""
    key_env: Annotated[Trimmed, AfterValidator(_variable_name)] = ""
    tariff: Name | None = None
    context_window: Annotated[int, Field(ge=1000)] | None = None
    flex: bool = False


class AgentSettings(Section):
    command: tuple[str, ...] = ()
    sandbox: bool = True
    home: Folder = ""
    env: dict[str, str] = {}


@dataclass(frozen=True)
class Provider:
    name: str
    urls: Mapping[str, str]
    """By wire: "openai", "anthropic" or both."""
    model: str
    key_env: str
    tariff: Tariff
    """With the hours of its default model."""
    matched_by: Literal["explicit", "endpoint", "none"]
    context_window: int | None = None
    """How many tokens its models can hold, if the user said so."""
    flex: bool = False
    """Whether tasks ask for its half-price flex tier."""


class Settings(Section):
    language: Annotated[Literal["auto", "en", "zh"], Choice] = "auto"
    currency: Annotated[Literal["CNY", "USD"], BeforeValidator(lambda code: str(code).strip().upper())] = (
        Field(default_factory=_local_currency)
    )
    port: Annotated[int, Field(ge=0, le=65535)] = 7749
    queue: QueueSettings = QueueSettings()
    gate: GateSettings = GateSettings()
    desktop: DesktopSettings = DesktopSettings()
    sandbox: CheckedSandboxSettings = SandboxSettings()
    providers: Annotated[dict[Name, ProviderSettings], BeforeValidator(_lower_keys)] = {}
    agents: Annotated[dict[Name, AgentSettings], BeforeValidator(_lower_keys)] = {}
    tariffs: Annotated[dict[Name, OwnTariff], BeforeValidator(_lower_keys)] = {}

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        for name, tariff in self.tariffs.items():
            check_complete(name, tariff, self.currency)
        for name, agent in self.agents.items():
            if name not in BUILT_IN_AGENTS and not agent.command:
                raise ValueError(tr('agents.{name} needs a "command".').format(name=name))
        try:
            self.provider(self.queue.provider)
            self.agent(self.queue.agent)
        except BadInput as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def spoken_language(self) -> str:
        return system_language() if self.language == "auto" else self.language

    @property
    def task_budget(self) -> float:
        """The budget of an agent's task that is given none. 0 is no limit."""
        budget = self.queue.task_budget
        return DEFAULT_TASK_BUDGETS[self.currency] if budget is None else budget

    @property
    def default_folder(self) -> Path | None:
        return Path(self.queue.folder) if self.queue.folder else None

    @property
    def agent_names(self) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN_AGENTS, *self.agents]))

    @cached_property
    def all_providers(self) -> dict[str, Provider]:
        tables = {**self.providers, "deepseek": _with_deepseek_defaults(self.providers.get("deepseek"))}
        return {name: self._resolved(name, table) for name, table in tables.items()}

    def provider(self, name: str | None = None) -> Provider:
        if provider := self.all_providers.get((name or self.queue.provider).strip().lower()):
            return provider
        remedy = tr("Use one of {known}, or add it under [providers] in config.toml.")
        cause = tr('There is no provider "{name}".').format(name=name)
        raise BadInput(cause, remedy.format(known=", ".join(self.all_providers)))

    def agent(self, name: str) -> AgentSettings:
        if name in self.agent_names:
            return self.agents.get(name, AgentSettings())
        remedy = tr("Use one of {known}, or add it under [agents] in config.toml.")
        cause = tr('There is no agent "{name}".').format(name=name)
        raise BadInput(cause, remedy.format(known=", ".join(self.agent_names)))

    def _resolved(self, name: str, table: ProviderSettings) -> Provider:
        given = {"openai": table.openai_url, "anthropic": table.anthropic_url}
        urls = {wire: url for wire, url in given.items() if url}
        if not urls:
            raise ValueError(tr('providers.{name} needs "openai_url" or "anthropic_url".').format(name=name))
        known = [*built_in_tariffs(), *self.tariffs, NO_TARIFF]
        if table.tariff and table.tariff not in known:
            message = tr('providers.{name} names the tariff "{tariff}". The tariffs are: {known}.')
            raise ValueError(message.format(name=name, tariff=table.tariff, known=", ".join(known)))
        hosts = {_host(url) for url in urls.values()}
        by_host = next((key for key, one in built_in_tariffs().items() if any(map(one.is_for, hosts))), None)
        chosen = table.tariff or by_host or NO_TARIFF
        tariff = build_tariff(chosen, self.tariffs.get(chosen), self.currency).for_model(table.model)
        matched_by: Any = "explicit" if table.tariff else "endpoint" if by_host else "none"
        return Provider(
            name, urls, table.model, table.key_env, tariff, matched_by, table.context_window, table.flex
        )


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def _with_deepseek_defaults(table: ProviderSettings | None) -> ProviderSettings:
    given = table.model_dump(exclude_unset=True) if table else {}
    # A key meant for a relay must not reach DeepSeek through the URL that was left at its default.
    moved = any(given.get(key) and _host(given[key]) != _host(url) for key, url in _DEEPSEEK_URLS.items())
    return ProviderSettings(**{**_DEEPSEEK, **({} if moved else _DEEPSEEK_URLS), **given})
