"""Marks for tests that apply to some systems only, and commands that every shell can run."""

import os
import shutil
import sys

import pytest

WINDOWS = sys.platform == "win32"
PYTHON = f'"{sys.executable}"'


def _is_wine():
    if not WINDOWS:
        return False
    import ctypes

    return hasattr(ctypes.windll.ntdll, "wine_get_version")


WINE = _is_wine()

windows_only = pytest.mark.skipif(not WINDOWS, reason="It is about Windows")
posix_only = pytest.mark.skipif(WINDOWS, reason="It needs bash, or POSIX's modes or signals")
needs_links = pytest.mark.skipif(WINDOWS, reason="Windows lets few users make symbolic links, and Wine none")
needs_git = pytest.mark.skipif(WINE, reason="There is no git for Wine")


def without_git():
    """A PATH on which there is no git."""
    return os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("git", path=folder))
