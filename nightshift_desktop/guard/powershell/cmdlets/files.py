"""Cmdlets that write, move and delete files."""

import os
import posixpath
from collections.abc import Callable

from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change
from nightshift_desktop.guard.powershell.cmdlets.listing import FILTERS, selected
from nightshift_desktop.guard.powershell.invocation import Cmdlet, Invocation, each
from nightshift_desktop.guard.powershell.values import as_text, item_at

_CONTENT = f"literalpath encoding stream credential {FILTERS}"
_WEB = """method outfile headers body contenttype infile timeoutsec credential useragent form proxy
    websession sessionvariable maximumredirection custommethod authentication token"""


def _remove(invocation: Invocation) -> None:
    invocation.touch(Change.DELETE, selected(invocation))


def _changing(change: Change) -> Callable[[Invocation], None]:
    return lambda invocation: invocation.touch(change, invocation.paths())


def _writing(change: Change, *parameters: str) -> Callable[[Invocation], None]:
    """The rule for a cmdlet that writes what is piped in to the file that a parameter names."""

    def rule(invocation: Invocation) -> None:
        named = invocation.values(*parameters, "literalpath")
        paths = [path for value in named for path in invocation.matches(value)]
        invocation.touch(Change.ALTER if invocation.has("append") else change, paths)
        invocation.output = invocation.inputs

    return rule


def _content(change: Change) -> Callable[[Invocation], None]:
    """Report the files that a content cmdlet writes.

    With -Value and no path, it is the files that are piped in.
    """

    def rule(invocation: Invocation) -> None:
        is_emptied = change is Change.SAVE and invocation.bound.get("value") in ((), ("",))
        invocation.touch(Change.WIPE if is_emptied else change, invocation.paths())

    return rule


def _new(invocation: Invocation) -> None:
    kind = "directory" if invocation.name in ("mkdir", "md") else invocation.text("itemtype", "type").lower()
    parents = [invocation.path(value) for value in invocation.subjects()] or ["."]
    names = [name.replace("\\", "/") for name in invocation.values("name")]
    paths = [posixpath.join(parent, name) for parent in parents for name in names if parent] or parents
    paths = [path for path in paths if path]
    invocation.touch(Change.CREATE, [])
    if kind.startswith("d"):
        invocation.acts_like("mkdir", "--", *paths)
    elif kind.startswith(("s", "j", "h")):
        target = invocation.path(invocation.text("value", "target"))
        for path in paths:
            invocation.acts_like("ln", "-sfn" if kind.startswith("s") else "-fn", "--", target, path)
    elif invocation.has("force"):
        invocation.touch(Change.SAVE if invocation.has("value") else Change.WIPE, paths)
    else:
        invocation.touch(Change.ALTER if invocation.has("value") else Change.CREATE, paths)
    invocation.puts_out(*(item_at(invocation.call().path(path)) for path in paths))


def _transferring(program: str) -> Callable[[Invocation], None]:
    def rule(invocation: Invocation) -> None:
        if invocation.rest:
            # `cp a b folder`, as the Unix program takes it.
            invocation.bound["path"] = invocation.values("path", "destination")
            invocation.bound["destination"] = invocation.rest.pop()
        elif invocation.piped and "destination" not in invocation.bound and "path" in invocation.bound:
            invocation.bound["destination"] = invocation.bound.pop("path")
        if invocation.has("tosession"):
            invocation.call().opaque()
            return
        invocation.touch(Change.CREATE, [])
        sources = selected(invocation) if program == "mv" else invocation.paths()
        for destination in invocation.values("destination") or (".",):
            if sources and (target := invocation.path(destination)):
                invocation.acts_like(program, "--", *sources, target)

    return rule


def _rename(invocation: Invocation) -> None:
    if invocation.piped and "newname" not in invocation.bound:
        invocation.bound["newname"] = invocation.bound.pop("path", ())
    # Whatever the new name is, it stays in its folder.
    name = posixpath.basename(invocation.text("newname").replace("\\", "/"))
    name = name.replace(UNKNOWN, "(renamed)").replace(ANYTHING, "(renamed)")
    invocation.touch(Change.CREATE, [])
    for path in invocation.paths():
        target = posixpath.join(os.path.dirname(path.rstrip("/")), name)
        invocation.acts_like("mv", "-T", "--", path, target)


def _expand(invocation: Invocation) -> None:
    invocation.acts_like("unzip", "-d", invocation.path(invocation.text("destinationpath") or "."))


def _request(invocation: Invocation) -> None:
    invocation.touch(Change.SAVE, [invocation.path(value) for value in invocation.values("outfile")])
    invocation.acts_like(
        "curl", "-X", invocation.text("method", "custommethod"), "--", as_text(invocation.values("uri"))
    )


def _compress(invocation: Invocation) -> None:
    if invocation.piped and "destinationpath" not in invocation.bound:
        invocation.bound["destinationpath"] = invocation.values("path")
    invocation.touch(Change.SAVE, [invocation.path(one) for one in invocation.values("destinationpath")])


_MOVING = (
    "path destination",
    f"literalpath tosession fromsession credential {FILTERS}",
    "recurse force passthru",
)
_OF_PROPERTIES = f"literalpath propertytype type aclobject newname destination credential {FILTERS}"
_PROPERTIES = """set-itemproperty sp new-itemproperty remove-itemproperty rp clear-itemproperty clp
    rename-itemproperty rnp move-itemproperty mp copy-itemproperty
    set-item si clear-item cli set-acl unblock-file"""

CMDLETS = {
    **each(
        "remove-item ri rm rmdir del erase rd",
        Cmdlet(_remove, "path", f"literalpath stream credential {FILTERS}", "recurse force"),
    ),
    **each("clear-content clc", Cmdlet(_changing(Change.WIPE), "path", _CONTENT, "force")),
    **each("set-content sc", Cmdlet(_content(Change.SAVE), "path value", _CONTENT, "force nonewline")),
    **each("add-content ac", Cmdlet(_content(Change.ALTER), "path value", _CONTENT, "force nonewline")),
    **each(
        _PROPERTIES,
        Cmdlet(_changing(Change.ALTER), "path name value", _OF_PROPERTIES, "force"),
    ),
    **each(
        "out-file tee-object tee",
        Cmdlet(
            _writing(Change.SAVE, "filepath", "path"),
            "filepath encoding",
            "path literalpath width inputobject variable",
            "append force noclobber nonewline",
        ),
    ),
    **each(
        "export-csv epcsv export-clixml export-alias epal start-transcript",
        Cmdlet(
            _writing(Change.SAVE, "path"),
            "path delimiter",
            "literalpath encoding inputobject depth usequotes quotefields",
            "append force notypeinformation",
            "uq=usequotes qf=quotefields",
        ),
    ),
    **each(
        "new-item ni mkdir md", Cmdlet(_new, "path", "name itemtype type value target credential", "force")
    ),
    **each("copy-item cpi cp copy", Cmdlet(_transferring("cp"), *_MOVING)),
    **each("move-item mi mv move", Cmdlet(_transferring("mv"), *_MOVING)),
    **each(
        "rename-item rni ren", Cmdlet(_rename, "path newname", "literalpath credential", "force passthru")
    ),
    **each(
        "invoke-webrequest iwr invoke-restmethod irm",
        Cmdlet(_request, "uri", _WEB, "usebasicparsing", "cm=custommethod sv=sessionvariable"),
    ),
    "expand-archive": Cmdlet(_expand, "path destinationpath", "literalpath", "force"),
    "compress-archive": Cmdlet(_compress, "path destinationpath", "literalpath compressionlevel", "force"),
}
