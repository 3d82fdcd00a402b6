"""Cmdlets for processes, services, schedules and other things that no snapshot reaches."""

import re

from nightshift_desktop.guard.effects import By, ProcessSelection
from nightshift_desktop.guard.powershell.invocation import Cmdlet, Invocation, each
from nightshift_desktop.guard.rules.processes import by_id, by_name, by_port, end, print_found

IRREVERSIBLE = re.compile(
    r"""(stop|restart|rename)-computer|(start|stop|restart|suspend|set|new|remove)-service|spsv|sasv
    |(register|unregister|set|disable|enable)-scheduled(task|job)
    |format-volume|(clear|initialize)-disk|(remove|resize)-partition|clear-(recyclebin|eventlog)
    |(new|set|remove|disable)-(localuser|localgroup|netfirewall\w+|smbshare)|set-(date|timezone)
    |(add|set|remove)-mppreference|(publish|unpublish|uninstall)-(module|script|package|psresource)
    |remove-(az|ad|mg|s3|ec2|rds|vm|appx|wmi|cim)\w*|rwmi|pbres|usres|send-mailmessage""",
    re.VERBOSE,
)


def _chosen(invocation: Invocation) -> list[ProcessSelection]:
    call = invocation.call()
    selections = [by_name(name) for name in invocation.values("name", "processname")]
    for value in invocation.values("id", "inputobject") + invocation.inputs():
        selections += by_id(call, value)
    return selections


def _stop_process(invocation: Invocation) -> None:
    # As the Unix program, `kill -9 -1` has its signal first.
    words = [*invocation.values("id"), *(value for values in invocation.rest for value in values)]
    if len(words) > 1 and re.fullmatch(r"-\d+", words[0]):
        del words[0]
    invocation.bound["id"] = tuple(words)
    end(invocation.call(), _chosen(invocation))


def _puts_out_found(invocation: Invocation, selections: list[ProcessSelection]) -> None:
    call = invocation.call()
    print_found(call, *selections)
    invocation.puts_out(*call.output().split())


def _get_process(invocation: Invocation) -> None:
    is_chosen = invocation.piped or invocation.values("name", "processname", "id", "inputobject")
    _puts_out_found(invocation, _chosen(invocation) if is_chosen else [ProcessSelection(By.ANY)])


def _get_connection(invocation: Invocation) -> None:
    _puts_out_found(
        invocation, list(map(by_port, invocation.values("localport"))) or [ProcessSelection(By.ANY)]
    )


def _execution_policy(invocation: Invocation) -> None:
    if invocation.text("scope").lower() != "process":
        invocation.irreversible()


def _query(invocation: Invocation) -> None:
    invocation.acts_like("sqlcmd", *invocation.values("query"))


CMDLETS = {
    **each(
        "stop-process spps kill",
        Cmdlet(_stop_process, "id", "name processname inputobject", "force passthru"),
    ),
    **each("get-process gps ps", Cmdlet(_get_process, "name", "processname id inputobject", "", "pid=id")),
    **each("get-nettcpconnection get-netudpendpoint", Cmdlet(_get_connection, "", "localport state")),
    "set-executionpolicy": Cmdlet(_execution_policy, "executionpolicy scope", "", "force"),
    "invoke-sqlcmd": Cmdlet(_query, "query", "serverinstance database inputfile connectionstring"),
}
