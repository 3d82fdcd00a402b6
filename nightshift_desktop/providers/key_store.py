"""Reads and stores API keys, which live in the keyring or an environment variable and nowhere else.

The keyring may wait for the user to unlock it, so call these off the Qt thread and the event loop.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from nightshift_desktop.errors import BadInput, NightshiftError, NotFound
from nightshift_desktop.settings.model import Provider, Settings
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.system.key_masking import remember_key
from nightshift_desktop.system.keyring_reader import NOTIFY_VARIABLE, read_password
from nightshift_desktop.system.proxies import LOOPBACK_HOSTS
from nightshift_desktop.text.language import tr

_SERVICE = "nightshift"
_SHORTEST_REAL_KEY = 8


class NoKey(NightshiftError):
    pass


class NoKeyring(NoKey):
    pass


class KeyringLocked(NoKey):
    pass


def cleaned_key(typed: str) -> str:
    key = typed.strip(" \t\r\n\"'\ufeff\u200b\u00a0\u3000")
    if not (key.isascii() and key.isprintable()) or " " in key or not 0 < len(key) <= 4096:
        raise BadInput(tr("That is not an API key."), tr("Copy it again, without the text around it."))
    return key


def read_key(provider: Provider) -> str | None:
    """The provider's key, or None if it needs none and has none. Raises NoKey."""
    if typed := os.environ.get(provider.key_env, "").strip():
        return remember_key(cleaned_key(typed))
    answer = read_password(_SERVICE, provider.name)
    is_local = all(urlsplit(url).hostname in LOOPBACK_HOSTS for url in provider.urls.values())
    # A model on this computer seldom has a key, and should not wait for the keyring.
    if answer.failure and (provider.key_env or not is_local):
        raise _locked(provider, answer.failure)
    if answer.password or not provider.key_env:
        return remember_key(answer.password) if answer.password else None
    if not answer.has_keyring:
        raise _no_keyring(provider)
    remedy = tr("Enter it in Settings, run `nightshift key set {provider}`, or set {variable}.")
    raise NoKey(
        tr("There is no API key for {provider}.").format(provider=provider.name),
        remedy.format(provider=provider.name, variable=provider.key_env),
    )


def store_key(provider: Provider, key: str) -> None:
    import keyring

    with _keyring_explained(provider):
        keyring.set_password(_SERVICE, provider.name, cleaned_key(key))


def delete_key(provider: Provider) -> None:
    import keyring

    with _keyring_explained(provider):
        if keyring.get_password(_SERVICE, provider.name) is None:
            raise NotFound(tr("The keyring has no key for {provider}.").format(provider=provider.name))
        keyring.delete_password(_SERVICE, provider.name)


def overriding_variable(provider: Provider) -> str | None:
    if os.environ.get(provider.key_env, "").strip():
        return tr("{variable} is set, and is used instead of the keyring.").format(variable=provider.key_env)
    return None


def key_digest(key: str | None) -> str:
    """A short hash: enough to notice that a key has changed, and too little to recover it."""
    return hashlib.sha256(f"{_SERVICE}:{key or ''}".encode()).hexdigest()[:8]


def keyless_environment(settings: Settings, keys: Iterable[str | None] = ()) -> dict[str, str]:
    """The user's environment without any provider's key, under whatever name it is there."""
    return _without_keys(child_environment(), settings, keys)


def _without_keys(
    environment: dict[str, str], settings: Settings, keys: Iterable[str | None]
) -> dict[str, str]:
    environment.pop(NOTIFY_VARIABLE, None)
    named = [environment.pop(provider.key_env, "") for provider in settings.all_providers.values()]
    secrets = [remember_key(key.strip()) for key in (*named, *keys) if key and len(key) >= _SHORTEST_REAL_KEY]
    return {name: value for name, value in environment.items() if not any(key in value for key in secrets)}


@contextmanager
def _keyring_explained(provider: Provider) -> Iterator[None]:
    from keyring.errors import NoKeyringError

    try:
        yield
    except NightshiftError:
        raise
    except NoKeyringError:
        raise _no_keyring(provider) from None
    # Each back end raises errors of its own besides keyring's.
    except Exception as error:
        raise _locked(provider, repr(error)) from None


def _no_keyring(provider: Provider) -> NoKeyring:
    cause = tr("This computer has no keyring to hold the API key for {provider}.")
    return NoKeyring(cause.format(provider=provider.name), _use_a_variable(provider))


def _locked(provider: Provider, failure: str) -> KeyringLocked:
    cause = tr("The keyring is locked or does not answer: {error}.").format(error=failure)
    return KeyringLocked(cause, tr("Unlock it.") + " " + _use_a_variable(provider))


def _use_a_variable(provider: Provider) -> str:
    if provider.key_env:
        return tr("You can set {variable} before starting Nightshift.").format(variable=provider.key_env)
    return tr("You can name an environment variable as the provider's key_env in config.toml.")
