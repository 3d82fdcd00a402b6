"""Finding what is wrong: `doctor`."""

import asyncio
import sys

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, not_running, show_findings, show_json
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.errors import ExitCode, NightshiftError


@click.command()
@click.option("--live", is_flag=True, help="Run one tiny real task, after saying what it will cost.")
@click.option("--yes", is_flag=True, help="With --live: do not ask first.")
@click.option("--provider", help="With --live: a provider other than the default.")
@click.option("--agent", help="With --live: an agent other than the default.")
@as_json
def doctor(
    as_json: bool,
    live: bool = False,
    yes: bool = False,
    provider: str | None = None,
    agent: str | None = None,
) -> None:
    """Look for problems, and say how to fix them."""
    if live:
        from nightshift_desktop.cli.doctor_live import run_live

        sys.exit(run_live(provider, agent, yes, as_json))
    if provider or agent:
        raise click.UsageError("--provider and --agent go with --live.")
    try:
        findings = asyncio.run(client.own_service().doctor(here()))
        state = client.call(routes.state)
        if state["appRunning"]:
            # The app has the keys that count, and its variables may not be this terminal's.
            of_the_app = {finding["check"]: finding for finding in client.call(routes.tested_keys)}
            findings = [of_the_app.get(finding["check"], finding) for finding in findings]
        problems = state["problems"] if state["appRunning"] else [not_running()]
        findings += [{"check": "app", "result": "attention", "detail": problem} for problem in problems]
    except NightshiftError as error:
        findings = [{"check": "home", "result": "error", "detail": str(error)}]
    healthy = all(finding["result"] != "error" for finding in findings)
    if as_json:
        show_json({"ok": healthy, "findings": findings})
    else:
        show_findings(findings)
    sys.exit(ExitCode.OK if healthy else ExitCode.FAILED)
