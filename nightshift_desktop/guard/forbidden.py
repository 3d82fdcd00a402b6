"""The contract's forbidden patterns and paths."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from nightshift_desktop.contract.regexes import found
from nightshift_desktop.contract.terms import ForbiddenRule
from nightshift_desktop.guard.disk_state import names_below, tracked_below
from nightshift_desktop.guard.effects import Change, Touch
from nightshift_desktop.guard.limits import WorkLimit
from nightshift_desktop.system.path_spelling import folded, real_path


class ForbiddenPath:
    """A line of .gitignore. Starting with `/`, `~`, `../` or a drive, it also reaches outside."""

    def __init__(self, pattern: str, folder: Path) -> None:
        # The rules of a contract in a folder above start with "../", and cover all of that folder.
        up, rest = re.findall(r"^((?:\.\./)*)(.*)", pattern, re.DOTALL)[0]
        self._folder = real_path(folder / up) if up else folder
        # In .gitignore these two would start a comment and an exception, and so forbid nothing.
        inside = f"/{rest or '**'}" if up else re.sub(r"^[#!]", r"\\\g<0>", pattern)
        self._inside = _spec("**" if pattern == "." else inside)
        self._anywhere = None
        self._base = None
        if re.match(r"/|~|\.\./|[A-Za-z]:/", pattern):
            full = real_path(folder / os.path.expanduser(pattern))
            self._anywhere = _spec("/" + full.as_posix().lstrip("/"))
            self._base = Path(re.split(r"[*?\[]", str(full))[0])

    def is_touched_by(self, touch: Touch) -> bool:
        if touch.path is None:
            return touch.change is not Change.CREATE
        path = touch.path
        is_folder = os.path.isdir(path) and not os.path.islink(path)
        slash = "/" if is_folder or not os.path.lexists(path) else ""
        if self._matches(path, slash) or self._matches(Path(touch.named), slash):
            return True
        if not is_folder or touch.change is Change.CREATE:
            return False
        if self._base and self._base.is_relative_to(path) and self._base.exists():
            return True
        if self._folder.is_relative_to(path):
            path = self._folder
        if not path.is_relative_to(self._folder):
            return False
        prefix = "".join(f"{part}/" for part in path.relative_to(self._folder).parts)
        return any(self._matches_inside(prefix + name) for name in _affected_below(path, touch.change))

    def _matches(self, path: Path, slash: str) -> bool:
        if self._anywhere and self._anywhere.match_file(folded(path.as_posix().lstrip("/") + slash)):
            return True
        is_inside = path != self._folder and path.is_relative_to(self._folder)
        return is_inside and self._matches_inside(path.relative_to(self._folder).as_posix() + slash)

    def _matches_inside(self, relative: str) -> bool:
        if self._anywhere and self._anywhere.match_file(folded(f"{self._folder.as_posix()}/{relative}")):
            return True
        return self._inside.match_file(folded(relative))


class Prohibitions:
    def __init__(self, rules: Sequence[ForbiddenRule], folder: Path) -> None:
        self._patterns = [(rule, rule.pattern) for rule in rules if rule.pattern]
        self._paths = [(rule, ForbiddenPath(rule.path, folder)) for rule in rules if rule.path]

    def against_commands(self, commands: Sequence[str], ignore_case: bool = False) -> ForbiddenRule | None:
        """A search that runs out of time counts as a match."""
        work_limit = WorkLimit()
        for rule, pattern in self._patterns:
            for command in dict.fromkeys(commands):
                work_limit.check_time()
                if found(f"(?i){pattern}" if ignore_case else pattern, command) is not False:
                    return rule
        return None

    def against_touches(self, touches: Sequence[Touch]) -> tuple[ForbiddenRule, Touch] | None:
        for rule, path in self._paths:
            for touch in touches:
                if path.is_touched_by(touch):
                    return rule, touch
        return None


def _affected_below(directory: Path, change: Change) -> Iterator[str]:
    tracked = tracked_below(directory) if change is Change.REVERT else None
    if tracked is None:
        return names_below(directory)
    return (file.relative_to(directory).as_posix() for file in tracked)


def _spec(pattern: str) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([folded(pattern)])
    except ValueError:
        # A rule that cannot be understood must not come to forbid nothing.
        return GitIgnoreSpec.from_lines(["**"])
