"""git. Snapshots hold `.git`, so what it destroys locally is judged like any other path."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from nightshift_desktop.guard.call import Arguments, Call, Rule, each, parsed
from nightshift_desktop.guard.disk_state import Repository, git_settings, repository_at, untracked_below
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change
from nightshift_desktop.guard.limits import MAX_MATCHES
from nightshift_desktop.guard.rules import git_reading
from nightshift_desktop.guard.rules.editors import touch_patched
from nightshift_desktop.guard.rules.files import move
from nightshift_desktop.guard.rules.forms import Forms

# `policy.push` decides these, by program.
PUSHES = {
    "git": Forms(
        "push|send-pack|http-push|send-email|review",
        "subtree|subrepo|lfs|annex push",
        "annex sync",
        "svn dcommit",
        "p4 submit",
        "flow * publish",
    ),
    "hub": Forms("push", "pull-request -p|--push"),
    "gh": Forms("repo create|new --push", "repo sync *"),
    "glab": Forms("mr create|new --push|-f|--fill"),
    "jj": Forms("git push"),
    "gt": Forms("submit|ss"),
}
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
_CONCLUDES_REBASE = Forms("rebase --abort|--continue|--skip|--quit|--show-current-patch")
# These leave the old commits in the reflog.
_MOVES_A_BRANCH = Forms("commit --amend", "rebase", "checkout -B", "switch -C|--force-create")
_CHANGES_ACCOUNT = Forms("maintenance start|stop|register|unregister", "credential approve|reject")
_GLOBAL_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
_VALUED = "-m --message -b -B -e --exclude -s --source --output --directory"


def _git(call: Call) -> None:
    common = parsed(call.words, _GLOBAL_OPTIONS, stop_at_operand=True)
    for directory in common.values("-C"):
        call.move_to(directory)
    words = common.operands
    if not words:
        return
    command = words[0]
    arguments = parsed(words[1:], _VALUED)
    is_rehearsal = arguments.has("-n --dry-run") and not arguments.has("--no-dry-run")
    if command in ("push", "clean", "rm", "mv", "prune") and is_rehearsal:
        return
    # A subcommand that is not known may be a push.
    is_push = (PUSHES["git"].match(words) or command == UNKNOWN) and not arguments.has("-h --help")
    if is_push:
        call.pushes()
    _run_given_commands(call, words)
    if command == "config":
        _config(call, common, parsed(words[1:], "-f --file --type --default"))
        return
    if not git_reading.leaves_repository_alone(words, arguments):
        _change_repository(call, common)
    if DESTROYS_REMOTE.match(words) or (command == "push" and UNKNOWN in "".join(words[1:2])):
        call.irreversible()
    elif is_push:
        return
    elif _CONCLUDES_REBASE.match(words):
        call.opaque()
    elif DISCARDS_EDITS.match(words):
        repository = _repository(call, common)
        call.touch(Change.REVERT, str(repository.root))
        if command != "reset" or arguments.operands not in ([], ["HEAD"]):
            _destroy_history(call, repository)
    elif DESTROYS_HISTORY.match(words):
        _rewrite_history(call, _repository(call, common), words)
    elif command in _WITH_PATHS:
        if common.has("--work-tree") or "GIT_WORK_TREE" in call.scope.variables:
            call.move_to(str(_repository(call, common).root))
        _WITH_PATHS[command](replace(call, words=words[1:]), arguments)
    elif command == "worktree" and arguments.operands[:1] in (["remove"], ["move"]):
        call.touch(Change.DELETE, *arguments.operands[1:])
    elif _CHANGES_ACCOUNT.match(words):
        call.irreversible()
    elif HARMLESS.match(words):
        call.touch(Change.SAVE, *arguments.values("--output"))
        call.output = lambda: git_reading.printed(call, words, _repository(call, common))
    elif alias := _alias(call, common, command):
        _run_alias(call, common, alias, words[1:])
    else:
        call.opaque()


def _run_given_commands(call: Call, words: list[str]) -> None:
    """Follow the commands that `submodule foreach`, `rebase --exec` and `bisect run` start."""
    inner = replace(call)
    if words[0] == "submodule" and "foreach" in words:
        script = " ".join(parsed(words[words.index("foreach") + 1 :], stop_at_operand=True).operands)
        root = repository_at(Path(call.scope.cwd)).root
        for path in git_settings([root / ".gitmodules"], r"submodule\..*\.path").values() or ["."]:
            inner.move_to(str(root / path))
            inner.run_script(script)
    elif words[0] == "rebase":
        for script in parsed(words[1:], "-x --exec").values("-x --exec"):
            inner.run_script(script)
    elif words[:2] == ["bisect", "run"]:
        inner.run(words[2:])


def _alias(call: Call, common: Arguments, command: str) -> str | None:
    """What an alias stands for: as given with -c, as set earlier in the line, or as in git's settings."""
    home = Path(call.scope.value("HOME"))
    files = [
        home / ".config/git/config",
        home / ".gitconfig",
        _repository(call, common).shared_dir / "config",
    ]
    aliases = git_settings(files, r"alias\..*") | call.effects.git_aliases
    for setting in common.values("-c"):
        name, _, value = setting.partition("=")
        aliases[name.lower()] = value
    return aliases.get(f"alias.{command.lower()}")


def _run_alias(call: Call, common: Arguments, alias: str, arguments: list[str]) -> None:
    if alias.startswith("!"):
        call.move_to(str(_repository(call, common).root))
        call.run_script(f"{alias[1:]} {shlex.join(arguments)}")
    else:
        # The folder has been entered already.
        names = ("-c", "--git-dir", "--work-tree")
        options = [word for name in names for value in common.values(name) for word in (name, value)]
        call.run(["git", *options, *shlex.split(alias), *arguments])


def _git_subcommand(call: Call) -> None:
    """Judges a program such as `git-push` as `git push`."""
    call.run(["git", call.name.removeprefix("git-"), *call.words])


def _other_client(call: Call) -> None:
    if PUSHES[call.name].match(call.words) and not parsed(call.words).has("--dry-run -h --help"):
        call.pushes()
    else:
        call.opaque()


def _change_repository(call: Call, common: Arguments) -> None:
    """Records a change to a repository.

    The task may work in its own repository, even where that reaches beyond its folder. Not in others.
    """
    folder = call.effects.folder
    if folder is None:
        return
    here = call.effects.resolved(call.scope.cwd)
    used = _repository(call, common)
    root = call.effects.resolved(str(used.root))
    git_dir = call.effects.resolved(str(used.git_dir))
    own = repository_at(folder)
    is_in_line = here is not None and (here.is_relative_to(folder) or folder.is_relative_to(here))
    if is_in_line and root == own.root and git_dir == call.effects.resolved(str(own.git_dir)):
        return
    if root == own.root and not is_in_line:
        call.touch(Change.ALTER, call.scope.cwd)
    elif here is None or not here.is_relative_to(folder) or used != repository_at(here):
        # A folder that this command makes or clones will be a repository of its own.
        is_new = here is not None and not here.exists() and used == repository_at(here)
        call.touch(Change.ALTER, *([str(here)] if is_new else [str(used.root), str(used.git_dir)]))


def _config(call: Call, common: Arguments, arguments: Arguments) -> None:
    verb = "".join(arguments.operands[:1])
    removes = arguments.has("--unset --unset-all --remove-section --rename-section -e --edit")
    reads = verb in ("get", "list") or any(option.startswith("--get") for option in arguments.options)
    if reads or not (removes or verb == "edit" or len(arguments.operands) > 1):
        return
    call.opaque()
    if len(arguments.operands) > 1:
        name, value = arguments.operands[-2:]
        call.effects.git_aliases[name.lower()] = value
    if arguments.has("--global"):
        default = (f"{call.scope.value('HOME')}/.gitconfig",)
        call.touch(Change.ALTER, *call.scope.variables.get("GIT_CONFIG_GLOBAL", default))
    elif arguments.has("--system"):
        call.irreversible()
    elif arguments.has("-f --file"):
        call.touch(Change.SAVE, arguments.value("-f --file"))
    else:
        _change_repository(call, common)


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


def _rewrite_history(call: Call, repository: Repository, words: list[str]) -> None:
    folder = call.effects.folder
    is_beyond_snapshot = folder is not None and not repository.shared_dir.resolve().is_relative_to(folder)
    if is_beyond_snapshot and _MOVES_A_BRANCH.match(words) and (repository.shared_dir / "logs").is_dir():
        call.opaque()
    else:
        _destroy_history(call, repository)


def _pathspecs(call: Call, words: list[str]) -> list[str]:
    """Turn pathspecs into paths. git's wildcards cross folders, and `:/` is the repository's top."""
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
    """Report what `git clean` removes: untracked files, and with -x ignored ones too."""
    rules_change = any(touch.named.endswith((".gitignore", "exclude")) for touch in call.effects.touches)
    is_usual = not rules_change and not any(name.startswith("GIT_") for name in call.scope.variables)
    for word in _pathspecs(call, arguments.operands or ["."]):
        directory = call.effects.resolved(call.path(word.partition(ANYTHING)[0]), follow=False)
        untracked = None
        if is_usual and directory and directory.is_dir():
            untracked = untracked_below(directory, ignored_too=arguments.has("-x -X"))
        if untracked is None or len(untracked) > MAX_MATCHES:
            call.touch(Change.DELETE, word)
        else:
            # An earlier command of the line may yet make a file there.
            call.touch(Change.DELETE, *map(str, untracked), f"{directory}/(untracked)")


def _apply(call: Call, arguments: Arguments) -> None:
    if arguments.has("--check --stat --numstat --summary --cached") and not arguments.has("--apply"):
        return
    diffs = [call.text_in(name) for name in arguments.operands if name != "-"] or [call.input_text()]
    diff = "\n".join(diffs)
    below = arguments.value("--directory", ".")
    root = repository_at(Path(call.scope.cwd)).root
    # git's own diffs name files from the top of the repository.
    if "diff --git " in diff and root != Path(call.scope.cwd):
        prefix = Path(call.scope.cwd).relative_to(root).as_posix()
        diff = re.sub(rf"(?m)^(--- a/|\+\+\+ b/|rename from |rename to ){re.escape(prefix)}/", r"\1", diff)
    touch_patched(call, diff, parsed(call.words, "-p").value("-p", "1"), below)


def _rm(call: Call, arguments: Arguments) -> None:
    if not arguments.has("--cached"):
        call.touch(Change.REVERT, *_pathspecs(call, arguments.operands))


def _init(call: Call, _: Arguments) -> None:
    directory = next(iter(parsed(call.words, "-b --initial-branch --template").operands), ".")
    call.touch(Change.ALTER, f"{directory}/.git")
    call.effects.new_folders.add(os.path.normpath(call.path(directory)))


def _export(call: Call, _: Arguments) -> None:
    for target in parsed(call.words, "-o --output --output-directory").values(
        "-o --output --output-directory"
    ):
        call.touch(Change.SAVE, f"{target}/(exported)" if os.path.isdir(call.path(target)) else target)
    call.opaque()


def _clone(call: Call, arguments: Arguments) -> None:
    if len(arguments.operands) > 1:
        call.effects.new_folders.add(os.path.normpath(call.path(arguments.operands[-1])))
    call.opaque()


_WITH_PATHS = {
    "checkout": _checkout,
    "restore": _restore,
    "clean": _clean,
    "apply": _apply,
    "init": _init,
    "archive": _export,
    "format-patch": _export,
    "rm": _rm,
    "mv": lambda call, _: move(call),
    "clone": _clone,
}
RULES: dict[str, Rule] = {
    **dict.fromkeys(PUSHES, _other_client),
    **each("git-push git-send-pack git-subtree git-lfs git-review", _git_subcommand),
    "git": _git,
}
