"""Reads strings and commands. Here PowerShell has rules of its own, which the grammar gets wrong.

It rejects `--format=%h`, `a,b` and `$dir\\name`, among much else.
"""

import re
from abc import ABC, abstractmethod

from nightshift_desktop.guard.effects import UNKNOWN
from nightshift_desktop.guard.limits import malformed
from nightshift_desktop.guard.powershell.command_parts import (
    Argument,
    Code,
    Command,
    Part,
    Piece,
    Redirect,
    Variable,
    Word,
)

# PowerShell takes typographic quotes and dashes for plain ones.
SINGLE = "'‘’‚‛"
DOUBLE = '"“”„'
DASH = r"\-–—―"
BLANK = re.compile(r"(?:[^\S\n]|`\n|<#.*?#>|#[^\n]*)*+", re.DOTALL)
GAP = re.compile(r"(?:\s|`\n|<#.*?#>|#[^\n]*)*+", re.DOTALL)
VARIABLE = re.compile(r"\$(?:\{([^}]+)\}|(\w+:(?!:)\w+|\w+|[$?^]))")
REDIRECT = re.compile(r"[1-6*]>&[12]|[1-6*]?(>>?)")
STRING_START = re.compile(f"@?[{SINGLE}{DOUBLE}]")

_ENDS_WORD = r"\s;|&(){},"
_WORD_END = re.compile(f"[{_ENDS_WORD}]|\\Z")
_COMMAND_END = re.compile(r"[\n;|&)}]|\Z")
_PARAMETER = re.compile(
    f"[{DASH}]([^\\W\\d][^{_ENDS_WORD}{SINGLE}{DOUBLE}:$`.[]*+)(:|(?=[{_ENDS_WORD}.[]|\\Z))"
)
_SPLAT = re.compile(f"@(\\w+)(?=[{_ENDS_WORD}]|\\Z)")
_STOP_PARSING = re.compile(r'--%(?=\s)((?:"[^"\n]*"|&(?!&)|[^|&\n])*)')
_EXPRESSION_START = re.compile(r"[({]|\$\(|@[({]")
_VERBATIM = re.compile(f"[{SINGLE}]((?:[^{SINGLE}]|[{SINGLE}]{{2}})*+)[{SINGLE}]")
_HERE_START = re.compile(f"@([{SINGLE}{DOUBLE}])[^\\S\\n]*(?=\\n)")
_BARE_TEXT = re.compile(f"[^{_ENDS_WORD}{SINGLE}{DOUBLE}$`]+")
_QUOTED_TEXT = re.compile(f"[^{DOUBLE}$`\\n]+")
_CLOSING_QUOTE = re.compile(f"[{DOUBLE}](?![{DOUBLE}])")
_DOUBLED_QUOTE = re.compile(f"[{DOUBLE}]([{DOUBLE}])")
_ESCAPE = re.compile(r"`(?:u\{([\da-fA-F]{1,5})\}|(.))", re.DOTALL)
_ESCAPED = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))


class ArgumentReader(ABC):
    """A position in a script, and what can be read from there in a command's argument mode."""

    def __init__(self, source: str, pieces: list[Piece]) -> None:
        self.source = source.replace("\r\n", "\n").replace("\r", "\n")
        self.position = 0
        self.pieces = pieces

    @abstractmethod
    def operand(self) -> str:
        """Read a value with its members and indexes, and return its outline."""

    @abstractmethod
    def statements(self, closer: str) -> str:
        """Read up to and past the closing bracket, and return the outline of what is before it."""

    def peek(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.source, self.position)

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        match = self.peek(pattern)
        if match:
            self.position = match.end()
        return match

    def command(self) -> Command:
        if self.take(rf"&|\.(?=[\s$({{{SINGLE}{DOUBLE}])"):
            self.take(BLANK)
        return self.arguments_of(Command(self.word()))

    def arguments_of(self, command: Command) -> Command:
        while self.take(BLANK) and not self.peek(_COMMAND_END):
            if redirect := self.take(REDIRECT):
                if redirect[1]:
                    self.take(BLANK)
                    command.redirects.append(Redirect(self.word(), appends=redirect[1] == ">>"))
            elif rest := self.take(_STOP_PARSING):
                text = re.sub(r"%\w+%", UNKNOWN, rest[1])
                words = [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', text)]
                command.arguments += [Argument((Word((word,)),)) for word in words]
            elif splat := self.take(_SPLAT):
                word = Word((Variable(splat[1].lower()),), is_expression=True)
                command.arguments.append(Argument((word,), is_splat=True))
            elif parameter := self.take(_PARAMETER):
                command.arguments.append(Argument(self._list() if parameter[2] else (), parameter[1]))
            else:
                command.arguments.append(Argument(self._list()))
        return command

    def _list(self) -> tuple[Word, ...]:
        self.take(BLANK)
        self.take(",")
        words = [self.word()]
        while self.take(r"[^\S\n]*,"):
            self.take(GAP)
            words.append(self.word())
        return tuple(words)

    def word(self) -> Word:
        if self.peek(STRING_START):
            start = self.position
            string = self.string()
            if not self.peek(r"\.[^\W\d]|\["):
                return string
            self.position = start
        elif variable := self.peek(VARIABLE):
            # `$dir\name` is text, but `$file.Name` is a member.
            follower = self.source[variable.end() : variable.end() + 2]
            if not _WORD_END.match(follower) and not re.match(r"\.[^\W\d]|\[|::|>", follower):
                return self._bare_word()
        elif not self.peek(_EXPRESSION_START):
            return self._bare_word()
        return Word((Code(self.operand()),), is_expression=True)

    def _bare_word(self) -> Word:
        if self.peek(_WORD_END) or self.peek("<"):
            raise malformed()
        parts: list[Part] = []
        is_bare = True
        while not self.peek(_WORD_END) and not self.peek("`\n"):
            if text := self.take(_BARE_TEXT):
                parts.append(text[0])
            elif self.peek(STRING_START):
                parts += self.string().parts
                is_bare = False
            else:
                parts.append(self._expansion())
        return Word(tuple(parts), is_bare)

    def string(self) -> Word:
        if here := self.take(_HERE_START):
            return self._here_string(here[1] in DOUBLE)
        if verbatim := self.take(_VERBATIM):
            return Word((re.sub(f"[{SINGLE}]([{SINGLE}])", r"\1", verbatim[1]),))
        if not self.take(f"[{DOUBLE}]"):
            raise malformed()
        parts: list[Part] = []
        while not self.take(_CLOSING_QUOTE):
            doubled = self.take(_DOUBLED_QUOTE)
            parts.append(doubled[1] if doubled else self._quoted_part())
        return Word(tuple(parts))

    def _here_string(self, expands: bool) -> Word:
        closing = re.compile(f"\\n[{DOUBLE if expands else SINGLE}]@")
        end = closing.search(self.source, self.position)
        if end is None:
            raise malformed()
        self.position += 1
        parts: list[Part] = [] if expands else [self.source[self.position : end.start()]]
        while expands and self.position < end.start():
            parts.append(self._quoted_part())
        self.position = end.end()
        return Word(tuple(parts))

    def _quoted_part(self) -> Part:
        text = self.take(_QUOTED_TEXT)
        return text[0] if text else self._expansion()

    def _expansion(self) -> Part:
        """An escape, a variable, a `$(…)`, or else one plain character."""
        if escape := self.take(_ESCAPE):
            return chr(int(escape[1], 16)) if escape[1] else _ESCAPED.get(escape[2], escape[2])
        if variable := self.take(VARIABLE):
            return Variable((variable[1] or variable[2]).lower())
        if self.take(r"\$\("):
            return Code(self.statements(")"))
        character = self.take(r"(?s).")
        if character is None:
            raise malformed()
        return character[0]
