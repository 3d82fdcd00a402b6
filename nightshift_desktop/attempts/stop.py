"""The one signal by which an attempt is stopped."""

import asyncio

from nightshift_desktop.tasks.outcomes import Ending


class Stop:
    """Stops an attempt: once it is set, no request is sent and no tool is run. It keeps the first reason."""

    def __init__(self) -> None:
        self._event = asyncio.Event()
        self.ending: Ending | None = None
        """Why Nightshift stopped the attempt. None if the work came to its own end."""

    @property
    def is_set(self) -> bool:
        return self._event.is_set()

    def set(self, ending: Ending | None = None) -> None:
        self.ending = self.ending or ending
        self._event.set()

    async def wait(self) -> None:
        await self._event.wait()
