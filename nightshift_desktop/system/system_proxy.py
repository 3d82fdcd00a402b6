"""The proxy that is set in the desktop's own settings. Programs such as Clash switch it on and off."""

import configparser
import os
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

from nightshift_desktop.system.environment import child_environment

_GSETTINGS_DESKTOPS = ("gnome", "unity", "cinnamon", "budgie", "pantheon", "mate", "deepin")
_GSETTINGS_LIMIT_S = 5
_KDE_MANUAL = "1"
_NONE = ("", "")


def system_proxy(scheme: str, host: str) -> tuple[str, str]:
    """The proxy's address or "", and the hosts that go around it, listed as in `no_proxy`. Blocks."""
    desktop = os.environ.get("XDG_CURRENT_DESKTOP", "").lower()
    if "kde" in desktop:
        return _of_kde(scheme)
    if any(name in desktop for name in _GSETTINGS_DESKTOPS):
        return _of_gnome(scheme)
    return _of_python(scheme, host)


def _of_python(scheme: str, host: str) -> tuple[str, str]:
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
