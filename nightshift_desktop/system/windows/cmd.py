"""Gives cmd a command of any length and language. By itself it runs one line, in the local code page."""

import os
import re
import subprocess
import tempfile
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from nightshift_desktop.system.find_program import find_program

_COMMAND = "NIGHTSHIFT_COMMAND"
_TEXT = "NIGHTSHIFT_TEXT_"
_BUILT_IN = """
    assoc break call cd chdir cls color copy date del dir echo else endlocal erase exit for ftype goto if md
    mkdir mklink move path pause popd prompt pushd rd rem ren rename rmdir set setlocal shift start time title
    type ver verify vol
"""
_FIRST_WORD = re.compile(
    r"""(?P<before> (^ | (?<![<>])& | \|\|) [ \t@(]* )      # where a command begins
        (?P<word> "[^"\n]+" | [\w.%][^\s&|<>()"^]* )
      | "[^"\n]*" | \^\n?.                                 # quoted or escaped text, to step over
    """,
    re.X | re.M,
)


class _Line(str):
    """A command line that can be watched: its script is deleted once the Popen that keeps it is gone."""


def cmd_line(command: str, env: Mapping[str, str]) -> dict[str, Any]:
    """Arguments for Popen that run the command in the caller's console. Several lines are a batch file."""
    variables = dict(env)
    command = command.strip()
    if "\n" not in command or not _shell_is_cmd():
        return {"args": command, "shell": True, "env": variables}
    script = _as_ascii(_with_calls(command.replace("\r\n", "\n"), env), variables)
    with tempfile.NamedTemporaryFile("w", prefix="nightshift-", suffix=".cmd", delete=False) as file:
        file.write(f"@echo off\n{script}\n")
    line = _Line(f'"{file.name}"')
    weakref.finalize(line, _delete, file.name)
    return {"args": line, "shell": True, "env": variables}


def in_utf8(options: dict[str, Any]) -> dict[str, Any]:
    """Changes what `cmd_line` gave, for a process with a console of its own, so that it prints UTF-8."""
    line = options["args"]
    # Python goes by the system's code page, not by the console's.
    variables = {"PYTHONIOENCODING": "utf-8", **options["env"]}
    if not _shell_is_cmd():
        return options | {"env": variables}
    # A cmd keeps the code page that it started with, so a second one runs the command. It gets it by
    # delayed expansion, in which the first one interprets nothing.
    system = os.path.join(os.environ["SYSTEMROOT"], "System32")
    shell = subprocess.list2cmdline([os.path.join(system, "cmd.exe")])
    chcp = subprocess.list2cmdline([os.path.join(system, "chcp.com")])
    outer = _Line(f'{shell} /d /v:on /s /c "{chcp} 65001 >nul & {shell} /s /c !{_COMMAND}!"')
    vars(outer)["keeps"] = line
    return {"args": outer, "env": variables | {_COMMAND: f'"{line}"'}}


def _shell_is_cmd() -> bool:
    return os.path.basename(os.environ.get("COMSPEC") or "cmd.exe").lower() in ("cmd", "cmd.exe")


def _with_calls(script: str, env: Mapping[str, str]) -> str:
    """Puts `call` before batch files.

    Without `call`, a batch file that runs another, as npm is one, never comes back for its next line.
    """

    def called(match: re.Match[str]) -> str:
        name = (match["word"] or "").strip('"')
        if not name or re.split(r"[.:/]", name.lower())[0] in _BUILT_IN.split():
            return match[0]
        # One that is not there yet may be made by an earlier line.
        if (find_program(name, env.get("PATH")) or name).lower().endswith((".exe", ".com")):
            return match[0]
        return f"{match['before']}call {match['word']}"

    return _FIRST_WORD.sub(called, script)


def _as_ascii(script: str, variables: dict[str, str]) -> str:
    """Moves text that is not ASCII into variables.

    cmd reads a file in the console's code page, but a variable whole.
    """

    def as_variable(match: re.Match[str]) -> str:
        name = f"{_TEXT}{match.start()}"
        variables[name] = match[0]
        return f"%{name}%"

    return re.sub(r"[^\x00-\x7f]+", as_variable, script)


def _delete(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
