"""What each file in a git directory is for. Paths here are relative to that directory."""

import re

HEAD = "HEAD"
INDEX = "index"
CONFIG = "config"
PACKED_REFS = "packed-refs"
STASH = "refs/stash"
BRANCHES = "refs/heads/"
TAGS = "refs/tags/"
REMOTES = "refs/remotes/"
WORKTREES = "worktrees"
MODULES = "modules"
REFTABLE = "reftable"
ALTERNATES = "objects/info/alternates"

# Content named by its hash. A rollback only ever adds to these.
OBJECT_STORES = ("objects", "lfs", "annex")

# Caches, and notes of the last command. Git writes them in passing, for whoever runs it.
_INCIDENTAL = re.compile(
    r"(FETCH_HEAD|ORIG_HEAD|AUTO_MERGE|[A-Z]+_EDITMSG|shallow|info/refs|gitk\.cache|gc\.(pid|log)"
    r"|maintenance\.lock|sharedindex\..*|fsmonitor--daemon.*|rr-cache/.*)\Z"
)
# A merge, rebase or the like that is under way in the checkout.
_OPERATION = re.compile(r"[A-Z_]+\Z|(rebase-merge|rebase-apply|sequencer)/")
_NEVER_UNDONE = re.compile(rf"(^|/)({'|'.join(OBJECT_STORES)}|logs|{WORKTREES}|refs/remotes)/")


def is_incidental(path: str) -> bool:
    return _INCIDENTAL.match(path) is not None


def belongs_to_checkout(path: str) -> bool:
    """HEAD, the index and any operation under way, which make sense only together."""
    return path.partition("/")[0] == INDEX or _OPERATION.match(path) is not None


def is_left_alone(path: str) -> bool:
    """Whether a rollback would keep a write to this file, whoever made it."""
    return is_incidental(path) or _NEVER_UNDONE.search(path) is not None
