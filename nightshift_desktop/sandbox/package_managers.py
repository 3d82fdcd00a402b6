"""Package managers' caches, and their settings without the credentials."""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.sandbox.policy import Access, Kind, Policy, Rule, file_with
from nightshift_desktop.sandbox.toolchains import readable
from nightshift_desktop.sandbox.variables import without_passwords

MAX_SETTINGS_BYTES = 1024**2

# A place is "VARIABLE/rest", where the variable's default is here, or else a path in the home.
_DEFAULTS = {
    "XDG_CACHE_HOME": "Library/Caches" if sys.platform == "darwin" else ".cache",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "CARGO_HOME": ".cargo",
    "GRADLE_USER_HOME": ".gradle",
    "GOPATH": "go",
    "GOCACHE": "XDG_CACHE_HOME/go-build",
    "GOMODCACHE": "GOPATH/pkg/mod",
    "GOENV": "XDG_CONFIG_HOME/go/env",
    "NPM_CONFIG_CACHE": ".npm",
    "NPM_CONFIG_USERCONFIG": ".npmrc",
    "NPM_CONFIG_STORE_DIR": "PNPM_HOME/store",
    "PNPM_HOME": "Library/pnpm" if sys.platform == "darwin" else "XDG_DATA_HOME/pnpm",
    "COREPACK_HOME": "XDG_CACHE_HOME/node/corepack",
    "YARN_CACHE_FOLDER": "XDG_CACHE_HOME/yarn",
    "BUN_INSTALL": ".bun",
    "PIP_CACHE_DIR": "XDG_CACHE_HOME/pip",
    "PIP_CONFIG_FILE": "XDG_CONFIG_HOME/pip/pip.conf",
    "UV_CACHE_DIR": "XDG_CACHE_HOME/uv",
    "UV_CONFIG_FILE": "XDG_CONFIG_HOME/uv/uv.toml",
    "UV_PYTHON_INSTALL_DIR": "XDG_DATA_HOME/uv/python",
    "NUGET_PACKAGES": ".nuget/packages",
    "PLAYWRIGHT_BROWSERS_PATH": "XDG_CACHE_HOME/ms-playwright",
}
# Nightshift has its own of each, which lasts from one task to the next.
_OWN_CACHES = ("XDG_CACHE_HOME", "CARGO_HOME", "GRADLE_USER_HOME", "GOPATH/pkg", "NPM_CONFIG_CACHE")
# The user's own can be used where overlays keep them unchanged. They may hold private packages.
_DOWNLOADS = (
    "NPM_CONFIG_CACHE/_cacache", "YARN_CACHE_FOLDER", ".yarn/berry", "BUN_INSTALL/install/cache",
    "PIP_CACHE_DIR", "UV_CACHE_DIR", "CARGO_HOME/registry", "CARGO_HOME/git", "GOMODCACHE", "GOCACHE",
    ".m2/repository", "GRADLE_USER_HOME/caches", "GRADLE_USER_HOME/wrapper", "NUGET_PACKAGES",
    "COREPACK_HOME", "XDG_CACHE_HOME/pre-commit",
)  # fmt: skip
# Each folder in these is a program that was installed. The user's can be read, and a task can add others.
_INSTALLED = (
    "PLAYWRIGHT_BROWSERS_PATH", "XDG_CACHE_HOME/puppeteer", "XDG_CACHE_HOME/Cypress", "UV_PYTHON_INSTALL_DIR",
    "XDG_CACHE_HOME/pypoetry/virtualenvs", "XDG_DATA_HOME/virtualenvs",
)  # fmt: skip
_SETTINGS = (
    "NPM_CONFIG_USERCONFIG", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", "XDG_CONFIG_HOME/pnpm/rc",
    "XDG_CONFIG_HOME/pnpm/config.yaml", "PIP_CONFIG_FILE", ".pip/pip.conf", "UV_CONFIG_FILE",
    "XDG_CONFIG_HOME/pypoetry/config.toml", "CARGO_HOME/config.toml", "CARGO_HOME/config", "GOENV",
    ".condarc",
    ".gemrc", ".m2/settings.xml", "GRADLE_USER_HOME/gradle.properties", "GRADLE_USER_HOME/init.gradle",
)  # fmt: skip
_SYSTEM_SETTINGS = ("/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/npmrc", "/etc/uv/uv.toml")
_CREDENTIALS = ("CARGO_HOME/credentials.toml", "CARGO_HOME/credentials")

# The user's proxy is dropped too, since the sandbox's own leads to it.
_PRIVATE_KEY = (
    r"[\w.-]*(?:auth(?!or)|token|passw|passphrase|secret|credential|username|key|(?<!go)proxy)[\w.-]*"
)
_PRIVATE_LINE = re.compile(rf"""^[ \t]*["']?(?://\S*:)?{_PRIVATE_KEY}["']?[ \t]*[=: ].*\n?""", re.I | re.M)
_PRIVATE_PAIR = re.compile(rf"""\b({_PRIVATE_KEY}[ \t]*=[ \t]*)(?:"[^"\n]*"|'[^'\n]*')""", re.I)
_PRIVATE_CALL = re.compile(r"""\b(username|password)[ \t]+(?:"[^"\n]*"|'[^'\n]*')""")
_PRIVATE_ELEMENT = re.compile(
    r"<(servers|proxies|[\w.-]*(?:passw|token|secret)[\w.-]*)>.*?</\1>", re.I | re.S
)
_COMMENT = re.compile(r"^[ \t]*[#;].*\n?|<!--(?s:.*?)-->", re.M)
_CERTIFICATE = re.compile(
    r"""^[ \t]*(?:cafile|cert|cainfo|ssl_verify)[ \t]*[=:][ \t]*["']?(/[^"'\n]+)""", re.M
)
_PNPM_STORE = re.compile(r"""storeDir"?: *["']?(/[^"'\n]*pnpm[^"'\n]*store)/v\d+""")


@dataclass(frozen=True)
class Places:
    """Where the user's tools keep things, given their variables."""

    environment: Mapping[str, str]

    def __getitem__(self, place: str) -> Path:
        name, _, rest = place.partition("/")
        if name not in _DEFAULTS:
            return Path(self.environment.get("HOME") or Path.home()) / place
        chosen = (self.environment.get(name) or self.environment.get(name.lower(), "")).split(os.pathsep)[0]
        return (Path(chosen) if os.path.isabs(chosen) else self[_DEFAULTS[name]]) / rest


def without_credentials(text: str) -> str:
    """A package manager's settings, without passwords, tokens, proxies or comments."""
    text = _PRIVATE_LINE.sub("", _PRIVATE_ELEMENT.sub("", _COMMENT.sub("", text)))
    return without_passwords(_PRIVATE_CALL.sub(r'\1 ""', _PRIVATE_PAIR.sub(r'\1""', text)))


def read_settings(file: Path, most_bytes: int = MAX_SETTINGS_BYTES) -> str | None:
    """Reads a package manager's settings file. None if there is no such file to read."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return os.fsdecode(opened.read(most_bytes))
    return None


def settings_files(environment: Mapping[str, str]) -> dict[Path, str]:
    """The user's settings files, each with its text without credentials. Blocks."""
    places = Places(environment)
    files = [*(places[name] for name in _SETTINGS), *map(Path, _SYSTEM_SETTINGS)]
    return {file: without_credentials(text) for file in files if (text := read_settings(file)) is not None}


def settings_access(environment: Mapping[str, str], around: Policy) -> Access:
    """The settings without their credentials, and the certificates that they name. Blocks."""
    access = Access()
    for file, text in settings_files(environment).items():
        if not around.lets_write(Path(os.path.realpath(file))):
            certificates = [Path(path.strip()) for path in _CERTIFICATE.findall(text)]
            access |= file_with(file, os.fsencode(text)) | readable(certificates, around)
    # Cargo's home lasts from task to task, so none may leave settings there.
    if not (cargo := Places(environment)["CARGO_HOME/config.toml"]).exists():
        access |= file_with(cargo, b"")
    for file in (Places(environment)[name] for name in _CREDENTIALS):
        access |= file_with(file, b"") if file.exists() else Access()
    return access


def cache_access(environment: Mapping[str, str], own_caches: Path, around: Policy) -> Access:
    """Returns access to the package managers' caches.

    Each cache is where the user has it, since installed projects remember the place. Blocks.
    """
    places = Places(environment)
    store = _pnpm_store(places, around)

    own = Places({"HOME": os.path.realpath(own_caches)})
    caches = [Rule(places[name], Kind.CACHE, own[name]) for name in (*_OWN_CACHES, *_DOWNLOADS, *_INSTALLED)]
    caches.append(Rule(store, Kind.CACHE, own["NPM_CONFIG_STORE_DIR"]))
    downloads = {store, *(places[name] for name in _DOWNLOADS)}
    overlays = [Rule(one.path, Kind.OVERLAY, one.source) for one in caches if one.path in downloads]
    installed = [folder for name in _INSTALLED for folder in places[name].glob("[!.]*") if folder.is_dir()]
    # A cache inside the task's folder is the task's like any other file there.
    kept = [rule for rule in (*caches, *overlays) if not around.lets_write(Path(os.path.realpath(rule.path)))]
    # Left to itself, pnpm would start a new store on the same mount as the project.
    prefixes = ("npm", "pnpm") if _may_use_pnpm(environment, around) else ("pnpm",)
    variables = tuple((f"{prefix}_config_store_dir", str(store)) for prefix in prefixes)
    programs = [places["CARGO_HOME/bin"], *installed]
    return Access(tuple(kept), variables=variables) | readable(programs, around)


def _may_use_pnpm(environment: Mapping[str, str], around: Policy) -> bool:
    """Before version 11, pnpm reads npm's variables, and npm warns at every run of one that is pnpm's."""
    roots = [rule.path for rule in around.rules if rule.kind is Kind.WRITE]
    is_installed = shutil.which("pnpm", path=environment.get("PATH", "")) is not None
    return is_installed or any((root / "pnpm-lock.yaml").exists() for root in roots)


def _pnpm_store(places: Places, around: Policy) -> Path:
    """The store that the project was installed from: pnpm refuses to use another."""
    for rule in around.rules:
        record = read_settings(rule.path / "node_modules/.modules.yaml") if rule.kind is Kind.WRITE else None
        # The task can write that record, so it is believed only if it names a store of pnpm's.
        if (found := _PNPM_STORE.search(record or "")) and os.path.realpath(found[1]).endswith("store"):
            return Path(found[1])
    for name in ("XDG_CONFIG_HOME/pnpm/rc", "NPM_CONFIG_USERCONFIG"):
        if chosen := re.search(r"^store-dir *= *([/~].*\S)", read_settings(places[name]) or "", re.M):
            return places[chosen[1].removeprefix("~/")] if chosen[1][0] == "~" else Path(chosen[1])
    return places["NPM_CONFIG_STORE_DIR"]
