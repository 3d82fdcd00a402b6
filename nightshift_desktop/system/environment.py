"""This process's environment, and what a child needs to behave as if it were started from a terminal."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

SHELL_TIME_LIMIT_S = 5.0

_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "LIBPATH")
_SEARCH_PATHS = ("PATH", "DYLD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH", *_LIBRARY_PATHS)
_MARK = "nightshift-variables-follow"


def own_command() -> list[str]:
    """How to start this same Nightshift."""
    return [sys.executable] if _bundle() else [sys.executable, "-m", "nightshift_desktop"]


def child_environment() -> dict[str, str]:
    """Nightshift's environment, with the login shell's PATH added. The first call blocks."""
    environment = without_bundle()
    folders = environment.get("PATH", os.defpath).split(os.pathsep)
    folders += filter(os.path.isabs, login_variables().get("PATH", "").split(os.pathsep))
    environment["PATH"] = os.pathsep.join(dict.fromkeys(filter(None, folders)))
    return environment


def _bundle() -> str | None:
    return getattr(sys, "_MEIPASS", None)


def without_bundle() -> dict[str, str]:
    """Nightshift's environment, without the library paths that a frozen build sets for itself."""
    bundle = _bundle()
    if bundle is None:
        return dict(os.environ)
    if sys.platform == "win32":
        import ctypes

        # Here the bundle's library path is a setting of the process, which children inherit too.
        ctypes.windll.kernel32.SetDllDirectoryW(None)

    environment = {name: value for name, value in os.environ.items() if not name.startswith("_PYI_")}
    for name in _LIBRARY_PATHS:
        if (original := environment.pop(f"{name}_ORIG", None)) is not None:
            environment[name] = original
    for name in _SEARCH_PATHS:
        folders = environment.pop(name, "").split(os.pathsep)
        if kept := [folder for folder in folders if folder and not Path(folder).is_relative_to(bundle)]:
            environment[name] = os.pathsep.join(kept)
    return environment


def login_variables() -> dict[str, str]:
    """The variables of a new terminal. Empty if the shell fails or hangs."""
    shell = _login_shell()
    return _variables_of(shell) if shell else {}


def _login_shell() -> str | None:
    if sys.platform == "win32":
        return None  # Explorer hands every program the user's whole PATH.
    import pwd

    try:
        return os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        return None


@cache
def _variables_of(shell: str) -> dict[str, str]:
    # Interactive as well as login, because nvm, pyenv and their like install themselves in the rc file.
    command = [shell, "-i", "-l", "-c", f"echo {_MARK}; printenv"]
    # A file and not a pipe: a daemon started by the profile would hold a pipe open for ever.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                env=without_bundle(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError:
            return {}
        try:
            process.wait(SHELL_TIME_LIMIT_S)
        except subprocess.TimeoutExpired:
            if sys.platform != "win32":
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output.seek(0)
        _, _, listing = os.fsdecode(output.read()).partition(f"{_MARK}\n")
    return dict(re.findall(r"^(\w+)=(.*)", listing, re.MULTILINE))


def has_display() -> bool:
    if sys.platform != "linux":
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
