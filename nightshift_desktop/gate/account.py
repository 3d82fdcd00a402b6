"""Asks a provider, free of charge, whether it takes a key and what balance is left."""

import json
from dataclasses import dataclass
from typing import Any

import aiohttp
from yarl import URL

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.gate.upstream import proxy_for
from nightshift_desktop.language import tr
from nightshift_desktop.settings.model import Provider

TIME_LIMIT_S = 10


class KeyRefused(BadInput):
    pass


@dataclass(frozen=True)
class Account:
    key_tested: bool
    balances: dict[str, float]
    """By currency; empty where the provider does not say."""


async def look_up_account(provider: Provider, key: str | None) -> Account:
    """Raises KeyRefused, or NightshiftError if the provider cannot be reached."""
    base = provider.urls.get("openai") or provider.urls["anthropic"].removesuffix("/v1") + "/v1"
    headers = {"anthropic-version": "2023-06-01"}
    if key:
        headers |= {"Authorization": f"Bearer {key}", "x-api-key": key}
    async with aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(TIME_LIMIT_S)) as session:
        models = await _get(session, provider, f"{base}/models")
        balance = await _get(session, provider, f"{base.removesuffix('/v1')}/user/balance", optional=True)
    try:
        balances = {one["currency"]: float(one["total_balance"]) for one in balance["balance_infos"]}
    except (TypeError, KeyError, ValueError):
        balances = {}
    return Account(models is not None or bool(balances), balances)


async def _get(session: aiohttp.ClientSession, provider: Provider, url: str, optional: bool = False) -> Any:
    try:
        proxy = proxy_for(URL(url).scheme, URL(url).host or "")
        async with session.get(url, allow_redirects=False, proxy=proxy) as response:
            if response.status in (401, 403) and not optional:
                cause = tr("{provider} refused this key.").format(provider=provider.name)
                raise KeyRefused(cause, tr("Copy it again from your account, or make a new one."))
            return await response.json(content_type=None) if response.status == 200 else None
    except (json.JSONDecodeError, UnicodeDecodeError):
        return None
    except (aiohttp.ClientError, TimeoutError) as error:
        cause = tr("{provider} cannot be reached: {error}.")
        raise NightshiftError(
            cause.format(provider=provider.name, error=str(error) or tr("no answer")),
            tr("Check the network and the provider's URL."),
        ) from None
