"""Keeps an agent that npm installed on its own Node, whichever one the task's PATH puts first."""

import os
import shutil
from contextlib import suppress

from nightshift_desktop.system.environment import child_environment

_NODE_SCRIPT = b"#!/usr/bin/env node\n"


def with_own_node(command: list[str]) -> list[str]:
    """The command, run by the agent's own Node: the project's may be too old. Blocks."""
    with suppress(OSError), open(command[0], "rb") as program:
        if program.read(len(_NODE_SCRIPT)) == _NODE_SCRIPT:
            node = node_for(command[0])
            return [node, *command] if node else command
    return command


def node_for(program: str) -> str | None:
    """Finds the Node for a program: beside it, where nvm puts it, or else on the PATH. Blocks."""
    places = os.pathsep.join([os.path.dirname(program), child_environment()["PATH"]])
    return shutil.which("node", path=places)
