"""A shell's working folder and variables, as far as the guard knows them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from nightshift_desktop.guard.effects import OWN_PROCESS, UNKNOWN

MAX_SCOPES = 8
INHERITED = ("TMPDIR", "TMP", "TEMP", "USER")


@dataclass(frozen=True)
class Scope:
    """One state that the shell may be in. Every variable is a list; one that is absent is not known."""

    cwd: str
    variables: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    exported: frozenset[str] = frozenset()

    def assigning(self, name: str, *values: str) -> Self:
        return replace(self, variables={**self.variables, name: values})

    def exporting(self, *names: str) -> Self:
        return replace(self, exported=self.exported.union(names))

    def of_child(self) -> Self:
        """The scope of a child process, which has only the exported variables."""
        inherited = {name: values for name, values in self.variables.items() if name in self.exported}
        return replace(self, variables=inherited)

    def with_arguments(self, arguments: list[str]) -> Self:
        return self.assigning("@", *arguments)

    def values(self, name: str) -> tuple[str, ...]:
        if name.isdecimal() and len(name) < 4 and int(name):
            arguments = self.values("@")
            is_known = UNKNOWN not in "".join(arguments[: int(name)])
            return arguments[int(name) - 1 : int(name)] if is_known else (UNKNOWN,)
        return self.variables.get("@" if name == "*" else name, (self.cwd if name == "PWD" else UNKNOWN,))

    def value(self, name: str) -> str:
        return next(iter(self.values(name)), "")


def distinct(scopes: list[Scope]) -> list[Scope]:
    kept: list[Scope] = []
    for scope in scopes:
        if scope not in kept:
            kept.append(scope)
    return kept if len(kept) <= MAX_SCOPES else [common_to(kept)]


def common_to(scopes: list[Scope]) -> Scope:
    """One state in which whatever differs between these is unknown."""
    first = scopes[0]
    names = {name for scope in scopes for name in scope.variables}
    return Scope(
        first.cwd if all(scope.cwd == first.cwd for scope in scopes) else UNKNOWN,
        {
            name: first.values(name)
            if all(scope.values(name) == first.values(name) for scope in scopes)
            else (UNKNOWN,)
            for name in names
        },
        first.exported.intersection(*(scope.exported for scope in scopes)),
    )


def first_scope(cwd: Path, environment: Mapping[str, str]) -> Scope:
    variables = {name: (environment[name],) for name in INHERITED if environment.get(name)}
    variables |= {"HOME": (os.path.expanduser("~"),), "RANDOM": ("0",)}
    variables |= dict.fromkeys(("$", "!", "BASHPID"), (OWN_PROCESS,))
    return Scope(str(cwd), variables).exporting(*variables)
