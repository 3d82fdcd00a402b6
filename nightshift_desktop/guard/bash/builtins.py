"""The commands that change the shell itself: its working folder and its variables."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

from nightshift_desktop.guard.call import Call, Stream, parsed, unknown_text
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN
from nightshift_desktop.guard.scope import Scope, common_to, distinct


@dataclass(frozen=True)
class Outcome:
    """The states that the shell may be in after a command, by whether it succeeded."""

    passed: list[Scope]
    failed: list[Scope]
    output: Stream = unknown_text

    @property
    def scopes(self) -> list[Scope]:
        return distinct(self.passed + self.failed)


def either_way(scopes: list[Scope], output: Stream = unknown_text) -> Outcome:
    return Outcome(scopes, scopes, output)


def after_function(before: Scope, after: Scope, has_locals: bool) -> Scope:
    """Restores the caller's arguments, and whatever the function may have declared `local`."""
    variables = common_to([before, after]).variables if has_locals else after.variables
    return replace(after, variables=variables).with_arguments(list(before.values("@")))


def _cd(call: Call) -> Outcome:
    scope = call.scope
    word = next(iter(parsed(call.words).operands), scope.value("HOME") if call.name == "cd" else UNKNOWN)
    target = call.path(scope.value("OLDPWD") if word == "-" else word)
    if UNKNOWN in target:
        target = UNKNOWN
    elif ANYTHING not in target:
        target = os.path.realpath(target) if "-P" in call.words else os.path.normpath(target)
    moved = replace(scope.assigning("OLDPWD", scope.cwd), cwd=target)
    if call.name == "pushd":
        moved = moved.assigning("DIRSTACK", scope.cwd, *scope.values("DIRSTACK"))
    # After `cd missing; rm -r *` it is the old folder that is emptied.
    is_there = target in call.effects.new_folders or os.path.isdir(target)
    return Outcome([moved], [] if is_there else [scope])


def _popd(call: Call) -> Outcome:
    previous, *rest = call.scope.values("DIRSTACK") or (UNKNOWN,)
    return Outcome([replace(call.scope.assigning("DIRSTACK", *rest), cwd=previous)], [])


def _forget(call: Call) -> Outcome:
    scope = call.scope
    for name in filter(str.isidentifier, call.words):
        scope = scope.assigning(name, UNKNOWN)
    return either_way([scope])


def _mapfile(call: Call) -> Outcome:
    name = next(iter(parsed(call.words, "-d -n -O -s -u -C -c").operands), "MAPFILE")
    is_plain = not parsed(call.words, "-d").has("-O -u -C")
    lines = call.stdin().replace("\0", "\n").splitlines() if is_plain else [UNKNOWN]
    return either_way([call.scope.assigning(name, *lines)])


def _arguments(call: Call) -> Outcome:
    keeps_them = call.name == "set" and "--" not in call.words and not parsed(call.words, "-o").operands
    return either_way([call.scope if keeps_them else call.scope.assigning("@", UNKNOWN)])


def _source(call: Call) -> Outcome:
    if not "".join(call.words[:1]).endswith("/activate"):
        call.opaque()
    return either_way([call.scope])


BUILTINS: dict[str, Callable[[Call], Outcome]] = {
    "cd": _cd,
    "pushd": _cd,
    "popd": _popd,
    "exit": lambda _: Outcome([], []),
    "shopt": lambda call: either_way([call.scope.assigning("BASHOPTS", *call.words)]),
    **dict.fromkeys(("read", "getopts", "unset"), _forget),
    **dict.fromkeys(("mapfile", "readarray"), _mapfile),
    **dict.fromkeys(("set", "shift"), _arguments),
    **dict.fromkeys(("source", "."), _source),
}
