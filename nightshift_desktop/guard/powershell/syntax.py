"""Parsing with tree-sitter-powershell, which is loaded at the first PowerShell command."""

from functools import cache
from typing import TypeVar

from tree_sitter import Language, Node

from nightshift_desktop.guard.bash.syntax import TimedParser, text_of
from nightshift_desktop.guard.limits import MAX_COMMAND_LENGTH, Unreadable, malformed, too_complex
from nightshift_desktop.guard.powershell.command_parts import Piece
from nightshift_desktop.guard.powershell.scanner import Scanner
from nightshift_desktop.text.language import tr

_Kind = TypeVar("_Kind", bound=Piece)


class PowerShellSyntax:
    """Parses one command, and the scripts nested in it, within one allowance of time."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self._parser = TimedParser(grammar())
        self._trees: dict[str, Node] = {}

    def parse(self, script: str) -> Node:
        if len(script) > MAX_COMMAND_LENGTH:
            raise too_complex()
        return self.tree_of(Scanner(script.removeprefix("\ufeff"), self.pieces).statements(""))

    def tree_of(self, outline: str) -> Node:
        if outline not in self._trees:
            self._trees[outline] = self._parser.tree(f"{outline}\n".encode())
        if self._trees[outline].has_error:
            raise malformed()
        return self._trees[outline]

    def piece(self, node: Node, kind: type[_Kind]) -> _Kind:
        """What a placeholder in the outline, such as `c3` or `$v4`, stands for."""
        piece = self.pieces[int(text_of(node).strip("cfmtv$'[] "))]
        if not isinstance(piece, kind):
            raise malformed()
        return piece


@cache
def grammar() -> Language:
    try:
        import tree_sitter_powershell
    except ImportError:
        message = tr(
            "The guard cannot read PowerShell, because tree-sitter-powershell does not load. "
            "Its commands are refused until you install Nightshift again."
        )
        raise Unreadable(message) from None
    return Language(tree_sitter_powershell.language())
