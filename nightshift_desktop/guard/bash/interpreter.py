"""Follows a script as bash would run it, on every branch, and collects its effects. Nothing is run."""

import re
from collections.abc import Mapping
from dataclasses import replace

from tree_sitter import Node

from nightshift_desktop.guard.bash.builtins import BUILTINS, Outcome, after_function, either_way
from nightshift_desktop.guard.bash.syntax import (
    HERESTRING,
    Pipeline,
    Stage,
    Syntax,
    pipelines_of,
    text_of,
    words_of,
)
from nightshift_desktop.guard.bash.words import Expander
from nightshift_desktop.guard.call import Call, FileText, Interpreter, Stream, parsed, unknown_text
from nightshift_desktop.guard.effects import FOUND_MARK, UNKNOWN, Change, Effects, absolute
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES, malformed
from nightshift_desktop.guard.rules import apply_rule, program_name
from nightshift_desktop.guard.scope import Scope, common_to, distinct

_SEQUENCES = ("program", "compound_statement", "do_group", "subshell")
_BRANCHES = ("if_statement", "elif_clause", "else_clause", "case_statement", "case_item")
_STATEMENTS = re.compile(
    r"command|list|pipeline|subshell|do_group|function_definition|variable_assignments?|case_item"
    r"|\w+_(statement|command|clause)"
)
_READS_LINES = re.compile(
    r"""(?:IFS=\S* +)?read(?: +-r| +-r?d *\S+)* +(\w+)(?: *\|\| *\[\[? -n "?\$\1"? \]\]?)?"""
)


class Bash:
    """One bash process. It also starts the programs that PowerShell and cmd call."""

    def __init__(self, effects: Effects, other_shells: Mapping[str, Interpreter]) -> None:
        self.effects = effects
        self._other_shells = other_shells
        self._work_limit = effects.work_limit
        self._syntax = Syntax()
        self._expander = Expander(self._syntax, self._work_limit, self._printed)
        self._functions: dict[str, Node] = {}
        self._traps: list[tuple[str, Scope]] = []

    def script(self, text: str, scope: Scope, stdin: Stream) -> Stream:
        outer_traps, self._traps = self._traps, []
        outcome = self._evaluate(text, scope, stdin)
        traps, self._traps = self._traps, outer_traps
        for trap, when_set in traps:
            for final in outcome.scopes or [when_set]:
                with self._work_limit.nested():
                    self.script(trap, final, unknown_text)
        return outcome.output

    def script_in(self, shell: str, text: str, scope: Scope) -> Stream:
        return self._other_shells[shell](self, text, scope)

    def program(self, words: list[str], scope: Scope, stdin: Stream) -> Stream:
        self._work_limit.spend(1 + len(words) // 10)
        call = Call(program_name(words[0]), words[1:], scope, stdin, self)
        self.effects.commands.append(" ".join((call.name, *call.words)))
        with self._work_limit.nested():
            apply_rule(call, words[0])
        return call.output

    def _evaluate(self, text: str, scope: Scope, stdin: Stream) -> Outcome:
        root = self._syntax.parse(text)
        if root is None:
            raise malformed()
        return self._node(root, scope, stdin)

    def _printed(self, script: Node, scope: Scope) -> str:
        return self._sequence(script.children, [scope], unknown_text).output()

    def _sequence(self, nodes: list[Node], scopes: list[Scope], stdin: Stream) -> Outcome:
        outcome, outputs = either_way(scopes), []
        before = scopes
        for node in nodes:
            if node.type == "&":
                outcome = either_way(before)
            elif node.is_named and node.type != "comment":
                before = outcome.scopes
                outcome = self._chain(node, before, scopes, stdin)
                outputs.append(outcome.output)
        return replace(outcome, output=outputs[0] if len(outputs) == 1 else unknown_text)

    def _chain(self, statement: Node, scopes: list[Scope], fallback: list[Scope], stdin: Stream) -> Outcome:
        passed, failed, outputs = scopes, list[Scope](), []
        for pipeline in pipelines_of(statement):
            if pipeline.joined_by == "||":
                entering, failed = failed, []
            else:
                entering, passed = passed, []
            # What seems unreachable is judged all the same, but leaves no state behind.
            for scope in entering or scopes or fallback:
                outcome = self._pipeline(pipeline, scope, stdin)
                outputs.append(outcome.output)
                if entering:
                    passed, failed = distinct(passed + outcome.passed), distinct(failed + outcome.failed)
        return Outcome(passed, failed, outputs[0] if len(outputs) == 1 else unknown_text)

    def _pipeline(self, pipeline: Pipeline, scope: Scope, stdin: Stream) -> Outcome:
        outcome = either_way([scope], stdin)
        for stage in pipeline.stages:
            outcome = self._stage(stage, scope, outcome.output)
        if len(pipeline.stages) > 1:
            return either_way([scope], outcome.output)
        return Outcome(outcome.failed, outcome.passed) if pipeline.negated else outcome

    def _stage(self, stage: Stage, scope: Scope, stdin: Stream) -> Outcome:
        self._work_limit.spend()
        node = stage.node
        if node is None or node.type == "command":
            return self._simple_command(node.children if node else [], stage.redirects, scope, stdin)
        for redirect in stage.redirects:
            stdin = self._redirect(redirect, scope, Change.SAVE) or stdin
        return self._node(node, scope, stdin)

    def _simple_command(
        self, parts: list[Node], redirects: list[Node], scope: Scope, stdin: Stream
    ) -> Outcome:
        redirects = [part for part in parts if part.type.endswith("_redirect")] + redirects
        assignments = [part for part in parts if part.type == "variable_assignment"]
        sources = words_of([part for part in parts if not part.type.endswith(("_redirect", "_assignment"))])
        # The grammar takes the arguments after a redirect for more of its destinations.
        sources += [source for redirect in redirects for source in _destinations(redirect)[1:]]
        words = self._expander.arguments(sources, scope)
        prints_nothing = words in ([], [":"], ["true"], ["cat", "/dev/null"])
        for redirect in redirects:
            stdin = self._redirect(redirect, scope, Change.WIPE if prints_nothing else Change.SAVE) or stdin
        environment = scope
        for assignment in assignments:
            environment = self._assign(assignment, environment).exporting(_name_in(assignment))
        while len(words) > 1 and words[0] in ("builtin", "command", "time") and words[1] in BUILTINS:
            words = words[1:]
        if not words:
            # `$(< file)` prints the file.
            return either_way([environment], stdin if redirects else unknown_text)
        name, *arguments = words
        if name in self._functions:
            body = self._functions[name]
            has_locals = bool(assignments or re.search(r"\b(local|declare|typeset)\b", text_of(body)))
            ends = self._node(body, environment.with_arguments(arguments), stdin).scopes
            return either_way([after_function(scope, end, has_locals) for end in ends])
        if name == "eval":
            return self._evaluate(" ".join(arguments), environment, stdin)
        if name == "trap":
            self._traps.extend(
                (script, scope) for script in parsed(arguments).operands[:-1][:1] if script != "-"
            )
            return either_way([scope])
        if name in BUILTINS:
            self.effects.commands.append(" ".join(words))
            return BUILTINS[name](Call(name, arguments, scope, stdin, self))
        return either_way([scope], self.program(words, environment, stdin))

    def _redirect(self, redirect: Node, scope: Scope, overwrite: Change) -> Stream | None:
        """Record what it writes to; or, if it replaces standard input, return that."""
        if redirect.type != "file_redirect":
            raise malformed()
        operator = next(child.type for child in redirect.children if not child.is_named)
        source = "".join(_destinations(redirect)[:1])
        if heredoc := self._syntax.heredocs.get(source):
            text = self._expander.document(heredoc.body, scope) if heredoc.expands else heredoc.body
            return lambda: text
        if source.startswith(HERESTRING):
            line = self._expander.value(source[1:], scope)
            return lambda: line
        if source.startswith("<(") and operator == "<":
            printed = self._expander.value(f"${source[1:]}", scope)
            return lambda: printed
        targets = self._expander.arguments([source], scope)
        if operator.startswith("<"):
            return FileText(absolute(targets[0], scope.cwd), self.effects) if targets else unknown_text
        for target in targets:
            if not (operator == ">&" and re.fullmatch(r"\d*-?", target)):
                self.effects.touch(Change.ALTER if ">>" in operator else overwrite, target, scope.cwd)
        return None

    def _assign(self, assignment: Node, scope: Scope) -> Scope:
        target, _, source = text_of(assignment).partition("=")
        name = _name_in(assignment)
        value = assignment.child_by_field_name("value")
        if value and value.type == "array":
            items = words_of([item for item in value.children[1:-1] if item.type != "comment"])
            values = self._expander.arguments(items, scope)
            earlier = scope.values(name) if target != name else ()
            return scope.assigning(name, *earlier, *values)
        text = self._expander.value(source, scope)
        if "[" in target:
            return scope.assigning(name, UNKNOWN)
        return scope.assigning(name, scope.value(name) + text if target.endswith("+") else text)

    def _node(self, node: Node, scope: Scope, stdin: Stream) -> Outcome:
        if node.type == "variable_assignment":
            return Outcome([self._assign(node, scope)], [])
        with self._work_limit.nested():
            if node.type in _SEQUENCES and node.children[:1] and node.children[0].type != "((":
                outcome = self._sequence(node.children, [scope], stdin)
                return either_way([scope], outcome.output) if node.type == "subshell" else outcome
            if node.type in _BRANCHES:
                return either_way(self._branches(node, scope, stdin))
            if node.type == "for_statement":
                return either_way(self._for(node, scope, stdin))
            if node.type in ("while_statement", "c_style_for_statement"):
                return either_way(self._while(node, scope, stdin))
            if node.type == "function_definition" and (body := node.child_by_field_name("body")):
                self._functions[text_of(node.child_by_field_name("name"))] = body
                for redirect in node.children_by_field_name("redirect"):
                    self._redirect(redirect, scope, Change.SAVE)
                return either_way([scope])
            return either_way([self._expression(node, scope)])

    def _expression(self, node: Node, scope: Scope) -> Scope:
        """Follow the assignments and substitutions in a declaration, a test or arithmetic."""
        if node.children and node.children[0].type == "export":
            scope = scope.exporting(*map(_name_in, node.named_children))
        pending = [node]
        while pending:
            self._work_limit.spend()
            part = pending.pop()
            if part.type == "variable_assignment":
                scope = self._assign(part, scope)
            elif part.type in ("command_substitution", "process_substitution", "expansion"):
                self._expander.value(text_of(part), scope)
            elif part.type == "variable_name" and node.type == "unset_command":
                scope = scope.assigning(text_of(part), UNKNOWN)
            elif part.type == "file_redirect":
                self._redirect(part, scope, Change.SAVE)
            else:
                pending.extend(reversed(part.children))
        return scope

    def _branches(self, node: Node, scope: Scope, stdin: Stream) -> list[Scope]:
        """Every state at the end of a branch, and the state in which none was taken."""
        current, skipping, ended = [scope], [scope], list[Scope]()
        for child in node.children:
            if child.type == "then":
                skipping = current
            elif child.type in _BRANCHES and child.type.endswith(("_clause", "_item")):
                ended += [end for one in skipping for end in self._node(child, one, stdin).scopes]
            elif _STATEMENTS.fullmatch(child.type):
                current = self._chain(child, current, [scope], stdin).scopes
            elif child.is_named:
                self._expression(child, scope)
        always_taken = any(one.type in ("else", "else_clause") for one in node.children)
        return distinct(current + ended + ([] if always_taken or node.type == "elif_clause" else skipping))

    def _for(self, loop: Node, scope: Scope, stdin: Stream) -> list[Scope]:
        name = text_of(loop.child_by_field_name("variable"))
        sources = words_of(loop.children_by_field_name("value")) or ['"$@"']
        values = self._expander.arguments(sources, scope)
        body = loop.children_by_field_name("body")
        is_unknown = any(UNKNOWN in value and FOUND_MARK not in value for value in values)
        if is_unknown or not 0 < len(values) <= MAX_LOOP_VALUES:
            return self._repeat(body, [scope.assigning(name, UNKNOWN)], stdin)
        scopes = [scope]
        for value in values:
            entering = distinct([one.assigning(name, value) for one in scopes])
            scopes = self._sequence(body, entering, stdin).scopes or entering
        return scopes

    def _while(self, loop: Node, scope: Scope, stdin: Stream) -> list[Scope]:
        body = loop.children_by_field_name("body")
        if loop.type == "c_style_for_statement":
            for counter in loop.children_by_field_name("initializer"):
                scope = scope.assigning(_name_in(counter), "0")
        condition = loop.children_by_field_name("condition")
        reading = _READS_LINES.fullmatch(text_of(next(iter(condition), None)))
        lines = stdin().replace("\0", "\n").splitlines() if reading else []
        if reading and len(condition) <= 2 and len(lines) <= MAX_LOOP_VALUES:
            starts = [scope.assigning(reading[1], line) for line in lines or [UNKNOWN]]
            ends = [end for start in starts for end in self._repeat(body, [start], unknown_text)]
            return [common_to([scope, *ends])]
        return self._repeat(condition + body, [scope], stdin)

    def _repeat(self, body: list[Node], scopes: list[Scope], stdin: Stream) -> list[Scope]:
        """Follow a loop's body until its state is stable. What a round changes is unknown in the next."""
        while True:
            ends = self._sequence(body, scopes, stdin).scopes
            widened = [common_to(scopes + ends)]
            if widened == scopes:
                return scopes
            scopes = widened


def _name_in(assignment: Node) -> str:
    return re.split(r"\W", text_of(assignment), maxsplit=1)[0]


def _destinations(redirect: Node) -> list[str]:
    return words_of(redirect.children_by_field_name("destination"))
