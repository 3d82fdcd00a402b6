"""Turns a script into an outline that the grammar reads well.

Commands, strings and names are set aside as numbered pieces, and each line break that ends a statement
becomes a semicolon. `if ($a) { rm x }` becomes `if ($v0) {c1}`.
"""

import re
from dataclasses import dataclass, field

from nightshift_desktop.guard.limits import malformed
from nightshift_desktop.guard.powershell.arguments import (
    BLANK,
    DASH,
    GAP,
    REDIRECT,
    STRING_START,
    VARIABLE,
    ArgumentReader,
)
from nightshift_desktop.guard.powershell.command_parts import Argument, Command, Piece, Variable, Word

_NOTHING = "@()"
_NUMBER = re.compile(r"(?i)(0x[\da-f]+|\d+(\.\d+)?(e[+-]?\d+)?|\.\d+)[ld]?([kmgtp]b)?(?![\w\\])")
_EXPRESSION_START = re.compile(f"[$(@\\[{{!,+{DASH}]")
_KEYWORD = re.compile(
    r"(?i)(?::\w+\s+)?(?:(if|elseif|foreach|for|while|until|param)(?=\s*\()|(else|do|try|finally)(?=\s*[{#])"
    r"|(catch|switch)(?=\s*[-{(\[])|(function|filter|class|enum)(?=\s+\w)|(return)(?![\w.\\/-]))"
)
_CONTINUES = re.compile(r"(?i)(else|elseif|catch|finally)(?![\w-])")
_CONTINUES_DO = re.compile(r"(?i)(while|until)(?![\w-])")
_ASSIGNMENT = re.compile(r"(\?\?|[-+*/%])?=")
_OPERATOR = re.compile(f"[{DASH}][A-Za-z]+|\\.\\.|\\?\\?|[{DASH}+*/%!,?:]")
_TYPE = re.compile(r"\[\s*([^\W\d][\w.+`]*)(\[[\w.,\s\[\]]*?\])?\s*\](?!\])")
_ATTRIBUTE = re.compile(r"""\[[\w.]+\((?:'[^']*'|"[^"]*"|[^'"])*?\)\]\s*""")
# The grammar lacks these. What matters is that both sides are evaluated and the result is not known.
_STAND_INS = {"?": "-bxor", ":": "-bxor", "??": "-bxor", "??=": "*="}


@dataclass
class _Outline:
    """The statements within one pair of brackets, as far as they have been read."""

    closer: str
    is_table: bool = False
    is_group: bool = False
    tokens: list[str] = field(default_factory=list)
    at_start: bool = True
    is_complete: bool = False
    keyword: str = ""  # the one that still waits for its block

    def add(self, token: str, at_start: bool = False, is_complete: bool = False) -> None:
        self.tokens.append(token)
        self.at_start = at_start
        self.is_complete = is_complete

    @property
    def last(self) -> str:
        return self.tokens[-1] if self.tokens else ";"

    def end_statement(self) -> None:
        # `for (;;)` needs its empty statements.
        if self.last != ";" or self.is_group:
            self.add(";", at_start=True)


class Scanner(ArgumentReader):
    """Reads one script, and adds its pieces to a list that the scripts of one verdict share."""

    def statements(self, closer: str) -> str:
        return self._read(_Outline(closer)) or _NOTHING

    def _set_aside(self, piece: Piece) -> int:
        self.pieces.append(piece)
        return len(self.pieces) - 1

    def _read(self, outline: _Outline) -> str:
        while self.take(BLANK) and not self.take(re.escape(outline.closer) or r"\Z"):
            if self.take(r"\n"):
                self.take(GAP)
                if outline.is_complete and not outline.is_group and not self.peek(r"\|"):
                    outline.end_statement()
            elif self.take(";"):
                outline.end_statement()
            elif outline.keyword and self.take(r"\{"):
                self._block(outline)
            elif outline.at_start:
                self._start(outline)
            else:
                self._continuation(outline)
        return " ".join(outline.tokens).removesuffix("" if outline.is_group else " ;")

    def _start(self, outline: _Outline) -> None:
        if outline.is_table and outline.last == ";" and (key := self.take(r"\w[\w.-]*")):
            outline.add(f"'{self._set_aside(Word((key[0],)))}'")
        elif outline.last != "|" and (keyword := self.take(_KEYWORD)):
            self._keyword(keyword[keyword.lastindex or 0].lower(), outline)
        elif self.take(_ATTRIBUTE):
            pass
        elif self.peek(_EXPRESSION_START) or self.peek(STRING_START) or self.peek(_NUMBER):
            self._continuation(outline)
        else:
            outline.add(f"c{self._set_aside(self.command())}", is_complete=True)

    def _continuation(self, outline: _Outline) -> None:
        if chain := self.take(r"&&|\|\||\|"):
            outline.add(chain[0], at_start=True)
        elif self.take("&"):
            outline.end_statement()
        elif self.peek(REDIRECT) and outline.is_complete:
            writer = self.arguments_of(Command(Word(("write-output",)), is_written=False))
            outline.add(f"| c{self._set_aside(writer)}", is_complete=True)
        elif assignment := self.take(_ASSIGNMENT):
            outline.add(_STAND_INS.get(assignment[0], assignment[0]), at_start=True)
        elif self.take(r"(?i)in\b"):
            outline.add("in", at_start=True)
        elif step := self.take(r"\+\+|--"):
            outline.add(step[0], is_complete=outline.is_complete)
        elif operator := self.take(_OPERATOR):
            text = re.sub(f"[{DASH}]", "-", operator[0]).lower()
            outline.add(_STAND_INS.get(text, text))
        elif not self.take(_ATTRIBUTE):
            operand = self.operand()
            is_cast = re.fullmatch(r"\[t\d+\]", operand) and outline.last not in ("-is", "-isnot", "-as")
            outline.add(operand, is_complete=not outline.keyword and not (is_cast and self.peek(r"\s*[$\[]")))

    def _keyword(self, keyword: str, outline: _Outline) -> None:
        self.take(BLANK)
        if keyword == "return":
            if self.peek(r"[\n;)}]|\Z"):
                outline.add(_NOTHING, is_complete=True)
        elif keyword == "param" or (keyword in ("while", "until") and outline.keyword == "done"):
            self.take(GAP)
            outline.add(f"{keyword} {self.operand()}")
            outline.keyword = ""
            outline.end_statement()
        elif keyword in ("switch", "class", "enum"):
            command = self._switch() if keyword == "switch" else self._type_definition(keyword)
            outline.add(f"c{self._set_aside(command)}")
            outline.end_statement()
        elif keyword in ("function", "filter"):
            name = self.take(r"(?:\w+:)?([^\s({]+)")
            outline.add(f"function f{self._set_aside(name[1].lower() if name else '')}")
            outline.keyword = keyword
        else:
            outline.add(keyword)
            outline.keyword = keyword

    def _block(self, outline: _Outline) -> None:
        outline.add("{" + self.statements("}") + "}", at_start=True)
        self.take(GAP)
        is_do = outline.keyword == "do"
        outline.keyword = "done" if is_do else ""
        if not self.peek(_CONTINUES_DO if is_do else _CONTINUES):
            outline.end_statement()

    def _switch(self) -> Command:
        """Read a switch as a command whose arguments are its subject, conditions and blocks."""
        command = Command(Word(("switch",)), is_written=False)
        while self.take(GAP) and not self.take(r"\{"):
            if not self.take(r"-\w+"):
                command.arguments.append(Argument((self.word(),)))
        while self.take(GAP) and not self.take(r"\}"):
            if not self.take(";"):
                command.arguments.append(Argument((self.word(),)))
        return command

    def _type_definition(self, keyword: str) -> Command:
        """Skip a type's definition, and count it as a command that the guard cannot see into."""
        depth = 0
        while self.take(GAP):
            if self.peek(STRING_START):
                self.string()
                continue
            character = self.take(r"(?s).")
            if character is None:
                break
            depth += (character[0] == "{") - (character[0] == "}")
            if character[0] == "}" and not depth:
                return Command(Word((keyword,)), is_written=False)
        raise malformed()

    def operand(self) -> str:
        outline = self._primary()
        while True:
            if member := self.take(r"\??(\.|::)\s*([^\W\d]\w*)"):
                outline += f"{member[1]}m{self._set_aside(member[2].lower())}"
                if self.take(r"\("):
                    outline += self._group(")")
                elif self.peek(r"\{"):
                    outline += f"({self._primary()})"
            elif computed := self.take(r"""(\.|::)(?=[$('"])"""):
                outline += computed[1] + self._primary()
            elif not re.fullmatch(r"\[t\d+\]", outline) and self.take(r"\??\["):
                outline += self._group("]")
            else:
                return outline

    def _group(self, closer: str) -> str:
        opener = "(" if closer == ")" else "["
        return opener + self._read(_Outline(closer, is_group=True)) + closer

    def _primary(self) -> str:
        if self.peek(STRING_START):
            return f"'{self._set_aside(self.string())}'"
        if variable := self.take(VARIABLE):
            return f"$v{self._set_aside(Variable((variable[1] or variable[2]).lower()))}"
        if number := self.take(_NUMBER):
            return f"'{self._set_aside(Word((number[0],)))}'"
        if named := self.take(_TYPE):
            name = named[1].lower().removeprefix("system.") + ("[]" if named[2] else "")
            return f"[t{self._set_aside(name)}]"
        if opener := self.take(r"[$@]\("):
            return opener[0] + self.statements(")") + ")"
        if self.take(r"@\{"):
            return "@{" + self._read(_Outline("}", is_table=True)) + "}"
        if self.take(r"\{"):
            return "{" + self.statements("}") + "}"
        if self.take(r"\("):
            return self._group(")")
        raise malformed()
