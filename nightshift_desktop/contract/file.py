"""Finds the nightshift.toml that applies to a folder, reads it, and adds what was given as flags."""

import os
import posixpath
import re
import shlex
import stat
import sys
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.settings.toml_file import read_model, validated
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.text.language import tr

FILE_NAME = "nightshift.toml"
_FULL_PATH = re.compile(r"/|~|[A-Za-z]:/")
_FLAGS = {"acceptance": "--check", "forbidden": "--forbid", "budget": "--max-cost", "policy": "--on-failure"}


def read_contract(path: Path) -> Contract:
    return read_model(path, Contract)


def contract_path(folder: Path) -> Path | None:
    """The nearest nightshift.toml, at or above the folder. A broken link counts, and is then an error.

    The search ends at the top of the repository, and never climbs into the home folder or above it.
    """
    home = real_path(os.path.expanduser("~"))
    for place in (folder, *folder.parents):
        if place != folder and (home.is_relative_to(place) or _is_shared(place)):
            return None
        if os.path.lexists(place / FILE_NAME):
            return place / FILE_NAME
        if os.path.lexists(place / ".git"):
            return None
    return None


def _is_shared(folder: Path) -> bool:
    """Whether it is like /tmp, where anyone could leave a contract."""
    return folder.exists() and bool(folder.stat().st_mode & stat.S_ISVTX)


def find_contract(folder: Path) -> Contract:
    """All that the nearest file says, as seen from a folder. Work runs under `Trust.contract_for`."""
    path = contract_path(folder)
    return Contract() if path is None else seen_from(folder, path, read_contract(path))


def in_subfolder(subfolder: Path, command: str) -> str:
    """The command, run in a subfolder."""
    quoted = f'"{subfolder}"' if sys.platform == "win32" else shlex.quote(str(subfolder))
    return f"cd {quoted} && {command}"


def seen_from(folder: Path, path: Path, contract: Contract) -> Contract:
    """The terms of the file at `path`, for work in a folder at or below its own."""
    below = folder.relative_to(path.parent)
    if not below.parts:
        return contract
    up = "../" * len(below.parts)
    terms = contract.model_dump(mode="json")

    def from_the_top(command: str) -> str:
        if command.startswith(in_subfolder(below, "")):
            return command.removeprefix(in_subfolder(below, ""))
        return f"cd {Path(up)} && {command}"

    for check in (*terms["acceptance"], *terms["checks"]):
        check["run"] = from_the_top(check["run"])
    delivery = terms["delivery"]
    if delivery["setup"]:
        delivery["setup"] = from_the_top(delivery["setup"])
    delivery["copy"] = [_anchored(pattern, f"/{up}") for pattern in delivery["copy"]]
    terms["intent"]["deliverables"] = [_path_from(up, path) for path in terms["intent"]["deliverables"]]
    terms["forbidden"] = [moved for rule in terms["forbidden"] for moved in _rules_from(up, rule)]
    inside = (_pattern_inside(below, pattern) for pattern in terms["snapshot"]["exclude"])
    terms["snapshot"]["exclude"] = list(filter(None, inside))
    return validated(terms, Contract, source=FILE_NAME)


def patterns_from_the_top(patterns: Iterable[str], subfolder: str) -> list[str]:
    """A subfolder's `copy` patterns, as the lines of a .gitignore at the top of its repository."""
    literal = re.sub(r"[*?\[\]\\]", r"\\\g<0>", subfolder)
    lines = []
    for pattern in patterns:
        sign = "!" if pattern.startswith("!") else ""
        path = _anchored(pattern.removeprefix("!"), f"/{literal}/" if literal else "/")
        slash = "/" if path.endswith("/") else ""
        lines.append(sign + posixpath.normpath(path) + slash)
    return lines


def _anchored(pattern: str, prefix: str) -> str:
    """A line of a .gitignore, written as a path that starts with the way to that file's folder."""
    sign = "!" if pattern.startswith("!") else ""
    path = "**" if pattern == "." else pattern.removeprefix("!")
    anywhere = "" if "/" in path.rstrip("/") else "**/"
    return f"{sign}{prefix}{anywhere}{path.lstrip('/')}"


def _path_from(up: str, path: str) -> str:
    return path if _FULL_PATH.match(path) else up + path


def _rules_from(up: str, rule: dict[str, Any]) -> list[dict[str, Any]]:
    path = rule["path"]
    if path is None or (_FULL_PATH.match(path) and not path.startswith("/")):
        return [rule]
    # In a forbidden path, "!" is part of the name.
    moved = rule | {"path": _anchored(path.replace("!", "?", 1) if path.startswith("!") else path, up)}
    # A leading slash names both the contract's folder and the root of the disk.
    is_on_disk = path.startswith("/") and os.path.lexists("/" + path.split("/")[1])
    return [moved, rule] if is_on_disk else [moved]


def _pattern_inside(below: Path, pattern: str) -> str | None:
    """What a .gitignore line above a subfolder says of the files in it, if anything."""
    sign = "!" if pattern.startswith("!") else ""
    parts = _anchored(pattern.removeprefix("!"), "").split("/")
    for name in below.parts:
        if parts[0] == "**":
            break
        if len(parts) == 1 or not fnmatch(name, parts[0]):
            return None
        del parts[0]
    rest = "/".join(parts)
    return f"{sign}/{rest}" if rest else None


def with_flags(
    contract: Contract,
    checks: Iterable[str] = (),
    forbid: Iterable[str] = (),
    max_cost: float | None = None,
    on_failure: str | None = None,
) -> Contract:
    """The contract with the flags' terms. Checks and patterns join its own; the others replace them."""
    table = contract.model_dump(mode="json")
    table["acceptance"] += [{"run": command} for command in checks]
    table["forbidden"] += [{"pattern": pattern} for pattern in forbid]
    if max_cost is not None:
        table["budget"]["cost"] = max_cost
    if on_failure is not None:
        table["policy"]["on_failure"] = on_failure
    return validated(table, Contract, source=tr("The task's options"), options=_FLAGS)
