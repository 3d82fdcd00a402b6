"""The parts of a script that are read without the grammar: commands, strings and names."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Variable:
    """A variable, by its name in lower case and with any prefix such as `env:`."""

    name: str


@dataclass(frozen=True)
class Code:
    """An expression or a script within a word, as an outline for the grammar."""

    outline: str


Part = str | Variable | Code


@dataclass(frozen=True)
class Word:
    """Text with variables and code in it. An expression keeps its value, which may be a list."""

    parts: tuple[Part, ...]
    is_bare: bool = False
    is_expression: bool = False


@dataclass(frozen=True)
class Argument:
    """A list of words such as `a, b`, or a parameter, or both as in `-Path:a`."""

    words: tuple[Word, ...] = ()
    parameter: str = ""
    is_splat: bool = False


@dataclass(frozen=True)
class Redirect:
    """Output sent to a file."""

    target: Word
    appends: bool


@dataclass
class Command:
    """One command of a pipeline. One that the script only implies, as in `'a' > file`, is not written."""

    name: Word
    arguments: list[Argument] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)
    is_written: bool = True


# A plain string is the name of a member, a type or a function, in lower case.
Piece = Command | Word | Variable | str
