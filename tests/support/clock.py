from datetime import datetime
from zoneinfo import ZoneInfo


class Berlin:
    """The clock of a user who lives there. Called, it gives the instant at which it reads a time."""

    def __init__(self, time_machine):
        self._time_machine = time_machine

    def __call__(self, text):
        return self._moment(text).timestamp()

    def move_to(self, text):
        self._time_machine.move_to(self._moment(text), tick=True)

    def _moment(self, text):
        return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin"))
