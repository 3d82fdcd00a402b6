"""Paths as typed, made whole for an app that runs in another folder."""

import os
from typing import overload

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr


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
