"""Notices to a phone or a chat: where they go, what they say, and sending them."""

import asyncio
from collections.abc import Sequence

from nightshift_desktop.api_types import AddressView
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.notices.addresses import Address, AddressBook, cleaned_url, not_an_address
from nightshift_desktop.notices.sender import Notice, Outcome, carry
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.text.language import tr

TRY_AGAIN_AFTER_S = (60, 600)


class Notices:
    """Owns the addresses, and how each one's last notice fared. Each change answers with all of them."""

    def __init__(self, home: Home) -> None:
        self._book = AddressBook(home)
        self._outcomes: dict[str, Outcome] = {}
        self._changing = asyncio.Lock()
        # Each process takes 37 MiB, and ten questions may come at once.
        self._sending = asyncio.Lock()

    async def addresses(self) -> list[AddressView]:
        return [self._view(address) for address in await threads.reading.run(self._book.addresses)]

    async def add(self, typed: str) -> list[AddressView]:
        """Stores a URL that Apprise knows. Nothing is sent."""
        url = cleaned_url(typed)
        [receipt] = await carry([url], None)
        if receipt.outcome == "invalid":
            raise not_an_address()
        if receipt.outcome != "ok":
            raise NightshiftError(tr("Apprise could not be started."), tr("Install Nightshift again."))
        async with self._changing:
            await threads.folders.run(self._book.add, url, receipt.service)
        return await self.addresses()

    async def remove(self, id_or_url: str) -> list[AddressView]:
        async with self._changing:
            address = await threads.folders.run(self._book.remove, id_or_url)
        self._outcomes.pop(address.id, None)
        return await self.addresses()

    async def test(self) -> list[AddressView]:
        addresses = await threads.reading.run(self._book.addresses)
        if not addresses:
            raise WrongState(tr("Notices are off. Turn them on with: nightshift notify add URL"))
        await self._send_to(
            addresses, Notice("Nightshift", tr("This is a test. Notices will reach you here."))
        )
        return await self.addresses()

    async def send(self, notice: Notice) -> None:
        """Sends a notice to every address, with retries over some minutes. It raises no failure."""
        failed: set[str] | None = None
        for wait_s in (0, *TRY_AGAIN_AFTER_S):
            await asyncio.sleep(wait_s)
            known = await threads.reading.run(self._book.addresses)
            addresses = [address for address in known if failed is None or address.id in failed]
            async with self._sending:
                failed = await self._send_to(addresses, notice)
            if not failed:
                return

    async def _send_to(self, addresses: Sequence[Address], notice: Notice) -> set[str]:
        """Sends a notice once, and gives the ids of the addresses that are worth another try."""
        urls = {one.id: await threads.folders.run(self._book.url_of, one) for one in addresses}
        readable = {name: url for name, url in urls.items() if url}
        receipts = await carry(list(readable.values()), notice) if readable else []
        outcomes: dict[str, Outcome] = dict.fromkeys(urls, "locked")
        outcomes.update(zip(readable, (receipt.outcome for receipt in receipts), strict=True))
        self._outcomes |= outcomes
        for name, outcome in outcomes.items():
            if outcome != "ok":
                log.warning("A notice did not reach the address %s: %s", name, outcome)
        return {name for name, outcome in outcomes.items() if outcome in ("failed", "locked")}

    def _view(self, address: Address) -> AddressView:
        outcome = self._outcomes.get(address.id)
        reasons = {
            "ok": tr("The last notice was sent."),
            "failed": tr(
                "The last notice did not arrive. Make sure that the URL is right and the network is up."
            ),
            "invalid": tr("That is not a URL that Apprise knows."),
            "locked": tr(
                "Its URL could not be read from the keyring. Unlock the keyring, or add the URL again."
            ),
        }
        return {
            "id": address.id,
            "service": address.service,
            "source": address.source,
            "outcome": outcome,
            "reason": reasons[outcome] if outcome else None,
        }
