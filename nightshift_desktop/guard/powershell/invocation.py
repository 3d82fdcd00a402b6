"""One cmdlet with its parameters bound, as its rule sees it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from nightshift_desktop.guard.bash import globs
from nightshift_desktop.guard.call import Call, Runner, unknown_text
from nightshift_desktop.guard.effects import Change, temporary_folder
from nightshift_desktop.guard.limits import MAX_MATCHES
from nightshift_desktop.guard.powershell.values import (
    FALSE,
    NOT_KNOWN,
    Block,
    Item,
    Output,
    Values,
    as_text,
    at_most,
)
from nightshift_desktop.guard.rules import RULES
from nightshift_desktop.guard.scope import Scope
from nightshift_desktop.guard.windows_paths import portable

_COMMON = """erroraction warningaction informationaction progressaction errorvariable warningvariable
    informationvariable outvariable pipelinevariable outbuffer"""
_COMMON_SWITCHES = "whatif confirm verbose debug"
_SHORT_NAMES = {
    "ea": "erroraction",
    "wa": "warningaction",
    "infa": "informationaction",
    "proga": "progressaction",
    "ev": "errorvariable",
    "wv": "warningvariable",
    "iv": "informationvariable",
    "ob": "outbuffer",
    "ov": "outvariable",
    "pv": "pipelinevariable",
    "wi": "whatif",
    "lp": "literalpath",
    "pspath": "literalpath",
    "args": "argumentlist",
    "i": "interactive",  # Away from Windows, `rm -i x` is the Unix program.
}
_IN_MEMORY = re.compile(r"(?i)(env|variable|function|alias):")
_SETTINGS = re.compile(r"(?i)([\w.]+[\\/])?(hk[a-z]{1,2}|registry:|cert|wsman):")


class Session(Protocol):
    """What a rule may ask of the interpreter."""

    runner: Runner
    scope: Scope
    # Other states that the shell may be in after the current statement.
    forks: list[Scope]
    first_folder: str
    aliases: dict[str, str]

    def script(self, text: str) -> Output: ...

    def block(self, block: Block, item: Values) -> Output: ...

    def for_each(self, items: Values, body: Callable[[str], Output]) -> Output: ...


@dataclass(frozen=True)
class Given:
    """An argument once it is evaluated. A parameter with nothing attached has None for its values."""

    values: Values | None
    parameter: str = ""
    is_bare: bool = False


@dataclass
class Invocation:
    """A rule reports what the cmdlet would do through these methods. Reporting nothing means harmless."""

    name: str
    session: Session
    bound: dict[str, Values] = field(default_factory=dict)
    # The arguments for which there was no parameter left.
    rest: list[Values] = field(default_factory=list)
    piped: Output | None = None
    output: Output = lambda: NOT_KNOWN

    def has(self, name: str) -> bool:
        return self.bound.get(name, (FALSE,)) != (FALSE,)

    def values(self, *names: str) -> Values:
        return tuple(value for name in names for value in self.bound.get(name, ()))

    def text(self, *names: str) -> str:
        return as_text(self.values(*names))

    def inputs(self) -> Values:
        return self.piped() if self.piped else ()

    def puts_out(self, *values: str) -> None:
        self.output = lambda: values

    def call(self, name: str = "", *words: str) -> Call:
        return Call(name or self.name, list(words), self.session.scope, unknown_text, self.session.runner)

    def acts_like(self, program: str, *words: str) -> None:
        """Apply the rule of the program that does the same as this cmdlet."""
        RULES[program](self.call(program, *words))

    def path(self, value: str) -> str:
        """Turn a value into a file's path, or "". A registry key or a certificate counts as irreversible."""
        value = re.sub(r"(?i)^([\w.]+\\)?filesystem::", "", value)
        value = re.sub(r"(?i)^temp:", lambda _: temporary_folder() + "/", value)
        if _IN_MEMORY.match(value) or _SETTINGS.match(value):
            return ""
        return value if isinstance(value, Item) else portable(value, self.session.scope)

    def subjects(self) -> Values:
        """What it works on, as written: -Path, -LiteralPath, or else what is piped in."""
        given = self.values("path", "literalpath") + tuple(value for values in self.rest for value in values)
        is_piped = "path" not in self.bound and "literalpath" not in self.bound
        return at_most(self.inputs(), MAX_MATCHES) if is_piped else given

    def paths(self) -> list[str]:
        """The subjects, with their wildcards expanded."""
        return [path for value in self.subjects() for path in self.matches(value)]

    def matches(self, value: str) -> list[str]:
        path = self.path(value)
        if not path or isinstance(value, Item) or value in self.values("literalpath"):
            return [path] if path else []
        work_limit = self.session.runner.effects.work_limit
        return globs.expand_glob(path, self.session.scope.cwd, work_limit, hidden_too=True)

    def touch(self, change: Change, paths: Sequence[str]) -> None:
        written = self.values("path", "literalpath", "destination")
        if any(map(_SETTINGS.match, written)):
            self.irreversible()
        self.call().touch(change, *paths)

    def irreversible(self) -> None:
        words = [value for values in (*self.bound.values(), *self.rest) for value in values]
        self.call("", *words).irreversible()


@dataclass(frozen=True)
class Cmdlet:
    """A cmdlet's rule and parameters: those that go by position, the others with a value, and switches."""

    rule: Callable[[Invocation], None]
    positional: str = ""
    named: str = ""
    switches: str = ""
    aliases: str = ""
    """Other names of its parameters, each as alias=name."""

    def bind(self, invocation: Invocation, arguments: Sequence[Given]) -> None:
        unnamed: list[Values] = []
        remaining = iter(arguments)
        for argument in remaining:
            if not argument.parameter:
                unnamed.append(argument.values or ())
                continue
            name, takes_value = self._parameter(argument.parameter.lower())
            if argument.values is not None:
                invocation.bound[name] = argument.values
            elif takes_value:
                invocation.bound[name] = next(remaining, Given(())).values or ()
            else:
                invocation.bound[name] = ()
        for name in self.positional.split():
            is_given = name in invocation.bound or (name == "path" and "literalpath" in invocation.bound)
            if unnamed and not is_given:
                invocation.bound[name] = unnamed.pop(0)
        invocation.rest = unnamed

    def _parameter(self, written: str) -> tuple[str, bool]:
        """Returns a parameter's full name, and whether it takes a value.

        One that is unknown or ambiguous counts as a switch, so that `rm -rf x` still deletes x.
        """
        own_aliases = dict(pair.split("=") for pair in self.aliases.split())
        written = own_aliases.get(written) or _SHORT_NAMES.get(written, written)
        valued = f"{self.positional} {self.named}".split()
        for with_value, without in ((valued, self.switches), (_COMMON.split(), _COMMON_SWITCHES)):
            names = [name for name in (*with_value, *without.split()) if name.startswith(written)]
            if written in names or len(names) == 1:
                name = written if written in names else names[0]
                return name, name in with_value
            if names:
                break
        return written, False


def each(names: str, cmdlet: Cmdlet) -> dict[str, Cmdlet]:
    return dict.fromkeys(names.split(), cmdlet)
