"""What an action would do: the files it touches, the processes it ends, and what cannot be seen or undone."""

import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from nightshift_desktop.guard.limits import MAX_PATH_LENGTH, MAX_STEPS, WorkLimit, too_complex
from nightshift_desktop.system.path_spelling import real_path

# Words stay plain strings. These private-use characters stand in for the parts that are not known.
UNKNOWN = "\ue000"
ANYTHING = "\ue001"  # any names below the folder that precedes it

_STREAM = re.compile(r"/dev/(null|zero|stdout|stderr|stdin|tty|fd/\d+)|/proc/self/fd/\d+")

# What `$$`, `$!` and `jobs -p` give: a process of the command's own. To `kill`, 0 is its own group.
OWN_PROCESS = "0"
# In a word, stands for the ids that a search such as `pgrep` prints.
FOUND_MARK = "\ue005"


class By(Enum):
    """What a selection's value is."""

    ID = auto()
    GROUP = auto()
    PARENT = auto()
    PORT = auto()
    NAME = auto()  # a regular expression
    COMMAND_LINE = auto()  # a regular expression
    ANY = auto()  # every process, or a choice that the guard cannot follow


@dataclass(frozen=True)
class ProcessSelection:
    """A selection of processes. Who they are is looked up only when the verdict is made."""

    by: By
    value: str = ""


class Change(Enum):
    CREATE = auto()  # an empty file or folder, if there is none
    ALTER = auto()  # appends, or sets a mode; the contents stay
    SAVE = auto()  # new contents, as an editor writes them
    MOVE = auto()  # a deletion, unless a snapshot will find it at its new place
    WIPE = auto()  # the contents are lost
    REVERT = auto()  # git discards edits to the files that it tracks
    DELETE = auto()


@dataclass(frozen=True)
class Touch:
    """One change to one path.

    `path` is what really changes, None if that is not known. `named` keeps the links that led there.
    """

    change: Change
    path: Path | None
    named: str
    moved_to: Path | None = None


@dataclass
class Effects:
    """Collects what one action would do, while the guard follows it."""

    touches: list[Touch] = field(default_factory=list)
    opaque: list[str] = field(default_factory=list)
    irreversible: list[str] = field(default_factory=list)
    # The commands that send commits to another repository.
    pushes: list[str] = field(default_factory=list)
    # The git aliases that earlier commands of the same line define.
    git_aliases: dict[str, str] = field(default_factory=dict)
    # Each simple command with its quotes and wrappers removed, for the forbidden patterns.
    commands: list[str] = field(default_factory=list)
    # What earlier commands of the same line will have made by the time that later ones run.
    new_links: dict[Path, str] = field(default_factory=dict)
    new_folders: set[str] = field(default_factory=set)
    # The task's folder, for the rules that treat its repository differently from others.
    folder: Path | None = None
    # The processes that it ends, those that it only looks for, and the programs that end them.
    ended: list[ProcessSelection] = field(default_factory=list)
    searches: list[ProcessSelection] = field(default_factory=list)
    enders: set[str] = field(default_factory=set)
    # Like `commands`, for the shells in which letter case makes no difference.
    caseless: list[str] = field(default_factory=list)
    # One allowance for all the shells that the action nests.
    work_limit: WorkLimit = field(default_factory=WorkLimit, compare=False, repr=False)

    def touch(
        self, change: Change, word: str, cwd: str, follow: bool | None = None, to: Path | None = None
    ) -> None:
        if len(self.touches) > MAX_STEPS:
            raise too_complex()
        if not word or (change is not Change.DELETE and _STREAM.fullmatch(word)):
            return
        if sys.platform == "win32" and word.lower() == "nul":
            return
        if follow is None:
            follow = change not in (Change.DELETE, Change.MOVE, Change.REVERT)
        named = absolute(word, cwd)
        if ANYTHING in named and UNKNOWN not in named:
            known, _, rest = named.partition(ANYTHING)
            named = UNKNOWN if ".." in rest.split("/") else os.path.join(os.path.dirname(known), "")
        path = self.resolved(named, follow)
        self.touches.append(Touch(change, path, os.path.normpath(named) if path else word, to))

    def resolved(self, named: str, follow: bool = True) -> Path | None:
        if UNKNOWN in named or "\0" in named or len(named) > MAX_PATH_LENGTH:
            return None
        if sys.platform == "win32":
            # A glob with no match stays as it is, and Windows rejects such a name where others find no file.
            named = re.sub(r'[*?"<>|]', "_", named.removeprefix("\\\\?\\"))
        parent, name = os.path.split(named)
        # `link/` names the folder behind the link.
        follow = follow or name in ("", ".", "..")
        path = real_path(named) if follow or not os.path.islink(named) else real_path(parent) / name
        for link, target in reversed(self.new_links.items()):
            if path.is_relative_to(link) and (follow or path != link):
                if UNKNOWN in target:
                    return None
                path = real_path(target / path.relative_to(link))
        return path


def absolute(word: str, cwd: str) -> str:
    if sys.platform == "win32":
        # Git Bash has its own names for the drives and the temporary folder.
        word = re.sub(r"^/([a-zA-Z])(/|$)", r"\1:/", word)
        word = re.sub(r"^/tmp(?=/|$)", lambda _: temporary_folder(), word)
    return os.path.join(cwd, word)


def temporary_folder() -> str:
    return tempfile.gettempdir()


def shown(word: str) -> str:
    return word.replace(FOUND_MARK, "").replace(UNKNOWN, "$…").replace(ANYTHING, "*")


def unescaped(text: str) -> str:
    """Resolve backslash escapes, as `printf` and `$'…'` do."""
    try:
        # Unknown escapes keep their backslash, without the codec's warning.
        known = re.sub(r"\\(.)", lambda m: m[0] if m[1] in "\\'\"abfnrtvxuU01234567" else "\\" + m[0], text)
        return known.encode("latin-1", "backslashreplace").decode("unicode_escape")
    except UnicodeError:
        return UNKNOWN
