"""Cmdlets that pass on, pick from or transform what is piped in."""

import re
from functools import partial

from nightshift_desktop.guard.powershell.invocation import Cmdlet, Invocation, each
from nightshift_desktop.guard.powershell.members import call_method
from nightshift_desktop.guard.powershell.values import (
    NOT_KNOWN,
    Block,
    Output,
    Table,
    Values,
    member_of,
    operated,
    truth_of,
)

_COMPARISONS = "eq ne like notlike match notmatch in notin"


def _pass_on(invocation: Invocation) -> None:
    """Pass all of the input on, for a cmdlet that puts out some of it."""
    given = invocation.values("inputobject") + tuple(value for values in invocation.rest for value in values)
    invocation.output = lambda: given + invocation.inputs()


def _select(invocation: Invocation) -> None:
    if name := invocation.text("expandproperty").lower():
        invocation.output = lambda: tuple(
            one for item in invocation.inputs() for one in member_of(item, name)
        )
    elif not any(isinstance(value, Table | Block) for value in invocation.values("property")):
        invocation.output = invocation.inputs


def _where(invocation: Invocation) -> None:
    session = invocation.session
    condition = next(iter(invocation.values("property", "filterscript")), "")
    operator = next((name for name in _COMPARISONS.split() if name in invocation.bound), "")

    def holds(item: str) -> Values:
        if isinstance(condition, Block):
            return session.block(condition, (item,))()
        subject = member_of(item, condition.lower())
        return operated(subject, f"-{operator}", invocation.values("value")) if operator else NOT_KNOWN

    if isinstance(condition, Block):
        session.block(condition, NOT_KNOWN)
    invocation.output = lambda: tuple(one for one in invocation.inputs() if truth_of(holds(one)) is not False)


def _for_each(invocation: Invocation) -> None:
    session = invocation.session
    given = invocation.values("begin", "process", "parallel", "membername")
    given += tuple(value for values in invocation.rest for value in values) + invocation.values("end")
    blocks = [value for value in given if isinstance(value, Block)]

    def body(item: str) -> Output:
        if blocks:
            outputs = [session.block(block, (item,)) for block in blocks]
            return lambda: tuple(value for output in outputs for value in output())
        name = "".join(given[:1]).lower()
        if name in ("delete", "kill", "moveto", "copyto"):
            call_method(session, (item,), name, [(value,) for value in given[1:]])
        return partial(member_of, item, name)

    invocation.output = session.for_each(invocation.inputs() + invocation.values("inputobject"), body)


def _switch(invocation: Invocation) -> None:
    session = invocation.session
    outputs = []
    for block in (value for values in invocation.rest for value in values if isinstance(value, Block)):
        before = session.scope
        outputs.append(session.block(block, invocation.values("subject")))
        session.forks.append(session.scope)
        session.scope = before
    invocation.output = lambda: tuple(value for output in outputs for value in output())


def _date(invocation: Invocation) -> None:
    """Follows Get-Date. A date in a file's name is some digits."""
    if re.fullmatch(r"[\w%.-]+", invocation.text("format", "uformat"), re.ASCII):
        invocation.puts_out("00000000")


CMDLETS = {
    **each("write-output echo write out-string get-unique gu", Cmdlet(_pass_on, "inputobject")),
    **each("sort-object sort", Cmdlet(_pass_on, "property", "top bottom", "descending unique")),
    **each("select-object select", Cmdlet(_select, "property", "expandproperty first last skip", "unique")),
    **each("where-object where ?", Cmdlet(_where, "property value", "filterscript", _COMPARISONS)),
    **each(
        "foreach-object foreach %",
        Cmdlet(_for_each, "process", "begin end parallel membername throttlelimit inputobject"),
    ),
    **each("new-guid get-random", Cmdlet(lambda invocation: invocation.puts_out("00000000"))),
    "switch": Cmdlet(_switch, "subject"),
    "get-date": Cmdlet(_date, "date", "format uformat"),
}
