"""Finds the programs that a check needs and that are not installed. It reports only what is certain."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from nightshift_desktop.guard.bash.syntax import Syntax, pipelines_of, text_of
from nightshift_desktop.guard.limits import Unreadable

_BASH_BUILTINS = "cd echo printf test true false exit set pwd read type command time umask ulimit wait trap"
_CMD_BUILTINS = "cd dir echo exit set type copy del md mkdir move rd ren rmdir if for call rem start pushd"
_BUILTINS = frozenset((_CMD_BUILTINS if sys.platform == "win32" else _BASH_BUILTINS).split())
# After one of these commands, or a command with one of these arguments, other programs may be found.
_CHANGES_THE_SHELL = frozenset(("source", ".", "eval", "exec", "alias", "pushd", "popd", "shopt", "hash"))
_INSTALLS = frozenset(("install", "sync", "ci", "venv", "build", "activate"))
_PLAIN_NAME = re.compile(r"[\w./+-]+")
_INSTALLED_HERE = re.compile(r"(\./)?(\.?venv|node_modules)/")


def missing_programs(commands: Iterable[str], folder: Path, environment: Mapping[str, str]) -> list[str]:
    """Lists the programs that the commands need and that are not installed.

    A script in the project is never among them, since the task may be about to write it.
    """
    names = dict.fromkeys(name for command in commands for name in _certain_to_run(command))
    return [name for name in names if name not in _BUILTINS and _is_missing(name, folder, environment)]


def _is_missing(name: str, folder: Path, environment: Mapping[str, str]) -> bool:
    if os.path.isabs(name) or _INSTALLED_HERE.match(name):
        return shutil.which(folder / name) is None
    if "/" in name or (sys.platform == "win32" and "." in name):
        return False
    places = [str(folder / place) for place in environment.get("PATH", os.defpath).split(os.pathsep)]
    return shutil.which(name, path=os.pathsep.join(places)) is None


def _certain_to_run(command: str) -> Iterator[str]:
    if sys.platform == "win32":
        yield from filter(_PLAIN_NAME.fullmatch, command.split()[:1] if "||" not in command else ())
        return
    try:
        root = Syntax().parse(command)
    except Unreadable:
        return
    has_moved = False
    for statement in root.named_children if root else ():
        pipelines = pipelines_of(statement)
        if any(pipeline.joined_by == "||" or pipeline.negated for pipeline in pipelines):
            return
        for stage in (stage for pipeline in pipelines for stage in pipeline.stages):
            if stage.node is None or stage.node.type != "command" or "PATH=" in text_of(stage.node):
                return
            name = text_of(stage.node.child_by_field_name("name"))
            if name in _CHANGES_THE_SHELL:
                return
            if _PLAIN_NAME.fullmatch(name) and not (has_moved and "/" in name):
                yield name
            if _INSTALLS.intersection(text_of(stage.node).split()):
                return
            has_moved = has_moved or name == "cd"
