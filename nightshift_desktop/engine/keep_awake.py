"""Keeps the computer awake while there is work for the night."""

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.system.awake import KeepAwake, on_mains_power


class SleepBlocker:
    """Follows `desktop.keep_awake`. The system wants each call to come from the same thread."""

    def __init__(self, config: ConfigFile) -> None:
        self._config = config
        self._awake = KeepAwake()
        self._thread = Threads("keep-awake", 1)

    async def follow(self, running: bool, waiting: bool) -> None:
        """Keeps the computer awake, or lets it sleep. Raises NightshiftError if it cannot be kept awake."""
        await self._thread.run(self._apply, running, waiting)
        if self._awake.problem:
            raise NightshiftError(self._awake.problem)

    def close(self) -> None:
        self._thread.run(self._awake.set, False)
        self._thread.close()

    def _apply(self, running: bool, waiting: bool) -> None:
        mode = self._config.settings.desktop.keep_awake
        while_waiting = waiting and (mode == "always" or (mode == "mains" and on_mains_power()))
        self._awake.set(mode != "never" and (running or while_waiting))
