"""Checks the folder that a user names."""

import os
from pathlib import Path

from nightshift_desktop.errors import BadInput
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


def existing_folder(typed: str | Path) -> Path:
    """Returns the full, real path of a folder that the user named. Raises BadInput. Blocks."""
    path = os.path.expanduser(str(typed).strip('"'))
    if not os.path.isabs(path) or not os.path.isdir(path):
        cause = tr("The folder {path} does not exist.").format(path=headline(path, 300))
        raise BadInput(cause, tr("Create it, or give the full path of another."))
    if any("\ud800" <= character <= "\udfff" for character in path):
        cause = tr("The name of the folder {path} is not UTF-8.").format(path=headline(path, 300))
        raise BadInput(cause, tr("Rename it."))
    return real_path(path)
