"""When someone last worked in a folder, so that a task does not start under their hands."""

import os
import stat
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from nightshift_desktop.snapshots.coverage import GIT, Coverage, Reason, join

MAX_LOOKED_AT = 250_000
# A file dated further ahead came from an archive or a wrong clock, and would hold tasks back for good.
MAX_AHEAD_S = 300

# Ignore files from the outermost in, each with the length of the path prefix that it applies under.
Rules = tuple[tuple[int, "GitIgnoreSpec"], ...]


def last_edit(folder: Path) -> float | None:
    """The newest mtime of a file that git does not ignore, outside .git and rebuildable folders."""
    coverage = Coverage(folder)
    top = _prefix(coverage.folder)
    newest, horizon, looked_at = float("-inf"), time.time() + MAX_AHEAD_S, 0
    pending = deque([("", _inherited_rules(coverage.folder))])
    while pending and looked_at < MAX_LOOKED_AT:
        directory, rules = pending.popleft()
        try:
            entries = {name: (status, reason) for name, status, reason in coverage.listing(directory)}
        except OSError:
            continue
        looked_at += len(entries)
        if GIT in entries or ".gitignore" in entries:
            rules = _with_rules_of(coverage.folder / directory, rules)
        for name, (status, reason) in entries.items():
            if name == GIT or reason in (Reason.REBUILDABLE, Reason.SPECIAL):
                continue
            if stat.S_ISDIR(status.st_mode):
                if not _is_ignored(f"{top}{join(directory, name)}/", rules):
                    pending.append((join(directory, name), rules))
            # Matching is the slow part, so only a file that would be the newest is matched.
            elif newest < status.st_mtime <= horizon and not _is_ignored(top + join(directory, name), rules):
                newest = status.st_mtime
    return None if newest == float("-inf") else newest


def _inherited_rules(folder: Path) -> Rules:
    """The ignore rules between the top of the repository and a folder inside it."""
    rules: Rules = ()
    for depth, parent in enumerate(folder.parents):
        if os.path.lexists(parent / GIT):
            for directory in reversed(folder.parents[: depth + 1]):
                rules = _with_rules_of(directory, rules)
            break
    # Work in a folder that the repository around it ignores is still work.
    return () if _is_ignored(_prefix(folder), rules) else rules


def _with_rules_of(directory: Path, outer: Rules) -> Rules:
    lines = []
    for path in (directory / GIT / "info" / "exclude", directory / ".gitignore"):
        with suppress(OSError):
            for line in path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else ():
                # Git skips a line that it cannot parse.
                with suppress(ValueError):
                    GitIgnoreSpec.from_lines([line])
                    lines.append(line)
    inherited = () if os.path.lexists(directory / GIT) else outer
    return (*inherited, (len(_prefix(directory)), GitIgnoreSpec.from_lines(lines))) if lines else inherited


def _is_ignored(path: str, rules: Rules) -> bool:
    for prefix_length, spec in reversed(rules):
        if (ignored := spec.check_file(path[prefix_length:]).include) is not None:
            return ignored
    return False


def _prefix(directory: Path) -> str:
    return directory.as_posix().rstrip("/") + "/"
