"""What an agent needs inside the sandbox, and what it is told about it."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from nightshift_desktop.sandbox.package_managers import read_settings
from nightshift_desktop.sandbox.policy import Access, Kind, file_with, paths
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.sandbox.toolchains import program_access
from nightshift_desktop.sandbox.variables import without_passwords
from nightshift_desktop.settings.sandbox import ANY_HOST

_MOST_LISTED = 20
_MOST_SETTINGS_BYTES = 64 * 1024**2
_SECRET_NAME = r"[\w.-]*(?:key|token|secret|password|authorization|credentials?|cookie)"
# The same in JSON, TOML and YAML: a name, and a text as its value.
_SECRET_ENTRY = re.compile(
    rf"""(\b(?!env_key){_SECRET_NAME}["']?[ \t]*[:=][ \t]*)("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w+/=-]{{20,}})""",
    re.I,
)


def own_state(*folders: Path) -> Access:
    """Folders in which an agent keeps its conversations. They are made if need be. Blocks."""
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    return paths(Kind.WRITE, folders)


def settings_without_keys(files: Iterable[Path]) -> Access:
    """An agent's settings files with each key and token emptied. What it writes to them is lost. Blocks."""
    access = Access()
    for file in files:
        if (text := read_settings(file, _MOST_SETTINGS_BYTES)) is not None:
            access |= file_with(file, os.fsencode(without_passwords(_SECRET_ENTRY.sub(r'\1""', text))))
    return access


def without_logins(*files: Path) -> Access:
    """Empties the files in an agent's state that hold the user's own logins. Blocks."""
    access = Access()
    for file in filter(os.path.isfile, files):
        access |= file_with(file, json.dumps({}).encode())
    return access


def agent_access(command: list[str], sandbox: Sandbox) -> Access:
    """The agent's own program, and the files that its arguments name. Blocks."""
    return program_access(command, sandbox.policy())


def note_for_agent(sandbox: Sandbox | None) -> str:
    """What the agent can reach, in English. Empty if it has no sandbox."""
    if sandbox is None or not sandbox.is_enforced:
        return ""
    access = sandbox.access
    others = f"these hosts: {_listed(access.hosts)}" if access.hosts else "no other host"
    network = "any other computer" if ANY_HOST in access.hosts else f"the package registries, and {others}"
    sentences = [
        "You and your commands run in a sandbox, whatever your own settings say.",
        "Write only to your folder and to $TMPDIR. Install packages there as usual, but not globally.",
        "The user's other files are hidden.",
        f"Through the proxy in your variables you can reach {network}.",
    ]
    if sandbox.has_own_loopback:
        sentences.append("Your localhost is your own, and the user's services are not on it.")
    if access.ports:
        sentences.append(f"These local ports lead to the user's services: {_listed(map(str, access.ports))}.")
    for kind, words in (
        (Kind.SHOWN, "You can also read"),
        (Kind.OPENED, "You can also write to"),
        (Kind.PROTECTED, "These are read-only"),
    ):
        if places := [str(rule.path) for rule in access.rules if rule.kind is kind and rule.path.exists()]:
            sentences.append(f"{words}: {_listed(places)}.")
    sentences.append(
        "Nobody can lift this now. If you need something that is refused, do not look for a way round: "
        "do what you can without it, and name it in your answer."
    )
    return " ".join(sentences)


def _listed(things: Iterable[str]) -> str:
    return ", ".join(sorted(set(things))[:_MOST_LISTED])
