"""Follows the statements of a script on every branch."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from tree_sitter import Node

from nightshift_desktop.guard.bash.syntax import text_of
from nightshift_desktop.guard.call import Runner, Stream
from nightshift_desktop.guard.effects import UNKNOWN
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES
from nightshift_desktop.guard.powershell.command_parts import Command
from nightshift_desktop.guard.powershell.commands import run_command
from nightshift_desktop.guard.powershell.expressions import Evaluator, descendants
from nightshift_desktop.guard.powershell.values import (
    Block,
    Output,
    Values,
    assigning,
    at_most,
    is_known,
    item_at,
    operated,
    value_of,
)
from nightshift_desktop.guard.scope import Scope, common_to, distinct
from nightshift_desktop.guard.windows_paths import with_windows_variables

_FEW_ITEMS = 20
_LOOPS = ("while_statement", "do_statement", "for_statement")
_NOT_RUN = ("param_block", "function_parameter_declaration", "function_name", "empty_statement")


def follow_powershell(runner: Runner, script: str, scope: Scope) -> Stream:
    """Collect a script's effects in the runner's, and return what it would print."""
    output = PowerShell(runner, with_windows_variables(scope)).script(script)
    return lambda: "\n".join(output())


def _joined(outputs: list[Output]) -> Output:
    if len(outputs) == 1:
        return outputs[0]
    return lambda: tuple(value for output in outputs for value in output())


class PowerShell(Evaluator):
    """One PowerShell process."""

    def __init__(self, runner: Runner, scope: Scope) -> None:
        super().__init__(runner, scope)
        self._functions: dict[str, Node] = {}

    def script(self, text: str) -> Output:
        return self.run(self.syntax.parse(text))

    def block(self, block: Block, item: Values) -> Output:
        outer = value_of("_", self.scope)
        self.scope = assigning("_", item, self.scope)
        output = self._sequence(block.node.named_children)
        self.scope = assigning("_", outer, self.scope)
        return output

    def for_each(self, items: Values, body: Callable[[str], Output]) -> Output:
        # With nothing to go over now, the body is judged all the same: there may be something by then.
        items = at_most(items, MAX_LOOP_VALUES) or (item_at(f"{self.scope.cwd}/(nothing)"),)
        if len(items) > _FEW_ITEMS and self._changes_nothing(body):
            # Most loops over many files only read them. Their output is worked out if it is needed.
            return self._later(lambda: _joined([body(item) for item in items])())
        outputs = []
        for item in items:
            outputs.append(body(item) if is_known(item) else self._repeat(partial(body, item)))
        return _joined(outputs)

    def _changes_nothing(self, body: Callable[[str], Output]) -> bool:
        effects = self.runner.effects
        lists: tuple[list[Any], ...] = (effects.touches, effects.ended, effects.irreversible)
        lengths = [len(one) for one in lists]
        before = self.scope
        self._repeat(partial(body, UNKNOWN))
        if lengths == [len(one) for one in lists]:
            return True
        for one, length in zip(lists, lengths, strict=True):
            del one[length:]
        self.scope = before
        return False

    def _later(self, output: Output) -> Output:
        """An output that is worked out in the state of now, whenever it is read."""
        scope = self.scope

        @cache
        def values() -> Values:
            current = self.scope
            forks = self.forks
            self.scope = scope
            self.forks = []
            try:
                return output()
            finally:
                self.scope = current
                self.forks = forks

        return values

    def run(self, node: Node) -> Output:
        match node.type:
            case "pipeline":
                return self._chain(node)
            case "statement_list":
                with self.runner.effects.work_limit.nested():
                    return self._sequence(node.named_children)
            case "if_statement" | "try_statement":
                return self._branches(node)
            case "foreach_statement":
                return self._foreach(node)
            case kind if kind in _LOOPS:
                return self._loop(node)
            case "function_statement":
                name = self.syntax.piece(descendants(node, "function_name")[0], str)
                self._functions[name] = node
                return tuple
            case kind if kind in _NOT_RUN:
                return tuple
        return self._sequence(node.named_children)

    def _sequence(self, statements: list[Node]) -> Output:
        outer_forks = self.forks
        scopes = [self.scope]
        outputs = []
        for statement in statements:
            if statement.type in _NOT_RUN:
                continue
            ends = []
            for scope in scopes:
                self.scope = scope
                self.forks = []
                outputs.append(self.run(statement))
                ends += [self.scope, *self.forks]
            scopes = distinct(ends)
        self.scope = scopes[0]
        self.forks = outer_forks + scopes[1:]
        return _joined(outputs)

    def _chain(self, pipeline: Node) -> Output:
        outputs = []
        operator = ""
        for part in pipeline.named_children:
            if part.type == "assignment_expression":
                self._assignment(part)
            elif part.type == "pipeline_chain_tail":
                operator = text_of(part).strip()
            else:
                before = self.scope
                # What follows `||` runs where the command before it failed.
                if operator == "||" and self.forks:
                    self.scope = self.forks.pop()
                outputs.append(self._pipeline(part))
                if operator:
                    self.forks.append(before)
        return _joined(outputs)

    def _pipeline(self, chain: Node) -> Output:
        output: Output | None = None
        for stage in chain.named_children:
            if stage.type == "command":
                command = self.syntax.piece(stage, Command)
                output = self._later(run_command(self, command, output, self._functions))
            else:
                output = partial(_same, self.value(stage))
        return output or tuple

    def _assignment(self, node: Node) -> None:
        target, operator, source = node.named_children[:3]
        values = self.run(source)()
        if text_of(operator).strip() != "=":
            values = operated(self.value(target), text_of(operator).strip()[0], values)
        self.assign(target, values)

    def _branches(self, statement: Node) -> Output:
        """Follows a statement that has several blocks.

        Each block may run or not. What `try` has begun, `catch` and `finally` may find half done.
        """
        outputs = []
        ends = []
        pending = list(reversed(statement.named_children))
        while pending:
            part = pending.pop()
            if part.type == "pipeline":
                self.run(part)
            elif part.type != "statement_block":
                pending.extend(reversed(part.named_children) if "clause" in part.type else ())
            elif part.parent and part.parent.type in ("try_statement", "finally_clause", "else_clause"):
                outputs.append(self.run(part))
            else:
                before = self.scope
                outputs.append(self.run(part))
                ends.append(self.scope)
                self.scope = before
        self.forks += ends
        return _joined(outputs)

    def _foreach(self, loop: Node) -> Output:
        variable, source, block = loop.named_children[-3:]

        def body(item: str) -> Output:
            self.assign(variable, (item,))
            return self.run(block)

        return self.for_each(self.run(source)(), body)

    def _loop(self, loop: Node) -> Output:
        parts = loop.named_children
        self._sequence([part for part in parts if part.type == "for_initializer"])
        return self._repeat(lambda: self._sequence([one for one in parts if one.type != "for_initializer"]))

    def _repeat(self, body: Callable[[], Output]) -> Output:
        """Follow a loop's body until its state is stable. What a round changes is unknown in the next."""
        outer_forks = self.forks
        while True:
            before = self.scope
            self.forks = []
            output = body()
            self.scope = common_to([before, self.scope, *self.forks])
            if self.scope == before:
                self.forks = outer_forks
                return output


def _same(values: Values) -> Values:
    return values
