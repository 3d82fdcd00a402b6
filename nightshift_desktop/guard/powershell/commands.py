"""Runs one command: a function, a cmdlet, or a program under the rules that bash's programs have."""

import re
from dataclasses import replace

from tree_sitter import Node

from nightshift_desktop.guard.bash import globs
from nightshift_desktop.guard.call import unknown_text
from nightshift_desktop.guard.effects import UNKNOWN, Change
from nightshift_desktop.guard.limits import MAX_MATCHES
from nightshift_desktop.guard.powershell.cmdlets import CMDLETS, cmdlet_named, files
from nightshift_desktop.guard.powershell.command_parts import Argument, Command, Variable
from nightshift_desktop.guard.powershell.expressions import Evaluator, descendants
from nightshift_desktop.guard.powershell.invocation import Cmdlet, Given, Invocation
from nightshift_desktop.guard.powershell.values import (
    NOT_KNOWN,
    Array,
    Block,
    Output,
    Table,
    as_text,
    assigning,
    at_most,
)
from nightshift_desktop.guard.scope import common_to
from nightshift_desktop.guard.windows_paths import program_line

_RUN_THEIR_OWN_BLOCKS = {CMDLETS[name] for name in ("%", "?", "switch", "invoke-command")}
_SETS_A_VARIABLE = ("outvariable", "errorvariable", "pipelinevariable", "variable")


def run_command(
    session: Evaluator, command: Command, piped: Output | None, functions: dict[str, Node]
) -> Output:
    session.runner.effects.work_limit.spend(1 + len(command.arguments) // 10)
    callee = session.word(command.name)
    arguments = [given for argument in command.arguments for given in _evaluated(session, argument)]
    for redirect in command.redirects:
        writer = Invocation(">", session)
        paths = [path for target in session.word(redirect.target) for path in writer.matches(target)]
        writer.touch(Change.ALTER if redirect.appends else Change.SAVE, paths)
    if len(callee) == 1 and isinstance(callee[0], Block):
        return _function(session, callee[0].node, arguments)
    written = session.aliases.get(as_text(callee).lower(), as_text(callee)) or UNKNOWN
    # `cd..` and `cd\` are built in, and a module's name may come before a cmdlet's.
    if shortcut := re.fullmatch(r"(?i)cd(\.\.|\\|~)", written):
        written = "cd"
        arguments = [Given((shortcut[1],))]
    name = re.sub(r"^microsoft\.[\w.]+\\", "", written.lower())
    words = _words(arguments)
    if command.is_written:
        session.runner.effects.commands.append(" ".join((written, *words)))
    if name in functions:
        return _function(session, functions[name], arguments)
    # In Windows PowerShell these two are aliases, and in later ones programs.
    if name in ("curl", "wget") and {"-outfile", "-method", "-uri"} & {word.lower() for word in words}:
        name = "invoke-webrequest"
    is_service_control = name == "sc" and "".join(words[:1]) in ("stop", "delete", "config", "create")
    cmdlet = None if is_service_control else cmdlet_named(name)
    if cmdlet is None:
        return _program(session, written, arguments, piped)
    invocation = Invocation(name, session, piped=piped)
    cmdlet.bind(invocation, arguments)
    _note_full_name(invocation, cmdlet, words)
    return _cmdlet(session, cmdlet, invocation)


def _evaluated(session: Evaluator, argument: Argument) -> list[Given]:
    values = tuple(value for word in argument.words for value in session.word(word))
    if not argument.is_splat:
        is_bare = all(word.is_bare for word in argument.words)
        return [Given(values if argument.words else None, argument.parameter, is_bare)]
    if len(values) == 1 and isinstance(values[0], Table):
        return [Given(entry, key) for key, entry in values[0].entries.items()]
    return [Given((value,)) for value in values]


def _words(arguments: list[Given]) -> list[str]:
    words = []
    for given in arguments:
        if given.parameter:
            attached = "" if given.values is None else ":" + ",".join(given.values)
            words.append(f"-{given.parameter}{attached}")
        else:
            words += at_most(given.values or (), MAX_MATCHES)
    return words


def _note_full_name(invocation: Invocation, cmdlet: Cmdlet, words: list[str]) -> None:
    """A forbidden pattern that names a cmdlet holds for its aliases and for any letter case."""
    name = invocation.name
    if "-" not in name:
        name = next((full for full, one in CMDLETS.items() if one is cmdlet), name)
    invocation.session.runner.effects.caseless.append(" ".join((name, *words)))


def _run_blocks(session: Evaluator, arguments: list[str]) -> None:
    """A block that is handed to a command may be run by it."""
    for value in arguments:
        for one in sum(value.entries.values(), ()) if isinstance(value, Table) else (value,):
            if isinstance(one, Block):
                before = session.scope
                session.block(one, NOT_KNOWN)
                session.forks.append(session.scope)
                session.scope = before


def _cmdlet(session: Evaluator, cmdlet: Cmdlet, invocation: Invocation) -> Output:
    given = [value for values in (*invocation.bound.values(), *invocation.rest) for value in values]
    has_blocks = any(isinstance(value, Block) for value in given)
    if invocation.bound.get("whatif") in ((), ("True",)):
        return invocation.output
    if has_blocks and invocation.piped and cmdlet in files.CMDLETS.values():
        return session.for_each(invocation.inputs(), lambda item: _for_one(session, cmdlet, invocation, item))
    if cmdlet not in _RUN_THEIR_OWN_BLOCKS:
        _run_blocks(session, given)
    cmdlet.rule(invocation)
    for name in invocation.values(*_SETS_A_VARIABLE):
        session.scope = assigning(name.lstrip("+").lower(), NOT_KNOWN, session.scope)
    return invocation.output


def _for_one(session: Evaluator, cmdlet: Cmdlet, invocation: Invocation, item: str) -> Output:
    """A block in place of a value, as in `-NewName { $_.Name + '.old' }`, is run for each input."""
    single = replace(invocation, bound=dict(invocation.bound), piped=lambda: (item,))
    for name, values in invocation.bound.items():
        if values and isinstance(values[0], Block):
            single.bound[name] = session.block(values[0], (item,))()
    cmdlet.rule(single)
    return single.output


def _program(session: Evaluator, name: str, arguments: list[Given], piped: Output | None) -> Output:
    scope = session.scope
    effects = session.runner.effects
    # `pwsh { … }` takes a block for its script.
    _run_blocks(session, [value for given in arguments for value in given.values or ()])
    line = program_line([name], scope)
    for given in arguments:
        for word in program_line([name, *_words([given])], scope)[1:]:
            is_glob = given.is_bare and not given.parameter
            line += (
                globs.expand_glob(word, scope.cwd, effects.work_limit, hidden_too=True) if is_glob else [word]
            )
    stdin = (lambda: "\n".join(at_most(piped(), MAX_MATCHES))) if piped else unknown_text
    printed = session.runner.program(line, scope, stdin)
    return lambda: tuple(printed().splitlines())


def _function(session: Evaluator, definition: Node, arguments: list[Given]) -> Output:
    before = session.scope
    headers = [child for child in definition.named_children if "param" in child.type]
    headers += [one for child in definition.named_children for one in child.children if "param" in one.type]
    parameters = {}
    switches = []
    for parameter in (one for header in headers for one in descendants(header, "script_parameter")):
        variable = next(child for child in parameter.named_children if child.type == "variable")
        name = session.syntax.piece(variable, Variable).name
        if "switch" in (session.syntax.piece(kind, str) for kind in descendants(parameter, "type_literal")):
            switches.append(name)
        else:
            parameters[name] = descendants(parameter, "script_parameter_default")
    invocation = Invocation("", session)
    Cmdlet(lambda _: None, " ".join(parameters), "", " ".join(switches)).bind(invocation, arguments)
    for name, defaults in parameters.items():
        default = session.value(defaults[0].named_children[0]) if defaults else NOT_KNOWN
        session.scope = assigning(name, invocation.bound.get(name, default), session.scope)
    for name in (*switches, "input"):
        session.scope = assigning(name, NOT_KNOWN, session.scope)
    session.scope = assigning("args", Array(sum(invocation.rest, ())), session.scope)
    output = session.block(Block(definition), NOT_KNOWN)
    # Which of its variables were its own is not followed: those that changed are not known.
    session.scope = replace(session.scope, variables=common_to([before, session.scope]).variables)
    return output
