from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support.engine import Bench
from tests.support.phone import Phone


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


@pytest.fixture
def berlin(time_machine):
    clock = Berlin(time_machine)
    clock.move_to("2026-10-19 20:00")
    return clock


@pytest.fixture
def bench(home, config):
    made = Bench(home)
    yield made
    made.service.close()


@pytest.fixture
def phone():
    with Phone() as listening:
        yield listening
