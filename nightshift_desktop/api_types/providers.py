"""How providers stand."""

from typing import TypedDict


class OutageView(TypedDict):
    """A time for which a provider was not up."""

    provider: str
    standing: str
    """`unreachable`, `busy` or `out_of_quota`."""
    detail: str
    since: int
    endedAt: int | None
    resetsAt: int | None
    """When the provider said that it would answer again."""


class StandingView(TypedDict):
    """How a provider stands now."""

    provider: str
    standing: str
    """`up`, `key_refused`, or that of its `outage`."""
    outage: OutageView | None
    nextTryAt: int | None


class ProviderChoice(TypedDict):
    """A provider that is set up, or a preset that could be."""

    name: str
    title: str
    added: bool
    default: bool
    urls: dict[str, str]
    model: str
    keyEnv: str
    keysPage: str | None
    tariff: str | None
    peak: list[str]
    timezone: str
    flex: bool
