"""Programs that only read, and what they print where a later command could take it for paths."""

import os
import re
import time
from fnmatch import fnmatch
from itertools import islice
from pathlib import PurePath

from nightshift_desktop.guard.call import Call, FileText, Rule, each, parsed
from nightshift_desktop.guard.disk_state import names_below
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change, temporary_folder, unescaped
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES

HARMLESS = """: true false test [ sleep wait break continue return let umask ulimit hash jobs type which
    whereis man help wc cut tr nl tac rev paste join comm column fold fmt expand strings od hexdump diff cmp
    file stat du df free ps pgrep lsof ss netstat uptime nproc uname arch hostname whoami id groups printenv
    locale expr bc yes jq less more bat zcat zgrep base64 md5sum sha1sum sha256sum sha512sum shasum cksum
    clear tput tty getconf ldd nm objdump readelf cloc tokei sync deactivate"""
# Harmless whatever paths they are given, so `find` and `xargs` need not work those out.
READERS = {*HARMLESS.split(), "grep", "cat", "ls", "head", "tail"}
_GREP_OPTIONS = """-e -f -m -A -B -C -d -g -t -j --regexp --file --glob --type --include --exclude
    --exclude-dir --max-count --max-depth"""
_MAX_LISTED = 20_000


def _echo(call: Call) -> None:
    words = call.words
    if words and re.fullmatch(r"-[neE]+", words[0]):
        words = list(map(unescaped, words[1:])) if "e" in words[0] else words[1:]
    call.prints(" ".join(words))


def _printf(call: Call) -> None:
    template, *values = call.words or [""]
    if not values:
        call.prints(unescaped(template))
    elif template in ("%s", r"%s\n", r"%s\0"):
        call.prints(*(["".join(values)] if template == "%s" else values))


def _filter(call: Call) -> None:
    """Pass all of the input on, for a program that prints some of it."""
    arguments = parsed(call.words, "-n" if call.name in ("head", "tail") else "-k -t -o --output -S -T")
    if call.name == "sort":
        call.touch(Change.SAVE, *arguments.values("-o --output"))
    if call.name == "uniq":
        call.touch(Change.SAVE, *parsed(call.words, "-f -s -w").operands[1:2])
    if not arguments.operands and not arguments.has("-c -n -b" if call.name == "cat" else "-c"):
        call.output = call.stdin
    elif call.name == "cat" and len(call.words) == 1:
        call.output = FileText(call.path(call.words[0]), call.effects)


def _translate(call: Call) -> None:
    """Pass the input on if `tr` only changes what separates its names."""
    if len(call.words) == 2 and set(call.words) <= {r"\n", r"\0", r"\000"}:
        call.output = call.stdin
    elif call.words == [r"\n", " "]:
        call.output = lambda: call.stdin().replace("\n", " ")


def _grep(call: Call) -> None:
    arguments = parsed(call.words, _GREP_OPTIONS)
    has_no_pattern = arguments.has("-e -f --regexp --file --files")
    places = arguments.operands if has_no_pattern else arguments.operands[1:]
    if arguments.has("--pre"):
        call.opaque()
    lists_files = arguments.has("-l --files-with-matches --files-without-match --files")
    if lists_files or (arguments.has("-L") and call.name != "rg"):
        names = [name for name in arguments.values("--include -g --glob") if not name.startswith("!")]
        follows = arguments.has("-L --follow" if call.name == "rg" else "-R --dereference-recursive")
        call.output = lambda: "\n".join(
            file for place in places or ["."] for file in _searched(call, place, names, follows)
        )
    elif not places and call.name != "rg" and not arguments.has("-o -r -R -c -n"):
        call.output = call.stdin


def _searched(call: Call, place: str, names: list[str], follows_links: bool) -> list[str]:
    """The files that a search of one place may list. `names` are the globs that limit it."""
    directory = call.path(place)
    if not os.path.isdir(directory):
        return [place]
    everything = [f"{place}/{ANYTHING}"]
    is_limited = names and not any(re.search(r"[/{]", name) for name in names)
    if not is_limited and not follows_links:
        return everything
    below = list(islice(names_below(directory), _MAX_LISTED))
    if follows_links:
        links = [f"{place}/{name}" for name in below if os.path.islink(f"{directory}/{name}")]
        return everything + [_or_below(call, link) for link in links]
    files = [name for name in below if any(fnmatch(os.path.basename(name), glob) for glob in names)]
    if len(below) == _MAX_LISTED or len(files) > MAX_LOOP_VALUES:
        return everything
    return [f"{place}/{name}" for name in files or names]


def _ls(call: Call) -> None:
    arguments = parsed(call.words)
    if set(arguments.options) <= {"-1", "-t", "-r", "-d", "-A"}:
        lists_inside = not arguments.has("-d")
        names = arguments.operands or ["."]
        call.prints(*(ANYTHING if lists_inside and os.path.isdir(call.path(one)) else one for one in names))


def _or_below(call: Call, word: str) -> str:
    return f"{word}/{ANYTHING}" if os.path.isdir(call.path(word)) else word


def _path_part(call: Call) -> None:
    word, *rest = parsed(call.words).operands or [UNKNOWN]
    if call.name in ("realpath", "dirname") and rest:
        outputs = [call.runner.program([call.name, one], call.scope, call.stdin) for one in (word, *rest)]
        call.output = lambda: "\n".join(output() for output in outputs)
    elif call.name == "basename" and UNKNOWN not in word:
        call.prints(os.path.basename(word.rstrip("/")).removesuffix("".join(rest)))
    elif call.name == "dirname" and UNKNOWN not in word:
        call.prints(word if ANYTHING in word else PurePath(word).parent.as_posix())
    elif call.name in ("realpath", "readlink") and not rest:
        call.prints(str(call.effects.resolved(call.path(word)) or UNKNOWN))


def _mktemp(call: Call) -> None:
    arguments = parsed(call.words, "-p")
    template = next(iter(arguments.operands), "")
    default = call.scope.variables.get("TMPDIR", ()) or (temporary_folder(),)
    directory = arguments.value(
        "-p --tmpdir", default[0] if not template or arguments.has("-t --tmpdir") else ""
    )
    name = os.path.join(directory, template or "tmp.XXXXXXXXXX")
    call.effects.new_folders.add(os.path.normpath(call.path(name)))
    call.prints(name)


def _date(call: Call) -> None:
    if parsed(call.words, "-d -r -f -I").has("-s --set"):
        call.irreversible()
    elif call.words and re.fullmatch(r"\+(%[YymdHMSFsN]|[\w.:-])+", call.words[-1], re.ASCII):
        call.prints(time.strftime(call.words[-1][1:].replace("%s", "0").replace("%N", "0")))


def _seq(call: Call) -> None:
    if len(call.words) in (1, 2) and all(re.fullmatch(r"\d{1,3}", word) for word in call.words):
        first, last = map(int, ["1", *call.words][-2:])
        call.prints(*map(str, range(first, last + 1)))


def _awk(call: Call) -> None:
    arguments = parsed(call.words, "-F -v -f -i")
    program, *files = arguments.operands or [""]
    if arguments.value("-i") == "inplace":
        call.touch(Change.SAVE, *files)
    if arguments.has("-f") or UNKNOWN in program or re.search(r'system|getline|[>|] *["$]', program):
        call.opaque()


RULES: dict[str, Rule] = {
    **each(HARMLESS, lambda _: None),
    **each("cat head tail sort uniq tac", _filter),
    **each("grep egrep fgrep rg", _grep),
    **each("basename dirname realpath readlink", _path_part),
    **each("awk gawk", _awk),
    "tr": _translate,
    "echo": _echo,
    "printf": _printf,
    "ls": _ls,
    "pwd": lambda call: call.prints(call.scope.cwd),
    "tree": lambda call: call.touch(Change.SAVE, *parsed(call.words, "-o").values("-o")),
    "mktemp": _mktemp,
    "date": _date,
    "seq": _seq,
}
