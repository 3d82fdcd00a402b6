"""Cmdlets that find files or work out paths. They change nothing, but later ones act on what they put out."""

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from nightshift_desktop.guard.call import FileText
from nightshift_desktop.guard.disk_state import entries_in
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, temporary_folder
from nightshift_desktop.guard.limits import MAX_MATCHES
from nightshift_desktop.guard.places import temporary_roots
from nightshift_desktop.guard.powershell.invocation import Cmdlet, Invocation, each
from nightshift_desktop.guard.powershell.values import (
    NOT_KNOWN,
    Item,
    Values,
    as_text,
    at_most,
    is_known,
    is_like,
    item_at,
    member_of,
)

FILTERS = "filter include exclude"
_MAX_LISTED = 5000
_MAX_SEARCHED = 20_000


def selected(invocation: Invocation) -> list[str]:
    """The paths that a cmdlet acts on, after -Filter, -Include and -Exclude."""
    paths = invocation.paths()
    if invocation.has("recurse") and invocation.values("filter", "include"):
        folders = [invocation.call().path(path) for path in paths]
        paths += [item for folder in folders for item in _children(invocation, folder, [])]
        paths = list(at_most(tuple(map(item_at, map(invocation.call().path, paths))), MAX_MATCHES))
    return [path for path in paths if _passes(invocation, posixpath.basename(path))]


def _passes(invocation: Invocation, name: str) -> bool:
    if not is_known(name):
        return True
    for parameter in ("filter", "include"):
        # To the file system, `*.*` matches a name with no dot as well.
        patterns = ["*" if one == "*.*" else one for one in invocation.values(parameter)]
        if patterns and is_known(*patterns) and not is_like(name, patterns):
            return False
    return not is_like(name, invocation.values("exclude"))


def _walk(invocation: Invocation, folder: str) -> Iterator[os.DirEntry[str]]:
    pending = [folder]
    while pending:
        for entry in entries_in(pending.pop()):
            if entry.name == ".git" and not (invocation.has("force") or invocation.has("hidden")):
                continue
            yield entry
            is_deep = invocation.has("recurse") or invocation.has("depth")
            if is_deep and entry.is_dir(follow_symlinks=invocation.has("followsymlink")):
                pending.append(entry.path)


def _children(invocation: Invocation, folder: str, names: list[str]) -> list[Item]:
    everything = [item_at(f"{folder}/{ANYTHING}")]
    patterns = [*names, *invocation.values("filter", "include")]
    # What the temporary folder holds at this moment says nothing about whose files they are.
    if not is_known(folder) or (os.path.realpath(folder) in temporary_roots() and set(patterns) <= {"*"}):
        return everything
    entries = list(islice(_walk(invocation, folder), _MAX_SEARCHED))
    if invocation.has("file") or invocation.has("directory"):
        wanted = [entry for entry in entries if entry.is_dir() == invocation.has("directory")]
    else:
        wanted = entries
    found = [
        item_at(entry.path)
        for entry in wanted
        if _passes(invocation, entry.name) and is_like(entry.name, names or ["*"])
    ]
    if len(entries) == _MAX_SEARCHED or len(found) > _MAX_LISTED:
        return everything
    # An earlier command of the line may yet make a match.
    return found or [item_at(f"{folder}/{pattern}") for pattern in patterns[:1] or ["*"]]


def _listed(invocation: Invocation) -> Values:
    items: list[Item] = []
    for value in invocation.subjects() or (".",):
        path = invocation.path(value)
        if not path:
            return NOT_KNOWN
        folder, name = posixpath.split(path)
        is_pattern = re.search(r"[*?]", name) or not os.path.isdir(invocation.call().path(path))
        if invocation.has("recurse") and is_pattern and is_known(path):
            # With -Recurse the last name is looked for at every depth.
            for match in invocation.matches(folder or "."):
                items += _children(invocation, invocation.call().path(match), [name])
        for match in map(invocation.call().path, invocation.matches(value)):
            if os.path.isdir(match) and (invocation.has("recurse") or not is_pattern):
                items += _children(invocation, match, [])
            elif _passes(invocation, os.path.basename(match)):
                items.append(item_at(match))
    if invocation.has("name"):
        return tuple(name for item in items for name in member_of(item, "name"))
    return tuple(dict.fromkeys(items))


def _get_children(invocation: Invocation) -> None:
    invocation.output = lambda: _listed(invocation)


def _get_item(invocation: Invocation) -> None:
    call = invocation.call()
    invocation.output = lambda: tuple(item_at(call.path(path)) for path in selected(invocation))


def _get_content(invocation: Invocation) -> None:
    call = invocation.call()

    def lines() -> Values:
        texts = [FileText(call.path(path), call.effects)() for path in invocation.paths()]
        return tuple("\n".join(texts).split())

    invocation.output = lines


def _search(invocation: Invocation) -> None:
    """Follows Select-String. Each match has the path of its file. Among lines of text, it picks some."""
    if "path" in invocation.bound or "literalpath" in invocation.bound:
        _get_item(invocation)
    else:
        invocation.output = invocation.inputs


def _join(invocation: Invocation) -> None:
    children = [invocation.values("childpath"), *invocation.rest]
    tail = "/".join(as_text(child).lstrip("\\/") for child in children if child)
    tail = "/".join((tail, *invocation.values("additionalchildpath"))).rstrip("/")
    invocation.output = lambda: tuple(
        f"{one}/{tail}" for one in invocation.values("path") or invocation.inputs()
    )


def _split(invocation: Invocation) -> None:
    def part(value: str) -> str:
        path = value.replace("\\", "/").rstrip("/")
        if UNKNOWN in path or set(invocation.bound) & {"qualifier", "noqualifier", "extension", "leafbase"}:
            return UNKNOWN
        if invocation.has("leaf"):
            return posixpath.basename(path)
        return path if ANYTHING in path else posixpath.dirname(path)

    invocation.output = lambda: tuple(map(part, invocation.subjects()))


def _location(invocation: Invocation) -> None:
    invocation.puts_out(item_at(invocation.session.scope.cwd))


def _temporary_file(invocation: Invocation) -> None:
    invocation.puts_out(item_at(f"{temporary_folder()}/tmpXXXXXX.tmp"))


CMDLETS = {
    **each(
        "get-childitem gci ls dir",
        Cmdlet(
            _get_children,
            "path filter",
            "literalpath include exclude depth attributes",
            "recurse force file directory hidden name followsymlink",
            "s=recurse ad=directory af=file ah=hidden",
        ),
    ),
    **each(
        "get-item gi resolve-path rvpa convert-path cvpa",
        Cmdlet(_get_item, "path", f"literalpath {FILTERS}", "force relative"),
    ),
    **each(
        "get-content gc cat type",
        Cmdlet(
            _get_content,
            "path",
            f"literalpath totalcount head first tail last encoding readcount delimiter {FILTERS}",
            "raw wait",
        ),
    ),
    **each(
        "select-string sls",
        Cmdlet(_search, "pattern path", "literalpath include exclude context encoding", "list simplematch"),
    ),
    **each("get-location gl pwd", Cmdlet(_location)),
    "join-path": Cmdlet(_join, "path childpath", "additionalchildpath", "resolve"),
    "split-path": Cmdlet(
        _split, "path", "literalpath", "parent leaf leafbase extension qualifier noqualifier"
    ),
    "new-temporaryfile": Cmdlet(_temporary_file),
}
