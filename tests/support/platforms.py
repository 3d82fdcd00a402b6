"""Which tests apply to this system, and what lets the same commands run on all of them."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
PYTHON = f'"{sys.executable}"'

_HERE = Path(__file__).parent
_LINES = (_HERE / "posix_tests.txt").read_text(encoding="utf-8").splitlines()
POSIX_TESTS = {line for line in _LINES if line and not line.startswith("#")}

windows_only = pytest.mark.skipif(not WINDOWS, reason="It is about Windows")


def is_wine():
    """Wine refuses the change of permissions by which the agents' own sandboxes work on Windows."""
    return WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


def needs_tool(name, found, installer=".ci/install-agents"):
    """A mark for a test that drives another program. Without it the test is left out, or fails in --all."""
    return pytest.mark.needs_tool(found=bool(found), remedy=f"{name} is missing: run `bash {installer}`.")


def missing_tools(test):
    """What to do about each."""
    return {mark.kwargs["remedy"] for mark in test.iter_markers("needs_tool") if not mark.kwargs["found"]}


def applies_here(test):
    if any(mark.args[0] for mark in test.iter_markers("skipif")):
        return False
    names = {test.nodeid.partition("::")[0], test.nodeid.partition("[")[0]}
    return not (WINDOWS and names & POSIX_TESTS)


def with_small_commands():
    """A PATH for Windows that has true, false, touch, sleep and test, and this Python."""
    return os.pathsep.join(
        [str(_HERE / "small_commands"), os.path.dirname(sys.executable), *os.get_exec_path()]
    )


def without_git():
    """A PATH on which there is no git."""
    return os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("git", path=folder))
