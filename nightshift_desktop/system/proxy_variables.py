"""The proxy in the settings of macOS or Windows, as the variables that command-line tools read."""

import re
import sys
from contextlib import suppress


def system_proxy_variables() -> dict[str, str]:
    """Empty if none is set, and on Linux, where tools read only the variables. Blocks."""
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
    """Empty for what no_proxy has no form for, such as <local>."""
    exception = exception.strip()
    # 169.254/16 and 192.168.* are both short for a network.
    if network := re.fullmatch(r"(\d+(?:\.\d+){0,3})(?:/(\d+)|(?:\.\*)+)", exception):
        numbers = network[1].split(".")
        address = ".".join([*numbers, "0", "0", "0"][:4])
        return f"{address}/{network[2] or 8 * len(numbers)}"
    host = exception.removeprefix("*")
    return host if re.fullmatch(r"[\w.-]+", host) else ""
