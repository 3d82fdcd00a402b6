"""Finds a program as the user's shell would, and starts it with its arguments as they are."""

import errno
import os
import shutil
import sys
from collections.abc import Mapping, Sequence

from nightshift_desktop.text.language import tr

_STARTABLE_ON_WINDOWS = (".com", ".exe", ".bat", ".cmd")
_BATCH = (".bat", ".cmd")


def find_program(name: str, path: str | None) -> str | None:
    """Finds a program on `path`, or with None on Nightshift's own PATH.

    On Windows `shutil.which` would look in the current folder first, and some Pythons take npm's shell script
    for the program, instead of the .cmd beside it.
    """
    if sys.platform != "win32":
        return shutil.which(name, path=path)
    endings = ("",) if name.lower().endswith(_STARTABLE_ON_WINDOWS) else _STARTABLE_ON_WINDOWS
    places = os.get_exec_path() if path is None else path.split(os.pathsep)
    listed = [folder.strip('"') for folder in places if folder]
    folders = [""] if os.path.dirname(name) else listed
    candidates = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return next(filter(os.path.isfile, candidates), None)


def startable(command: Sequence[str], environment: Mapping[str, str]) -> list[str] | str:
    """A program and its arguments, as Popen needs them. Raises OSError if they cannot be passed on."""
    if sys.platform != "win32":
        return list(command)
    program = os.path.normpath(find_program(command[0], environment.get("PATH")) or command[0])
    if not program.lower().endswith(_BATCH):
        return [program, *command[1:]]
    if any("\n" in word or "\r" in word for word in command):
        raise OSError(errno.EINVAL, tr("a batch file cannot be given a line break"))
    line = " ".join(map(_as_batch_argument, [program, *command[1:]]))
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{shell}" /d /e:on /v:off /s /c "{line}"'


def _as_batch_argument(word: str) -> str:
    """Quotes an argument of a batch file.

    cmd reads a batch file's arguments as a command line, where & starts a command and % a variable.
    """
    if word and all(letter.isalnum() or letter in "-_./:\\@+" for letter in word):
        return word
    pieces = word.split('"')
    # The program behind the batch file takes backslashes before a quote as escapes.
    pieces = [piece + piece[len(piece.rstrip("\\")) :] for piece in pieces]
    # An empty part of a variable that always exists keeps a pair of % from naming another.
    return '"' + '""'.join(pieces).replace("%", "%%cd:~,%") + '"'
