"""The providers that are set up, and adding one from a preset."""

import asyncio
import time
from dataclasses import dataclass, replace
from typing import Any

from nightshift_desktop.api_types import ProviderChoice
from nightshift_desktop.errors import BadInput
from nightshift_desktop.providers import key_store as keys
from nightshift_desktop.providers.account import Account, look_up_account
from nightshift_desktop.providers.presets import NewProvider, Preset, preset_named, presets
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import NO_TARIFF, Provider, Settings
from nightshift_desktop.text.language import tr

_BUILT_IN = "deepseek"
_Changes = dict[tuple[str, ...], Any]


@dataclass(eq=False)
class Providers:
    """Lists providers and presets, and writes a preset into config.toml."""

    _config: ConfigFile
    _events: Events

    async def all(self) -> list[ProviderChoice]:
        """Lists the providers that are set up, the default first, and then the presets that are not."""
        return await threads.reading.run(_choices, self._config.settings)

    async def add(self, new: NewProvider) -> ProviderChoice:
        """Adds a provider from a preset. If it names no model, the server is asked for its own."""
        provider, changes = await self._planned(new)
        await self._save(changes)
        return _choice(provider, self._config.settings, added=True)

    async def add_with_key(self, new: NewProvider, typed_key: str) -> Account:
        """Adds a provider with its key, but only if the provider takes the key and the keyring keeps it."""
        key = keys.cleaned_key(typed_key)
        provider, changes = await self._planned(new)
        account = await look_up_account(provider, key)
        await asyncio.to_thread(keys.store_key, provider, key)
        await self._save(changes)
        return account

    async def _planned(self, new: NewProvider) -> tuple[Provider, _Changes]:
        preset = preset_named(new.preset)
        name = new.name.strip().lower() or preset.name
        existing = self._config.settings.all_providers.get(name)
        changes: _Changes = {("queue", "provider"): name} if new.default else {}
        if existing and not _is_the_same(existing, preset, new):
            cause = tr('There is already another provider "{name}".').format(name=name)
            raise BadInput(
                cause, tr("Give the new one a different name, or edit the existing one in Settings.")
            )
        table = _overrides(new) if existing else _table(preset, new.url) | _overrides(new)
        changes |= {("providers", name, key): value for key, value in table.items()}
        _, settings = await threads.reading.run(self._config.edited, changes)
        provider = settings.provider(name)
        if new.flex and "openai" not in provider.urls:
            cause = tr("{provider} has no flex tier.").format(provider=name)
            raise BadInput(cause, tr("Add it without flex."))
        if not provider.model:
            provider = replace(provider, model=await _only_model(provider))
            changes["providers", name, "model"] = provider.model
        return provider, changes

    async def _save(self, changes: _Changes) -> None:
        await threads.writing.run(self._config.save, changes)
        self._events.emit(Topic.SETTINGS)


def _is_the_same(existing: Provider, preset: Preset, new: NewProvider) -> bool:
    """Whether it is the same server. A key is stored by name, so a name never moves to another."""
    if existing.name == preset.name == _BUILT_IN and not new.url:
        return True
    return existing.urls == preset.urls(new.url)


def _table(preset: Preset, server: str = "") -> dict[str, Any]:
    table = {f"{wire}_url": url for wire, url in preset.urls(server).items()}
    table |= {"model": preset.model, "key_env": preset.key_env, "tariff": preset.tariff}
    return {key: value for key, value in table.items() if value}


def _overrides(new: NewProvider) -> dict[str, Any]:
    table = {"model": new.model.strip(), "tariff": new.tariff.strip(), "flex": new.flex}
    return {key: value for key, value in table.items() if value}


async def _only_model(provider: Provider) -> str:
    models = (await look_up_account(provider, None)).models
    if len(models) == 1:
        return models[0]
    if not models:
        raise BadInput(tr("The server lists no model."), tr("Load one there, or name the model to use."))
    cause = tr("The server has several models: {models}.").format(models=", ".join(models[:20]))
    raise BadInput(cause, tr("Name the one to use."))


def _choices(settings: Settings) -> list[ProviderChoice]:
    added = [_choice(provider, settings, added=True) for provider in settings.all_providers.values()]
    tables = {one.name: _table(one) for one in presets() if one.name not in settings.all_providers}
    possible = Settings.model_validate({"providers": tables})
    offered = [_choice(possible.provider(name), settings, added=False) for name in tables]
    return sorted(added, key=lambda choice: not choice["default"]) + offered


def _choice(provider: Provider, settings: Settings, added: bool) -> ProviderChoice:
    preset = next((one for one in presets() if one.urls() == provider.urls), None)
    schedule = provider.tariff.era(time.time()).schedule
    return {
        "name": provider.name,
        "title": preset.title if preset else provider.name,
        "added": added,
        "default": provider.name == settings.queue.provider,
        "urls": dict(provider.urls),
        "model": provider.model,
        "keyEnv": provider.key_env,
        "keysPage": (preset.keys_page or None) if preset else None,
        "tariff": None if provider.tariff.name == NO_TARIFF else provider.tariff.name,
        "peak": [str(window) for window in schedule.windows],
        "timezone": schedule.zone.key,
        "flex": provider.flex,
    }
