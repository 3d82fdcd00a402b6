"""Which proxy a request goes through: the variables as curl reads them, or else the system's setting."""

import ipaddress
import os
import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from nightshift_desktop.errors import BadInput
from nightshift_desktop.settings.model import LOOPBACK_HOSTS
from nightshift_desktop.system.system_proxy import system_proxy
from nightshift_desktop.text.language import tr

_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_HOST = re.compile(rb"[\w.:%-]+")
# Blanking out anything shorter would garble every message.
_SHORTEST_SECRET = 4


@dataclass(frozen=True)
class Proxy:
    """An HTTP or SOCKS proxy. As text, it is its address without the user and the password."""

    scheme: str
    host: str
    port: int
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError, whose message may quote the password."""
        scheme, _, rest = text.partition("://") if "://" in text else ("http", "", text)
        scheme = "socks4" if scheme.lower() == "socks" else scheme.lower()
        credentials, _, address = rest.rpartition("@")
        user, _, password = credentials.partition(":")
        parts = urlsplit(f"//{address}")
        if scheme not in _SCHEMES or not parts.hostname or not _HOST.fullmatch(parts.hostname.encode("idna")):
            raise ValueError
        port = parts.port or (443 if scheme == "https" else 1080)
        return cls(scheme, parts.hostname, port, unquote(user), unquote(password))

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"

    @property
    def is_socks(self) -> bool:
        return self.scheme.startswith("socks")

    @property
    def url(self) -> str:
        """With the credentials, so never for a message."""
        if not (self.user or self.password):
            return str(self)
        credentials = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}"
        return str(self).replace("://", f"://{credentials}@")

    @property
    def secrets(self) -> list[str]:
        """Each form in which the proxy's error page could quote the credentials."""
        secret = self.password or self.user
        basic = b64encode(f"{self.user}:{self.password}".encode()).decode()
        forms = [basic, quote(secret, safe=""), secret] if secret else []
        return [form for form in forms if len(form) >= _SHORTEST_SECRET]


def find_proxy(scheme: str, host: str) -> Proxy | None:
    """The proxy for a URL, as things stand now. Blocks. Raises BadInput for one that cannot be used."""
    if host in LOOPBACK_HOSTS or is_exempt(host, _variable("no_proxy")[1]):
        return None
    source, text = _variable(f"{scheme}_proxy", "all_proxy")
    if not _variable("http_proxy", "https_proxy", "all_proxy")[1]:
        source = tr("The system's proxy setting")
        text, exempt = system_proxy(scheme, host)
        if is_exempt(host, exempt):
            return None
    try:
        return Proxy.parse(text) if text else None
    except ValueError:
        cause = tr("{source} is not the address of a proxy.").format(source=source)
        raise BadInput(cause, tr("Write it like http://host:port or socks5://host:port.")) from None


def is_exempt(host: str, listed: str) -> bool:
    """Whether a list like `no_proxy` names the host, a domain above it, or its network."""
    host = host.lower().rstrip(".")
    return any(_covers(entry, host) for entry in re.split(r"[,\s]+", listed.lower()) if entry)


def _covers(entry: str, host: str) -> bool:
    if entry == "*":
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".endswith("." + entry.removeprefix("*").strip("."))
    with suppress(ValueError):
        return address in ipaddress.ip_network(entry.strip("[]"), strict=False)
    return False


def _variable(*names: str) -> tuple[str, str]:
    """The name and value of the first that is set. Lower case wins."""
    for name in names:
        for spelling in (name, name.upper()):
            if value := os.environ.get(spelling, "").strip():
                return spelling, value
    return "", ""
