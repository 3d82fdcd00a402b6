"""Programs that run another program, which is judged in their place."""

import os
import re
import shlex
from collections.abc import Callable

from nightshift_desktop.guard.call import Call, Rule, each, parsed, unknown_text
from nightshift_desktop.guard.effects import UNKNOWN, Change
from nightshift_desktop.guard.rules.editors import REWRITES
from nightshift_desktop.guard.rules.machine import changes_the_machine
from nightshift_desktop.guard.rules.services import is_irreversible
from nightshift_desktop.guard.scope import Scope

_UV = (
    "--with --with-requirements --python -p --project --directory --extra --group --package --env-file --from"
)

# The options that take a value, and how many operands come before the command.
PREFIXES = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S --unset --chdir --split-string", 0),
    "cross-env": ("", 0),
    "nohup": ("", 0),
    "coproc": ("", 0),
    "setsid": ("", 0),
    "exec": ("-a", 0),
    "command": ("", 0),
    "builtin": ("", 0),
    "busybox": ("", 0),
    "time": ("-f -o --format --output", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "caffeinate": ("-t -w", 0),
    "xvfb-run": ("-n -s -f -e", 0),
    "timeout": ("-k -s --kill-after --signal", 1),
    "flock": ("-w -E --timeout", 1),
    "npx": ("-p --package -c --call", 0),
    "bunx": ("-p --package", 0),
    "uvx": (_UV, 0),
}
# The subcommands that run a program, and the options that take a value.
RUNNERS = {
    "uv": ("run", _UV),
    "poetry": ("run", "-C --directory"),
    "pipenv": ("run", ""),
    "pdm": ("run", "-p"),
    "hatch": ("run", "-e"),
    "pipx": ("run", "--spec"),
    "conda": ("run", "-n -p --name --prefix --cwd"),
    "bundle": ("exec", ""),
    "npm": ("exec x", "--package --prefix -c --call"),
    "pnpm": ("exec dlx", "--filter -C --dir"),
    "yarn": ("exec dlx", "--cwd"),
}
_CHANGES_FOLDER = "-C -D --chdir --directory --dir --cwd"
_EXEC_OPTIONS = "-e --env -u --user -w --workdir --env-file -f --file -p --project-name --profile"


def _prefix(call: Call) -> None:
    valued, skipped = PREFIXES[call.name]
    arguments = parsed(call.words, valued, stop_at_operand=True)
    if call.name == "command" and arguments.has("-v -V"):
        return
    call.move_to(arguments.value(_CHANGES_FOLDER))
    words = arguments.operands[skipped:]
    while words and (words[0] == "-" or re.match(r"\w+=", words[0])):
        name, _, value = words.pop(0).partition("=")
        call.scope = call.scope.assigning(name, value).exporting(name)
    if call.name in ("env", "npx") and (script := arguments.value("-S --split-string -c --call")):
        call.run_script(f"{script} {shlex.join(words)}")
    else:
        call.run(["sh", *words] if words[:1] == ["-c"] else words)


def _runner(call: Call) -> None:
    subcommands, valued = RUNNERS[call.name]
    before = parsed(call.words, valued, stop_at_operand=True)
    subcommand, *rest = before.operands or [""]
    call.opaque()
    if subcommand in subcommands.split():
        after = parsed(rest, valued, stop_at_operand=True)
        call.move_to(after.value(_CHANGES_FOLDER) or before.value(_CHANGES_FOLDER))
        call.run(after.operands)
    elif call.name in ("yarn", "pnpm") and subcommand in (
        "rimraf",
        "prisma",
        "prettier",
        "eslint",
        "kill-port",
    ):
        call.run(before.operands)


def _shell(call: Call) -> None:
    arguments = parsed(call.words, "-o -O --rcfile", stop_at_operand=True)
    if arguments.has("-n"):
        return
    call.scope = call.scope.of_child()
    if arguments.has("-c") and arguments.operands:
        script, *rest = arguments.operands
        call.scope = call.scope.assigning("0", *rest[:1] or [call.name]).with_arguments(rest[1:])
        call.run_script(script)
    elif arguments.operands and not arguments.has("-s") and arguments.operands != ["-"]:
        call.opaque()
    else:
        script, call.stdin = call.stdin(), unknown_text
        call.run_script(script)


def _interpreter(call: Call) -> None:
    """Judge `python -m twine upload` or `python manage.py flush` as the tool that it runs."""
    words = call.words[1:] if call.words[:1] == ["-m"] else call.words
    tool = os.path.basename("".join(words[:1]))
    if is_irreversible(tool, words[1:]) or changes_the_machine(tool, words[1:]):
        call.irreversible()
        return
    call.opaque()
    if call.words[:1] == ["-m"] and any(tool in names.split() for names in REWRITES):
        call.run(words)


def _watch(call: Call) -> None:
    call.run_script(" ".join(parsed(call.words, "-n --interval", stop_at_operand=True).operands))


def _su(call: Call) -> None:
    call.opaque()
    call.run_script(parsed(call.words, "-c --command -s").value("-c --command"))


def run_elsewhere(call: Call, run: Callable[[], None]) -> None:
    """Follow a command on another machine or in a container, where no snapshot reaches."""
    touches = call.effects.touches
    first = len(touches)
    call.scope = Scope(UNKNOWN)
    run()
    if any(touch.change in (Change.DELETE, Change.WIPE, Change.REVERT) for touch in touches[first:]):
        call.irreversible()
    del touches[first:]
    call.output = unknown_text
    call.opaque()


def _ssh(call: Call) -> None:
    valued = "-p -i -l -o -F -J -L -R -D -b -c -E -S -W"
    after_host = parsed(call.words, valued, stop_at_operand=True).operands[1:]
    command = parsed(after_host, valued, stop_at_operand=True).operands
    run_elsewhere(call, lambda: call.run_script(" ".join(command) or "sh"))


def _container(call: Call) -> None:
    words = call.words[call.words.index("exec") + 1 :] if "exec" in call.words else []
    if call.name == "kubectl" and "--" in words:
        command = words[words.index("--") + 1 :]
    else:
        command = parsed(words, _EXEC_OPTIONS, stop_at_operand=True).operands[1:]
    run_elsewhere(call, lambda: call.run(command))


RULES: dict[str, Rule] = {
    **dict.fromkeys(PREFIXES, _prefix),
    **dict.fromkeys(RUNNERS, _runner),
    **each("sh bash zsh dash ksh ash", _shell),
    **each("python php", _interpreter),
    **each("docker podman docker-compose kubectl", _container),
    "watch": _watch,
    "su": _su,
    "ssh": _ssh,
}
