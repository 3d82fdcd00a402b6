"""Checks that an agent is installed, starts, and has a version that is known to work."""

import asyncio
from collections.abc import Callable

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.interface import Agent
from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.agents.versions import version_of
from nightshift_desktop.contract.terms import CheckResult
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.preflight.folder import Finding
from nightshift_desktop.settings.model import Settings


async def check_installed(name: str, settings: Settings, home: Home) -> list[Finding]:
    """One finding for the agent, and one for its sandbox if it has one."""
    severity = CheckResult.ERROR if name == settings.queue.agent else CheckResult.UNAVAILABLE
    agent = agent_named(name, settings, home)
    found, sandbox = await asyncio.to_thread(check_agent, agent, severity)
    finding = Finding(f"agent {name}", found.result, found.detail)
    if found.result is CheckResult.OK and isinstance(agent, AcpAgent):
        finding = await _with_version(finding, agent, settings, severity)
    return [finding] if sandbox.result is CheckResult.NOOP else [finding, sandbox]


async def _with_version(
    found: Finding, agent: AcpAgent, settings: Settings, severity: CheckResult
) -> Finding:
    environment = await asyncio.to_thread(task_environment, settings, {})
    try:
        version = await version_of(agent, environment)
    except NightshiftError as error:
        return Finding(found.check, severity, str(error))
    if version.warning:
        return Finding(found.check, CheckResult.ATTENTION, version.warning)
    return Finding(found.check, CheckResult.OK, f"{version.number}  {found.detail}".strip())


def check_agent(agent: Agent, severity: CheckResult) -> list[Finding]:
    return [
        _tried("agent", lambda: " ".join(agent.command()) or agent.name, severity),
        _tried("sandbox", agent.sandbox, severity),
    ]


def _tried(name: str, check: Callable[[], str | None], severity: CheckResult) -> Finding:
    try:
        detail = check()
    except NightshiftError as error:
        return Finding(name, severity, str(error))
    return Finding(name, CheckResult.OK if detail else CheckResult.NOOP, detail or "")
