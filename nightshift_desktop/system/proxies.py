"""Which proxy a request goes through: the variables as curl reads them, or else the system's setting."""

import configparser
import ipaddress
import os
import re
import subprocess
import sys
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from nightshift_desktop.errors import BadInput
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.text.language import tr

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")

_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_HOST = re.compile(rb"[\w.:%-]+")
# Blanking out anything shorter would garble every message.
_SHORTEST_SECRET = 4
_GSETTINGS_DESKTOPS = ("gnome", "unity", "cinnamon", "budgie", "pantheon", "mate", "deepin")
_GSETTINGS_LIMIT_S = 5
_KDE_MANUAL = "1"
_NONE = ("", "")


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
        """Reads a proxy's address. Raises ValueError, whose message may quote the password."""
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
        """The address with its credentials. Never put it in a message."""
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
        text, exempt = _system_proxy(scheme, host)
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


def _system_proxy(scheme: str, host: str) -> tuple[str, str]:
    """The proxy's address or "", and the hosts that go around it, listed as in `no_proxy`. Blocks."""
    desktop = os.environ.get("XDG_CURRENT_DESKTOP", "").lower()
    if "kde" in desktop:
        return _of_kde(scheme)
    if any(name in desktop for name in _GSETTINGS_DESKTOPS):
        return _of_gnome(scheme)
    return _of_python(scheme, host)


def _of_python(scheme: str, host: str) -> tuple[str, str]:
    import urllib.request  # Slow to load, and every command loads this module.

    # getproxies() would hide the system's setting as soon as no_proxy is set.
    source = {"darwin": "_macosx_sysconf", "win32": "_registry"}.get(sys.platform, "")
    proxies = getattr(urllib.request, f"getproxies{source}")()
    if not proxies or getattr(urllib.request, f"proxy_bypass{source}")(host):
        return _NONE
    # Python labels the SOCKS proxy of macOS as http.
    socks = proxies.get("socks", "").rpartition("://")[2]
    return proxies.get(scheme) or (socks and f"socks5h://{socks}"), ""


def _of_gnome(scheme: str) -> tuple[str, str]:
    try:
        listing = subprocess.run(
            ["gsettings", "list-recursively", "org.gnome.system.proxy"],
            env=child_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=_GSETTINGS_LIMIT_S,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return _NONE
    lines = re.findall(r"^org\.gnome\.system\.proxy\.?(\w*) (\S+) (.*)$", listing, re.MULTILINE)
    values = {(group, key): value.strip("'") for group, key, value in lines}
    if values.get(("", "mode")) != "manual":
        return _NONE
    exempt = ",".join(re.findall(r"'([^']*)'", values.get(("", "ignore-hosts"), "")))
    for group, kind in ((scheme, "http"), ("socks", "socks5h")):
        if host := values.get((group, "host")):
            return f"{kind}://{host}:{values.get((group, 'port'), '')}", exempt
    return _NONE


def _of_kde(scheme: str) -> tuple[str, str]:
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    file = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        # KDE writes keys above the first section too.
        file.read_string("[top]\n" + (folder / "kioslaverc").read_text(encoding="utf-8"))
        values = file["Proxy Settings"]
    except (OSError, ValueError, KeyError, configparser.Error):
        return _NONE
    if values.get("ProxyType") != _KDE_MANUAL:
        return _NONE
    address = values.get(f"{scheme}Proxy") or values.get("socksProxy") or ""
    # It puts a space before the port.
    return address.replace(" ", ":").replace("socks://", "socks5h://"), values.get("NoProxyFor") or ""


def system_proxy_variables() -> dict[str, str]:
    """The proxy of macOS or Windows, as the variables that command-line tools read. Blocks."""
    source = {"darwin": "getproxies_macosx_sysconf", "win32": "getproxies_registry"}.get(sys.platform)
    if source is None:
        return {}
    import urllib.request

    proxies = getattr(urllib.request, source)()
    variables = {f"{scheme}_proxy": proxies[scheme] for scheme in ("http", "https") if scheme in proxies}
    if variables:
        variables["no_proxy"] = ",".join(filter(None, map(_as_in_no_proxy, _exceptions())))
    return variables


def _exceptions() -> list[str]:
    """The hosts that the system's settings send around the proxy."""
    if sys.platform == "darwin":
        from importlib import import_module

        return list(import_module("_scproxy")._get_proxy_settings().get("exceptions", ()))
    if sys.platform == "win32":
        import winreg

        place = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, place) as key:
            return str(winreg.QueryValueEx(key, "ProxyOverride")[0]).split(";")
    return []


def _as_in_no_proxy(exception: str) -> str:
    """The exception as no_proxy writes it, or empty if it has no form there, as <local> has not."""
    exception = exception.strip()
    # 169.254/16 and 192.168.* are both short for a network.
    if network := re.fullmatch(r"(\d+(?:\.\d+){0,3})(?:/(\d+)|(?:\.\*)+)", exception):
        numbers = network[1].split(".")
        address = ".".join([*numbers, "0", "0", "0"][:4])
        return f"{address}/{network[2] or 8 * len(numbers)}"
    host = exception.removeprefix("*")
    return host if re.fullmatch(r"[\w.-]+", host) else ""
