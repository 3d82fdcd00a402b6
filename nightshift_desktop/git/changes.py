"""What changed between two commits, for a person to read."""

import re
from dataclasses import dataclass
from typing import Literal

from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable

MAX_FILE_CHARACTERS = 1_000_000
MAX_PATCH_CHARACTERS = 4_000_000

Kind = Literal["added", "modified", "deleted", "renamed"]
_KINDS: dict[str, Kind] = {"A": "added", "D": "deleted", "R": "renamed"}
_COMPARE = ("diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color")
# git treats a larger file as binary, and does not read it.
_LARGEST_COMPARED = "core.bigFileThreshold=4m"


@dataclass(frozen=True)
class FileChange:
    """`added` and `removed` count lines, and are None for a binary or very large file."""

    path: str
    kind: Kind
    old_path: str | None
    added: int | None
    removed: int | None


def changed_files(git: Git, old: str, new: str) -> list[FileChange]:
    fields = git.with_settings(_LARGEST_COMPARED).fields(*_COMPARE, "--raw", "--numstat", "-z", old, new)
    fields.reverse()
    named = []
    while fields and fields[-1].startswith(":"):
        kind = _KINDS.get(fields.pop().split()[-1][0], "modified")
        old_path = fields.pop() if kind == "renamed" else None
        named.append((fields.pop(), kind, old_path))
    changes = []
    for path, kind, old_path in named:
        added, removed, _ = fields.pop().split("\t", 2)
        if old_path is not None:
            del fields[-2:]
        changes.append(FileChange(path, kind, old_path, _count(added), _count(removed)))
    return changes


def patch(git: Git, old: str, new: str) -> str:
    """A unified diff. It is bounded, so it is not always one that `git apply` takes."""
    data = (
        git.with_settings(_LARGEST_COMPARED).run(*_COMPARE, "-p", old, new, limit_s=LONG_TIME_LIMIT_S).stdout
    )
    sections = re.split(rb"^(?=diff --git )", data, flags=re.MULTILINE)[1:]
    shown = []
    length = 0
    for index, section in enumerate(sections):
        text = section[:MAX_FILE_CHARACTERS].decode(errors="replace").replace("\r", "␍").replace("\x1b", "␛")
        if len(section) > MAX_FILE_CHARACTERS:
            text += "\n" + tr("… the rest of this file's changes is not shown") + "\n"
        length += len(text)
        if length > MAX_PATCH_CHARACTERS:
            shown.append(tr("… changes not shown: {count}").format(count=len(sections) - index) + "\n")
            break
        shown.append(printable(text))
    return "".join(shown)


def _count(text: str) -> int | None:
    return None if text == "-" else int(text)


def has_match(git: Git, commit: str, pattern: str) -> bool:
    """Whether a file of the commit matches the glob."""
    nothing = git.text("hash-object", "-t", "tree", "--stdin")
    return bool(
        git.fields("diff-tree", "-r", "--name-only", "-z", nothing, commit, "--", f":(glob){pattern}")
    )
