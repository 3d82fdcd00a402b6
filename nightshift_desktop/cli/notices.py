"""`notify`: the addresses that notices go to."""

import sys

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import AddressView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.errors import ExitCode
from nightshift_desktop.notices.addresses import address_in_words
from nightshift_desktop.text.language import tr

_LONGEST_URL = 5000


@click.group()
def notify() -> None:
    """Send notices to a phone or a chat."""


@notify.command("add")
@click.argument("url", default="-")
@as_json
def add_address(url: str, as_json: bool) -> None:
    """Store an Apprise URL in the keyring. Omit it to be asked, which keeps it out of shell history."""
    if url == "-":
        url = click.prompt("URL", hide_input=True) if sys.stdin.isatty() else sys.stdin.read(_LONGEST_URL)
    _show_addresses(client.call(routes.add_address, url=url), as_json)
    if not as_json:
        say(tr("The address is stored. `nightshift notify test` sends a test notice."))


@notify.command("list")
@as_json
def list_addresses(as_json: bool) -> None:
    """Show where notices go, without the URLs."""
    _show_addresses(client.call(routes.addresses), as_json)


@notify.command("remove")
@click.argument("address", metavar="[ID]", default="")
@as_json
def remove_address(address: str, as_json: bool) -> None:
    """Delete an address, given its id or its URL."""
    _show_addresses(client.call(routes.remove_address, id=address), as_json)


@notify.command("test")
@as_json
def test_addresses(as_json: bool) -> None:
    """Send a notice to every address. Exits with 1 unless all are sent."""
    addresses = client.call(routes.test_addresses)
    _show_addresses(addresses, as_json)
    sys.exit(ExitCode.OK if all(one["outcome"] == "ok" for one in addresses) else ExitCode.FAILED)


@notify.command("deliver", hidden=True)
def deliver_notice() -> None:
    """The short-lived process in which Apprise runs."""
    from nightshift_desktop.notices.sender import deliver

    deliver()


def _show_addresses(addresses: list[AddressView], as_json: bool) -> None:
    if as_json:
        return show_json(addresses)
    if not addresses:
        say(tr("Notices are off. Turn them on with: nightshift notify add URL"))
    for address in addresses:
        say(f"{address['id']}  ", bold=True, nl=False)
        say(address_in_words(address), {None: None, "ok": "green"}.get(address["outcome"], "red"))
    return None
