"""Opens a host, a local port or a path: for one task, or for a project in the user's settings."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from nightshift_desktop.errors import BadInput
from nightshift_desktop.sandbox.repositories import GitFolders
from nightshift_desktop.settings.sandbox import Openings, is_loopback, plain_host
from nightshift_desktop.text.language import tr

_LAST_PORT = 65535


def project_of(folder: Path) -> Path:
    """What `allow` applies to: the folder's repository, with all its worktrees, or else the folder."""
    repository = GitFolders.around(folder)
    is_project = repository and not Path.home().is_relative_to(repository.root)
    return Path(os.path.realpath(repository.project if repository and is_project else folder))


def openings_of(things: Iterable[str], writable: bool) -> Openings:
    """Sorts hosts, ports and full paths by their look. Raises BadInput."""
    hosts, ports, places = [], [], []
    for thing in things:
        if os.path.isabs(thing):
            places.append(thing)
        elif thing.isascii() and thing.isdigit():
            ports.append(_port(thing))
        elif is_loopback(host := _host(thing)):
            ports.append(_port(urlsplit(thing if "://" in thing else f"//{thing}").netloc.rpartition(":")[2]))
        else:
            hosts.append(host)
    read, write = ([], places) if writable else (places, [])
    return Openings(hosts=tuple(hosts), ports=tuple(ports), read=tuple(read), write=tuple(write))


def _host(typed: str) -> str:
    try:
        return plain_host(typed)
    except ValueError as error:
        raise BadInput(str(error), tr("A path starts with /, ~ or a dot.")) from None


def _port(typed: str) -> int:
    if not (typed.isdigit() and len(typed) < 6 and 0 < int(typed) <= _LAST_PORT):
        cause = tr("To allow a service on this computer, give its port, a number from 1 to 65535.")
        raise BadInput(cause, tr("For example: `nightshift allow 5432`."))
    return int(typed)
