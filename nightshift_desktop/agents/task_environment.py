"""The environment of a task, its checks and its preflight: the user's, with every prompt switched off."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.providers.key_store import _without_keys, read_key
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.system.environment import login_variables, without_bundle
from nightshift_desktop.system.terminal_variables import (
    SHORTEST_SECRET,
    UNATTENDED_VARIABLES,
    toolchain_variables,
)
from nightshift_desktop.text.language import tr

MAX_STORED_CHARACTERS = 256 * 1024

# With this, gpg would ask for a passphrase in the terminal that started Nightshift.
_TERMINAL_OF_THE_APP = "GPG_TTY"
# The gate gives a task its own values for these.
_GATE_KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "DEEPSEEK_API_KEY")
_VALID_NAME = re.compile(r"[^=\0]+")


def task_environment(
    settings: Settings, stored: Mapping[str, str], keys: Iterable[str | None] = ()
) -> dict[str, str]:
    """Nightshift's own environment, under the task's stored variables, and without any provider's key.

    A task that no terminal added has the login shell's toolchain instead. Blocks.
    """
    environment = without_bundle()
    login = login_variables()
    own_path = _folders(environment.get("PATH", os.defpath))
    login_path = [folder for folder in _folders(login.get("PATH", "")) if os.path.isabs(folder)]
    path = _in_login_order(own_path, login_path)
    if "PATH" in stored:
        path = _folders(stored["PATH"]) + path
    else:
        environment |= toolchain_variables(login)
    if sys.platform == "darwin" and not any(map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))):
        # Finder sets no locale, and tools such as Ruby would then read every file as ASCII.
        environment["LC_CTYPE"] = "UTF-8"
    environment.pop(_TERMINAL_OF_THE_APP, None)
    environment |= UNATTENDED_VARIABLES
    environment |= stored
    environment["PATH"] = os.pathsep.join(dict.fromkeys(path))
    return _without_keys(environment, settings, keys)


def variables_to_store(
    settings: Settings, terminal: Mapping[str, str], asked: Mapping[str, str]
) -> dict[str, str]:
    """What a new task keeps of its terminal. Raises BadInput if the user asked for a provider's key.

    Blocks, since the keyring knows what the keys are.
    """
    stored = toolchain_variables(terminal) | dict(asked)
    _check_form(stored)
    key_names = {*_GATE_KEYS, *(provider.key_env for provider in settings.all_providers.values())}
    keys = _keys_of(settings) if asked else [os.environ.get(name, "").strip() for name in key_names if name]
    keys = [key for key in keys if len(key) >= SHORTEST_SECRET]
    for name, value in list(stored.items()):
        if name in key_names or any(key in value for key in keys):
            if name in asked:
                raise key_refused(name)
            del stored[name]
    return stored


def key_refused(name: str) -> BadInput:
    cause = tr("{name} holds a provider's key, which is never stored with a task.").format(name=name)
    return BadInput(
        cause, tr("Leave it out. The task does not need it: the gate adds the key to its requests.")
    )


def _check_form(variables: Mapping[str, str]) -> None:
    if sum(len(name) + len(value) for name, value in variables.items()) > MAX_STORED_CHARACTERS:
        raise BadInput(tr("The task's variables are larger than 256 KB."), tr("Put long values in a file."))
    for name, value in variables.items():
        if not _VALID_NAME.fullmatch(name) or "\0" in value:
            cause = tr("{name} cannot be an environment variable.").format(name=repr(name[:40]))
            raise BadInput(cause, tr("Correct its name or its value."))


def _keys_of(settings: Settings) -> list[str]:
    keys = []
    for provider in settings.all_providers.values():
        with suppress(NightshiftError):
            keys.append(read_key(provider) or "")
    return keys


def _folders(path: str) -> list[str]:
    return [folder for folder in path.split(os.pathsep) if folder]


def _in_login_order(own: list[str], login: list[str]) -> list[str]:
    """The login shell's folders, in its order, and then the rest.

    A folder that was put in front of Nightshift's own PATH, such as a venv's, stays before the shared ones.
    """
    shared = set(own) & set(login)
    return [*_before_any(login, shared), *_before_any(own, shared), *login, *own]


def _before_any(folders: list[str], shared: set[str]) -> list[str]:
    first = next((index for index, folder in enumerate(folders) if folder in shared), len(folders))
    return folders[:first]
