"""The files that differ between two commits, and commits that mix the two. Every call blocks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from nightshift_desktop.git.commits import PLAIN_FILE_MODE, SUBMODULE_MODE, new_commit, scratch_index
from nightshift_desktop.git.program import Git

MAX_READ_BYTES = 2 * 1024**2
_ABSENT = "000000"


def unnamed_commit(git: Git, tree: str, parent: str) -> str:
    """A commit that is on no branch, and exists only to be checked."""
    author = git.with_settings("user.name=Nightshift", "user.email=nightshift@localhost")
    return new_commit(author, tree, [parent], "Files that are checked for a task's evidence")


@dataclass(frozen=True)
class Version:
    """A path as one commit has it."""

    mode: str
    object_id: str

    @property
    def exists(self) -> bool:
        return self.mode != _ABSENT

    @property
    def is_submodule(self) -> bool:
        return self.mode == SUBMODULE_MODE


@dataclass(frozen=True)
class ChangedFile:
    old: Version
    new: Version


@dataclass(frozen=True)
class Change:
    """What `commit` changes from `base`."""

    git: Git
    base: str
    commit: str

    @cached_property
    def files(self) -> dict[str, ChangedFile]:
        fields = self.git.fields("diff-tree", "-r", "--raw", "--no-renames", "-z", self.base, self.commit)
        files = {}
        for facts, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, new_mode, old_id, new_id, _ = facts.removeprefix(":").split()
            files[path] = ChangedFile(Version(old_mode, old_id), Version(new_mode, new_id))
        return files

    @cached_property
    def paths_in_base(self) -> frozenset[str]:
        return frozenset(self.git.fields("ls-tree", "-r", "--name-only", "-z", self.base))

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {}

    def old_text(self, path: str) -> str:
        """A file of the base. Empty if it is missing or too large to read."""
        return self._text(f"{self.base}:{path}") if path in self.paths_in_base else ""

    def new_text(self, path: str) -> str:
        """A changed file as the commit has it. Empty if it is missing or too large to read."""
        new = self.files[path].new
        return self._text(new.object_id) if new.exists else ""

    def stored(self, text: str) -> Version:
        """Writes a text to git's objects, for a mixed commit."""
        data = text.encode(errors="surrogateescape")
        return Version(PLAIN_FILE_MODE, self.git.text("hash-object", "-w", "--stdin", feed=data))

    def with_files(self, start: str, versions: Mapping[str, Version]) -> str:
        """A commit on `start` that has these versions. It is on no branch."""
        if not versions:
            return start
        # Deletions come first, since a file may take the place of a folder.
        ordered = sorted(versions.items(), key=lambda entry: entry[1].exists)
        entries = "".join(f"{version.mode} {version.object_id}\t{path}\0" for path, version in ordered)
        with scratch_index(self.git) as scratch:
            scratch.run("read-tree", start)
            scratch.run("update-index", "-z", "--index-info", feed=entries.encode(errors="surrogateescape"))
            tree = scratch.text("write-tree")
        return unnamed_commit(self.git, tree, start)

    def _text(self, name: str) -> str:
        if name not in self._texts:
            facts = self.git.text("cat-file", "--batch-check", feed=name.encode(errors="surrogateescape"))
            *_, kind, size = facts.split()
            is_readable = kind == "blob" and int(size) <= MAX_READ_BYTES
            data = self.git.run("cat-file", "blob", name).stdout if is_readable else b""
            self._texts[name] = data.decode(errors="surrogateescape")
        return self._texts[name]
