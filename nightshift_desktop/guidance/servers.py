"""Makes a trusted project's MCP servers ready for an agent to start inside its sandbox."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from nightshift_desktop.contract.mcp_servers import McpServer
from nightshift_desktop.errors import BadInput
from nightshift_desktop.sandbox.policy import Access
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.sandbox.toolchains import program_access
from nightshift_desktop.settings.sandbox import ANY_HOST, is_loopback, plain_host
from nightshift_desktop.system.find_program import find_program
from nightshift_desktop.text.language import tr

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


def resolved(server: McpServer, folder: Path, variables: Mapping[str, str]) -> McpServer:
    """The server with its variables filled in, and its program's full path. Raises BadInput. Blocks."""

    def value_of(found: re.Match[str]) -> str:
        value = variables.get(found[1], found[2])
        if value is None:
            cause = tr("It needs the variable {name}.").format(name=found[1])
            raise BadInput(cause, tr("Give it to the task with --env."))
        return value

    def filled(text: str) -> str:
        return _VARIABLE.sub(value_of, text)

    if server.url:
        url = filled(server.url)
        try:
            _network_access(url)
        except ValueError:
            raise BadInput(tr("Its URL has no host.")) from None
        headers = {name: filled(value) for name, value in server.headers.items()}
        return McpServer(type=server.type or "http", url=url, headers=headers)
    command = filled(server.command)
    program = find_program(
        str(folder / command) if os.path.dirname(command) else command, variables.get("PATH")
    )
    if program is None:
        raise BadInput(tr("The program {program} was not found.").format(program=server.command))
    env = {name: filled(value) for name, value in server.env.items()}
    return McpServer(command=program, args=list(map(filled, server.args)), env=env)


def access_for(servers: Iterable[McpServer], sandbox: Sandbox) -> Access:
    """Each server's program, or its address. Blocks."""
    access = Access()
    for server in servers:
        access |= (
            _network_access(server.url) if server.url else program_access([server.command], sandbox.policy())
        )
    return access


def _network_access(url: str) -> Access:
    host = plain_host(url)
    if ANY_HOST in host:
        raise ValueError(host)
    return Access(ports=(urlsplit(url).port or 80,)) if is_loopback(host) else Access(hosts=(host,))
