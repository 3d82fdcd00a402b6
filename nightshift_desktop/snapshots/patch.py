"""A unified diff for a person to read. It is bounded, so it is not always one that `patch` can apply."""

import stat
from collections.abc import Mapping, Sequence

from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.snapshots.entries import Edit, Entry, chunks, is_directory, is_left_out
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.snapshots.store import Store
from nightshift_desktop.snapshots.trees import is_repository
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable

MAX_COMPARED_BYTES = 1024**2
MAX_FILE_CHARACTERS = 100_000
MAX_PATCH_CHARACTERS = 1_000_000
MAX_DETAILS = 100


def render(store: Store, edits: Sequence[Edit], details: Mapping[str, list[str]] | None = None) -> str:
    """Write edits as a unified diff.

    `details` has lines to add for some paths, such as the branches that moved in a repository.
    """
    sections, length = [], 0
    for index, edit in enumerate(edits):
        extra = (details or {}).get(edit.path, [])[:MAX_DETAILS]
        section = "\n".join(_section(store, edit) + [f"  {shown(line)}" for line in extra]) + "\n"
        length += len(section)
        if length > MAX_PATCH_CHARACTERS:
            sections.append(tr("… changes not shown: {count}").format(count=len(edits) - index) + "\n")
            break
        sections.append(section)
    return "".join(sections)


def compared_text(store: Store, entry: Entry | None) -> bytes | None:
    """The content of a file whose lines a patch can show. None for any other entry."""
    if entry is None or is_directory(entry) or is_left_out(entry) or entry.size > MAX_COMPARED_BYTES:
        return None
    data = b"".join(chunks(store, entry))
    return None if b"\0" in data else data


def _section(store: Store, edit: Edit) -> list[str]:
    path, before, after, _ = edit
    name = shown(path)
    lines = [f"diff --git a/{name} b/{name}"]
    if is_repository(path, before) or is_repository(path, after):
        return [*lines, tr("The repository's own data changed: commits, branches, the index or settings.")]
    if after and is_left_out(after):
        return [
            *lines,
            tr("No longer in the snapshots: {reason}.").format(reason=Reason(after.digest).describe()),
        ]
    lines += _modes(before, after)
    files = old, new = [None if is_directory(entry) else entry for entry in (before, after)]
    if (old and old.digest) == (new and new.digest):
        return lines
    # As in git's patches, this tells one version from the next where their lines are not all shown.
    index = "index " + "..".join(entry.digest[:12] if entry else "0" * 12 for entry in files)
    old_size, new_size = (entry.size if entry else 0 for entry in files)
    if max(old_size, new_size) > MAX_COMPARED_BYTES:
        return [*lines, index, tr("Large file: {old} → {new} bytes.").format(old=old_size, new=new_size)]
    old_data, new_data = (b"".join(chunks(store, entry)) if entry else b"" for entry in files)
    if b"\0" in old_data or b"\0" in new_data:
        return [*lines, index, tr("Binary file: {old} → {new} bytes.").format(old=old_size, new=new_size)]
    hunks = _hunks(old_data, new_data)
    if len(hunks) > 1:
        lines.append(index)
    if hunks:
        lines += [f"--- a/{name}" if old else "--- /dev/null", f"+++ b/{name}" if new else "+++ /dev/null"]
    return lines + hunks


def _modes(before: Entry | None, after: Entry | None) -> list[str]:
    if before and after:
        return [f"old mode {before.mode:06o}", f"new mode {after.mode:06o}"] * (before.mode != after.mode)
    return [
        f"{event} {'folder' if stat.S_ISDIR(entry.mode) else 'file'} mode {entry.mode:06o}"
        for event, entry in (("deleted", before), ("new", after))
        if entry
    ]


def _hunks(old: bytes, new: bytes) -> list[str]:
    # difflib can take minutes on a file with many equal lines.
    from pygit2 import Patch
    from pygit2.enums import DiffOption

    _, mark, rest = Patch.create_from(old, new, flag=DiffOption.FORCE_TEXT).data.partition(b"\n@@")
    text = (mark + rest).decode(errors="replace").strip("\n").replace("\r", "␍").replace("\x1b", "␛")
    if len(text) > MAX_FILE_CHARACTERS:
        return [printable(text[:MAX_FILE_CHARACTERS]), tr("… the rest of this file's changes is not shown")]
    return [printable(text)] if text else []
