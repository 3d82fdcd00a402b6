"""Calls of .NET methods, on a value or on a type."""

import os
import posixpath
import re

from nightshift_desktop.guard.effects import UNKNOWN, Change, absolute, temporary_folder
from nightshift_desktop.guard.limits import MAX_MATCHES
from nightshift_desktop.guard.powershell.invocation import Invocation, Session
from nightshift_desktop.guard.powershell.values import (
    NOT_KNOWN,
    Block,
    Values,
    as_text,
    assigning,
    at_most,
    is_known,
)
from nightshift_desktop.guard.rules.processes import by_id, end

# What the methods of IO.File and IO.Directory do to their first argument, by the start of their names.
_CHANGES = {
    "delete": Change.DELETE,
    "write": Change.SAVE,
    "append": Change.ALTER,
    "set": Change.ALTER,
    "createdirectory": Change.CREATE,
    "create": Change.WIPE,
    "openwrite": Change.SAVE,
}
_FILE_TYPES = ("io.file", "io.directory", "microsoft.visualbasic.fileio.filesystem")
_ONLY_COMPUTES = re.compile(
    r"(get|read|to|is|trim|pad|index|lastindex|starts|ends|add|contains|from|parse)\w*"
    r"|exists|replace|split|join|substring|match(es)?|escape|format|equals|round|floor|ceiling|min|max|abs"
)
_HARMLESS_TYPES = re.compile(r"math|string|regex|datetime|convert|console|io\.path|text\..*|collections\..*")


def call_method(session: Session, targets: Values, name: str, arguments: list[Values]) -> Values:
    invocation = Invocation(f".{name}()", session)
    texts = [as_text(argument) for argument in arguments]
    blocks = [value for argument in arguments for value in argument if isinstance(value, Block)]
    if blocks:
        output = session.for_each(targets, lambda item: session.block(blocks[0], (item,)))
        return output() if name == "foreach" else targets if name == "where" else NOT_KNOWN
    if name.startswith("invoke") and targets and isinstance(targets[0], Block):
        return session.block(targets[0], NOT_KNOWN)()
    if name in ("delete", "moveto", "copyto"):
        for target in at_most(targets, MAX_MATCHES):
            _change_files(invocation, name, [target, *texts])
    elif name in ("kill", "terminate", "closemainwindow"):
        call = invocation.call()
        end(call, [selection for target in targets for selection in by_id(call, target)])
    elif not _ONLY_COMPUTES.fullmatch(name):
        invocation.call().opaque()
    return tuple(_edited(target, name, texts) for target in targets)


def _edited(text: str, method: str, arguments: list[str]) -> str:
    if method in ("trim", "tostring") and not arguments:
        return text.strip()
    if method == "replace" and len(arguments) == 2 and is_known(text, *arguments) and len(text) < 1000:
        return text.replace(arguments[0], arguments[1])
    return UNKNOWN


def call_static(session: Session, kind: str, name: str, arguments: list[Values]) -> Values:
    invocation = Invocation(f"[{kind}]::{name}", session)
    texts = [as_text(argument) for argument in arguments] or [UNKNOWN]
    if kind in _FILE_TYPES:
        _change_files(invocation, name, texts)
    elif (kind, name) == ("io.streamwriter", "new"):
        _change_files(invocation, "write", texts)
    elif kind == "io.path":
        return (_path_method(name, texts),)
    elif (kind, name) == ("guid", "newguid"):
        return ("00000000",)
    elif (kind, name) == ("scriptblock", "create"):
        session.script(texts[0])
    elif (kind, name) == ("environment", "setenvironmentvariable"):
        if texts[2:] and texts[2].lower() != "process":
            invocation.call("", *texts).irreversible()
        session.scope = assigning(f"env:{texts[0]}", tuple(texts[1:2]), session.scope)
    elif not _HARMLESS_TYPES.fullmatch(kind) and not _ONLY_COMPUTES.fullmatch(name):
        invocation.call().opaque()
    return NOT_KNOWN


def _change_files(invocation: Invocation, method: str, arguments: list[str]) -> None:
    # .NET does not follow Set-Location: a relative path starts where the process did.
    paths = [absolute(invocation.path(text), invocation.session.first_folder) for text in arguments[:2]]
    change = next((change for start, change in _CHANGES.items() if method.startswith(start)), None)
    if method.startswith(("move", "replace", "copy")):
        invocation.acts_like("cp" if method.startswith("copy") else "mv", "-T", "--", *paths)
    elif change:
        invocation.touch(change, paths[:1])
        if change is Change.CREATE:
            invocation.session.runner.effects.new_folders.add(os.path.normpath(paths[0]))
    elif not _ONLY_COMPUTES.fullmatch(method):
        invocation.call().opaque()


def _path_method(name: str, arguments: list[str]) -> str:
    paths = [argument.replace("\\", "/") for argument in arguments]
    if name == "combine":
        # A part with a drive starts the path afresh, as one with a leading slash does.
        start = max((index for index, path in enumerate(paths) if re.match(r"\w:", path)), default=0)
        return UNKNOWN if UNKNOWN in "".join(paths) else posixpath.join(*paths[start:])
    if name == "changeextension" and len(paths) == 2:
        return f"{posixpath.splitext(paths[0])[0]}.{paths[1].lstrip('.')}"
    known = {
        "gettemppath": f"{temporary_folder()}/",
        "gettempfilename": f"{temporary_folder()}/tmpXXXXXX.tmp",
        "getrandomfilename": "XXXXXXXX.XXX",
        "getfilename": posixpath.basename(paths[0]),
    }
    return known.get(name, UNKNOWN)
