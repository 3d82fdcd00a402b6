"""Asks a provider, free of charge, whether it takes a key and what balance is left."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Any

import aiohttp
from yarl import URL

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.providers.network import Network, NotSent, proxy_refusal
from nightshift_desktop.providers.refusals import is_page, meaning_of, page_in_words
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.text.language import tr

TIME_LIMIT_S = 10

# These list their models for anyone. One has another path that needs a key.
_KEY_PATHS = {"openrouter.ai": "/key", "ollama.com": None}
_PROXY_STATUSES = (407, 502, 504)


class KeyRefused(BadInput):
    pass


@dataclass(frozen=True)
class Account:
    """What a provider says of a key."""

    key_tested: bool
    balances: dict[str, float]
    """By currency; empty where the provider does not say."""
    can_pay: bool = True
    """False if the provider says that no balance or quota is left."""
    models: tuple[str, ...] = field(default=(), compare=False)
    """Those that it lists; empty unless it gives the whole list."""


class _OutOfQuota(Exception):
    pass


async def look_up_account(provider: Provider, key: str | None) -> Account:
    """Tests the key and reads the balance. Raises KeyRefused, or NightshiftError if there is no answer."""
    base = provider.urls.get("openai") or provider.urls["anthropic"].removesuffix("/v1") + "/v1"
    headers = {"anthropic-version": "2023-06-01", "Accept-Encoding": "identity"}
    if key:
        headers |= {"Authorization": f"Bearer {key}", "x-api-key": key}
    try:
        async with Network() as network:
            models = await _get(network, provider, f"{base}/models", headers)
            key_path = _KEY_PATHS.get(URL(base).host or "", "")
            if key_path:
                await _get(network, provider, base + key_path, headers)
            balance_url = f"{base.removesuffix('/v1')}/user/balance"
            balance = await _get(network, provider, balance_url, headers, optional=True)
    except _OutOfQuota:
        return Account(key_tested=True, balances={}, can_pay=False)
    try:
        balances = {one["currency"]: float(one["total_balance"]) for one in balance["balance_infos"]}
    except (TypeError, KeyError, ValueError):
        balances = {}
    if not balances:
        return Account(models is not None and key_path is not None, balances, models=_names_in(models))
    can_pay = balance.get("is_available") is not False and max(balances.values()) > 0
    return Account(True, balances, can_pay, _names_in(models))


def _names_in(listing: Any) -> tuple[str, ...]:
    try:
        return () if listing.get("has_more") else tuple(str(model["id"]) for model in listing["data"])
    except (AttributeError, TypeError, KeyError):
        return ()


async def _get(
    network: Network, provider: Provider, url: str, headers: dict[str, str], optional: bool = False
) -> Any:
    try:
        async with asyncio.timeout(TIME_LIMIT_S):
            proxy = await network.proxy_to(URL(url))
            async with await network.open("GET", URL(url), proxy, headers=headers) as response:
                status = response.status
                body = await response.read()
    except NotSent as error:
        raise _unreachable(provider, str(error)) from None
    except (aiohttp.ClientError, TimeoutError):
        raise _unreachable(provider, tr("no answer")) from None
    if not optional:
        if proxy and not proxy.is_socks and status in _PROXY_STATUSES:
            raise _unreachable(provider, proxy_refusal(proxy, status))
        _check(provider, status, body)
    try:
        return json.loads(body) if status == 200 else None
    except ValueError:
        return None


def _check(provider: Provider, status: int, body: bytes) -> None:
    if status in (200, 401, 403, 511) and is_page(body):
        raise _unreachable(provider, page_in_words(body))
    meaning = meaning_of(status, body.decode(errors="replace")) if status in (402, 403, 429) else None
    if meaning is Outcome.OUT_OF_QUOTA or (status == 402 and meaning is None):
        raise _OutOfQuota
    if status in (401, 403):
        cause = tr("{provider} refused this key.").format(provider=provider.name)
        raise KeyRefused(cause, tr("Copy it again from your account, or make a new one."))


def _unreachable(provider: Provider, why: str) -> NightshiftError:
    cause = tr("{provider} cannot be reached: {error}.")
    return NightshiftError(
        cause.format(provider=provider.name, error=why.rstrip(".。")),
        tr("Make sure that the network is up and the provider's URL is right."),
    )
