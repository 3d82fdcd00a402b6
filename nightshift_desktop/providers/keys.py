"""Providers' API keys. The keyring may wait for the user, so it is always asked off the loop."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.providers import key_store as keys
from nightshift_desktop.providers.account import Account, look_up_account
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.database import Database

_FIRST_RUN_OVER = "first_run_over"

# A key that is remembered serves only the name, the variable and the URLs that it was read for.
_Place = tuple[str, ...]


@dataclass(frozen=True)
class KeyStatus:
    """Whether a provider has a key, without the key."""

    present: bool
    needed: bool = True
    variable_note: str | None = None
    """Says so if an environment variable wins over the keyring."""
    trouble: str = ""
    """Why no key can be read or kept, with the remedy."""


@dataclass(eq=False)
class Keys:
    """Reads, tests and stores keys. A provider of None is the default one."""

    _config: ConfigFile
    _database: Database
    _home: Home

    def __post_init__(self) -> None:
        self.digests: dict[str, str] = {}
        """Of the key last read for each provider. One that differs from a refused key is a new key."""
        self._last_good: dict[_Place, str | None] = {}
        self._asked: set[_Place] = set()

    async def read(self, provider: Provider) -> str | None:
        """The key, or the last good one if the keyring has locked since. Raises NoKey.

        Finding no key is no news of a new one, so it leaves the digest as it was.
        """
        place = _place_of(provider)
        self._asked.add(place)
        try:
            key = await asyncio.to_thread(keys.read_key, provider)
        except keys.KeyringLocked:
            if place not in self._last_good:
                raise
            return self._last_good[place]
        except keys.NoKey:
            self._last_good.pop(place, None)
            raise
        self._last_good[place] = key
        self.digests[provider.name] = keys.key_digest(key)
        return key

    async def read_ahead(self, provider: Provider) -> None:
        """Reads the key once for a waiting task, since the keyring may be locked by the time it starts."""
        if _place_of(provider) not in self._asked:
            with suppress(NightshiftError):
                await self.read(provider)

    def note_missing(self, provider: Provider) -> None:
        """Forgets the last key, so that whichever is read next unblocks the provider's tasks."""
        self.digests.pop(provider.name, None)

    async def status(self, provider_name: str | None = None) -> KeyStatus:
        provider = self._config.settings.provider(provider_name)
        try:
            key = await asyncio.to_thread(keys.read_key, provider)
        except (keys.NoKeyring, keys.KeyringLocked, BadInput) as error:
            return KeyStatus(present=False, trouble=str(error))
        except keys.NoKey:
            return KeyStatus(present=False)
        return KeyStatus(key is not None, bool(provider.key_env), keys.overriding_variable(provider))

    async def account(self, provider_name: str | None = None) -> Account:
        """Tests the key that is in use."""
        provider = self._config.settings.provider(provider_name)
        key = await asyncio.to_thread(keys.read_key, provider)
        return await look_up_account(provider, key)

    async def set(self, provider_name: str | None, typed: str) -> Account:
        """Tests the key, and stores it unless the provider refuses it."""
        provider = self._config.settings.provider(provider_name)
        key = keys.cleaned_key(typed)
        account = await look_up_account(provider, key)
        await asyncio.to_thread(keys.store_key, provider, key)
        self._forget(provider)
        await threads.writing.run(self._home.nudge_file.touch)
        return account

    async def delete(self, provider_name: str | None = None) -> None:
        provider = self._config.settings.provider(provider_name)
        await asyncio.to_thread(keys.delete_key, provider)
        self._forget(provider)
        await threads.writing.run(self._home.nudge_file.touch)

    async def is_first_run(self) -> bool:
        """Whether the user has yet to give a key, or to say that they will not."""
        if await threads.reading.run(self._database.mark, _FIRST_RUN_OVER):
            return False
        status = await self.status()
        return status.needed and not status.present

    async def end_first_run(self) -> None:
        await threads.writing.run(self._database.set_mark, _FIRST_RUN_OVER, True)

    def _forget(self, provider: Provider) -> None:
        self._last_good.pop(_place_of(provider), None)
        self._asked.discard(_place_of(provider))


def _place_of(provider: Provider) -> _Place:
    return (provider.name, provider.key_env, *provider.urls.values())
