"""xargs and parallel, which turn their input into the arguments of another program."""

import os
import re
import shlex
from itertools import product

from nightshift_desktop.guard.call import Arguments, Call, Rule, each, parsed, unknown_text
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES
from nightshift_desktop.guard.rules.readers import READERS

_XARGS_OPTIONS = """-I -J -n -P -L -d -a -s -E -R -S --max-args --max-procs --max-chars --delimiter
    --arg-file --process-slot-var"""
_PARALLEL_OPTIONS = """-j --jobs -P -n -N -L --max-args -I -a --arg-file -d --delimiter -C --colsep
    --halt --timeout --delay --joblog --results --retries --wd --workdir -S --sshlogin --tagstring"""
_BY_LINE = "-0 --null -I -J -i -d --delimiter --replace"
_REPLACEMENT = re.compile(r"(?<!\$)\{(\d*)(|\.|/|//|/\.|[#%]|=.*?=)\}")


def _items(call: Call, arguments: Arguments, by_line: bool) -> list[str]:
    is_plain = arguments.value("-d --delimiter") in ("", "\n", r"\n", r"\0")
    if not is_plain or arguments.has("-a --arg-file -C --colsep"):
        return [UNKNOWN]
    text = call.stdin().replace("\0", "\n")
    return text.splitlines() if by_line else re.sub(r"""['"\\]""", UNKNOWN, text).split()


def _xargs(call: Call) -> None:
    # `-i` may have its placeholder attached. Only xargs's own options are read: sed has an `-i` too.
    own = len(call.words) - len(parsed(call.words, _XARGS_OPTIONS, stop_at_operand=True).operands)
    options = [re.sub(r"^-i(?=.)", "-I", word) for word in call.words[:own]]
    arguments = parsed(options, _XARGS_OPTIONS)
    command = call.words[own:] or ["echo"]
    placeholder = arguments.value("-I -J --replace", "{}" if arguments.has("-i --replace") else "")

    def run() -> str:
        items = _items(call, arguments, arguments.has(_BY_LINE))
        if placeholder:
            lines = [[word.replace(placeholder, item) for word in command] for item in items]
        else:
            lines = [command + batch for batch in _batches(items, arguments)]
        outputs = [call.runner.program(line, call.scope, unknown_text) for line in lines]
        call.output = lambda: "\n".join(output() for output in outputs)
        return ""

    if command[0] in READERS:
        # Its input matters only if something reads what it prints.
        call.run([*command, UNKNOWN])
        call.output = lambda: run() or call.output()
    else:
        run()


def _batches(items: list[str], arguments: Arguments) -> list[list[str]]:
    size = arguments.value("-n --max-args -L --max-lines", "1" if arguments.has("-l") else "")
    if not size.isdecimal() or not int(size) or not items:
        return [items]
    return [items[start : start + int(size)] for start in range(0, len(items), int(size))]


def _parallel(call: Call) -> None:
    arguments = parsed(call.words, _PARALLEL_OPTIONS, stop_at_operand=True)
    if arguments.has("--dry-run --version --citation"):
        return
    groups: list[list[str]] = [[]]
    for word in arguments.operands:
        if word.startswith(":::"):
            groups.append([UNKNOWN] if word.startswith("::::") else [])
        else:
            groups[-1].append(word)
    command, *sources = groups
    template = shlex.join(command) if arguments.has("-q --quote") else " ".join(command)
    if placeholder := arguments.value("-I"):
        template = template.replace(placeholder, "{}")
    if arguments.has("-S --sshlogin"):
        call.move_to(UNKNOWN)
    call.move_to(arguments.value("--wd --workdir"))
    for count, inputs in enumerate(product(*sources or [_items(call, arguments, by_line=True)])):
        if count > MAX_LOOP_VALUES:
            call.run_script(_filled(template, (UNKNOWN,)))
            break
        call.run_script(_filled(template, inputs))
    call.output = unknown_text


def _filled(template: str, inputs: tuple[str, ...]) -> str:
    """The script that parallel runs for one set of inputs. With no command, the inputs are the script."""
    if not template:
        return " ".join(inputs)

    def replacement(match: re.Match[str]) -> str:
        chosen = inputs[int(match[1]) - 1 :][:1] if match[1] else inputs
        return shlex.join(_part_of(path, match[2]) for path in chosen)

    script, replaced = _REPLACEMENT.subn(replacement, template)
    return script if replaced else f"{script} {shlex.join(inputs)}"


def _part_of(path: str, modifier: str) -> str:
    if modifier in ("#", "%"):
        return "1"
    if modifier.startswith("=") or UNKNOWN in path:
        return UNKNOWN
    if modifier == "//":
        return path if ANYTHING in path else os.path.dirname(path) or "."
    if modifier.startswith("/"):
        path = os.path.basename(path)
    return os.path.splitext(path)[0] if modifier.endswith(".") else path


RULES: dict[str, Rule] = {**each("xargs gxargs", _xargs), "parallel": _parallel}
