"""What a command takes from its terminal: the current folder, typed paths and variables.

Paths are made absolute, since the app that receives them runs in another folder.
"""

import os
from collections.abc import Sequence
from typing import Any, overload

import click

from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.system.environment import without_bundle
from nightshift_desktop.system.terminal_variables import locale_of, named_variables, toolchain_variables
from nightshift_desktop.text.language import tr

env_option = click.option(
    "--env", multiple=True, metavar="NAME", help="Also take this variable from the terminal, and store it."
)


def here() -> str:
    try:
        return os.path.realpath(os.getcwd())
    except OSError:
        raise BadInput(tr("The current folder no longer exists."), tr("Change to another.")) from None


@overload
def full_path(typed: str) -> str: ...
@overload
def full_path(typed: None) -> None: ...
def full_path(typed: str | None) -> str | None:
    path = None if typed is None else os.path.expanduser(typed)
    return path if path is None or os.path.isabs(path) else os.path.normpath(os.path.join(here(), path))


def from_terminal(names: Sequence[str] = ()) -> dict[str, Any]:
    """The order's fields `terminal`, `env` and `locale`. Raises BadInput."""
    variables = without_bundle()
    asked = named_variables(variables, names)
    if asked:
        _refuse_keys(asked)
    return {"terminal": toolchain_variables(variables), "env": asked, "locale": locale_of(variables)}


def _refuse_keys(asked: dict[str, str]) -> None:
    """The app checks too, but does not know a key that only this terminal has."""
    from nightshift_desktop.agents.task_environment import variables_to_store
    from nightshift_desktop.settings.config_file import ConfigFile

    variables_to_store(ConfigFile(Home.find().config).settings, {}, asked)
