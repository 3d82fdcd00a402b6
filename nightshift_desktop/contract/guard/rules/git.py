"""git. Snapshots hold `.git`, so what it destroys locally is judged like any other path."""

import os
import re
from dataclasses import replace
from pathlib import Path

from nightshift_desktop.contract.guard.call import Arguments, Call, Rule, parsed
from nightshift_desktop.contract.guard.contents import Repository, repository_at
from nightshift_desktop.contract.guard.effects import ANYTHING, UNKNOWN, Change
from nightshift_desktop.contract.guard.rules.files import move
from nightshift_desktop.contract.guard.rules.forms import Forms

# The first table that matches decides. Whatever is in none of them is opaque.
DESTROYS_REMOTE = Forms(
    "push -f|--force|--force-with-lease|--force-if-includes|-d|--delete|--mirror|--prune",
    "push ... +*|:?*",
)
DESTROYS_HISTORY = Forms(
    "branch -D|-f|--force|-M|-C",
    "tag -d|--delete|-f|--force",
    "checkout -B",
    "switch -C|--force-create",
    "stash drop|clear",
    "reflog expire|delete",
    "commit --amend",
    "remote remove|rm|prune",
    "gc|prune|rebase|update-ref|filter-branch|filter-repo",
)
DISCARDS_EDITS = Forms(
    "reset --hard|--merge",
    "checkout|switch -f|--force|--discard-changes",
    "read-tree -u",
    "checkout-index -f|--force",
    "submodule deinit|update -f|--force",
)
HARMLESS = Forms(
    "status|log|diff|show|blame|grep|shortlog|describe|reflog|version|help|cat-file|count-objects|fsck",
    "ls-files|ls-tree|ls-remote|rev-parse|rev-list|merge-base|name-rev|show-ref|for-each-ref|check-ignore",
    "diff-tree|diff-index|range-diff|symbolic-ref|add|commit|init|fetch|branch|tag|remote|stash|switch|reset",
    "config --get|--get-all|--get-regexp|--list|-l",
    "worktree list",
    "submodule status",
)
_GLOBAL_OPTIONS = "-C -c --git-dir --work-tree --namespace"
_VALUED = "-m --message -b -B -e --exclude -s --source --output"


def _git(call: Call) -> None:
    common = parsed(call.words, _GLOBAL_OPTIONS, stop_at_operand=True)
    for directory in common.values("-C"):
        call.move_to(directory)
    words = common.operands
    if not words:
        return
    command, arguments = words[0], parsed(words[1:], _VALUED)
    if command in ("push", "clean", "rm", "mv", "prune") and arguments.has("-n --dry-run"):
        return
    if DESTROYS_REMOTE.match(words) or (command == "push" and UNKNOWN in "".join(words[1:2])):
        call.irreversible()
    elif DISCARDS_EDITS.match(words):
        repository = _repository(call, common)
        call.touch(Change.REVERT, str(repository.root))
        _destroy_history(call, repository)
    elif DESTROYS_HISTORY.match(words):
        _destroy_history(call, _repository(call, common))
    elif command in _WITH_PATHS:
        if common.has("--work-tree") or "GIT_WORK_TREE" in call.scope.variables:
            call.move_to(str(_repository(call, common).root))
        _WITH_PATHS[command](replace(call, words=words[1:]), arguments)
    elif command == "worktree" and arguments.operands[:1] == ["remove"]:
        call.touch(Change.DELETE, *arguments.operands[1:])
    elif HARMLESS.match(words):
        call.touch(Change.SAVE, *arguments.values("--output"))
        if words == ["rev-parse", "--show-toplevel"]:
            call.prints(str(_repository(call, common).root))
        elif command == "ls-files" or arguments.has("--name-only") or (command == "grep" and "-l" in words):
            call.prints(ANYTHING)
    else:
        call.opaque()


def _repository(call: Call, common: Arguments) -> Repository:
    here = call.effects.resolved(call.scope.cwd)
    found = repository_at(here) if here else Repository(Path(UNKNOWN), Path(UNKNOWN))
    root = common.value("--work-tree", "".join(call.scope.variables.get("GIT_WORK_TREE", ())))
    git_dir = common.value("--git-dir", "".join(call.scope.variables.get("GIT_DIR", ())))
    return Repository(
        Path(call.path(root)) if root else found.root, Path(call.path(git_dir)) if git_dir else found.git_dir
    )


def _destroy_history(call: Call, repository: Repository) -> None:
    call.touch(Change.DELETE, str(repository.shared_dir / "refs"), follow=True)


def _pathspecs(call: Call, words: list[str]) -> list[str]:
    """git expands wildcards itself, across folders, and `:/` is the top of the repository."""
    top = str(repository_at(Path(call.scope.cwd)).root) if any(w.startswith(":") for w in words) else ""
    return [top if word.startswith(":") else re.sub(r"[*?\[].*", ANYTHING, word) for word in words]


def _checkout(call: Call, arguments: Arguments) -> None:
    if "--" in call.words:
        paths = call.words[call.words.index("--") + 1 :]
    elif arguments.has("-b --orphan"):
        paths = []
    else:
        first, *paths = arguments.operands or [""]
        if first and (os.path.lexists(call.path(first)) or re.search(r"[*?]|^:", first)):
            paths.append(first)
        elif UNKNOWN in first:
            call.opaque()
    call.touch(Change.REVERT, *_pathspecs(call, paths))


def _restore(call: Call, arguments: Arguments) -> None:
    if arguments.has("-W --worktree") or not arguments.has("-S --staged"):
        call.touch(Change.REVERT, *_pathspecs(call, arguments.operands or ["."]))


def _clean(call: Call, arguments: Arguments) -> None:
    call.touch(Change.DELETE, *_pathspecs(call, arguments.operands or ["."]))


def _rm(call: Call, arguments: Arguments) -> None:
    if not arguments.has("--cached"):
        call.touch(Change.REVERT, *_pathspecs(call, arguments.operands))


def _clone(call: Call, arguments: Arguments) -> None:
    if len(arguments.operands) > 1:
        call.effects.new_folders.add(os.path.normpath(call.path(arguments.operands[-1])))
    call.opaque()


_WITH_PATHS = {
    "checkout": _checkout,
    "restore": _restore,
    "clean": _clean,
    "rm": _rm,
    "mv": lambda call, _: move(call),
    "clone": _clone,
}
RULES: dict[str, Rule] = {"git": _git}
