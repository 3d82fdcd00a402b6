"""Whose processes a command would end. A task may end what it started, and nothing else."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from nightshift_desktop.contract.regexes import found
from nightshift_desktop.guard.effects import UNKNOWN, By, ProcessSelection
from nightshift_desktop.system.process_marks import MARK
from nightshift_desktop.text.language import tr

# On macOS, psutil can raise SystemError for a process that is ending.
_GONE = (psutil.Error, OSError, SystemError)
_SANDBOX_INIT_AND_AGENT = (1, 2)


def objection_to(selection: ProcessSelection, marks: Sequence[str], commands: Sequence[str]) -> str | None:
    """Why these processes may not be ended, or None if they may.

    `marks` are what the task's processes carry. `commands` are those that the same line starts.
    """
    remedy = tr("End only what this task started, by its process id or with `kill $!`.")
    inner_ids = _ids_in_sandbox(marks)
    selected = None if UNKNOWN in selection.value else _selected(selection, inner_ids)
    if selected is None:
        return tr("It may end processes that are not this task's.") + " " + remedy
    for process in selected:
        if not _is_own(process, marks) or inner_ids.get(process) in _SANDBOX_INIT_AND_AGENT:
            message = tr("It ends {name} (process {pid}), which this task did not start.")
            return (
                message.format(name=_name_of(process), pid=inner_ids.get(process, process.pid)) + " " + remedy
            )
    # A name stands for whatever bears it when the command runs. If nothing of the task's does,
    # then it can only ever hit someone else's.
    is_by_name = selection.by in (By.NAME, By.COMMAND_LINE)
    if is_by_name and not selected and not any(found(selection.value, command) for command in commands):
        return tr("No process of this task has that name, so it could only end others.") + " " + remedy
    return None


def _ids_in_sandbox(marks: Sequence[str]) -> dict[psutil.Process, int]:
    """The processes in the task's sandbox, with the ids that they have there. Empty without bubblewrap."""
    found: dict[psutil.Process, int] = {}
    for child in psutil.Process().children() if sys.platform == "linux" else ():
        with suppress(*_GONE):
            if child.name() == "bwrap" and _carries_one_of(child, marks):
                depth = len(_ids_of(child))
                for process in child.children(recursive=True):
                    if len(ids := _ids_of(process)) > depth:
                        found[process] = ids[depth]
    return found


def _ids_of(process: psutil.Process) -> list[int]:
    """A process's id in each of the namespaces that it is in, from the outermost."""
    with suppress(OSError):
        status = Path(f"/proc/{process.pid}/status").read_bytes()
        return [int(word) for line in re.findall(rb"(?m)^NSpid:(.*)", status) for word in line.split()]
    return []


def _selected(
    selection: ProcessSelection, inner_ids: dict[psutil.Process, int]
) -> list[psutil.Process] | None:
    """The processes that a selection reaches, or None if there is no telling. A sandbox hides all others."""
    if inner_ids and selection.by in (By.ID, By.GROUP, By.PARENT):
        named = [process for process, inner_id in inner_ids.items() if inner_id == int(selection.value)]
        if not named:
            return []
        selection = replace(selection, value=str(named[0].pid))
    try:
        processes = list(_candidates(selection))
    except (psutil.NoSuchProcess, OverflowError):
        return []
    except _GONE:
        return None
    if selection.by is By.ANY:
        return None
    if inner_ids:
        processes = [process for process in processes if process in inner_ids]
    # `nightshift check` holds the pattern in its own command line, but is gone when the command runs.
    return [process for process in processes if not _merely_quotes(process, selection)]


def _candidates(selection: ProcessSelection) -> Iterator[psutil.Process]:
    if selection.by is By.ID:
        yield psutil.Process(int(selection.value))
    elif selection.by is By.PARENT:
        yield from psutil.Process(int(selection.value)).children()
    elif selection.by is not By.ANY:
        for process in psutil.process_iter():
            with suppress(*_GONE):
                if _matches(process, selection) and process.status() != psutil.STATUS_ZOMBIE:
                    yield process


def _matches(process: psutil.Process, selection: ProcessSelection) -> bool:
    if selection.by is By.GROUP:
        group_of = getattr(os, "getpgid", int)  # Windows has no groups: a process stands for its own.
        return bool(group_of(process.pid) == int(selection.value))
    if selection.by is By.PORT:
        ends = (end for one in process.net_connections() for end in (one.laddr, one.raddr) if end)
        return any(end[1] == int(selection.value) for end in ends)
    if selection.by is By.COMMAND_LINE:
        return found(selection.value, " ".join(process.cmdline()) or process.name()) is not False
    return found(selection.value, process.name().removesuffix(".exe")) is not False


def _merely_quotes(process: psutil.Process, selection: ProcessSelection) -> bool:
    if selection.by is not By.COMMAND_LINE:
        return False
    with suppress(*_GONE):
        words = process.cmdline()
        others = [word for word in words if not ("kill" in word and selection.value in word)]
        return others != words and found(selection.value, " ".join(others)) is False
    return False


def _is_own(process: psutil.Process, marks: Sequence[str]) -> bool:
    """Whether the task started it. What Nightshift started itself has the mark too, but is the agent."""
    with suppress(*_GONE):
        return os.getpid() not in (process.pid, process.ppid()) and _carries_one_of(process, marks)
    return False


def _carries_one_of(process: psutil.Process, marks: Sequence[str]) -> bool:
    carried = _environment_of(process).get(MARK, "")
    return any(f"{carried}.".startswith(f"{mark}.") for mark in marks)


def _environment_of(process: psutil.Process) -> dict[str, str]:
    """A process's variables. macOS hides those of Apple's own programs, so there a parent's stand in."""
    environment = process.environ()
    if not environment and sys.platform == "darwin" and (parent := process.parent()):
        return _environment_of(parent)
    return environment


def _name_of(process: psutil.Process) -> str:
    if process.pid == os.getpid():
        return "Nightshift"
    with suppress(*_GONE):
        return process.name()
    return "?"
