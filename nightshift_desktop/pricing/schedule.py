"""When peak is. An instant is peak if the wall clock in the tariff's zone then reads a peak time.

So an hour that daylight saving repeats is judged twice, and one that it skips is never judged.
"""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from nightshift_desktop.text.language import tr

DAY_S = 86_400
DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

_CLOCK = r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?"
_WINDOW = re.compile(rf"\s*{_CLOCK}\s*[-‐–—−~〜至到]+\s*{_CLOCK}\s*")


class Why(StrEnum):
    HOURS = "hours"
    WEEKEND = "weekend"
    HOLIDAY = "holiday"


@dataclass(frozen=True)
class Window:
    """[start, end) in seconds after midnight. An end before the start is on the next day."""

    start: int
    end: int

    @classmethod
    def parse(cls, text: str) -> "Window":
        match = _WINDOW.fullmatch(unicodedata.normalize("NFKC", text))
        parts = [int(part or 0) for part in match.groups()] if match else [99] * 6
        start, end = (hour * 3600 + minute * 60 + second for hour, minute, second in (parts[:3], parts[3:]))
        if start >= DAY_S or end > DAY_S:
            message = tr('"{text}" is not a time range. Write it like "09:00-12:00", on the 24-hour clock.')
            raise ValueError(message.format(text=text))
        if start == end:
            message = tr('"{text}" starts when it ends. For the whole day, write "00:00-24:00".')
            raise ValueError(message.format(text=text))
        return cls(start, end or DAY_S)

    def __str__(self) -> str:
        clocks = (f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}" for at in (self.start, self.end))
        return "-".join(clock.removesuffix(":00") for clock in clocks)


@dataclass(frozen=True)
class Schedule:
    """The peak hours of one era of a tariff."""

    zone: ZoneInfo
    windows: tuple[Window, ...] = ()
    days: frozenset[int] = frozenset(range(7))
    """The weekdays on which a window may start, with Monday as 0."""
    holidays: tuple[Container[date], ...] = ()

    @property
    def has_peak(self) -> bool:
        return bool(self.windows and self.days)

    def judge(self, at: float) -> tuple[bool, Why]:
        """Whether `at` is peak, and why."""
        if not self.has_peak:
            return False, Why.HOURS
        clock = datetime.fromtimestamp(at // 1, self.zone)
        if any(clock.date() in calendar for calendar in self.holidays):
            return False, Why.HOLIDAY
        second = clock.hour * 3600 + clock.minute * 60 + clock.second
        today, yesterday = clock.weekday() in self.days, (clock.weekday() - 1) % 7 in self.days
        for window in self.windows:
            overnight = window.end < window.start
            if today and second >= window.start and (overnight or second < window.end):
                return True, Why.HOURS
            if yesterday and overnight and second < window.end:
                return True, Why.HOURS
        return False, Why.HOURS if today else Why.WEEKEND

    def edges(self) -> list[time]:
        """The times of day at which the window can change."""
        seconds = {0, *(edge % DAY_S for window in self.windows for edge in (window.start, window.end))}
        return [time(second // 3600, second // 60 % 60, second % 60) for second in sorted(seconds)]

    def turning_points(self, after: float) -> Iterator[float]:
        """In order, the instants at which `judge` may change, until the pattern must have repeated."""
        if not self.has_peak:
            return
        edges, first = self.edges(), datetime.fromtimestamp(after, self.zone).date()
        for offset in range(-1, 2 * 366 if self.holidays else 16):
            day = first + timedelta(days=offset)
            points = {
                datetime.combine(day, edge.replace(fold=fold), self.zone).timestamp()
                for edge in edges
                for fold in (0, 1)
            }
            points.update(self._clock_change(min(points) - 7200, min(points) + DAY_S + 7200))
            yield from sorted(point for point in points if point > after)

    def _clock_change(self, low: float, high: float) -> list[float]:
        def offset(at: float) -> timedelta | None:
            return datetime.fromtimestamp(at, self.zone).utcoffset()

        before = offset(low)
        if before == offset(high):
            return []
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if offset(middle) == before else (low, middle)
        return [high]
