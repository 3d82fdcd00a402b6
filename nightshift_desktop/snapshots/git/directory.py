"""A git directory as one snapshot saw it."""

import re
import stat
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from nightshift_desktop.snapshots.coverage import join
from nightshift_desktop.snapshots.entries import Entry, content, is_directory, is_left_out
from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.trees import Trees

_READ_APART = {*layout.OBJECT_STORES, layout.MODULES, layout.WORKTREES, layout.REFTABLE}
_SYMBOLIC = "ref: "


class GitDirectory:
    """Reads refs, reflogs and settings out of the store. One that is missing reads as empty."""

    def __init__(self, trees: Trees, entry: Entry | None) -> None:
        self.trees = trees
        self.entry = entry if is_directory(entry) else None

    @property
    def is_real(self) -> bool:
        """Whether git could use it. Anything else is only a folder of that name."""
        return self.at(layout.HEAD) is not None and is_directory(self.at("objects"))

    def at(self, path: str) -> Entry | None:
        return self.trees.entry_at(self.entry.digest, path) if self.entry else None

    def text(self, path: str) -> str:
        entry = self.at(path)
        if entry is None or not stat.S_ISREG(entry.mode):
            return ""
        return content(self.trees.store, entry).decode(errors="surrogateescape")

    @cached_property
    def files(self) -> dict[str, Entry]:
        """Every file but those of objects, submodules and other worktrees."""
        found = {}
        pending = [item for item in self.trees.children(self.entry).items() if item[0] not in _READ_APART]
        while pending:
            path, entry = pending.pop()
            if is_directory(entry):
                pending += [(join(path, name), child) for name, child in self.trees.children(entry).items()]
            elif not is_left_out(entry):
                found[path] = entry
        return found

    @cached_property
    def refs(self) -> dict[str, str]:
        """The value of HEAD and of each ref, whether it is loose or packed."""
        found = dict(_packed(self.text(layout.PACKED_REFS)))
        for path in self.files:
            if is_ref(path):
                found[path] = self.text(path).strip()
        return found

    @property
    def branch(self) -> str | None:
        """The ref that HEAD is on."""
        return branch_of(self.text(layout.HEAD))

    @property
    def checkout(self) -> tuple[str | None, str | None]:
        """The branch that is checked out, and its commit."""
        return self.branch, self.refs.get(self.branch or layout.HEAD)

    def log(self, ref: str) -> list[str]:
        if ref == layout.STASH and ref not in self.refs:
            return []
        return [line for line in self.text(f"logs/{ref}").split("\n") if line]

    @cached_property
    def sections(self) -> dict[str, str]:
        """The settings file, cut at each heading. A heading that repeats is numbered."""
        found = {}
        seen: Counter[str] = Counter()
        for section in re.split(r"(?m)^(?=[ \t]*\[)", self.text(layout.CONFIG)):
            heading = section.strip().partition("\n")[0].strip()
            if section:
                found[f"{heading}{seen[heading] or ''}"] = section
                seen[heading] += 1
        return found

    @cached_property
    def worktrees(self) -> dict[str, "GitDirectory"]:
        """What git keeps here for each linked worktree, by its path in this directory."""
        children = self.trees.children(self.at(layout.WORKTREES))
        return {
            join(layout.WORKTREES, name): GitDirectory(self.trees, entry)
            for name, entry in children.items()
            if is_directory(entry)
        }

    def submodules(self) -> Iterator[str]:
        """The paths of the submodules' git directories. A submodule's name may hold slashes."""
        pending = [layout.MODULES]
        while pending:
            path = pending.pop()
            if GitDirectory(self.trees, self.at(path)).is_real:
                yield path
            else:
                pending += [join(path, name) for name in self.trees.children(self.at(path))]


def is_ref(path: str) -> bool:
    return path == layout.HEAD or (path.startswith("refs/") and not path.endswith(".lock"))


def branch_of(head: str) -> str | None:
    return head.strip().removeprefix(_SYMBOLIC) if head.startswith(_SYMBOLIC) else None


def _packed(text: str) -> Iterator[tuple[str, str]]:
    for value, name in re.findall(r"(?m)^([0-9a-f]+) (refs/[^\r\n]+)", text):
        # Git allows no such name, and as a path it would lead out of the directory.
        if not re.search(r"\.\.|//|/\.|[\\:\0]|/\Z", name):
            yield name, value
