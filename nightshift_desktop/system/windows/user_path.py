"""The user's own part of PATH, which Windows keeps in the registry."""

import ctypes
import os
import sys
import winreg
from contextlib import suppress

assert sys.platform == "win32"

KEY = "Environment"

_EVERY_WINDOW = 0xFFFF
_SETTING_CHANGED = 0x1A
_UNLESS_IT_HANGS = 0x2
_PATIENCE_MS = 2000


def set_on_path(folder: str, wanted: bool) -> None:
    """Adds the folder or takes it off, and leaves every other entry as it is written. Raises OSError."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, KEY) as key:
        path = ""
        kind = winreg.REG_EXPAND_SZ
        with suppress(FileNotFoundError):
            path, kind = winreg.QueryValueEx(key, "Path")
        entries = path.split(";") if path else []
        others = [entry for entry in entries if _spelled(entry) != _spelled(folder)]
        is_there = others != entries
        if is_there == wanted:
            return
        winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, folder] if wanted else others))
    _tell_explorer()


def _spelled(entry: str) -> str:
    return os.path.normcase(os.path.normpath(winreg.ExpandEnvironmentStrings(entry.strip('"'))))


def _tell_explorer() -> None:
    """Tells Explorer of the new PATH, which it then gives to the terminals that it starts."""
    send = ctypes.windll.user32.SendMessageTimeoutW
    send(_EVERY_WINDOW, _SETTING_CHANGED, None, "Environment", _UNLESS_IT_HANGS, _PATIENCE_MS, None)
