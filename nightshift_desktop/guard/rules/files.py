"""Programs that write, move and delete files."""

import os
import re
from itertools import islice

from nightshift_desktop.guard.call import Arguments, Call, Rule, each, parsed
from nightshift_desktop.guard.disk_state import names_below
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change
from nightshift_desktop.guard.limits import MAX_MATCHES

# What happens to every operand, and the options that take a value.
EVERY_OPERAND = {
    "rm": (Change.DELETE, ""),
    "rmdir": (Change.DELETE, ""),
    "unlink": (Change.DELETE, ""),
    "trash": (Change.DELETE, ""),
    "shred": (Change.WIPE, "-n -s --iterations --size"),
    "truncate": (Change.WIPE, "-s -r --size --reference"),
    "touch": (Change.CREATE, "-d -t -r --date --reference"),
    "sponge": (Change.SAVE, ""),
}
_TRANSFER_OPTIONS = "-t --target-directory -S --suffix"
_REMOTE = re.compile(r"[^/]{2,}:")


def _every_operand(call: Call) -> None:
    change, valued = EVERY_OPERAND[call.name]
    call.touch(change, *parsed(call.words, valued).operands)


def _rimraf(call: Call) -> None:
    """Report what rimraf deletes. It expands globs itself."""
    for word in parsed(call.words).operands:
        call.touch(Change.DELETE, re.sub(r"[*?{\[].*", ANYTHING, word))


def _mkdir(call: Call) -> None:
    folders = parsed(call.words, "-m --mode").operands
    call.touch(Change.CREATE, *folders)
    call.effects.new_folders.update(os.path.normpath(call.path(folder)) for folder in folders)


def _tee(call: Call) -> None:
    arguments = parsed(call.words)
    call.touch(Change.ALTER if arguments.has("-a --append") else Change.SAVE, *arguments.operands)
    call.output = call.stdin


def _permissions(call: Call) -> None:
    # A mode such as `-x` looks like an option.
    operands = [word for word in call.words if not re.fullmatch(r"-[RfvchHLP]+|--.*", word)]
    call.touch(Change.ALTER, *operands[0 if parsed(call.words).has("--reference") else 1 :])


def _transfers(call: Call, arguments: Arguments, into_links: bool = True) -> list[tuple[str, str]]:
    """Each source, with the path at which it arrives."""
    sources, directory = arguments.operands, arguments.value("-t --target-directory")
    if not directory:
        if len(sources) < 2:
            return [(word, word) for word in sources if UNKNOWN in word]
        *sources, directory = sources
        path = call.path(directory)
        is_folder = os.path.isdir(path) or os.path.normpath(path) in call.effects.new_folders
        is_folder = (is_folder and (into_links or not os.path.islink(path))) or directory.endswith("/")
        if len(sources) == 1 and (not is_folder or arguments.has("-T --no-target-directory")):
            return [(sources[0], directory)]
    names = [os.path.basename(source.rstrip("/")).replace(UNKNOWN, ANYTHING) for source in sources]
    return [(source, f"{directory}/{name}") for source, name in zip(sources, names, strict=True)]


def copy_over(call: Call, source: str, target: str) -> None:
    if os.path.isdir(call.path(source)) and os.path.isdir(call.path(target)):
        names = list(islice(names_below(call.path(source)), MAX_MATCHES + 1))
        if len(names) <= MAX_MATCHES:
            call.touch(Change.WIPE, *(f"{target}/{name}" for name in names if not name.endswith("/")))
            return
    call.touch(Change.WIPE, target)


def _cp(call: Call) -> None:
    arguments = parsed(call.words, _TRANSFER_OPTIONS + (" -m -o -g" if call.name == "install" else ""))
    if call.name == "install" and arguments.has("-d"):
        call.touch(Change.CREATE, *arguments.operands)
        return
    for source, target in _transfers(call, arguments):
        if arguments.has("-n --no-clobber"):
            call.touch(Change.ALTER, target)
        else:
            copy_over(call, source, target)


def move(call: Call) -> None:
    for source, target in _transfers(call, parsed(call.words, _TRANSFER_OPTIONS)):
        old, new = (call.effects.resolved(call.path(word.rstrip("/")), False) for word in (source, target))
        call.effects.touch(Change.MOVE, source, call.scope.cwd, to=new)
        call.touch(Change.WIPE, target, follow=False)
        if old and new and os.path.islink(old):
            call.effects.new_links[new] = os.path.join(new.parent, os.readlink(old))


def _ln(call: Call) -> None:
    arguments = parsed(call.words, _TRANSFER_OPTIONS)
    if len(arguments.operands) == 1 and not arguments.has("-t --target-directory"):
        arguments.operands.append(".")
    for source, link in _transfers(call, arguments, into_links=not arguments.has("-n -h")):
        call.touch(Change.WIPE if arguments.has("-f --force") else Change.ALTER, link, follow=False)
        if path := call.effects.resolved(call.path(link), follow=False):
            is_relative_to_link = arguments.has("-s --symbolic") and not arguments.has("-r --relative")
            target = os.path.join(path.parent, source) if is_relative_to_link else call.path(source)
            call.effects.new_links[path] = target


def _rsync(call: Call) -> None:
    valued = "-e --rsh --exclude --include --filter -f" if call.name == "rsync" else "-P -i -o -F -J"
    arguments = parsed(call.words, valued)
    if arguments.has("-n --dry-run") or len(arguments.operands) < 2:
        return
    *sources, destination = arguments.operands
    deletes = any(option.startswith("--del") for option in arguments.options)
    if _REMOTE.match(destination):
        (call.irreversible if deletes else call.opaque)()
    for source in sources:
        if arguments.has("--remove-source-files"):
            call.touch(Change.DELETE, UNKNOWN if _REMOTE.match(source) else source)
        if not _REMOTE.match(destination):
            is_file = os.path.isfile(call.path(destination))
            target = destination if is_file else f"{destination}/{os.path.basename(source.split(':')[-1])}"
            if deletes:
                call.touch(Change.DELETE, target)
            else:
                copy_over(call, source, target)


def _sed(call: Call) -> None:
    # BSD sed takes the backup suffix of `-i` as a word of its own, mostly an empty one.
    words = [re.sub(r"^(-[nErsuz]*i).+", r"\1", word) for word in call.words if word]
    arguments = parsed(words, "-e -f -l --expression --file")
    if arguments.has("-i --in-place"):
        call.touch(Change.SAVE, *arguments.operands[0 if arguments.has("-e -f --expression --file") else 1 :])
    if arguments.has("-f --file"):
        call.opaque()


def _perl(call: Call) -> None:
    arguments = parsed([re.sub(r"^(-[\dlpnaw]*i).+", r"\1", word) for word in call.words], "-e -E -M -I")
    if arguments.has("-i"):
        call.touch(Change.SAVE, *arguments.operands[0 if arguments.has("-e -E") else 1 :])
    call.opaque()


def _dd(call: Call) -> None:
    call.touch(Change.WIPE, *(word[3:] for word in call.words if word.startswith("of=")))


RULES: dict[str, Rule] = {
    **dict.fromkeys(EVERY_OPERAND, _every_operand),
    **each("chmod chown chgrp", _permissions),
    **each("cp install", _cp),
    **each("rsync scp", _rsync),
    **each("sed gsed", _sed),
    "rimraf": _rimraf,
    "mkdir": _mkdir,
    "tee": _tee,
    "mv": move,
    "ln": _ln,
    "perl": _perl,
    "dd": _dd,
}
