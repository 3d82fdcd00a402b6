"""What an order carries of the terminal in which it was typed."""

from collections.abc import Sequence
from typing import Any

import click

from nightshift_desktop.home import Home
from nightshift_desktop.system.environment import without_bundle
from nightshift_desktop.system.terminal_variables import locale_of, named_variables, toolchain_variables

env_option = click.option(
    "--env", multiple=True, metavar="NAME", help="Also take this variable from the terminal, and store it."
)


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
