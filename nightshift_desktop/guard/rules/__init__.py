"""What each program does. A program with no rule is opaque.

Most rules are a line in a table. Add a program that:

- only reads, to `readers.HARMLESS`;
- deletes or overwrites its operands, to `files.EVERY_OPERAND`;
- rewrites its operands in place, to `editors.REWRITES`;
- runs another command, to `wrappers.PREFIXES` or `wrappers.RUNNERS`;
- destroys or publishes something elsewhere, to `services.IRREVERSIBLE`;
- changes the user's settings, services or schedule, to `machine.CHANGES_THE_MACHINE`;
- pushes commits, to `git.PUSHES`;
- is a database client, to `databases.DESTRUCTIVE`;
- is a cmdlet, to `CMDLETS` in a module of `guard/powershell/cmdlets/`.

`forms.Forms` explains a line such as `"helm": Forms("uninstall|delete", "upgrade --force")`.

For anything else, write a function that takes a `Call` and reports through `call.touch`, `call.run`,
`call.irreversible` or `call.opaque`, and put it in its module's `RULES`. An agent's own tools are named in
`guard/actions.py`.
"""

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
