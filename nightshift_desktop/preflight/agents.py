"""Checks that an agent is installed, starts, and has a version that is known to work."""

import asyncio

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.interface import Agent
from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.agents.versions import version_of
from nightshift_desktop.contract.terms import CheckResult
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.preflight.folder import Finding
from nightshift_desktop.sandbox.enforcement import NoSandbox, required_for
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.text.language import tr


async def check_installed(name: str, settings: Settings, home: Home) -> list[Finding]:
    """Whether the agent is there and starts."""
    severity = CheckResult.ERROR if name == settings.queue.agent else CheckResult.UNAVAILABLE
    agent = agent_named(name, settings, home)
    found = await asyncio.to_thread(check_agent, agent, severity)
    finding = Finding(f"agent {name}", found.result, found.detail)
    if found.result is CheckResult.OK and isinstance(agent, AcpAgent):
        finding = await _with_version(finding, agent, settings, severity)
    return [finding]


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


def check_agent(agent: Agent, severity: CheckResult) -> Finding:
    try:
        return Finding("agent", CheckResult.OK, " ".join(agent.command()) or agent.name)
    except NightshiftError as error:
        return Finding("agent", severity, str(error))


def check_sandbox(agent: str, settings: Settings, severity: CheckResult) -> Finding:
    """Proves the sandbox by running a command in it. Blocks."""
    try:
        enforcement = required_for(settings, agent)
    except NoSandbox as error:
        return Finding("sandbox", severity, str(error))
    if enforcement is None:
        return Finding("sandbox", CheckResult.NOOP, tr("It is switched off in config.toml."))
    # What the user has agreed to is no warning any more.
    detail = " ".join(one.risk() for one in enforcement.missing) or str(enforcement.kind)
    return Finding("sandbox", CheckResult.OK if enforcement.kind else CheckResult.NOOP, detail)
