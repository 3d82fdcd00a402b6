"""Using the gate from another program: `exec`."""

import json
import select
import signal
import subprocess
import sys

import click

from nightshift_desktop.agents.client_variables import through_gate
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import not_running, warn
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.gate.client_setup import without_proxy_for_gate
from nightshift_desktop.providers.key_store import keyless_environment
from nightshift_desktop.system.find_program import startable
from nightshift_desktop.text.language import tr

_USE_REPORTED_WITHIN_S = 0.2


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.option("--provider")
@click.argument("command", nargs=-1, required=True)
def run_through_gate(provider: str | None, command: tuple[str, ...]) -> None:
    """Run any OpenAI- or Anthropic-style client so that its requests wait for off-peak."""

    settings = client.own_settings()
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
        raise BadInput(cause, tr("Make sure that it is spelled correctly and is on your PATH.")) from None
    # The terminal sends Ctrl-C to the command too, which may well carry on.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    with response:
        exit_code = process.wait()
        # The app writes one more line once the token has been used.
        used, _, _ = select.select([response], [], [], _USE_REPORTED_WITHIN_S)
    if not used:
        around = tr(
            "The gate saw no request from {program}. If it used a model, its own settings bypassed the gate."
        )
        warn(around.format(program=command[0]))
    sys.exit(exit_code if exit_code >= 0 else 128 - exit_code)
