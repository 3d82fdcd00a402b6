"""`tonight`."""

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.forecast import words


@click.command()
@as_json
def tonight(as_json: bool) -> None:
    """Show what will run tonight, when, at what cost, and any problems."""
    night = client.call(routes.tonight)
    if as_json:
        return show_json(night)
    say(words.tonight_headline(night), bold=True)
    if night["tasks"]:
        say("  ·  ".join(words.costs_in_words(night)))
    if later := words.later_in_words(night):
        say(later, dim=True)
    for line in words.good_rehearsals_in_words(night):
        say(line)
    if night["tasks"] and night["ready"]:
        say(words.readiness_in_words(night), "green")
    for finding in night["findings"]:
        say(f"- {finding['detail']}", "red" if finding["result"] == "error" else "yellow")
    for rehearsal in night["rehearsals"]:
        if rehearsal["output"]:
            say(f"\n$ {rehearsal['check']}", bold=True)
            say(rehearsal["output"], dim=True)
    return None
