"""Cmdlets that change the shell itself, or run other code."""

import os
import re
from dataclasses import replace

from nightshift_desktop.guard.effects import OWN_PROCESS, UNKNOWN, Change
from nightshift_desktop.guard.powershell.invocation import Cmdlet, Invocation, each
from nightshift_desktop.guard.powershell.values import NOT_KNOWN, Block, assigning, value_of
from nightshift_desktop.guard.rules.wrappers import run_elsewhere
from nightshift_desktop.guard.windows_paths import program_line

_STARTING = """workingdirectory redirectstandardoutput redirectstandarderror redirectstandardinput
    windowstyle verb credential environment"""
_INVOKING = """computername session hostname vmname argumentlist filepath inputobject credential
    throttlelimit jobname"""


def _set_location(invocation: Invocation) -> None:
    session = invocation.session
    before = session.scope
    is_push = invocation.name in ("push-location", "pushd")
    subjects = invocation.subjects() or ("." if is_push else "~",)
    paths = [before.value("OLDPWD")] if subjects == ("-",) else invocation.matches(subjects[0])
    target = invocation.call().path(paths[0]) if len(paths) == len(subjects) == 1 else UNKNOWN
    target = UNKNOWN if UNKNOWN in target else os.path.normpath(target)
    session.scope = replace(before.assigning("OLDPWD", before.cwd), cwd=target)
    if is_push:
        session.scope = session.scope.assigning("DIRSTACK", before.cwd, *before.values("DIRSTACK"))
    on_error = invocation.values("erroraction") or value_of("erroractionpreference", before)
    is_there = target in session.runner.effects.new_folders or os.path.isdir(target)
    # After `cd missing; rm -r *` it is the old folder that is emptied.
    if not is_there and "".join(on_error).lower() != "stop":
        session.forks.append(before.assigning("DIRSTACK", before.cwd) if is_push else before)


def _pop_location(invocation: Invocation) -> None:
    scope = invocation.session.scope
    previous, *rest = scope.values("DIRSTACK") or NOT_KNOWN
    invocation.session.scope = replace(scope.assigning("DIRSTACK", *rest), cwd=previous)


def _set_variable(invocation: Invocation) -> None:
    session = invocation.session
    for name in invocation.values("name"):
        session.scope = assigning(name.lower(), invocation.values("value") or NOT_KNOWN, session.scope)


def _set_alias(invocation: Invocation) -> None:
    invocation.session.aliases[invocation.text("name").lower()] = invocation.text("value")


def _invoke_expression(invocation: Invocation) -> None:
    for script in invocation.values("command") or invocation.inputs():
        invocation.output = invocation.session.script(script)


def _invoke_command(invocation: Invocation) -> None:
    session = invocation.session
    given = [value for values in (*invocation.bound.values(), *invocation.rest) for value in values]
    blocks = [value for value in given if isinstance(value, Block)]
    is_remote = invocation.values("computername", "session", "hostname", "vmname") or invocation.rest

    def run() -> None:
        for block in blocks:
            invocation.output = session.block(block, NOT_KNOWN)

    if not blocks:
        invocation.call().opaque()
    elif is_remote:
        before = session.scope
        session.scope = replace(before, cwd=UNKNOWN)
        run_elsewhere(invocation.call(), run)
        session.scope = before
    else:
        run()


def _start_process(invocation: Invocation) -> None:
    logs = invocation.values("redirectstandardoutput", "redirectstandarderror")
    invocation.touch(Change.SAVE, [invocation.path(log) for log in logs])
    call = invocation.call()
    call.move_to(invocation.path(invocation.text("workingdirectory")))
    # The arguments are joined into one command line, which the program splits again.
    line = " ".join(invocation.values("argumentlist"))
    words = [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', line)]
    call.run(program_line([invocation.text("filepath", "path") or UNKNOWN, *words], call.scope))
    invocation.puts_out(OWN_PROCESS)


def _new_object(invocation: Invocation) -> None:
    if re.fullmatch(r"(?i)(system\.)?io\.streamwriter", invocation.text("typename")):
        invocation.touch(Change.SAVE, [invocation.path(one) for one in invocation.values("argumentlist")[:1]])
    invocation.call().opaque()


CMDLETS = {
    **each(
        "set-location sl cd chdir push-location pushd",
        Cmdlet(_set_location, "path", "literalpath stackname", "passthru"),
    ),
    **each("pop-location popd", Cmdlet(_pop_location)),
    **each(
        "set-variable sv set new-variable nv clear-variable clv remove-variable rv",
        Cmdlet(_set_variable, "name value", "scope option"),
    ),
    **each("set-alias sal new-alias nal", Cmdlet(_set_alias, "name value", "scope option")),
    **each("invoke-expression iex", Cmdlet(_invoke_expression, "command")),
    **each(
        "invoke-command icm",
        Cmdlet(_invoke_command, "scriptblock", _INVOKING, "", "cn=computername command=scriptblock"),
    ),
    **each(
        "start-process saps start",
        Cmdlet(
            _start_process,
            "filepath argumentlist",
            f"path {_STARTING}",
            "passthru wait nonewwindow",
            "rso=redirectstandardoutput rse=redirectstandarderror rsi=redirectstandardinput",
        ),
    ),
    "new-object": Cmdlet(_new_object, "typename argumentlist", "comobject property"),
}
