"""Adding a provider without editing config.toml."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json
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
@click.option("--model", help="Another model than the preset's.")
@click.option("--url", help="Another server than the preset's, such as localhost:11434.")
@click.option("--name", help="Another name than the preset's.")
@click.option("--tariff", help="Another tariff than the host's, or none.")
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
            tr("Tasks use it with `--provider {name}`. Add it again with `--default` for all.").format(
                **choice
            )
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
