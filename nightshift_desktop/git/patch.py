"""Reads a unified diff, from git or from the snapshots, into files and numbered lines."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple, TypedDict

from nightshift_desktop.api_types import DiffView
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable

LONGEST_LINE = 1000

LineKind = Literal["added", "removed", "context", "hunk", "note"]

_HUNK = re.compile(r"@@ -(\d{1,12})(?:,\d+)? \+(\d{1,12})(?:,\d+)? @@")
_QUOTED_NAME_AT_END = re.compile(r'"(?:[^"\\]|\\.)*"$')
_UNSHOWN_HEADERS = ("index ", "--- ", "+++ ", "similarity ", "dissimilarity ", "old mode ")
_GENERATED_NAME = re.compile(
    r"(\.lock|\.lockb|-lock\.json|-lock\.yaml|\.lockfile|^go\.sum|^npm-shrinkwrap\.json|^Package\.resolved"
    r"|\.min\.js|\.min\.css|\.js\.map|\.css\.map|\.snap|\.pb\.go|_pb2\.pyi?|\.g\.dart|\.generated\.\w+)$"
)
_GENERATED_FOLDERS = {"node_modules", "__pycache__", "__generated__", "dist", "vendor"}
_GENERATED_MARK = re.compile(r"@generated|Code generated .* DO NOT EDIT")
_LINES_SEARCHED_FOR_MARK = 6


class Line(NamedTuple):
    """One line of a diff, with its numbers in the old and the new file."""

    kind: LineKind
    text: str
    old: int | None = None
    new: int | None = None


@dataclass(eq=False)
class FileDiff:
    """The changes to one file."""

    path: str
    old_path: str | None = None
    change: Literal["added", "modified", "deleted", "renamed"] = "modified"
    added: int = 0
    removed: int = 0
    lines: list[Line] = field(default_factory=list)
    is_whole: bool = True
    """False if the patch lacks some of its lines, as for a binary or huge file."""
    reaches_end: bool = False
    """True once it is known that the file has no more lines after these."""
    fingerprint: str = ""
    """A digest of its part of the patch."""

    def note_missing(self, words: str) -> None:
        """Adds a note that stands for lines which the patch lacks."""
        self.lines.append(Line("note", words))
        self.is_whole = False

    @property
    def is_generated(self) -> bool:
        """Whether a tool wrote it, so that few would want to read it."""
        path = PurePosixPath(self.path)
        if _GENERATED_NAME.search(path.name) or _GENERATED_FOLDERS.intersection(path.parent.parts):
            return True
        opening = [line for line in self.lines[:_LINES_SEARCHED_FOR_MARK] if line.new]
        return any(
            (line.new or 0) <= _LINES_SEARCHED_FOR_MARK and _GENERATED_MARK.search(line.text)
            for line in opening
        )


class FileStat(TypedDict):
    """The lines that a file gained and lost. None if the patch lacks some, as for a binary or huge file."""

    path: str
    kind: str
    added: int | None
    removed: int | None


def parse_patch(patch: str) -> list[FileDiff]:
    """The files of a patch. What is not part of a diff, such as the remark that it was cut, is a note."""
    return _with_renames(list(_files_in(patch)))


def file_stats(diff: DiffView) -> list[FileStat]:
    """The lines of each changed file, as git counted them or else as the patch shows them."""
    counts = {file.path: (file.added, file.removed) for file in _files_in(diff["patch"]) if file.is_whole}
    stats: list[FileStat] = []
    for change in diff["changes"]:
        added, removed = counts.get(change["path"], (None, None))
        if "added" in change:
            added = change["added"]
            removed = change["removed"]
        stats.append({"path": change["path"], "kind": change["kind"], "added": added, "removed": removed})
    return stats


def _files_in(patch: str) -> Iterator[FileDiff]:
    for section in ("\n" + patch).split("\ndiff --git ")[1:]:
        text = section.rstrip("\n")
        file = _read_file(text.split("\n"))
        file.fingerprint = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
        yield file


def _with_renames(files: list[FileDiff]) -> list[FileDiff]:
    """Joins a deleted and an added file with the same lines, which is how the snapshots show a move."""
    deleted = {_content(file): file for file in files if file.change == "deleted"}
    moved = set()
    for file in files:
        content = _content(file) if deleted and file.change == "added" else None
        if content and (old := deleted.pop(content, None)):
            moved.add(old)
            file.old_path = old.path
            file.change = "renamed"
            file.added = 0
            file.lines = []
    return [file for file in files if file not in moved]


def _content(file: FileDiff) -> tuple[str, ...] | None:
    """The lines of a file that was added or deleted. None unless all of them are in the diff."""
    if any(line.kind == "note" or len(line.text) > LONGEST_LINE for line in file.lines):
        return None
    return tuple(line.text for line in file.lines[1:])


def _read_file(lines: list[str]) -> FileDiff:
    file = FileDiff(_path_in(lines[0]))
    first_hunk = next((at for at, line in enumerate(lines) if at and _HUNK.match(line)), len(lines))
    for header in lines[1:first_hunk]:
        if header == "GIT binary patch":
            file.note_missing(tr("A binary file."))
            break
        _read_header(file, header)
    _read_hunks(file, lines[first_hunk:])
    return file


def _read_header(file: FileDiff, header: str) -> None:
    if header.startswith(("rename from ", "copy from ")):
        file.old_path = _unquoted(header.split(" ", 2)[2])
        file.change = "renamed" if header.startswith("rename") else "added"
    elif header.startswith(("rename to ", "copy to ")):
        file.path = _unquoted(header.split(" ", 2)[2])
    elif header.startswith(("new file ", "new folder ")):
        file.change = "added"
    elif header.startswith(("deleted file ", "deleted folder ")):
        file.change = "deleted"
    elif header.startswith("new mode "):
        file.lines.append(Line("note", tr("Its permissions are now {mode}.").format(mode=header[-3:])))
    elif header.startswith("Binary files "):
        file.note_missing(tr("A binary file."))
    elif header and not header.startswith(_UNSHOWN_HEADERS):
        file.note_missing(displayed(header))


def _read_hunks(file: FileDiff, lines: list[str]) -> None:
    old = new = 0
    for line in lines:
        sign = line[:1]
        if sign == "+":
            file.lines.append(Line("added", displayed(line[1:]), None, new))
            file.added += 1
            new += 1
        elif sign == "-":
            file.lines.append(Line("removed", displayed(line[1:]), old, None))
            file.removed += 1
            old += 1
        elif sign in (" ", ""):
            file.lines.append(Line("context", displayed(line[1:]), old, new))
            old += 1
            new += 1
        elif sign == "\\":
            file.lines.append(Line("hunk", tr("No line break at the end of the file")))
        elif hunk := _HUNK.match(line):
            file.lines.append(Line("hunk", displayed(line)))
            old = int(hunk[1])
            new = int(hunk[2])
        else:
            file.note_missing(displayed(line))


def displayed(text: str) -> str:
    """A line of a file as a diff shows it: of bounded length, and with no hidden characters."""
    if len(text) <= LONGEST_LINE and text.isprintable():
        return text
    shown = printable(text[:LONGEST_LINE].replace("\r", "␍").replace("\x1b", "␛")).expandtabs(4)
    if len(text) > LONGEST_LINE:
        shown += " " + tr("… and {count} more characters").format(count=f"{len(text) - LONGEST_LINE:,}")
    return shown


def _path_in(names: str) -> str:
    """The path in "a/PATH b/PATH", which may itself hold " b/"."""
    if names.startswith('"') and (quoted := _QUOTED_NAME_AT_END.search(names)):
        return _unquoted(quoted[0])[2:]
    return names[2 : len(names) // 2]


def _unquoted(name: str) -> str:
    """Undoes git's quoting of an unusual name, which is C's, byte by byte."""
    if not name.startswith('"'):
        return name
    return name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
