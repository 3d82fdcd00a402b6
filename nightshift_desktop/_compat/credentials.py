"""The functions that are now `Service.keys`."""

from nightshift_desktop.engine.service import KeyStatus, Service
from nightshift_desktop.gate.account import Account


async def key_status(service: Service, provider_name: str | None = None) -> KeyStatus:
    return await service.keys.status(provider_name)


async def account(service: Service, provider_name: str | None = None) -> Account:
    return await service.keys.account(provider_name)


async def set_key(service: Service, provider_name: str | None, typed: str) -> Account:
    return await service.keys.set(provider_name, typed)


async def delete_key(service: Service, provider_name: str | None = None) -> None:
    await service.keys.delete(provider_name)


async def is_first_run(service: Service) -> bool:
    return await service.keys.is_first_run()


async def end_first_run(service: Service) -> None:
    await service.keys.end_first_run()
