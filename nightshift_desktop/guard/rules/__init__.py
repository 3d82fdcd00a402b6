"""What each program does. A program with no rule is opaque."""

import os
import re

from nightshift_desktop.guard.call import Call, Rule
from nightshift_desktop.guard.rules import (
    archives,
    databases,
    editors,
    files,
    find,
    git,
    machine,
    processes,
    readers,
    services,
    windows,
    wrappers,
    xargs,
)

RULES: dict[str, Rule] = {
    **readers.RULES,
    **files.RULES,
    **archives.RULES,
    **find.RULES,
    **git.RULES,
    **databases.RULES,
    **wrappers.RULES,
    **editors.RULES,
    **xargs.RULES,
    **machine.RULES,
    **processes.RULES,
    **windows.RULES,
}


def program_name(word: str) -> str:
    name = os.path.basename(word).removesuffix(".exe")
    return re.sub(r"^(python|pip)[\d.]+$|^(mkfs)\..*|(?<=.)@[\w.^~-]+$", r"\1\2", name)


def apply_rule(call: Call, invoked_as: str) -> None:
    if services.is_irreversible(call.name, call.words) or machine.changes_the_machine(call.name, call.words):
        call.irreversible()
    elif not services.only_reads(call.name, call.words):
        RULES.get(call.name, Call.opaque)(call)
    # `./test` is the project's own program, not the one that the rule describes.
    if "/" in invoked_as and not re.fullmatch(r"/(.*/)?s?bin", os.path.dirname(invoked_as)):
        call.opaque()
