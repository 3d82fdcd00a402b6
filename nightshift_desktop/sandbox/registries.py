"""Learns where the user's package managers install from, so that no list of registries is built in.

Their settings name the mirrors. Each manager is asked for its default, and each index for the host that its
files come from. Asking is slow, so it waits until a task wants a host that is not known yet.
"""

import json
import os
import re
import shutil
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin, urlsplit

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.sandbox.package_managers import settings_files
from nightshift_desktop.sandbox.policy import Access, Kind, paths
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.settings.sandbox import is_loopback
from nightshift_desktop.system.proxies import find_proxy
from nightshift_desktop.system.terminal_variables import any_of

_ASKING_LIMIT_S = 30
_INDEX_LIMIT_S = 10
_MOST_INDEX_BYTES = 256 * 1024
_REMEMBERED_S = 3600
_URL = re.compile(r"""https?://[^\s"'`<>,|()\[\]\\]+""")
# The names in an XML file's first element are not places to install from.
_XML_NAMESPACE = re.compile(r'(xmlns|xsi:)[\w:]*="[^"]*"')
_CARGO_PROJECT = '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\npath = "a"\n[dependencies]\nlibc = "*"\n'


def _fetch(url: str) -> tuple[str, str]:
    """The address that answered, after redirects, and the start of its text. Empty if none did."""
    with suppress(OSError, ValueError, HTTPException, NightshiftError):
        parts = urlsplit(url)
        proxy = find_proxy(parts.scheme, parts.hostname or "")
        proxies = dict.fromkeys(("http", "https"), proxy.url) if proxy else {}
        opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies))
        with opener.open(url, timeout=_INDEX_LIMIT_S) as answer:
            return answer.url, answer.read(_MOST_INDEX_BYTES).decode(errors="replace")
    return "", ""


def _first_link(index: str, page: str, pattern: str) -> Iterator[str]:
    """Where a page of an index is, and where the first file that it links to is."""
    address, text = _fetch(f"{index.rstrip('/')}/{page}")
    yield address
    if link := re.search(pattern, text):
        yield (file := urljoin(address, link[1]))
        # A mirror may pass downloads on to another host.
        yield _fetch(file)[0]


def _npm_downloads(index: str) -> Iterator[str]:
    return _first_link(index, "ms", r'"tarball": *"([^"]+)"')


def _python_downloads(index: str) -> Iterator[str]:
    found = list(_first_link(index, "pip/", r'href="([^"]+\.(?:whl|gz|zip))[#"]'))
    if len(found) == 1 and (project := re.search(r'href="[^"]*?([\w.-]+)/"', _fetch(index)[1])):
        found += _first_link(index, f"{project[1]}/", r'href="([^"]+\.(?:whl|gz|zip))[#"]')
    return iter(found)


def _cargo_downloads(index: str) -> Iterator[str]:
    address, text = _fetch(f"{index.removesuffix('config.json').rstrip('/')}/config.json")
    yield address
    yield from re.findall(r'"dl": *"([^"]+)"', text)


@dataclass(frozen=True)
class Manager:
    """How to learn where one family of package managers installs from."""

    settings: str
    """A pattern for the paths of its settings files."""
    variables: str
    """Globs for the variables that name an index."""
    questions: Mapping[str, str]
    """Commands, each with a pattern for the part of its output that holds the answer."""
    downloads: Callable[[str], Iterable[str]] = lambda index: ()
    """Given an index, finds the addresses that its files come from."""


_MANAGERS = (
    Manager(
        r"npm|yarn|bunfig",
        "*NPM_CONFIG_*REGISTRY YARN_*REGISTRY* BUN_CONFIG_REGISTRY COREPACK_NPM_REGISTRY NPM_CONFIG_*MIRROR",
        {
            "npm config get registry": ".+",
            "pnpm config get registry": ".+",
            "yarn config get registry": ".+",
            "yarn config get npmRegistryServer": ".+",
        },
        _npm_downloads,
    ),
    Manager(
        r"pip|uv|poetry",
        "PIP_*INDEX_URL PIP_FIND_LINKS UV_*INDEX UV_*INDEX_URL UV_PYTHON_INSTALL_MIRROR POETRY_*_URL",
        {
            "python3 -m pip config list": ".*(?:index-url|find-links)=.+",
            "python3 -m pip download --help": r"\(default\s+http[^)]+",
            "pip3 download --help": r"\(default\s+http[^)]+",
            "uv pip install --help": r"by\s+default:\s+<[^>]+",
        },
        _python_downloads,
    ),
    Manager(
        r"cargo",
        "CARGO_REGISTRIES_*_INDEX RUSTUP_DIST_SERVER",
        # It cannot be asked, but says where it would have gone if its proxy is of no known kind.
        {"cargo fetch --config net.retry=0 --config http.proxy='none://none'": r"`http[^`]+config\.json`"},
        _cargo_downloads,
    ),
    Manager(r"go/env", "GOPROXY GOSUMDB", {"go env GOPROXY": ".+", "go env GOSUMDB": r"[\w-]+\.[\w.-]+$"}),
    Manager(r"gemrc", "GEM_SOURCE", {"gem sources --list": "http.+"}),
    Manager(r"condarc", "CONDA_CHANNEL*", {"conda config --show channel_alias default_channels": "http.+"}),
    Manager(r"m2|gradle", "MAVEN_*URL", {}),
)

_learning = threading.Lock()
_learned: dict[str, tuple[float, frozenset[str]]] = {}


@dataclass(frozen=True)
class Registries:
    """The places that the user's package managers install from."""

    environment: Mapping[str, str] = field(repr=False)
    """The task's, as they go into its sandbox."""
    sandbox: Sandbox
    """The one in which the managers are asked. It has no network, and nothing that the task can write."""

    def named_in_settings(self) -> Access:
        """The hosts and local ports that the settings name. Blocks, but only for a local registry."""
        urls = []
        for manager, indexes in self._configured():
            urls += indexes
            # A local port must be known before a command starts, and a local index answers at once.
            local = [index for index in indexes if is_loopback(_host_of(index))]
            urls += [url for index in local for url in manager.downloads(index)]
        hosts = {_host_of(url) for url in urls} - {""}
        ports = {_port_of(url) for url in urls if is_loopback(_host_of(url))}
        return Access(hosts=tuple(host for host in hosts if not is_loopback(host)), ports=tuple(ports - {0}))

    def include(self, host: str) -> bool:
        """Whether a manager installs from the host. Blocks."""
        key = json.dumps([self.environment, [indexes for _, indexes in self._configured()]], sort_keys=True)
        with _learning:
            if _learned.get(key, (0,))[0] < time.time():
                hosts, is_complete = self._learn()
                # An index that did not answer may do so soon.
                _learned[key] = (time.time() + (_REMEMBERED_S if is_complete else 60), hosts)
            return host in _learned[key][1]

    def _configured(self) -> list[tuple[Manager, list[str]]]:
        files = settings_files(self.environment)
        found = []
        for manager in _MANAGERS:
            names = any_of(manager.variables)
            texts = [value for name, value in self.environment.items() if names.match(name)]
            texts += [text for file, text in files.items() if re.search(manager.settings, _tail(file))]
            found.append((manager, _URL.findall(_XML_NAMESPACE.sub("", "\n".join(texts)))))
        return found

    def _learn(self) -> tuple[frozenset[str], bool]:
        with ThreadPoolExecutor(len(_MANAGERS)) as pool:
            found = pool.map(lambda pair: self._addresses_of(*pair), self._configured())
            hosts = {_host_of(url) for urls in found for url in urls}
        return frozenset(hosts - {""}), "" not in hosts

    def _addresses_of(self, manager: Manager, configured: list[str]) -> list[str]:
        indexes = list(configured)
        for question, pattern in manager.questions.items():
            for answer in re.findall(pattern, self._ask(question.split()), re.MULTILINE):
                indexes += _URL.findall(answer) or re.findall(r"^[\w-]+\.[\w.-]+$", answer)
        indexes = list(dict.fromkeys(index.rstrip("/") for index in indexes))
        return [*indexes, *(url for index in indexes for url in manager.downloads(index))]

    def _ask(self, command: list[str]) -> str:
        if shutil.which(command[0], path=self.environment.get("PATH")) is None:
            return ""
        with suppress(OSError, subprocess.TimeoutExpired), TemporaryDirectory() as name:
            folder = Path(os.path.realpath(name))
            (folder / "Cargo.toml").write_text(_CARGO_PROJECT, encoding="ascii")
            sandbox = self.sandbox.allowing(paths(Kind.WRITE, [folder]))
            with sandbox.confine(folder, {**self.environment, "COLUMNS": "1000"}) as confined:
                done = subprocess.run(
                    [*confined.prefix, *command],
                    cwd=folder,
                    env=confined.environment,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_ASKING_LIMIT_S,
                )
            return (done.stdout + (done.stderr if command[0] == "cargo" else b"")).decode(errors="replace")
        return ""


def _tail(file: Path) -> str:
    return f"{file.parent.name}/{file.name}"


def _host_of(url: str) -> str:
    with suppress(ValueError):
        return (urlsplit(url if "://" in url else f"//{url}").hostname or "").rstrip(".")
    return ""


def _port_of(url: str) -> int:
    with suppress(ValueError):
        return urlsplit(url).port or (443 if url.startswith("https") else 80)
    return 0
