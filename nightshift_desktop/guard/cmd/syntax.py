"""Reads the command lines of Windows' cmd. Words keep their quotes and variables."""

import re
from dataclasses import dataclass, field

from nightshift_desktop.guard.limits import MAX_COMMAND_LENGTH, malformed, too_complex

_BLANK = re.compile(r"(?:[^\S\n]|\^\n)*")
_JOINER = re.compile(r"&&|\|\||[&|]")
_REDIRECT = re.compile(r"\d?[<>]&\d|\d?(>>|>|<)")
_COMMENT = re.compile(r"(?i)(rem\b|:)[^\n]*")
_WORD = r'(?:"[^"\n]*"?|\^.|[^\s"&|<>{}])+'
_OPERAND = r'(?:"[^"\n]*"|[^\s"=])+'
_IF = re.compile(
    rf"(?i)if\s+(?:/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+{_OPERAND}"
    rf"|{_OPERAND}(?:\s*==\s*|\s+(?:equ|neq|lss|leq|gtr|geq)\s+){_OPERAND})\s+"
)
_FOR = re.compile(
    r'(?i)for\s+(?:(/[dlrf])\s+(?:/[dr]\s+)?("[^"]*"\s+|[^\s%]\S*\s+|%\w+%\S*\s+)?)?%%?(\w)\s+in\s*'
    r'\(((?:"[^"]*"|[^")])*)\)\s*do\s*'
)


@dataclass
class Simple:
    """A command and its arguments."""

    words: list[str] = field(default_factory=list)


@dataclass
class Group:
    """Commands in brackets, the branches of an `if`, or the body of a `for` with its variable."""

    branches: list[list["Statement"]]
    is_conditional: bool = False
    variable: str = ""
    items: list[str] = field(default_factory=list)
    option: str = ""
    stays_below: bool = False  # whether a search by `for` finds only what is below the working folder


@dataclass
class Statement:
    """A command or group, the operator before it, and the files that it writes or appends to."""

    joined_by: str
    body: Simple | Group
    redirects: list[tuple[str, bool]] = field(default_factory=list)


def parse_cmd(script: str) -> list[list[Statement]]:
    """The statements of each line."""
    if len(script) > MAX_COMMAND_LENGTH:
        raise too_complex()
    reader = _Reader(script.replace("\r\n", "\n"))
    lines = [reader.chain(in_brackets=False)]
    while not reader.take(r"\Z"):
        if not reader.take(r"\n"):
            raise malformed()
        lines.append(reader.chain(in_brackets=False))
    return lines


class _Reader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._position = 0

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        blank = _BLANK.match(self._source, self._position)
        match = re.compile(pattern).match(self._source, blank.end() if blank else self._position)
        if match:
            self._position = match.end()
        return match

    def chain(self, in_brackets: bool) -> list[Statement]:
        statements = [self._statement("", in_brackets)]
        while joiner := self.take(_JOINER):
            statements.append(self._statement(joiner[0], in_brackets))
        return statements

    def _statement(self, joined_by: str, in_brackets: bool) -> Statement:
        self.take("@+")
        simple = Simple()
        if self.take(_COMMENT):
            return Statement(joined_by, simple)
        statement = Statement(joined_by, self._group(in_brackets) or simple)
        word_pattern = _WORD.format(")" if in_brackets else "")
        while True:
            if redirect := self.take(_REDIRECT):
                target = self.take(word_pattern) if redirect[1] else None
                if target and redirect[1] != "<":
                    statement.redirects.append((_unescaped(target[0]), redirect[1] == ">>"))
            elif statement.body is simple and (word := self.take(word_pattern)):
                simple.words.append(_unescaped(word[0]))
            else:
                return statement

    def _group(self, in_brackets: bool) -> Group | None:
        if self.take(r"\("):
            statements = self.chain(in_brackets=True)
            while self.take(r"\n"):
                statements += self.chain(in_brackets=True)
            if not self.take(r"\)"):
                raise malformed()
            return Group([statements])
        if self.take(_IF):
            branches = [self.chain(in_brackets)]
            if self.take(r"(?i)else\b"):
                branches.append(self.chain(in_brackets))
            return Group(branches, is_conditional=True)
        if loop := self.take(_FOR):
            option = (loop[1] or "").lower()
            items = re.findall(r'"[^"]*"|[^\s,;]+', loop[4])
            body = self.chain(in_brackets)
            if option == "/f" and (command := re.fullmatch(r"\s*['`](.*)['`]\s*", loop[4])):
                body = [one for line in parse_cmd(_unescaped(command[1])) for one in line] + body
            stays_below = not re.search(r"\.\.|[:%]|(^|\s)\"?[\\/]", f"{loop[2] or ''} {loop[4]}")
            return Group([body], variable=loop[3], items=items, option=option, stays_below=stays_below)
        if self.take(r"(?i)(if|for)\s"):
            raise malformed()
        return None


def _unescaped(word: str) -> str:
    return re.sub(r'("[^"]*"?)|\^(.)', lambda match: match[1] or match[2], word)
