"""Providers, their keys and their hours: `provider`, `key` and `tariff`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json, show_window, warn
from nightshift_desktop.tasks.provider_words import scope_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

if TYPE_CHECKING:
    from nightshift_desktop.api_types import ProviderChoice


@click.group(invoke_without_command=True)
@click.pass_context
def provider(context: click.Context) -> None:
    """List the model providers, or add one from a preset."""
    if context.invoked_subcommand is None:
        context.invoke(list_providers)


@provider.command("list")
@as_json
def list_providers(as_json: bool) -> None:
    """Show the providers that are set up, and the presets."""
    choices = client.call(routes.providers)
    if as_json:
        return show_json(choices)
    headings = {True: tr("Set up"), False: tr("Presets, for `nightshift provider add NAME`")}
    for added, heading in headings.items():
        if group := [choice for choice in choices if choice["added"] == added]:
            say(heading if added else f"\n{heading}", bold=True)
            for choice in group:
                _show(choice)
    return None


@provider.command("add")
@click.argument("preset")
@click.option("--model", help="A model other than the preset's.")
@click.option("--url", help="A server other than the preset's, such as localhost:11434.")
@click.option("--name", help="A name other than the preset's.")
@click.option("--tariff", help="A tariff other than the host's, or none.")
@click.option("--flex", is_flag=True, help="Have tasks ask for the slower, half-price flex tier.")
@click.option("--default", is_flag=True, help="Use it for tasks that name no provider.")
@as_json
def add_provider(as_json: bool, **wish: Any) -> None:
    """Add deepseek, alibaba, ollama, openrouter, openai, anthropic or local."""
    choice = client.call(routes.add_provider, **wish)
    if as_json:
        return show_json(choice)
    say(tr("{name} is set up.").format(**choice), "green")
    _show(choice)
    say()
    if choice["keysPage"]:
        say(tr("Get a key at {keysPage}").format(**choice))
    if choice["keyEnv"]:
        say(tr("Store the key with `nightshift key set {name}`, or set {keyEnv}.").format(**choice))
    say(tr("Try it with `nightshift doctor --live --provider {name}`.").format(**choice))
    if not choice["default"]:
        say(
            tr(
                "Tasks use it with `--provider {name}`. To make it the default, add it again with "
                "`--default`."
            ).format(**choice)
        )
    return None


def _show(choice: ProviderChoice) -> None:
    notes = [tr("the default")] if choice["default"] else []
    if choice["peak"]:
        notes.append(tr("peak {hours} {timezone}").format(hours=", ".join(choice["peak"]), **choice))
    if choice["flex"]:
        notes.append(tr("flex tier"))
    model = headline(choice["model"], 60) or next(iter(choice["urls"].values()))
    say(f"  {choice['name']:12} {model:30} ", nl=False)
    say(" · ".join(notes), dim=True)


@click.command()
@click.argument("action", type=click.Choice(["set", "delete"], case_sensitive=False))
@click.argument("name", metavar="PROVIDER", required=False)
def key(action: str, name: str | None) -> None:
    """Store a provider's API key in the keyring, or delete it. The key is read from standard input."""
    from nightshift_desktop.providers.key_store import delete_key, overriding_variable, store_key

    provider = client.own_settings().provider(name)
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
@click.option("--at", metavar="ISO", help="A time other than now.")
@click.option("--provider")
@click.option("--model", help="A model other than the provider's default.")
@as_json
def tariff(at: str | None, provider: str | None, as_json: bool, model: str | None = None) -> None:
    """Show the hours, the prices, and why this tariff applies."""
    found = client.call(routes.tariff, at=at, provider=provider, model=model)
    if as_json:
        return show_json(found)
    show_window(found, found["at"] / 1000)
    reasons = {
        "explicit": tr("{provider} has the tariff {tariff}, because config.toml says so."),
        "endpoint": tr("{provider} has the tariff {tariff}, chosen by the host in its URL."),
        "none": tr(
            "{provider} has no tariff: its requests never wait, and their cost is unknown or only estimated."
        ),
    }
    say(reasons[found["matchedBy"]].format(**found))
    if found["peak"]:
        hours = tr("Peak is {hours} in {timezone}, at {peakMultiplier:g} times the price.")
        say(hours.format(hours=", ".join(found["peak"]), **found))
    for line in scope_of(found):
        say(line, dim=True)
    if found["prices"]:
        say("\n" + tr("Per million tokens at this time, in {currency}:").format(**found))
    line = tr("{uncachedInput} input, {cacheRead} cache read, {cacheWrite} cache write, {output} output")
    for model, prices in found["prices"].items():
        say(f"  {model:20}" + line.format(**{kind: f"{price:g}" for kind, price in prices.items()}))
    return None
