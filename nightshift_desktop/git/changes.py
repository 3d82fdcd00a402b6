"""What changed between two commits, for a person to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Literal

from nightshift_desktop.git.program import Git
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable

MAX_FILE_CHARACTERS = 1_000_000
MAX_PATCH_CHARACTERS = 4_000_000
_PIECE_BYTES = 64 * 1024

Kind = Literal["added", "modified", "deleted", "renamed"]
_KINDS: dict[str, Kind] = {"A": "added", "D": "deleted", "R": "renamed"}
_COMPARE = ("diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color")
# git treats a larger file as binary, and does not read it.
_LARGEST_COMPARED = "core.bigFileThreshold=4m"


@dataclass(frozen=True)
class FileChange:
    """One changed file. `added` and `removed` count lines, and are None for a binary or very large file."""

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


def patch(git: Git, old: str, new: str, folder: str = "") -> str:
    """A unified diff, which is cut short past the limits. git's output is read only as far as it is shown.

    `folder` is put before each path.
    """
    options = ("-p", f"--src-prefix=a/{folder}", f"--dst-prefix=b/{folder}")
    shown = []
    length = 0
    with git.with_settings(_LARGEST_COMPARED).streaming(*_COMPARE, *options, old, new) as output:
        for section in _sections(output):
            text = (
                section[:MAX_FILE_CHARACTERS].decode(errors="replace").replace("\r", "␍").replace("\x1b", "␛")
            )
            if len(section) > MAX_FILE_CHARACTERS:
                text += "\n" + tr("… the rest of this file's changes is not shown") + "\n"
            length += len(text)
            if length > MAX_PATCH_CHARACTERS:
                break
            shown.append(printable(text))
    if length > MAX_PATCH_CHARACTERS:
        count = len(git.fields(*_COMPARE, "--name-only", "-z", old, new)) - len(shown)
        shown.append(tr("… changes not shown: {count}").format(count=max(count, 1)) + "\n")
    return "".join(shown)


def lines_of(git: Git, tree: str, path: str, start: int, count: int) -> list[str]:
    """Some lines of a file, counted from 1. git's output is read only as far as they go."""
    with git.streaming("cat-file", "blob", f"{tree}:{path}") as output:
        return some_lines(output, start, count)


def some_lines(file: IO[bytes], start: int, count: int) -> list[str]:
    """`count` lines from line `start`, or fewer if the file ends. Of an endless line, only its beginning."""
    wanted = islice(_line_beginnings(file), start - 1, start - 1 + count)
    return [line.removesuffix(b"\n").decode(errors="replace") for line in wanted]


def _line_beginnings(file: IO[bytes]) -> Iterator[bytes]:
    at_line_start = True
    while piece := file.readline(_PIECE_BYTES):
        if at_line_start:
            yield piece
        at_line_start = piece.endswith(b"\n")


def _sections(output: IO[bytes]) -> Iterator[bytearray]:
    """Each file's part of a patch, of which little more than the limit is kept."""
    section = bytearray()
    at_line_start = True
    while piece := output.readline(_PIECE_BYTES):
        if at_line_start and section and piece.startswith(b"diff --git "):
            yield section
            section = bytearray()
        if len(section) <= MAX_FILE_CHARACTERS:
            section += piece
        at_line_start = piece.endswith(b"\n")
    if section:
        yield section


def _count(text: str) -> int | None:
    return None if text == "-" else int(text)


def has_match(git: Git, commit: str, pattern: str) -> bool:
    """Whether a file of the commit matches the glob."""
    nothing = git.text("hash-object", "-t", "tree", "--stdin")
    return bool(
        git.fields("diff-tree", "-r", "--name-only", "-z", nothing, commit, "--", f":(glob){pattern}")
    )
