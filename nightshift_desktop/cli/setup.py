"""Running the engine, using the gate from outside, and getting set up."""

import asyncio
import json
import select
import signal
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, not_running, say, show_findings, show_json, warn
from nightshift_desktop.errors import BadInput, ExitCode, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.system.find_program import startable
from nightshift_desktop.system.quitting import hear_requests_to_quit
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.settings.model import Settings

_NEWS_TAKES_S = 0.2


def _settings() -> "Settings":
    from nightshift_desktop.settings.config_file import ConfigFile

    return ConfigFile(Home.find().config).settings


@click.command()
def serve() -> None:
    """Run the engine without a desktop, until Ctrl-C, SIGTERM or `nightshift quit`."""
    asyncio.run(_serve())


async def _serve() -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    hear_requests_to_quit()

    from nightshift_desktop.api.server import running

    async with running(Home.find()) as service:
        told: set[str] = set()

        def tell_problems(_: object) -> None:
            for problem in service.problems:
                if problem not in told:
                    with suppress(OSError):
                        warn(problem)
            told.update(service.problems)

        service.subscribe(tell_problems)
        say(tr("Nightshift is running at {url}").format(url=service.url))
        await stop.wait()


@click.command()
@click.option("--no-window", is_flag=True, help="Stay in the terminal, even where there is a desktop.")
def demo(no_window: bool) -> None:
    """Watch a short night, with no key. The agent is real, the model scripted, the home thrown away."""
    from nightshift_desktop.demo.night import play

    sys.exit(play(say, with_window=not no_window))


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.option("--provider")
@click.argument("command", nargs=-1, required=True)
def run_through_gate(provider: str | None, command: tuple[str, ...]) -> None:
    """Run a client through the gate, with the stored key. Any OpenAI- or Anthropic-style one will do."""
    from nightshift_desktop.agents.client_variables import through_gate
    from nightshift_desktop.gate.client_setup import without_proxy_for_gate
    from nightshift_desktop.providers.key_store import keyless_environment

    settings = _settings()
    chosen = settings.provider(provider)
    query = {"provider": chosen.name, "label": " ".join(command)[:200]}
    response = client.open_route("POST", "exec", query)
    if response is None:
        raise NightshiftError(not_running())
    lease = json.loads(response.readline())
    environment = without_proxy_for_gate(keyless_environment(settings))
    environment = through_gate(environment, lease["urls"], lease["token"], chosen, lease["model"])
    try:
        process = subprocess.Popen(startable(command, environment), env=environment)
    except OSError as error:
        cause = tr("{program} cannot be started: {error}.").format(program=command[0], error=error.strerror)
        raise BadInput(cause, tr("Check its name and your PATH.")) from None
    # The terminal sends Ctrl-C to the command too, which may well carry on.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    with response:
        exit_code = process.wait()
        # The app writes one more line once the token has been used.
        used, _, _ = select.select([response], [], [], _NEWS_TAKES_S)
    if not used:
        around = tr(
            "The gate saw no request from {program}. If it used a model, its own settings sent it "
            "around the gate."
        )
        warn(around.format(program=command[0]))
    sys.exit(exit_code if exit_code >= 0 else 128 - exit_code)


@click.command()
@click.argument("action", type=click.Choice(["set", "delete"], case_sensitive=False))
@click.argument("name", metavar="PROVIDER", required=False)
def key(action: str, name: str | None) -> None:
    """Store a provider's API key in the keyring, or delete it. The key is read from standard input."""
    from nightshift_desktop.providers.key_store import delete_key, overriding_variable, store_key

    provider = _settings().provider(name)
    if action == "delete":
        delete_key(provider)
        say(tr("The key is deleted."))
    else:
        asks = tr("API key for {provider}").format(provider=provider.name)
        store_key(
            provider, click.prompt(asks, hide_input=True) if sys.stdin.isatty() else sys.stdin.read(5000)
        )
        say(tr("The key is stored. `nightshift doctor` tests it."))
    if note := overriding_variable(provider):
        warn(note)
    client.nudge()


@click.command()
@click.option("--live", is_flag=True, help="Run one tiny real task, after saying what it will cost.")
@click.option("--yes", is_flag=True, help="With --live: do not ask first.")
@click.option("--provider", help="With --live: another provider than the default.")
@click.option("--agent", help="With --live: another agent than the default.")
@as_json
def doctor(
    as_json: bool,
    live: bool = False,
    yes: bool = False,
    provider: str | None = None,
    agent: str | None = None,
) -> None:
    """Say what is wrong, and how to mend it."""
    if live:
        from nightshift_desktop.cli.live import run_live

        sys.exit(run_live(provider, agent, yes, as_json))
    if provider or agent:
        raise click.UsageError("--provider and --agent go with --live.")
    try:
        findings = asyncio.run(client.own_service().doctor())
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
