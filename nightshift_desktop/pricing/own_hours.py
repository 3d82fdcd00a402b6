"""The hours in which the user lets tasks start. They are read off the user's own clock, not a tariff's."""

import re
import time
import unicodedata
from dataclasses import dataclass
from itertools import product

from nightshift_desktop.pricing.schedule import DAY_S, Window
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.text.language import tr

_MORNING = ("凌晨", "早上", "早晨", "上午", "早")
_EVENING = ("晚上", "晚")
_CLOCK = re.compile(
    rf"(?P<period>{'|'.join((*_MORNING, *_EVENING))}|下午|傍晚)? ?(?P<hour>\d\d?)"
    r"(?:[:.h点时](?:(?P<minute>[0-5]\d)(?::00|分)?|(?P<half_past>半))?)? ?(?:(?P<half>[ap])\.?m\.?)?"
)
_BETWEEN = re.compile(r" ?(?:[-‐–—−~〜至到]+|to|until|till|and) ?")
_FILLER = re.compile(r"^(?:from |between |从)|次日|第二天|[.。]$")
_IN_FULL = re.compile(r"\d\d:\d\d\D+\d\d:\d\d")
_NOON_S = DAY_S // 2
# Every zone changes its clocks on a quarter of an hour.
_STEP_S = 900
_LOOKS_AHEAD_S = 32 * DAY_S


@dataclass(frozen=True)
class OwnHours:
    """A daily window of the local wall clock, such as 23:00-07:00."""

    window: Window

    @classmethod
    def parse(cls, text: str) -> "OwnHours":
        """Reads the hours from their setting. Raises ValueError with the remedy."""
        plain = " ".join(unicodedata.normalize("NFKC", text[:100]).lower().split())
        plain = _FILLER.sub("", plain).replace("midnight", "12am").replace("noon", "12pm")
        ends = [_read_time(end) for end in _BETWEEN.split(plain)]
        if len(ends) != 2 or ends[0] is None or ends[1] is None:
            message = tr('"{text}" is not a range of hours. Write it like "23:00-07:00".')
            raise ValueError(message.format(text=text[:100]))
        first, last = ends[0], ends[1]
        start, end = first.second, last.second
        if first.says_its_half or last.says_its_half:
            # "9-11pm" is two hours, and "11-7am" is eight.
            start, end = min(product(first.readings, last.readings), key=_length)
        elif start > end and first.may_be_either and last.may_be_either and not _IN_FULL.fullmatch(plain):
            message = tr('"{text}" could mean the day or the night. Write it like "23:00-07:00".')
            raise ValueError(message.format(text=text[:100]))
        return cls(Window.parse(f"{_as_clock(start % DAY_S)}-{_as_clock(end)}"))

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


@dataclass(frozen=True)
class _TypedTime:
    second: int
    """Of the day, if it is taken as it stands."""
    says_its_half: bool
    may_be_either: bool
    """Whether it could be before noon or after."""

    @property
    def readings(self) -> tuple[int, ...]:
        return (self.second, (self.second + _NOON_S) % DAY_S) if self.may_be_either else (self.second,)


def _read_time(text: str) -> _TypedTime | None:
    clock = _CLOCK.fullmatch(text)
    if clock is None:
        return None
    hour = int(clock["hour"])
    minute = 30 if clock["half_past"] else int(clock["minute"] or 0)
    fits_a_dial = 1 <= hour <= 12
    if (hour, minute) > (24, 0) or (clock["half"] and not fits_a_dial):
        return None
    says_its_half = bool(clock["half"] or clock["period"])
    if says_its_half and fits_a_dial:
        # The evening's twelve and one o'clock are after midnight.
        is_small_hours = clock["period"] in _EVENING and hour % 12 < 5
        is_before_noon = clock["half"] == "a" or clock["period"] in _MORNING or is_small_hours
        hour = hour % 12 + (0 if is_before_noon else 12)
    may_be_either = fits_a_dial and not says_its_half and not clock["hour"].startswith("0")
    return _TypedTime(hour * 3600 + minute * 60, says_its_half, may_be_either)


def _length(span: tuple[int, int]) -> int:
    return (span[1] - span[0]) % DAY_S or DAY_S


def _as_clock(second: int) -> str:
    return f"{second // 3600:02}:{second // 60 % 60:02}"
