"""Programs that rewrite files in place: patch, formatters and bulk editors."""

import os
import re

from nightshift_desktop.guard.call import Call, Rule, parsed
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change
from nightshift_desktop.guard.rules.forms import Forms

_ALWAYS = Forms("")
# The forms in which a program rewrites the files and folders that it is given.
REWRITES = {
    "black isort rustfmt dos2unix unix2dos sd rename pyupgrade ed ex": _ALWAYS,
    "ruff": Forms("format", "--fix"),
    "prettier gofmt goimports shfmt biome": Forms("-w|--write"),
    "eslint stylelint": Forms("--fix"),
    "clang-format autopep8 autoflake yapf yq ruby": Forms("-i|--in-place|--inplace"),
    "rubocop": Forms("-a|-A|--autocorrect"),
}
_ONLY_CHECKS = "--check --check-only --diff --dry-run"
_NOT_TARGETS = "--config -c --ignore-path --settings-path --exclude --style --plugin --cache-dir -e"
_PATCH_OPTIONS = "-d --directory -i --input -o --output -p --strip -r --reject-file -B -D -F -V -Y -z"
_NAME_IN_DIFF = re.compile(r"^--- ([^\t\r\n]+).*\n\+\+\+ ([^\t\r\n]+)", re.MULTILINE)
_RENAME_IN_DIFF = re.compile(r"^rename (?:from|to) (.*\S)", re.MULTILINE)


def _rewrite(call: Call) -> None:
    call.opaque()
    arguments = parsed(call.words, _NOT_TARGETS)
    if arguments.has(_ONLY_CHECKS) or not _REWRITES[call.name].match(call.words):
        return
    for word in arguments.operands or ["."]:
        # Most of these expand globs themselves.
        target = re.sub(r"[^/]*[*{].*", "", word) or "."
        if ANYTHING in target:
            target = os.path.dirname(target.partition(ANYTHING)[0]) or "."
        if os.path.isdir(call.path(target)):
            # Which files it changes there is up to the program.
            call.touch(Change.SAVE, f"{target}/(rewritten)")
        elif os.path.isfile(call.path(target)):
            call.touch(Change.SAVE, target)
    if call.name == "ruff" and len(arguments.operands) == 1:
        call.touch(Change.SAVE, "(rewritten)")


def touch_patched(call: Call, diff: str, strip: str, below: str = ".") -> None:
    """Report the files that a diff names. `strip` is how many leading folders are dropped from each."""
    call.touch(Change.SAVE, f"{below}/(patched)")
    call.opaque()
    names = {name.strip('" ') for pair in _NAME_IN_DIFF.findall(diff) for name in pair} - {"/dev/null"}
    for name in sorted(names):
        parts = name.split("/")
        kept = "/".join(parts[int(strip) :] if strip.isdecimal() else parts[-1:])
        if kept and UNKNOWN not in kept:
            call.touch(Change.SAVE, os.path.join(below, kept))
    call.touch(Change.SAVE, *(os.path.join(below, name) for name in _RENAME_IN_DIFF.findall(diff)))


def _patch(call: Call) -> None:
    arguments = parsed(call.words, _PATCH_OPTIONS)
    if arguments.has("--dry-run --check -C"):
        return
    diff = call.input_text()
    for directory in arguments.values("-d --directory"):
        call.move_to(directory)
    if source := arguments.value("-i --input"):
        diff = call.text_in(source)
    if target := arguments.value("-o --output", "".join(arguments.operands[:1])):
        call.touch(Change.SAVE, target)
        call.opaque()
    else:
        touch_patched(call, diff, arguments.value("-p --strip"))


_REWRITES = {name: forms for names, forms in REWRITES.items() for name in names.split()}

RULES: dict[str, Rule] = {**dict.fromkeys(_REWRITES, _rewrite), "patch": _patch}
