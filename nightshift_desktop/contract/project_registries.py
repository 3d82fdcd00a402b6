"""Finds the package registries that a project's own files name. They open in the sandbox only with trust."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from nightshift_desktop.errors import BadInput
from nightshift_desktop.settings.sandbox import ANY_HOST, Openings, is_loopback, plain_host
from nightshift_desktop.text.plain import read_text_file

_LARGEST_FILE = 1024**2
_URL = re.compile(r"""https?://[^\s"'<>,]+""")
_COMMENT = re.compile(r"(?m)^\s*[#;].*")
_WHOLE_FILE = r"(?s).+"
# For each kind of file, a pattern for the parts of it that name a registry.
_PARTS_OF_FILES = {
    ".npmrc": r"(?mi)^.*(?:registry|mirror) *=.*",
    ".yarnrc*": r"(?mi)^.*registry.*",
    "bunfig.toml": _WHOLE_FILE,
    "pip.conf": _WHOLE_FILE,
    "uv.toml": _WHOLE_FILE,
    "pyproject.toml": r"(?m)^\[\[tool\.\w+\.(?:index|source)\]\].*(?:\n(?!\[).*)*|^.*index-url.*",
    "requirements*.txt": r"(?m)^\s*(?:-i|-f|--index-url|--extra-index-url|--find-links)\b.*",
    ".cargo/config*": r"(?m)^\s*(?:index|registry) *=.*",
}


def project_registries(project: Path) -> Openings:
    """The hosts and local ports that files in the project's folder, or right below it, install from."""
    hosts: set[str] = set()
    ports: set[int] = set()
    for url in _urls(project):
        # A URL with a variable in it names no host yet.
        with suppress(ValueError):
            host = plain_host(url)
            if not is_loopback(host):
                hosts.add(host)
            elif port := urlsplit(url).port:
                ports.add(port)
    plain = [host for host in sorted(hosts) if ANY_HOST not in host]
    return Openings(hosts=tuple(plain), ports=tuple(sorted(ports)))


def _urls(project: Path) -> Iterator[str]:
    for name, parts in _PARTS_OF_FILES.items():
        for file in (*project.glob(name), *project.glob(f"*/{name}")):
            with suppress(BadInput):
                text = _COMMENT.sub("", read_text_file(file, _LARGEST_FILE))
                yield from _URL.findall("\n".join(re.findall(parts, text)))
