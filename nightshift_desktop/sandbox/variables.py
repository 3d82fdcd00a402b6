"""The environment variables that go into a sandbox."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from nightshift_desktop.system.terminal_variables import UNATTENDED_VARIABLES, any_of, toolchain_variables

# Beside the toolchains': who and where the user is, certificates, and what Windows needs to start a program.
_ORDINARY = any_of("""
    HOME USER LOGNAME SHELL TERM COLORTERM NO_COLOR CI LANG LANGUAGE LC_* TZ TZDIR TMPDIR LOCALE_ARCHIVE
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_DATA_DIRS XDG_CONFIG_DIRS
    GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL EMAIL GIT_SSL_CAINFO
    GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GOCACHE GOMODCACHE GOENV *_CA_BUNDLE
    CLAUDE_CONFIG_DIR NIGHTSHIFT_ATTEMPT NIGHTSHIFT_HOME
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC OS TEMP TMP USERNAME USERDOMAIN USERPROFILE HOMEDRIVE APPDATA
    LOCALAPPDATA ALLUSERSPROFILE PUBLIC PROGRAM* COMMONPROGRAM* COMPUTERNAME PROCESSOR_* NUMBER_OF_PROCESSORS
""")
_PROXIES = any_of("http_proxy https_proxy all_proxy no_proxy")
# Package managers' own ways to name a proxy, which would beat the sandbox's.
_OTHER_PROXIES = any_of("npm_config_*proxy PIP_PROXY YARN_*PROXY CARGO_HTTP_PROXY")
_USER_IN_URL = re.compile(r"(?<=://)[^/\s\"']*@")
_OWN_LOOPBACK = "localhost,127.0.0.1,::1"


def allowed_variables(
    environment: Mapping[str, str], given: Iterable[str], has_own_proxy: bool
) -> dict[str, str]:
    """The variables on the allow-list, and those that are `given` by name."""
    # A private index is still the place to install from, without its password.
    cleaned = {name: without_passwords(value) for name, value in environment.items()}
    allowed = toolchain_variables(cleaned) | {
        name: cleaned[name] for name in cleaned if _ORDINARY.match(name)
    }
    if has_own_proxy:
        allowed = {name: value for name, value in allowed.items() if not _OTHER_PROXIES.match(name)}
    else:
        allowed |= {name: value for name, value in environment.items() if _PROXIES.match(name)}
    return allowed | {
        name: environment[name] for name in (*UNATTENDED_VARIABLES, *given) if name in environment
    }


def without_passwords(text: str) -> str:
    """Takes the user and the password out of each HTTP URL. The "git@" of an SSH URL is no secret."""
    return _USER_IN_URL.sub(lambda user: user[0] if user[0] == "git@" else "", text)


def proxy_variables(port: int, environment: Mapping[str, str]) -> dict[str, str]:
    """Points every tool at the sandbox's proxy, and keeps its own loopback away from it."""
    url = f"http://127.0.0.1:{port}"
    variables = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), url) | {"no_proxy": _OWN_LOOPBACK}
    variables |= {name.upper(): value for name, value in variables.items()}
    variables |= dict.fromkeys(("YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"), url)
    # JVMs ignore the variables above.
    properties = [
        f"-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={port}" for scheme in ("http", "https")
    ]
    variables["JAVA_TOOL_OPTIONS"] = " ".join([environment.get("JAVA_TOOL_OPTIONS", ""), *properties]).strip()
    return variables


def without_folder(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    """The variables without any path into the folder, whose programs a task may have changed."""
    kept = {}
    for name, value in environment.items():
        entries = [entry for entry in value.split(os.pathsep) if not Path(entry).is_relative_to(folder)]
        if name == "PATH":
            entries = list(filter(os.path.isabs, entries))
        if entries:
            kept[name] = os.pathsep.join(entries)
    return kept
