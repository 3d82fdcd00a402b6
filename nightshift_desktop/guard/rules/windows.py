"""PowerShell and cmd as programs, and the tools that come with Windows."""

import base64
import os
import re
import subprocess

from nightshift_desktop.guard.actions import Kind
from nightshift_desktop.guard.call import Call, Rule, each, parsed, unknown_text
from nightshift_desktop.guard.effects import UNKNOWN, Change
from nightshift_desktop.guard.limits import malformed
from nightshift_desktop.guard.rules.files import copy_over

_HARMLESS = "findstr where tasklist systeminfo ipconfig fc"
# PowerShell's options that take a value. Any start of a name will do.
_VALUED = """executionpolicy ep inputformat if outputformat of windowstyle configurationname custompipename
    settingsfile psconsolefile version encodedarguments"""


def _powershell(call: Call) -> None:
    script = _script_of(call)
    if script is None:
        call.opaque()
    else:
        call.output = call.runner.script_in(Kind.POWERSHELL, script, call.scope.of_child())


def _script_of(call: Call) -> str | None:
    """The script that a PowerShell command line runs. None if it is in a file."""
    words = list(call.words)
    while words and (option := re.fullmatch(r"(?:--?|/)([A-Za-z]+)", words[0])):
        name = option[1].lower()
        del words[0]
        if "command".startswith(name) or name in ("cwa", "commandwithargs"):
            return call.stdin() if words == ["-"] else " ".join(words)
        if "file".startswith(name):
            return call.stdin() if words == ["-"] else None
        if "encodedcommand".startswith(name) or name == "ec":
            return _decoded("".join(words[:1]))
        if name == "wd" or (len(name) > 1 and "workingdirectory".startswith(name)):
            call.move_to("".join(words[:1]).replace("\\", "/"))
            del words[:1]
        elif any(valued.startswith(name) for valued in _VALUED.split()) and name not in ("i", "s"):
            del words[:1]
    if not words or words == ["-"]:
        return call.stdin()
    # Windows PowerShell takes what is left for a command, and later ones take it for a file.
    return " ".join(words) if call.name == "powershell" else None


def _decoded(text: str) -> str:
    if UNKNOWN in text:
        raise malformed()
    return base64.b64decode(text).decode("utf-16-le")


def _cmd(call: Call) -> None:
    # Git Bash needs the slash of an option doubled.
    starts = [index for index, word in enumerate(call.words) if re.match(r"(?i)(//?\w)*?//?[ckr]", word)]
    if starts:
        attached = re.sub(r"(?i)^(//?\w)*?//?[ckr]", "", call.words[starts[0]])
        words = [word for word in (attached, *call.words[starts[0] + 1 :]) if word]
        # One quoted argument is the whole line. Several are quoted again where they hold a space.
        script = words[0] if len(words) == 1 else subprocess.list2cmdline(words)
    else:
        script = call.stdin()
    call.output = call.runner.script_in(Kind.CMD, script, call.scope.of_child())


def _wsl(call: Call) -> None:
    arguments = parsed(call.words, "-d --distribution -u --user --cd", stop_at_operand=True)
    call.opaque()
    call.move_to(arguments.value("--cd"))
    call.stdin = unknown_text
    if arguments.has("-e --exec"):
        call.run(arguments.operands)
    else:
        call.run_script(" ".join(arguments.operands))


def _copy_tree(call: Call) -> None:
    """Judges xcopy and robocopy, which copy what a folder holds."""
    is_option = re.compile(r"//?-?\w+(:.*)?").fullmatch
    options = {word.lower().lstrip("/") for word in call.words if is_option(word)}
    operands = [word for word in call.words if not is_option(word)]
    if not operands or "l" in options:
        return
    source = operands[0]
    destination = operands[1] if len(operands) > 1 else "."
    if re.search(r"[*?]", source):
        source = os.path.dirname(source) or "."
    if options & {"mir", "purge"}:
        call.touch(Change.DELETE, destination)
    elif os.path.isfile(call.path(source)) and os.path.isdir(call.path(destination)):
        call.touch(Change.WIPE, f"{destination}/{os.path.basename(source)}")
    else:
        copy_over(call, source, destination)
    if options & {"mov", "move"}:
        call.touch(Change.DELETE, source)


def _attributes(call: Call) -> None:
    changes = [
        word for word in call.words if re.fullmatch(r"(?i)[+-][rash]|/(grant|deny|remove|reset|set).*", word)
    ]
    if changes:
        call.touch(Change.ALTER, *[word for word in call.words if word not in changes][:1])


RULES: dict[str, Rule] = {
    **each(_HARMLESS, lambda _: None),
    **each("pwsh powershell", _powershell),
    **each("xcopy robocopy", _copy_tree),
    **each("attrib icacls", _attributes),
    "cmd": _cmd,
    "wsl": _wsl,
}
