"""The shells that the guard reads: which one a command is for, and following it there."""

import ntpath
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from nightshift_desktop.errors import BadInput
from nightshift_desktop.guard.actions import Action, Kind
from nightshift_desktop.guard.bash.interpreter import Bash
from nightshift_desktop.guard.call import unknown_text
from nightshift_desktop.guard.cmd.interpreter import follow_cmd
from nightshift_desktop.guard.effects import Effects
from nightshift_desktop.guard.limits import Unreadable
from nightshift_desktop.guard.powershell.interpreter import follow_powershell
from nightshift_desktop.guard.powershell.syntax import grammar
from nightshift_desktop.guard.scope import first_scope
from nightshift_desktop.text.language import tr

_LANGUAGES = {"bash": Kind.SHELL, "powershell": Kind.POWERSHELL, "pwsh": Kind.POWERSHELL, "cmd": Kind.CMD}


def system_shell() -> str:
    """The shell that runs a step. On Windows that is the one that COMSPEC names."""
    if sys.platform != "win32":
        return "bash"
    return ntpath.basename(os.environ.get("COMSPEC") or "cmd").lower().removesuffix(".exe")


def shell_of(agent: str | None) -> str:
    """The shell in which an agent's commands run, or with no agent those of a step."""
    if agent in (None, "shell") or sys.platform != "win32":
        return system_shell()
    # Claude Code brings Git Bash.
    return "bash" if agent == "claude" else "powershell"


def command_in(shell: str, command: str, cwd: Path) -> Action:
    """Make the action for a command. Raises BadInput for a shell that the guard cannot read."""
    if shell not in _LANGUAGES:
        cause = tr("The guard cannot read commands for {shell}.").format(shell=shell)
        raise BadInput(
            cause, tr("It reads bash, powershell and cmd. On Windows, COMSPEC names a step's shell.")
        )
    return Action(_LANGUAGES[shell], command, cwd)


def why_unreadable(shell: str) -> str | None:
    """What keeps the guard from reading a shell's commands, if anything does."""
    try:
        if command_in(shell, "", Path()).kind is Kind.POWERSHELL:
            grammar()
    except (BadInput, Unreadable) as error:
        return str(error)
    return None


def follow_command(action: Action, cwd: Path, environment: Mapping[str, str], effects: Effects) -> None:
    """Add what a shell command would do to `effects`."""
    bash = Bash(effects, {Kind.POWERSHELL: follow_powershell, Kind.CMD: follow_cmd})
    scope = first_scope(cwd, environment)
    if action.kind is Kind.SHELL:
        bash.script(action.text, scope, unknown_text)
    else:
        effects.caseless.append(action.text)
        bash.script_in(action.kind, action.text, scope)
