"""What each cmdlet does, under its name and its aliases in lower case."""

import re

from nightshift_desktop.guard.powershell.cmdlets import files, listing, machine, pipeline, session
from nightshift_desktop.guard.powershell.invocation import Cmdlet, Invocation

CMDLETS = {**files.CMDLETS, **listing.CMDLETS, **machine.CMDLETS, **pipeline.CMDLETS, **session.CMDLETS}

HARMLESS = re.compile(
    r"""(get|test|measure|compare|group|select|convertto|convertfrom|write|wait|resolve|find|join)-\w+
    |format-(table|list|wide|custom|hex)|out-(null|host|default)|import-(csv|clixml|powershelldatafile)
    |(start|stop|receive|remove)-(job|threadjob)|start-sleep|new-timespan|set-strictmode|clear-host|add-member
    |ft|fl|fw|gm|gcm|gv|gp|gal|gsv|gjb|rcjb|sajb|measure|compare|group|sleep|cls|help
    |gdr|gmo|gpv|gerr|gtz|gwmi|ghy|history|ipcsv|oh|fhx|rjb|spjb|wjb
    |exit|throw|break|continue|using|trap|begin|process|end|clean""",
    re.VERBOSE,
)


def cmdlet_named(name: str) -> Cmdlet | None:
    if name in CMDLETS:
        return CMDLETS[name]
    if machine.IRREVERSIBLE.fullmatch(name):
        return Cmdlet(Invocation.irreversible)
    return Cmdlet(lambda _: None) if HARMLESS.fullmatch(name) else None
