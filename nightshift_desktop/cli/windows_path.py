"""`nightshift path`, which only Windows has. Its installer runs it."""

import os
import sys
import sysconfig

import click

from nightshift_desktop.cli.output import say
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import tr


@click.command("path")
@click.argument("action", type=click.Choice(["add", "remove"], case_sensitive=False))
def change_path(action: str) -> None:
    """Put this command's folder on your PATH, or take it off."""
    is_frozen = getattr(sys, "frozen", False)
    folder = os.path.dirname(sys.executable) if is_frozen else sysconfig.get_path("scripts")
    try:
        if sys.platform == "win32":
            from nightshift_desktop.system.windows.user_path import set_on_path

            set_on_path(folder, wanted=action == "add")
    except OSError as error:
        cause = tr("Your PATH cannot be changed: {error}.").format(error=error.strerror)
        raise NightshiftError(cause, tr("Change it in Windows' settings.")) from None
    if action == "add":
        say(tr("{folder} is on your PATH, in terminals that you open from now on.").format(folder=folder))
    else:
        say(tr("{folder} is not on your PATH any more.").format(folder=folder))
