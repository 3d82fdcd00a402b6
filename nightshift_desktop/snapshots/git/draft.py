"""A git directory as a rollback means to leave it. It is built in the store, not in the folder."""

import re
import stat
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from nightshift_desktop.snapshots.entries import Entry, content, is_directory, stored
from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.git.authorship import event_in
from nightshift_desktop.snapshots.git.directory import GitDirectory
from nightshift_desktop.snapshots.git.parts import STAGED
from nightshift_desktop.snapshots.trees import write_tree

_FILE_MODE = stat.S_IFREG | 0o644


class Draft:
    """A git directory that is being edited in the store.

    Starts from the repository as it is. `model` is an earlier state, whose modes and folders it copies.
    """

    def __init__(self, start: GitDirectory, model: GitDirectory) -> None:
        self._trees = start.trees
        self._model = model
        self.directory = start

    def put(self, changes: dict[str, Entry | None]) -> None:
        """Set or remove files and whole folders."""
        if changes:
            entry = self._changed("", self.directory.entry, changes)
            self.directory = GitDirectory(self._trees, entry)

    def write(self, texts: dict[str, str]) -> None:
        self.put(
            {path: self._file(path, text.encode(errors="surrogateescape")) for path, text in texts.items()}
        )

    def move_refs(self, values: dict[str, str | None]) -> None:
        """Set or delete refs as git would: a loose ref hides a packed one, and the reflog notes it."""
        old = self.directory
        deleted = {name for name, value in values.items() if value is None}
        self.put(dict.fromkeys([*deleted, *(f"logs/{name}" for name in deleted)]))
        packed = old.text(layout.PACKED_REFS)
        # A tag's line is followed by one that starts with ^.
        entries = re.split(r"(?m)^(?!\^)", packed)
        kept = "".join(one for one in entries if one.partition("\n")[0].partition(" ")[2] not in deleted)
        if kept != packed:
            self.write({layout.PACKED_REFS: kept})
        self.write({name: value + "\n" for name, value in values.items() if value is not None})

        new = self.directory
        moves = {name: (old.refs.get(name), new.refs.get(name)) for name in values}
        moves[layout.HEAD] = (old.checkout[1], new.checkout[1])
        self.write(
            {
                f"logs/{name}": new.text(f"logs/{name}") + _reflog_line(before, after)
                for name, (before, after) in moves.items()
                if before and after and before != after and " " not in before + after and new.log(name)
            }
        )

    def restore_events(self, ref: str, source: GitDirectory, events: set[str]) -> None:
        """Put lost lines back in a reflog, in their old places. The stash list is a reflog."""
        current = self.directory.log(ref)
        present = set(map(event_in, current))
        if events <= present:
            return
        wanted = events | present
        lines = [line for line in source.log(ref) if event_in(line) in wanted]
        placed = set(map(event_in, lines))
        lines += [line for line in current if event_in(line) not in placed]
        if ref == layout.STASH:
            lines = _chained(lines)
            self.write({ref: lines[-1].split(" ")[1] + "\n"})
        self.write({f"logs/{ref}": "\n".join(lines) + "\n"})

    def set_sections(self, changes: dict[str, str | None]) -> None:
        current = self.directory.sections
        # The old order is kept where it can be, since a later setting overrides an earlier one.
        is_as_before = current.keys() - changes.keys() <= self._model.sections.keys()
        sections = (dict.fromkeys(self._model.sections) if is_as_before else {}) | current | changes
        texts = [text for text in sections.values() if text]
        self.write({layout.CONFIG: "".join(text.removesuffix("\n") + "\n" for text in texts)})

    def stage(self, changes: dict[str, Entry | None]) -> bool:
        """Change single entries of the index. False if it holds, or would hold, a merge conflict."""
        from pygit2 import GitError, Index, IndexEntry, Oid
        from pygit2.enums import FileMode

        with TemporaryDirectory() as scratch:
            path = Path(scratch, layout.INDEX)
            if current := self.directory.files.get(layout.INDEX):
                path.write_bytes(content(self._trees.store, current))
            try:
                index = Index(str(path))
                for part, state in sorted(changes.items(), key=lambda change: change[1] is not None):
                    name = part.removeprefix(STAGED)
                    if state is None:
                        index.remove(name)
                    else:
                        index.add(IndexEntry(name, Oid(hex=state.digest), FileMode(state.mode)))
                index.write()
            except (GitError, OSError, ValueError, KeyError):
                return False
            self.put({layout.INDEX: self._file(layout.INDEX, path.read_bytes())})
        return True

    def _file(self, path: str, data: bytes) -> Entry:
        likes = (self.directory.at(path), self._model.at(path), self._model.at(layout.HEAD))
        mode = next((one.mode for one in likes if one and stat.S_ISREG(one.mode)), _FILE_MODE)
        return stored(self._trees.store, mode, data)

    def _changed(self, path: str, folder: Entry | None, changes: dict[str, Entry | None]) -> Entry | None:
        children = dict(self._trees.children(folder))
        below: dict[str, dict[str, Entry | None]] = {}
        direct: dict[str, Entry | None] = {}
        for relative, entry in changes.items():
            name, _, rest = relative.partition("/")
            if rest:
                below.setdefault(name, {})[rest] = entry
            else:
                direct[name] = entry
        for name, inner in below.items():
            if is_directory(children.get(name)) or any(inner.values()):
                direct[name] = self._changed(f"{path}{name}/", children.get(name), inner)
        merged = {name: entry for name, entry in (children | direct).items() if entry}
        former = self._model.at(path.rstrip("/")) if path else self._model.entry
        # Git takes an empty rebase-merge folder for a rebase under way.
        if not merged and not is_directory(former):
            return None
        like = next(one for one in (folder, former, self._model.entry) if one and is_directory(one))
        return Entry(like.mode, 0, write_tree(self._trees.store, merged))


def _reflog_line(before: str, after: str) -> str:
    return (
        f"{before} {after} Nightshift <nightshift@localhost> {int(time.time())} +0000\tnightshift: rollback\n"
    )


def _chained(lines: list[str]) -> list[str]:
    """Each line's old value made the new value of the line before."""
    previous = "0" * len(lines[0].partition(" ")[0])
    chained = []
    for event in map(event_in, lines):
        chained.append(f"{previous} {event}")
        previous = event.partition(" ")[0]
    return chained
