"""Where notices go. The URLs are in the keyring, or in NIGHTSHIFT_NOTIFY where there is none.

A file lists the stored ones by digest and service, so the keyring is never woken for a user who has none.
Everything here may wait for the disk or the keyring.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from nightshift_desktop.api_types import AddressView
from nightshift_desktop.errors import BadInput, NightshiftError, NotFound
from nightshift_desktop.home import Home
from nightshift_desktop.system.atomic_write import write_atomically
from nightshift_desktop.system.keyring_reader import NOTIFY_VARIABLE, read_password
from nightshift_desktop.text.language import tr

_KEYRING_SERVICE = "nightshift-notify"
_SCHEME = r"[A-Za-z][A-Za-z0-9]{1,31}://"
_PADDING = " \t\r\n\"'<>“”\ufeff\u200b\u00a0\u3000"
_LONGEST_URL = 2000


@dataclass(frozen=True)
class Address:
    """All that may be shown of a URL."""

    id: str
    service: str
    source: Literal["keyring", "environment"]


class AddressBook:
    """The addresses of one home."""

    def __init__(self, home: Home) -> None:
        self._index = home.root / "notices.json"

    def addresses(self) -> list[Address]:
        """Lists the addresses in the keyring, then those in the variable."""
        found = {name: Address(name, service, "keyring") for name, service in self._stored().items()}
        for name, url in _from_variable().items():
            scheme = url.partition("://")[0] if re.match(_SCHEME, url) else "?"
            found.setdefault(name, Address(name, scheme, "environment"))
        return list(found.values())

    def url_of(self, address: Address) -> str | None:
        """Returns an address's secret URL, or None if the keyring is locked or has lost it."""
        return _from_variable().get(address.id) or read_password(_KEYRING_SERVICE, address.id).password

    def add(self, url: str, service: str) -> Address:
        """Adding a URL again changes nothing."""
        import keyring

        address = Address(_digest(url), service, "keyring")
        with _keyring_explained():
            keyring.set_password(_KEYRING_SERVICE, address.id, url)
        self._store(self._stored() | {address.id: service})
        return address

    def remove(self, typed: str) -> Address:
        """Removes an address and returns it.

        `typed` is an id or the start of one, a service's name, or the URL itself.
        """
        import keyring

        address = self._find(typed)
        if address.source == "environment":
            cause = tr("That address comes from {variable}.").format(variable=NOTIFY_VARIABLE)
            raise BadInput(cause, tr("Take it out of the variable, and start Nightshift again."))
        with _keyring_explained():
            if keyring.get_password(_KEYRING_SERVICE, address.id) is not None:
                keyring.delete_password(_KEYRING_SERVICE, address.id)
        self._store({name: service for name, service in self._stored().items() if name != address.id})
        return address

    def _find(self, typed: str) -> Address:
        text = typed.strip(_PADDING)
        name = _digest(text) if "://" in text else text.lower()
        known = self.addresses()
        matches = [one for one in known if one.id.startswith(name) or one.service.lower() == name]
        if len(matches) == 1 and (name or len(known) == 1):
            return matches[0]
        remedy = tr("Give one of the ids that `nightshift notify list` shows.")
        if matches:
            raise BadInput(tr("That matches more than one address."), remedy)
        raise NotFound(tr("There is no such address."), remedy)

    def _stored(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._index.read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError):
            cause = tr("{path} is damaged.").format(path=self._index)
            raise NightshiftError(cause, tr("Delete it, and add the addresses again.")) from None

    def _store(self, services: dict[str, str]) -> None:
        write_atomically(self._index, json.dumps(services))


def cleaned_url(typed: str) -> str:
    """Strips a URL of what copying leaves around it. Raises BadInput."""
    url = typed.strip(_PADDING)
    if len(url) > _LONGEST_URL or not url.isprintable() or not re.match(_SCHEME, url):
        raise not_an_address()
    return url


def not_an_address() -> BadInput:
    """Returns the error for a URL that Apprise does not know.

    It never repeats what was typed, which may be a secret with a typing slip.
    """
    return BadInput(
        tr("That is not a URL that Apprise knows."),
        tr('Write it like "ntfy://my-topic" or "tgram://TOKEN/CHAT". Apprise\'s manual lists every service.'),
    )


def _from_variable() -> dict[str, str]:
    # A comma may be part of a URL, so it parts two only before a scheme.
    parts = re.split(rf"\s+|[,;](?={_SCHEME})", os.environ.get(NOTIFY_VARIABLE, ""))
    urls = [part.strip(_PADDING + ",;") for part in parts]
    return {_digest(url): url for url in urls if url}


def _digest(url: str) -> str:
    return hashlib.sha256(url.encode(errors="replace")).hexdigest()[:6]


@contextmanager
def _keyring_explained() -> Iterator[None]:
    from keyring.errors import NoKeyringError

    remedy = tr("You can set {variable} before starting Nightshift.").format(variable=NOTIFY_VARIABLE)
    try:
        yield
    except NoKeyringError:
        raise NightshiftError(tr("This computer has no keyring to hold the URL."), remedy) from None
    # Each back end raises errors of its own, whose words may quote the URL.
    except Exception as error:
        cause = tr("The keyring is locked or does not answer: {error}.").format(error=type(error).__name__)
        raise NightshiftError(cause, f"{tr('Unlock it.')} {remedy}") from None


def address_in_words(address: AddressView) -> str:
    """Words an address: its service, where it is kept, and how its last notice fared."""
    place = tr("in the keyring") if address["source"] == "keyring" else "NIGHTSHIFT_NOTIFY"
    return "  ·  ".join(filter(None, [address["service"], place, address["reason"]]))
