"""What is wrong with the running app, for the user to see."""

import logging
from dataclasses import dataclass, field

from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile

KEEPING_AWAKE = "awake"

log = logging.getLogger("nightshift")


@dataclass
class Problems:
    """Each problem is kept under the name of the work that met it, and only that work's success clears it."""

    _config: ConfigFile
    _events: Events
    by_source: dict[str, str] = field(default_factory=dict)

    def messages(self) -> list[str]:
        """Each problem once, however many sources met it. Safe from any thread."""
        found = [self._config.problem, *self.by_source.copy().values()]
        return list(dict.fromkeys(str(problem) for problem in found if problem))

    def advice(self) -> list[str]:
        """The problems that stop nothing, and that may never be mended."""
        message = self.by_source.get(KEEPING_AWAKE)
        return [message] if message else []

    def report(self, source: str, message: str) -> None:
        if self.by_source.get(source) != message:
            log.warning("%s", message)
            self.by_source[source] = message
            self._events.emit(Topic.STATUS)

    def clear(self, source: str) -> None:
        if self.by_source.pop(source, None) is not None:
            self._events.emit(Topic.STATUS)
