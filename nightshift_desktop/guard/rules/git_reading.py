"""The git commands that only read, and what they print where a later command could take it for paths."""

import os
import re
from fnmatch import fnmatchcase

from nightshift_desktop.guard.call import Arguments, Call, parsed
from nightshift_desktop.guard.disk_state import Repository, tracked_below
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES
from nightshift_desktop.guard.rules.forms import Forms

_READS = Forms(
    "status|log|diff|show|blame|annotate|grep|shortlog|describe|version|help|cat-file|count-objects|fsck",
    "ls-*|rev-*|diff-*|check-*|verify-*|show-*|merge-base|merge-tree|name-rev|for-each-ref|range-diff",
    "whatchanged|cherry|var|archive|format-patch|bundle|clone|init",
    "stash|worktree|notes|remote|lfs|submodule|bisect list|show|get-url|ls-files|status|log",
    "apply --check|--stat",
    "branch|tag -l|--list|--contains|--merged|--no-merged|--points-at",
)
_LIST_WHEN_BARE = ("branch", "tag", "remote", "submodule")


def leaves_repository_alone(words: list[str], arguments: Arguments) -> bool:
    command = words[0]
    if command == "reflog":
        return arguments.operands[:1] not in (["expire"], ["delete"])
    if command == "symbolic-ref":
        return len(arguments.operands) < 2 and not arguments.has("-d --delete")
    if command in _LIST_WHEN_BARE and not arguments.operands:
        return not arguments.has("-m --unset-upstream --set-upstream-to")
    return _READS.match(words)


def printed(call: Call, words: list[str], repository: Repository) -> str:
    command, *rest = words
    arguments = parsed(rest, "-e -f -x --exclude")
    if command == "rev-parse":
        if rest == ["--show-toplevel"]:
            return str(repository.root)
        # A commit's id is some plain name, as in `log-$(git rev-parse --short HEAD).txt`.
        return "0000000" if rest in (["HEAD"], ["--short", "HEAD"]) else UNKNOWN
    if command == "ls-files":
        is_of_tracked = set(arguments.options) <= {"-z", "-c", "--cached"}
        specs = arguments.operands or ["."]
        return "\n".join(_tracked(call, spec) if is_of_tracked else _below(call, spec) for spec in specs)
    if command == "grep" and arguments.has("-l -L --files-with-matches --name-only"):
        specs = arguments.operands if arguments.has("-e -f") else arguments.operands[1:]
        return "\n".join(_tracked(call, spec) for spec in specs or ["."])
    if arguments.has("--name-only"):
        specs = rest[rest.index("--") + 1 :] if "--" in rest else []
        return "\n".join(_below(call, spec) for spec in specs) or ANYTHING
    return UNKNOWN


def _tracked(call: Call, pathspec: str) -> str:
    """The files that a pathspec selects, by name if they are few."""
    here = call.effects.resolved(call.scope.cwd)
    is_simple = not re.search(rf"^[:/]|\.\.|[{UNKNOWN}{ANYTHING}]", pathspec)
    tracked = tracked_below(here) if here and is_simple else None
    if here is None or tracked is None:
        return _below(call, pathspec)
    pattern = "*" if pathspec == "." else pathspec.removeprefix("./").rstrip("/")
    names = (file.relative_to(here).as_posix() for file in tracked)
    chosen = [name for name in names if fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")]
    if len(chosen) > MAX_LOOP_VALUES:
        chosen = list(dict.fromkeys(re.sub("/.*", f"/{ANYTHING}", name) for name in chosen))
    return "\n".join(chosen) if 0 < len(chosen) <= MAX_LOOP_VALUES else _below(call, pathspec)


def _below(call: Call, pathspec: str) -> str:
    if pathspec.startswith((":!", ":^", ":(exclude")):
        return ANYTHING
    if pathspec.startswith(":"):
        return UNKNOWN
    if os.path.isdir(call.path(pathspec)):
        return f"{pathspec}/{ANYTHING}"
    return re.sub(r"[*?\[].*", ANYTHING, pathspec)
