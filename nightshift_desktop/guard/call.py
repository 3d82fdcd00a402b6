"""One program with its arguments, as a rule sees it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from nightshift_desktop.guard.effects import OWN_PROCESS, UNKNOWN, Change, Effects, absolute
from nightshift_desktop.guard.scope import Scope

# What a command prints. It is worked out only if something reads it.
Stream = Callable[[], str]


def unknown_text() -> str:
    return UNKNOWN


_MAX_READ_CHARACTERS = 1024**2
_PID_FILE = re.compile(r"(?i)(?<![a-z])pid(s|file)?(\.txt)?$")


@dataclass(frozen=True)
class FileText:
    """A stream that comes from a file.

    As a list of paths it is unknown, since the file may change before it is read. Process ids are
    checked against the processes themselves, so those are read.
    """

    path: str
    effects: Effects

    def __call__(self) -> str:
        return self.read() if _PID_FILE.search(self.path) else UNKNOWN

    def read(self) -> str:
        path = self.effects.resolved(self.path)
        if path is None:
            return UNKNOWN
        is_rewritten = any(touch.path == path for touch in self.effects.touches)
        if _PID_FILE.search(self.path) and (is_rewritten or not os.path.lexists(path)):
            # Whatever ids it comes to hold, this command's own programs will have put them there.
            return UNKNOWN if self.effects.searches else UNKNOWN + OWN_PROCESS
        if is_rewritten or not os.path.isfile(path) or not os.access(path, os.R_OK):
            return UNKNOWN
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_MAX_READ_CHARACTERS)


class Runner(Protocol):
    """What a rule uses to follow the program or script that its own program starts."""

    effects: Effects

    def program(self, words: list[str], scope: Scope, stdin: Stream) -> Stream: ...

    def script(self, text: str, scope: Scope, stdin: Stream) -> Stream: ...

    def script_in(self, shell: str, text: str, scope: Scope) -> Stream: ...


# Follows a script in one shell's language, and gives what it would print.
Interpreter = Callable[[Runner, str, Scope], Stream]


@dataclass
class Arguments:
    options: dict[str, list[str]] = field(default_factory=dict)
    operands: list[str] = field(default_factory=list)

    def has(self, names: str) -> bool:
        return any(name in self.options for name in names.split())

    def values(self, names: str) -> list[str]:
        return [value for name in names.split() for value in self.options.get(name, ())]

    def value(self, names: str, default: str = "") -> str:
        return [default, *self.values(names)][-1]


def parsed(words: list[str], valued: str = "", stop_at_operand: bool = False) -> Arguments:
    """Read options as getopt does. `valued` names those that take a value."""
    takes_value, result, remaining = valued.split(), Arguments(), iter(words)
    for word in remaining:
        if word == "--":
            result.operands.extend(remaining)
        elif word == "-" or not word.startswith("-"):
            result.operands.append(word)
            if stop_at_operand:
                result.operands.extend(remaining)
        elif word.startswith("--") or word in takes_value:
            name, equals, value = word.partition("=")
            values = result.options.setdefault(name, [])
            if equals or name in takes_value:
                values.append(value if equals else next(remaining, ""))
        else:
            for end, letter in enumerate(word[1:], 2):
                values = result.options.setdefault(f"-{letter}", [])
                if f"-{letter}" in takes_value:
                    values.append(word[end:] or next(remaining, ""))
                    break
    return result


@dataclass
class Call:
    """A rule reports what the program would do through these methods. Reporting nothing means harmless."""

    name: str
    words: list[str]
    scope: Scope
    stdin: Stream
    runner: Runner
    output: Stream = unknown_text

    @property
    def effects(self) -> Effects:
        return self.runner.effects

    def path(self, word: str) -> str:
        return absolute(word, self.scope.cwd)

    def text_in(self, word: str) -> str:
        """What a file holds now, such as a diff. Unknown if an earlier part of the command writes it."""
        return FileText(self.path(word), self.effects).read()

    def input_text(self) -> str:
        """Standard input, read from its file if it has one."""
        return self.stdin.read() if isinstance(self.stdin, FileText) else self.stdin()

    def move_to(self, directory: str) -> None:
        if directory:
            self.scope = replace(self.scope, cwd=self.path(directory))

    def touch(self, change: Change, *words: str, follow: bool | None = None) -> None:
        for word in words:
            self.effects.touch(change, word, self.scope.cwd, follow)

    def opaque(self) -> None:
        self.effects.opaque.append(self.name)

    def irreversible(self) -> None:
        self.effects.irreversible.append(" ".join((self.name, *self.words)))

    def pushes(self) -> None:
        self.effects.pushes.append(" ".join((self.name, *self.words)))

    def prints(self, *lines: str) -> None:
        self.output = lambda: "\n".join(lines)

    def run(self, words: list[str]) -> None:
        if words:
            self.output = self.runner.program(words, self.scope, self.stdin)

    def run_script(self, text: str) -> None:
        self.output = self.runner.script(text, self.scope, self.stdin)


Rule = Callable[[Call], None]


def each(names: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)
