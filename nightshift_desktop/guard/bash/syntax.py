"""Parsing with tree-sitter-bash, and mending the places where its grammar differs from bash."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from nightshift_desktop.guard.bash.extglob import disguised
from nightshift_desktop.guard.limits import MAX_COMMAND_LENGTH, MAX_PARSE_S, malformed, too_complex

# The grammar fails on much that may follow a heredoc, so each becomes a `<` from one of these marks.
HEREDOC = "\ue002"
HERESTRING = "\ue003"

_CHUNK_BYTES = 256
_HERE = re.compile(rb"""<<<[ \t]*|<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])+)""")
_REST_OF_LINE = re.compile(rb"""(?:[ \t]#[^\n]*|\\.|'[^']*'|"(?:\\.|[^"\\])*+"|[^\n])*+\n?""", re.DOTALL)
_CHAINS = ("list", "pipeline", "redirected_statement", "negated_command")
_ON_ONE_LINE = ("command", "declaration_command", "unset_command", "redirected_statement", "file_redirect")
_OPERATORS = ("&&", "||", "|", "|&")


@dataclass(frozen=True)
class Heredoc:
    body: str
    expands: bool


@dataclass
class Stage:
    """One command of a pipeline. It has no node if it is only a redirect."""

    node: Node | None
    redirects: list[Node] = field(default_factory=list)


@dataclass
class Pipeline:
    joined_by: str
    stages: list[Stage] = field(default_factory=list)
    negated: bool = False


class TimedParser:
    """Parses with one grammar, within one allowance of time for all that it is given."""

    def __init__(self, language: Language) -> None:
        self._parser = Parser(language)
        self._seconds_left = MAX_PARSE_S

    def tree(self, source: bytes) -> Node:
        # Error recovery can take quadratic time. Ending the input early is the way to stop it.
        deadline = time.thread_time() + self._seconds_left
        parsing = True

        def read(offset: int, _point: object) -> bytes:
            if parsing and time.thread_time() > deadline:
                return b""
            return source[offset : offset + _CHUNK_BYTES]

        tree = self._parser.parse(source if len(source) <= _CHUNK_BYTES else read)
        parsing = False
        self._seconds_left = deadline - time.thread_time()
        if self._seconds_left < 0:
            raise too_complex()
        return tree.root_node


class Syntax:
    """Parses one command, and the scripts nested in it, within one allowance of time."""

    def __init__(self) -> None:
        self.heredocs: dict[str, Heredoc] = {}
        self._parser = TimedParser(_bash())

    def parse(self, script: str) -> Node | None:
        """Parse a script. None if it is not valid bash."""
        if len(script) > MAX_COMMAND_LENGTH:
            raise too_complex()
        root = self._mended(script)
        if root is None and (plainer := disguised(script)) != script:
            root = self._mended(plainer)
        return root

    def _mended(self, script: str) -> Node | None:
        # The grammar joins a line that starts with a backslash to the line before.
        source = re.sub(rb"\n(?=\\\w)", b"\n''", script.encode(errors="replace"))
        # It also takes `time { a; }` for a program with arguments.
        source = re.sub(rb"\btime +(?=[({]|(?:for|while|if) )", b"", source)
        root, position = self._parser.tree(source), 0
        while here := _HERE.search(source, position):
            position = here.start() + 2
            if _is_redirect(root.descendant_for_byte_range(here.start(), position)):
                source = self._without_heredoc(source, here)
                root = self._parser.tree(source)
        while ends := sorted(_missed_line_ends(root, source)):
            source = b";".join(source[start:end] for start, end in pairwise([0, *ends, len(source)]))
            root = self._parser.tree(source)
        return None if root.has_error else root

    def _without_heredoc(self, source: bytes, here: re.Match[bytes]) -> bytes:
        before, after = source[: here.start()], source[here.end() :]
        if here[2] is None:
            return before + f"<{HERESTRING}".encode() + after
        delimiter = re.sub(rb"""['"\\]""", b"", here[2])
        line = _REST_OF_LINE.match(after)
        assert line
        closing = b"^" + (rb"\t*" if here[1] else b"") + re.escape(delimiter) + rb"\r?(?:\n|\Z)"
        body, *rest = re.split(closing, after[line.end() :], maxsplit=1, flags=re.MULTILINE)
        mark = f"{HEREDOC}{len(self.heredocs)}"
        self.heredocs[mark] = Heredoc(body.decode(errors="replace"), expands=delimiter == here[2])
        return before + f"<{mark}".encode() + line[0] + b"".join(rest)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def words_of(nodes: list[Node]) -> list[str]:
    """The source of each word. The grammar cuts some words in two, as in `$a/$b.txt`."""
    words: list[str] = []
    end = -1
    for node in nodes:
        text = text_of(node)
        if node.type == "word" and re.search(r"(?<!\\)\n", text):
            raise malformed()
        if node.start_byte == end or (node.start_byte == end + 2 and _follows_line_continuation(node)):
            words[-1] += text
        else:
            words.append(text)
        end = node.end_byte
    return words


def pipelines_of(statement: Node) -> list[Pipeline]:
    """Regroup a chain as bash does. The grammar hangs the redirect of `a && b > f` on the whole list."""
    pipelines = [Pipeline("")]
    starts_stage = True
    for node in _flattened(statement):
        current = pipelines[-1]
        if node.type in _OPERATORS:
            starts_stage = True
            if node.type in ("&&", "||"):
                pipelines.append(Pipeline(node.type))
        elif node.type == "!":
            current.negated = True
        elif node.type.endswith("_redirect"):
            if starts_stage:
                current.stages.append(Stage(None))
            current.stages[-1].redirects.append(node)
            starts_stage = False
        elif node.type != "comment":
            current.stages.append(Stage(node))
            starts_stage = False
    return pipelines


def _flattened(statement: Node) -> Iterator[Node]:
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type in _CHAINS:
            pending.extend(reversed(node.children))
        else:
            yield node


def _missed_line_ends(root: Node, source: bytes) -> Iterator[int]:
    """Find the line ends that the grammar overlooked.

    After `a | b | c`, the grammar may read the next line as more arguments of `c`.
    """
    pending = [root]
    while pending:
        node = pending.pop()
        if source.find(b"\n", node.start_byte, node.end_byte) < 0:
            continue
        pending.extend(node.children)
        if node.type in _ON_ONE_LINE:
            for left, right in pairwise(child for child in node.children if child.type != "comment"):
                if b"\n" in source[left.end_byte : right.start_byte].replace(b"\\\n", b""):
                    yield left.end_byte


def _follows_line_continuation(node: Node) -> bool:
    parent = node.parent
    if parent is None or node.start_byte - 2 < parent.start_byte:
        return False
    return (parent.text or b"").startswith(b"\\\n", node.start_byte - 2 - parent.start_byte)


def _is_redirect(token: Node | None) -> bool:
    if token is None or token.type not in ("<<", "<<-", "<<<"):
        return False
    return token.parent is None or token.parent.type != "binary_expression"


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())
