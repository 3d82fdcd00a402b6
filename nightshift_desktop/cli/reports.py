"""The savings report: `report`."""

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, show_json
from nightshift_desktop.reports.savings import render_report


@click.command()
@click.option("--date", metavar="D", help="Such as 2026-12-31.  [default: the latest]")
@click.option(
    "--format", "form", type=click.Choice(["text", "md", "html", "csv", "json"], case_sensitive=False)
)
@as_json
def report(date: str | None, form: str | None, as_json: bool) -> None:
    """Show the savings report."""
    found = client.call(routes.report, date=date)
    if as_json or form == "json":
        return show_json(found)

    # As bytes, so that no platform rewrites the line ends of a CSV.
    return click.echo(render_report(found, form or "text").encode(), nl=False)
