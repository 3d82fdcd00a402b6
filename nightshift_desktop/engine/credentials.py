"""A provider's API key, for the window. The keyring may wait for the user, so it is asked off the loop."""

import asyncio
from dataclasses import dataclass

from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import BadInput
from nightshift_desktop.gate.account import Account, look_up_account
from nightshift_desktop.system import keys

_FIRST_RUN_OVER = "first_run_over"


@dataclass(frozen=True)
class KeyStatus:
    present: bool
    needed: bool = True
    variable_note: str | None = None
    """Says so if an environment variable wins over the keyring."""
    trouble: str = ""
    """Why no key can be read or kept, with the remedy."""


async def key_status(service: Service, provider_name: str | None = None) -> KeyStatus:
    provider = service.core.settings.provider(provider_name)
    try:
        key = await asyncio.to_thread(keys.read_key, provider)
    except (keys.NoKeyring, keys.KeyringLocked, BadInput) as error:
        return KeyStatus(present=False, trouble=str(error))
    except keys.NoKey:
        return KeyStatus(present=False)
    return KeyStatus(key is not None, bool(provider.key_env), keys.overriding_variable(provider))


async def account(service: Service, provider_name: str | None = None) -> Account:
    """Tests the key that is in use."""
    provider = service.core.settings.provider(provider_name)
    return await look_up_account(provider, await asyncio.to_thread(keys.read_key, provider))


async def set_key(service: Service, provider_name: str | None, typed: str) -> Account:
    """A key that the provider refuses is not stored."""
    provider, key = service.core.settings.provider(provider_name), keys.cleaned_key(typed)
    found = await look_up_account(provider, key)
    await asyncio.to_thread(keys.store_key, provider, key)
    service.core.home.nudge_file.touch()
    return found


async def delete_key(service: Service, provider_name: str | None = None) -> None:
    await asyncio.to_thread(keys.delete_key, service.core.settings.provider(provider_name))
    service.core.home.nudge_file.touch()


async def is_first_run(service: Service) -> bool:
    if service.core.database.mark(_FIRST_RUN_OVER):
        return False
    status = await key_status(service)
    return status.needed and not status.present


async def end_first_run(service: Service) -> None:
    service.core.database.set_mark(_FIRST_RUN_OVER, True)
