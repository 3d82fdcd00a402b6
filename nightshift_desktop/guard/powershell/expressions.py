"""The values of expressions and words. Whatever they would run on the way is judged too."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from tree_sitter import Node

from nightshift_desktop.guard.bash.syntax import text_of
from nightshift_desktop.guard.call import Runner
from nightshift_desktop.guard.effects import UNKNOWN, absolute
from nightshift_desktop.guard.powershell.command_parts import Code, Part, Variable, Word
from nightshift_desktop.guard.powershell.members import call_method, call_static
from nightshift_desktop.guard.powershell.syntax import PowerShellSyntax
from nightshift_desktop.guard.powershell.values import (
    NOT_KNOWN,
    Array,
    Block,
    Output,
    Table,
    Values,
    as_text,
    assigning,
    item_at,
    member_of,
    operated,
    truth_of,
    value_of,
)
from nightshift_desktop.guard.scope import Scope
from nightshift_desktop.guard.windows_paths import portable

_STATEMENTS = ("pipeline", "statement_list")
_LISTS = ("array_literal_expression", "argument_expression_list")
_ADDS_MEMBERS = ("add", "addrange", "insert", "push", "enqueue")


def unwrapped(node: Node) -> Node:
    """The grammar wraps each value in a node for every level of precedence."""
    while node.child_count == 1 and node.children[0].is_named and node.type not in _STATEMENTS:
        node = node.children[0]
    return node


def descendants(node: Node, kind: str) -> list[Node]:
    """The outermost nodes of one type, in order."""
    found = []
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type == kind:
            found.append(current)
        else:
            pending.extend(reversed(current.named_children))
    return found


class Evaluator(ABC):
    """One state of the shell, and the values that expressions have in it."""

    def __init__(self, runner: Runner, scope: Scope) -> None:
        self.runner = runner
        self.scope = scope
        self.forks: list[Scope] = []
        self.first_folder = scope.cwd
        self.aliases: dict[str, str] = {}
        self.syntax = PowerShellSyntax()

    @abstractmethod
    def run(self, node: Node) -> Output: ...

    @abstractmethod
    def script(self, text: str) -> Output: ...

    @abstractmethod
    def block(self, block: Block, item: Values) -> Output: ...

    @abstractmethod
    def for_each(self, items: Values, body: Callable[[str], Output]) -> Output: ...

    def word(self, word: Word) -> Values:
        if word.is_expression:
            return self._part(word.parts[0])
        return (as_text(("".join(as_text(self._part(part)) for part in word.parts),)),)

    def _part(self, part: Part) -> Values:
        if isinstance(part, Variable):
            return value_of(part.name, self.scope)
        return self.run(self.syntax.tree_of(part.outline))() if isinstance(part, Code) else (part,)

    def value(self, node: Node) -> Values:
        self.runner.effects.work_limit.check_time()
        node = unwrapped(node)
        parts = node.named_children
        match node.type:
            case "variable":
                return value_of(self.syntax.piece(node, Variable).name, self.scope)
            case "verbatim_string_characters":
                return self.word(self.syntax.piece(node, Word))
            case "pipeline" | "statement_list":
                return self.run(node)()
            case "parenthesized_expression" | "sub_expression":
                return self.value(parts[0]) if parts else ()
            case "array_expression":
                return Array(self.value(parts[0]) if parts else ())
            case kind if kind in _LISTS:
                return Array(value for part in parts for value in self.value(part))
            case "script_block_expression":
                return (Block(node),)
            case "hash_literal_expression":
                return (self._table(node),)
            case "member_access" | "invokation_expression":
                return self._member(node)
            case "element_access":
                return self._element(self.value(parts[0]), as_text(self.value(parts[1])))
            case "cast_expression":
                return self._cast(self.syntax.piece(parts[0], str), self.value(parts[1]))
        return self._operation(node)

    def _operation(self, node: Node) -> Values:
        children = node.children
        if len(children) == 3:
            left = self.value(children[0])
            return operated(left, text_of(children[1]).strip(), self.value(children[2]))
        operands = [self.value(child) for child in node.named_children]
        operator = children[0].type if children else ""
        if operator in ("-not", "!") and (truth := truth_of(operands[0])) is not None:
            return (str(not truth),)
        return Array(operands[0]) if operator == "," else NOT_KNOWN

    def _table(self, node: Node) -> Table:
        entries = {}
        for entry in descendants(node, "hash_entry"):
            key = as_text(self.value(entry.named_children[0]))
            entries[key.lower()] = self.run(entry.named_children[1])()
        return Table(entries)

    def _element(self, values: Values, index: str) -> Values:
        if len(values) == 1 and isinstance(values[0], Table):
            return member_of(values[0], index.lower())
        # It is one of them, unless it is one letter of a string.
        return values if isinstance(values, Array) or len(values) > 1 else NOT_KNOWN

    def _cast(self, kind: str, values: Values) -> Values:
        if kind in ("io.fileinfo", "io.directoryinfo"):
            return tuple(item_at(absolute(portable(one, self.scope), self.first_folder)) for one in values)
        if kind == "array" or kind.endswith("[]"):
            return Array(values)
        if kind == "void":
            return ()
        return values if kind in ("string", "int", "ordered", "pscustomobject", "hashtable") else NOT_KNOWN

    def _member(self, node: Node) -> Values:
        target, member, *argument_list = node.named_children
        is_plain = unwrapped(member).type == "simple_name"
        name = self.syntax.piece(member, str) if is_plain else as_text(self.value(member)).lower()
        lists = argument_list[0].named_children if argument_list else []
        arguments = [self.value(one) for listed in lists for one in listed.named_children]
        target = unwrapped(target)
        if target.type == "type_literal":
            kind = self.syntax.piece(target, str)
            if argument_list:
                return call_static(self, kind, name, arguments)
            return (name,) if kind == "environmentvariabletarget" else NOT_KNOWN
        targets = self.value(target)
        if not argument_list:
            return tuple(value for one in targets for value in member_of(one, name))
        if name in _ADDS_MEMBERS and target.type == "variable":
            self.assign(target, Array((*targets, UNKNOWN)))
        return call_method(self, targets, name, arguments)

    def assign(self, target: Node, values: Values) -> None:
        target = unwrapped(target)
        if target.type == "cast_expression":
            kind, variable = target.named_children
            self.assign(variable, self._cast(self.syntax.piece(kind, str), values))
        elif target.type == "variable":
            self.scope = assigning(self.syntax.piece(target, Variable).name, values, self.scope)
        elif target.type in _LISTS:
            for part in target.named_children:
                self.assign(part, values)
        else:
            # Once a member or an element is replaced, the whole is no longer known.
            self.value(target)
            for variable in descendants(target, "variable")[:1]:
                self.assign(variable, NOT_KNOWN)
