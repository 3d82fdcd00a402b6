"""The [sandbox] table of config.toml and of nightshift.toml."""

import ipaddress
import os
import re
from contextlib import suppress
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from nightshift_desktop.settings.toml_file import OneOrMany, Section
from nightshift_desktop.text.language import tr

ANY_HOST = "*"

_HOST_NAME = re.compile(r"(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*")


def is_loopback(host: str) -> bool:
    """Whether a name or an address, as it is written, means this computer."""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def plain_host(typed: str) -> str:
    """The host in a name, a name with a port, or a URL. Raises ValueError if there is none."""
    text = typed.strip().lower()
    if text == ANY_HOST:
        return text
    with suppress(ValueError):
        return str(ipaddress.ip_address(text))
    with suppress(ValueError):
        host = (urlsplit(text if "://" in text else f"//{text}").hostname or "").rstrip(".")
        if ":" in host:
            return str(ipaddress.ip_address(host))
        host = host.encode("idna").decode()
        if _HOST_NAME.fullmatch(host):
            return host
    message = tr('"{host}" is not a host. Write it like "docs.python.org" or "*.python.org".')
    raise ValueError(message.format(host=typed[:80]))


def _other_computer(typed: str) -> str:
    host = plain_host(typed)
    if is_loopback(host):
        raise ValueError(tr("To allow a service on this computer, give its port, like ports = [5432]."))
    return host


def _path(typed: str) -> str:
    if not typed.strip() or "\0" in typed:
        raise ValueError(tr('Write a path, like "~/datasets".'))
    return typed.strip()


def _full_paths(opened: "Openings") -> "Openings":
    for path in (*opened.read, *opened.write):
        if not os.path.isabs(os.path.expanduser(path)):
            raise ValueError(tr('"{path}" is not a full path on this computer.').format(path=path))
    return opened


Host = Annotated[str, AfterValidator(_other_computer)]
Port = Annotated[int, Field(ge=1, le=65535)]
OpenedPath = Annotated[str, AfterValidator(_path)]
_OneOrManyPorts = BeforeValidator(lambda value: [value] if isinstance(value, int) else value)


class Openings(Section):
    """What a sandbox opens beyond its defaults. In nightshift.toml, paths may start at the task's folder."""

    hosts: Annotated[tuple[Host, ...], OneOrMany] = ()
    ports: Annotated[tuple[Port, ...], _OneOrManyPorts] = ()
    read: Annotated[tuple[OpenedPath, ...], OneOrMany] = ()
    write: Annotated[tuple[OpenedPath, ...], OneOrMany] = ()

    def joined(self, *others: "Openings") -> "Openings":
        """Combines sandbox settings into all that any of them opens, each thing once."""
        return Openings(
            **{
                key: tuple(dict.fromkeys(item for one in (self, *others) for item in getattr(one, key)))
                for key in Openings.model_fields
            }
        )

    def without(self, other: "Openings") -> "Openings":
        return Openings(
            **{
                key: tuple(item for item in getattr(self, key) if item not in getattr(other, key))
                for key in Openings.model_fields
            }
        )

    @classmethod
    def stored(cls, table: object) -> Self:
        """The openings in a stored task's JSON, which older tasks lack."""
        return cls.model_validate(table or {})


class SandboxSettings(Openings):
    """The user's own settings, which hold for every project."""

    enabled: bool = True
    agreed: Annotated[tuple[str, ...], OneOrMany] = ()
    """The protections that this computer lacks, and that the user has agreed to run without."""
    projects: dict[str, Annotated[Openings, AfterValidator(_full_paths)]] = {}
    """What `allow` has opened, by the project's folder."""


CheckedSandboxSettings = Annotated[SandboxSettings, AfterValidator(_full_paths)]
