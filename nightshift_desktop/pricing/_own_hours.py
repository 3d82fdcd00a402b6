"""The hours in which the user lets tasks start. They are read off the user's own clock, not a tariff's."""

import re
import time
import unicodedata
from dataclasses import dataclass

from nightshift_desktop.language import tr
from nightshift_desktop.pricing.schedule import DAY_S, Window
from nightshift_desktop.pricing.tariff import Tariff

_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:[:.点时](?P<minute>[0-5]\d)?)? ?(?P<half>[ap]m)?")
_BETWEEN = re.compile(r" ?(?:[-‐–—−~〜至到]+|to|until) ?")
# Every zone changes its clocks on a quarter of an hour.
_STEP_S = 900
_LOOKS_AHEAD_S = 32 * DAY_S


@dataclass(frozen=True)
class OwnHours:
    """A daily window of the local wall clock, such as 23:00-07:00."""

    window: Window

    @classmethod
    def parse(cls, text: str) -> "OwnHours":
        """Raises ValueError with the remedy."""
        plain = " ".join(unicodedata.normalize("NFKC", text[:100]).lower().split())
        ends = [_on_the_24_hour_clock(end) for end in _BETWEEN.split(plain)]
        if len(ends) != 2 or not all(ends):
            message = tr('"{text}" is not a range of hours. Write it like "23:00-07:00".')
            raise ValueError(message.format(text=text[:100]))
        return cls(Window.parse("-".join(ends)))

    def __str__(self) -> str:
        return str(self.window)

    def contain(self, at: float) -> bool:
        """Whether the clock reads a time inside them at that instant."""
        second = _second_of_day(at)
        if self.window.start < self.window.end:
            return self.window.start <= second < self.window.end
        return second >= self.window.start or second < self.window.end

    def open_at(self, at: float) -> float:
        """The first moment from `at` that is inside them."""
        while not self.contain(at):
            until_start = (self.window.start - _second_of_day(at)) % DAY_S
            at = at // 1 + min(until_start, _STEP_S - at // 1 % _STEP_S)
        return at


def first_start(tariff: Tariff, hours: OwnHours | None, at: float, margin_s: float) -> float | None:
    """The first moment from `at` that is both off-peak and inside the hours, or None if they never meet."""
    moment = at
    while moment < at + _LOOKS_AHEAD_S:
        cheap = tariff.opens_at(moment, margin_s)
        if cheap is None or hours is None or hours.contain(cheap):
            return cheap
        moment = hours.open_at(cheap)
    return None


def _second_of_day(at: float) -> int:
    clock = time.localtime(at)
    return clock.tm_hour * 3600 + clock.tm_min * 60 + clock.tm_sec


def _on_the_24_hour_clock(text: str) -> str:
    """Empty for what is not a time."""
    clock = _CLOCK.fullmatch(text)
    if clock is None:
        return ""
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            return ""
        hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
    return f"{hour:02}:{clock['minute'] or '00'}"
