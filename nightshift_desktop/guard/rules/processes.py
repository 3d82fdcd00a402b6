"""Programs that end processes, and those that find processes for them."""

import re

from nightshift_desktop.guard.call import Call, Rule, each, parsed
from nightshift_desktop.guard.effects import FOUND_MARK, OWN_PROCESS, UNKNOWN, By, ProcessSelection

# A search prints this and a number, so that a later `kill` knows it again. As a path it is unknown.
_FOUND = UNKNOWN + FOUND_MARK
_SIGNAL = re.compile(r"-(\d+|[A-Z]{3,}[\d+-]*|sig\w+|kill|term|hup|int)")
_PGREP_OPTIONS = "-P --parent -g --pgroup -s --session -u --euid -U --uid -G -t -d -F --pidfile --signal"


def print_found(call: Call, *selections: ProcessSelection) -> None:
    """Make the call print something that stands for the ids of these processes."""
    first = len(call.effects.searches)
    call.effects.searches.extend(selections)
    numbers = range(first, first + len(selections))
    call.prints(*[f"{_FOUND}{number}" for number in numbers] or [OWN_PROCESS])


def by_id(call: Call, word: str) -> list[ProcessSelection]:
    """The processes that one operand of `kill` names, other than the command's own jobs."""
    if word.lstrip("-") in (OWN_PROCESS, UNKNOWN + OWN_PROCESS, "") or word.startswith("%"):
        return []
    if search := re.fullmatch(_FOUND + r"(\d+)", word):
        return call.effects.searches[int(search[1]) :][:1]
    if not re.fullmatch(r"-?\d{1,10}", word, re.ASCII) or word == "-1":
        return [ProcessSelection(By.ANY)]
    return [ProcessSelection(By.GROUP if word.startswith("-") else By.ID, word.lstrip("-"))]


def by_name(name: str) -> ProcessSelection:
    """A program's whole name, in any letter case, with `*` as a wildcard."""
    pattern = re.escape(re.sub(r"(?i)\.exe$", "", name)).replace(r"\*", ".*")
    return ProcessSelection(By.NAME, f"(?i)^{pattern}( |$)")


def by_port(word: str) -> ProcessSelection:
    return (
        ProcessSelection(By.PORT, word)
        if re.fullmatch(r"\d{1,5}", word, re.ASCII)
        else ProcessSelection(By.ANY)
    )


def end(call: Call, selections: list[ProcessSelection]) -> None:
    call.effects.ended.extend(selections)
    call.effects.enders.add(call.name)
    call.opaque()


def _kill(call: Call) -> None:
    words = list(call.words)
    signal = ""
    if words and words[0] in ("-s", "-n", "--signal"):
        signal = "".join(words[1:2])
        del words[:2]
    elif words and words[0].startswith("-") and words[0] != "--":
        signal = words.pop(0)[1:]
    if signal in ("0", "l", "L", "-list", "-help"):
        return
    end(call, [selection for word in words for selection in by_id(call, word)])


def _matching(call: Call) -> list[ProcessSelection]:
    """What pgrep and pkill select. A criterion that only narrows the choice is left out."""
    arguments = parsed([word for word in call.words if not _SIGNAL.fullmatch(word)], _PGREP_OPTIONS)
    if arguments.has("-v --inverse"):
        return [ProcessSelection(By.ANY)]
    if pid_file := arguments.value("-F --pidfile"):
        return [selection for word in call.text_in(pid_file).split() for selection in by_id(call, word)]
    for options, by in (("-P --parent", By.PARENT), ("-g --pgroup", By.GROUP)):
        value = arguments.value(options)
        if value == OWN_PROCESS:
            return []
        if value.isascii() and value.isdecimal() and not arguments.operands:
            return [ProcessSelection(by, value)]
    if len(arguments.operands) != 1:
        return [ProcessSelection(By.ANY)]
    pattern = arguments.operands[0]
    if arguments.has("-i --ignore-case"):
        pattern = f"(?i){pattern}"
    if "[:" in pattern or not _is_regular_expression(pattern):
        return [ProcessSelection(By.ANY)]
    return [ProcessSelection(By.COMMAND_LINE if arguments.has("-f --full") else By.NAME, pattern)]


def _is_regular_expression(pattern: str) -> bool:
    try:
        re.compile(pattern.replace("[[", r"[\["))
    except (re.error, OverflowError):
        return False
    return True


def _pkill(call: Call) -> None:
    if "-0" not in call.words:
        end(call, _matching(call))


def _pidof(call: Call) -> None:
    print_found(call, *map(by_name, parsed(call.words, "-o").operands))


def _killall(call: Call) -> None:
    arguments = parsed([word for word in call.words if not _SIGNAL.fullmatch(word)], "-s --signal -u -o -y")
    if "-0" in call.words or arguments.has("-l --list"):
        return
    is_plain = arguments.operands and not arguments.has("-r --regexp -m -g --process-group")
    end(call, list(map(by_name, arguments.operands)) if is_plain else [ProcessSelection(By.ANY)])


def _lsof(call: Call) -> None:
    ports = re.findall(r":(\d[\d,-]*)(?= |$)", " ".join(call.words))
    others = [word for word in call.words if not re.fullmatch(r"-[tinPa46]+|(-\w*i|-s)?\w*:[\w,-]+", word)]
    if ports and not others:
        print_found(call, *(by_port(port) for listed in ports for port in listed.split(",")))


def _fuser(call: Call) -> None:
    arguments = parsed([word for word in call.words if not _SIGNAL.fullmatch(word)], "-n --namespace")
    are_ports = arguments.value("-n --namespace") in ("tcp", "udp")
    selections = [
        by_port(word.partition("/")[0])
        if are_ports or word.endswith(("/tcp", "/udp"))
        else ProcessSelection(By.ANY)
        for word in arguments.operands
    ]
    if arguments.has("-k --kill"):
        end(call, selections)
    else:
        print_found(call, *selections)


def _kill_port(call: Call) -> None:
    words = parsed(call.words, "--method").operands
    end(call, [by_port(port) for word in words for port in word.split(",")])


def _fkill(call: Call) -> None:
    selections = []
    for word in parsed(call.words).operands:
        if word.startswith(":"):
            selections.append(by_port(word[1:]))
        else:
            selections += by_id(call, word) if word.isdecimal() else [by_name(word)]
    end(call, selections)


def _taskkill(call: Call) -> None:
    # Git Bash needs the slash of an option doubled.
    options = [re.sub(r"^[/-]+", "/", word).lower() for word in call.words]
    selections = []
    for option, value in zip(options, call.words[1:], strict=False):
        if option == "/pid":
            selections += by_id(call, value)
        elif option == "/im":
            selections.append(by_name(value))
    is_named = "/pid" in options or "/im" in options
    end(call, selections if is_named and "/s" not in options else [ProcessSelection(By.ANY)])


RULES: dict[str, Rule] = {
    **each("killall5 skill xkill slay tskill", lambda call: end(call, [ProcessSelection(By.ANY)])),
    "kill": _kill,
    "pkill": _pkill,
    "killall": _killall,
    "fuser": _fuser,
    "kill-port": _kill_port,
    "fkill": _fkill,
    "taskkill": _taskkill,
    "pgrep": lambda call: print_found(call, *_matching(call)),
    "pidof": _pidof,
    "lsof": _lsof,
    "jobs": lambda call: call.prints(OWN_PROCESS),
}
