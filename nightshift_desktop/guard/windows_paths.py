"""Paths and program names as PowerShell and cmd write them, in the form that the rules expect."""

import os
import re
import sys

from nightshift_desktop.guard.effects import UNKNOWN, temporary_folder
from nightshift_desktop.guard.scope import Scope

_LOOKS_LIKE_A_PATH = re.compile(r"(--?[\w-]+=)?((?:[A-Za-z]:|\.\.?|~|\\)[\\/].*|\S*\\\S*)", re.DOTALL)
_INHERITED = ("APPDATA", "LOCALAPPDATA", "USERNAME", "SYSTEMROOT", "WINDIR", "PROGRAMFILES", "PROGRAMDATA")
# Their arguments are scripts, in which a backslash is not ours to change.
_SHELLS = {"sh", "bash", "zsh", "pwsh", "powershell", "cmd", "ssh", "wsl"}


def with_windows_variables(scope: Scope) -> Scope:
    known = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    known |= {"TEMP": temporary_folder(), "TMP": temporary_folder(), "USERPROFILE": scope.value("HOME")}
    for name, value in known.items():
        if name not in scope.variables:
            scope = scope.assigning(name, value).exporting(name)
    return scope


def portable(word: str, scope: Scope) -> str:
    """The path with forward slashes. Empty for the null device."""
    path = re.sub(r"^//[?.]/(UNC/)?", lambda prefix: "//" if prefix[1] else "", word.replace("\\", "/"))
    if path.lower() in ("nul", "nul:", "con", "/dev/null"):
        return ""
    if path == "~" or path.startswith("~/"):
        return scope.value("HOME").replace("\\", "/") + path[1:]
    if path.startswith("//"):
        return _on_a_share(path, scope)
    if re.match(r"[A-Za-z]:/", path):
        return path if sys.platform == "win32" else f"/{path}"
    if re.match(r"\w+:", path):
        # `D:build` lies in that drive's own working folder, and `work:` is a drive that someone defined.
        return UNKNOWN + path
    if path.startswith("/"):
        return os.path.splitdrive(scope.cwd)[0].replace("\\", "/") + path
    return path


def _on_a_share(path: str, scope: Scope) -> str:
    """A local stand-in for a path on a network share, since looking at the real one would connect."""
    own_share = os.path.splitdrive(scope.cwd)[0].replace("\\", "/").lower()
    if own_share.startswith("//") and f"{path.lower()}/".startswith(f"{own_share}/"):
        return path
    return "/UNC" + os.path.normpath(path[1:]).replace("\\", "/")


def program_line(words: list[str], scope: Scope) -> list[str]:
    """A program and its arguments, with the name in lower case and the paths portable."""
    folder, _, name = words[0].replace("\\", "/").lower().rpartition("/")
    # `npm.cmd` is npm, but `.\install.cmd` is the project's own script.
    is_shim = not folder or folder.endswith(("/.bin", "/nodejs")) or name.startswith(("gradlew", "mvnw"))
    name = re.sub(r"\.(exe|com|cmd|bat|ps1)$" if is_shim else r"\.exe$", "", name)
    name = "python" if name == "py" else name
    arguments = words[1:] if name in _SHELLS else [_argument(word, scope) for word in words[1:]]
    return [f"{folder}/{name}" if folder else name, *arguments]


def _argument(word: str, scope: Scope) -> str:
    path = _LOOKS_LIKE_A_PATH.fullmatch(word)
    if path and not re.match(r"\w{2,}:", path[2]):
        return (path[1] or "") + portable(path[2], scope)
    return word
