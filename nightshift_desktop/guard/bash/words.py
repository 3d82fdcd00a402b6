"""From the source of a shell word to the arguments that a program would get."""

import fnmatch
import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from nightshift_desktop.guard.bash import globs
from nightshift_desktop.guard.bash.syntax import Syntax
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, unescaped
from nightshift_desktop.guard.limits import MAX_COMMAND_LENGTH, WorkLimit, malformed, too_complex
from nightshift_desktop.guard.scope import INHERITED, Scope

_MAX_TRIMMED_LENGTH = 1000
_EXPANSIONS = r"""(?P<escape>\\.)|(?P<variable>\$(?:[A-Za-z_]\w*|[\d@*#?$!-]))|(?P<braced>\$\{)
    |(?P<arithmetic>\$\(\()|(?P<command>\$\()|(?P<backticks>`(?:\\.|[^`\\])*+`)|(?P<quote>")"""
_IN_QUOTES = re.compile(_EXPANSIONS, re.DOTALL | re.VERBOSE)
_BARE = re.compile(
    _EXPANSIONS
    + r"""|(?P<localised>\$(?="))|(?P<single>'[^']*')|(?P<ansi>\$'(?:\\.|[^'\\])*+')|(?P<process>[<>]\()""",
    re.DOTALL | re.VERBOSE,
)
_PARAMETER = re.compile(r"(\w+|[@*])(\[[@*]\])?(:?[-=?]|%%?|##?|//?|)(.*)", re.DOTALL)


@dataclass
class Expander:
    """Expands shell words into a program's arguments."""

    _syntax: Syntax
    _work_limit: WorkLimit
    _substitute: Callable[[Node, Scope], str]
    """Judges the script of a `$(…)`, and returns what it would print."""

    def arguments(self, sources: list[str], scope: Scope) -> list[str]:
        hidden_too = "dotglob" in scope.values("BASHOPTS")
        return [
            match
            for source in sources
            for part in re.findall(r"[^ \t\n]+", self._scanned(source, scope))
            for word in globs.expand_braces(part, self._work_limit)
            for match in globs.expand_glob(_at_home(word, scope), scope.cwd, self._work_limit, hidden_too)
        ]

    def value(self, source: str, scope: Scope) -> str:
        """Expand a word as on the right of an assignment: neither split nor globbed."""
        return globs.revealed(_at_home(self._scanned(source, scope), scope))

    def document(self, body: str, scope: Scope) -> str:
        return globs.revealed(self._scanned(body, scope, is_document=True))

    def _scanned(self, source: str, scope: Scope, is_document: bool = False) -> str:
        pieces: list[str] = []
        position, length, in_quotes = 0, 0, is_document
        while token := (_IN_QUOTES if in_quotes else _BARE).search(source, position):
            plain = source[position : token.start()]
            pieces.append(globs.quoted(plain) if in_quotes else plain)
            if token.lastgroup == "quote" and not is_document:
                piece, position, in_quotes = globs.EMPTY, token.end(), not in_quotes
            else:
                piece, position = self._piece(token, scope, in_quotes)
            pieces.append(piece)
            length += len(piece)
            if length > 2 * MAX_COMMAND_LENGTH:
                raise too_complex()
        return "".join(pieces) + source[position:]

    def _piece(self, token: re.Match[str], scope: Scope, in_quotes: bool) -> tuple[str, int]:
        text, end = token[0], token.end()
        match token.lastgroup:
            case "escape":
                kept = text if in_quotes and text[1] not in '$`"\\' else text[1]
                return "" if text[1] == "\n" else globs.quoted(kept), end
            case "single":
                return globs.EMPTY + globs.quoted(text[1:-1]), end
            case "ansi":
                return globs.EMPTY + globs.quoted(unescaped(text[2:-1])), end
            case "localised":
                return "", end
            case "quote":
                return text, end
            case "variable":
                values = scope.values(text[1:]) if text[1] in "@*" else (scope.value(text[1:]),)
            case _:
                self._work_limit.spend()
                with self._work_limit.nested():
                    values, end = self._compound(token, scope)
        return " ".join(map(globs.quoted if in_quotes else globs.unquoted, values)), end

    def _compound(self, token: re.Match[str], scope: Scope) -> tuple[tuple[str, ...], int]:
        source, start = token.string, token.end()
        if token.lastgroup == "braced":
            end = _after_closing(source, start, "{}")
            return self._parameter(source[start : end - 1], scope), end
        if token.lastgroup == "arithmetic":
            end = _after_closing(source, start - 1, "()")
            self._scanned(source[start : end - 2], scope)
            return ("0",), end
        if token.lastgroup == "backticks":
            script, end = self._syntax.parse(re.sub(r"\\([`$\\])", r"\1", token[0][1:-1])), start
        else:
            script, end = self._script_from(source, start)
        if script is None:
            raise malformed()
        printed = self._substitute(script, scope).rstrip("\n")
        return ("/dev/fd/63" if token.lastgroup == "process" else printed,), end

    def _script_from(self, source: str, start: int) -> tuple[Node | None, int]:
        # Only the parser can tell which parenthesis closes the script.
        end = start
        while end := source.find(")", end) + 1:
            inner = source[start : end - 1]
            if script := self._syntax.parse(f"( {inner if inner.strip() else ':'})"):
                return script, end
        return None, len(source)

    def _parameter(self, body: str, scope: Scope) -> tuple[str, ...]:
        parts = _PARAMETER.fullmatch(body)
        name, every, operator, source = parts.groups("") if parts else ("", "", "", body)
        operand = self._scanned(source, scope)
        value = scope.value(name)
        if not operator:
            return (UNKNOWN,) if source else scope.values(name) if every or name in "@*" else (value,)
        if operator[-1] in "-=":
            is_unset = not value or (name in INHERITED and name not in scope.variables)
            return (globs.revealed(_at_home(operand, scope)) if is_unset else value,)
        return (value if operator[-1] == "?" else _edited(value, operator, operand),)


def _edited(value: str, operator: str, operand: str) -> str:
    if UNKNOWN in value + operand or len(value + operand) > _MAX_TRIMMED_LENGTH:
        return UNKNOWN
    if ANYTHING in value:
        return value if operator[0] == "%" else UNKNOWN
    if operator[0] == "/":
        old, _, new = operand.partition("/")
        if re.search(r"[*?\[]|^[#%]|^$", old) or operand.count("/") > 1:
            return UNKNOWN
        return value.replace(globs.revealed(old), globs.revealed(new), -1 if operator == "//" else 1)
    cuts = range(len(value) + 1)
    for cut in reversed(cuts) if operator in ("%", "##") else cuts:
        kept, removed = (value[:cut], value[cut:]) if operator[0] == "%" else (value[cut:], value[:cut])
        if fnmatch.fnmatchcase(removed, globs.as_pattern(operand)):
            return kept
    return value


def _after_closing(source: str, start: int, pair: str) -> int:
    depth = 1
    for position in range(start, len(source)):
        depth += (source[position] == pair[0]) - (source[position] == pair[1])
        if not depth:
            return position + 1
    raise malformed()


def _at_home(word: str, scope: Scope) -> str:
    tilde = re.match(r"(\w+=)?~([^/]*)", word)
    if not tilde:
        return word
    if variable := {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(tilde[2]):
        home = scope.value(variable)
    else:
        home = os.path.expanduser(f"~{tilde[2]}") if tilde[2].isidentifier() else "~"
    return (tilde[1] or "") + (UNKNOWN if home.startswith("~") else globs.quoted(home)) + word[tilde.end() :]
