"""Git rewrites its index whenever anything runs `git status`. Only what is staged matters here."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory


def is_index(path: str) -> bool:
    """The index of a repository, or of one of its submodules or worktrees."""
    return re.search(r"(^|/)\.git/((modules|worktrees)/.+/)?index\Z", path) is not None


def stages_the_same(one: Iterable[bytes], other: Iterable[bytes]) -> bool:
    """Whether two index files stage the same. False if libgit2 cannot read one, such as a split one."""
    from pygit2 import GitError

    try:
        return staged_entries(one) == staged_entries(other)
    except (GitError, OSError, ValueError):
        return False


def staged_entries(content: Iterable[bytes]) -> list[tuple[str, int, str]]:
    from pygit2 import Index

    with TemporaryDirectory() as scratch:
        path = Path(scratch, "index")
        path.write_bytes(b"".join(content))
        return [(str(entry.path), entry.mode, str(entry.id)) for entry in Index(str(path))]
