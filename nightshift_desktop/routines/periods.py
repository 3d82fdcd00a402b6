"""When a routine is due. A period is named by its date, and begins that evening on the user's own clock.

It begins in the evening so that the night's task is in the queue at bedtime, where it keeps the computer
awake. Dates and not seconds are counted, so daylight saving and a change of zone add no run and lose none.
"""

import re
import time
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr

EVENING_HOUR = 18

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CHINESE_DAYS = {"一": 0, "二": 1, "三": 2, "四": 3, "五": 4, "六": 5, "日": 6, "天": 6}
_NAMED = {
    "night": ("night", "nightly", "day", "daily", "evening", "天", "晚", "日", "夜", "一天", "一晚"),
    "weekday": ("weekday", "weekdays", "weeknight", "weeknights", "workday", "workdays", "工作日"),
    "week": ("week", "weekly", "周", "星期", "礼拜", "一周"),
    "sat,sun": ("weekend", "weekends", "周末"),
}
_LEADING_WORDS = re.compile(r"^(?:every|each|on |每个?)\s*")
_TRAILING_WORDS = re.compile(r"(?: nights?| evenings?|晚上)?[.。]?$")
_CHINESE_WEEK = "周|星期|礼拜"
_DAYS_OF = {"night": range(7), "weekday": range(5)}


@dataclass(frozen=True)
class Recurrence:
    """The evenings on which a routine makes a task."""

    every: str
    """As `read_every` gives it."""
    began: date
    """The routine's first period, whose weekday is that of a weekly routine."""

    def latest(self, now: float) -> date:
        """The period that `now` is in."""
        day = evening_of(now)
        while day.weekday() not in self._weekdays():
            day -= timedelta(days=1)
        return day

    def due(self, last: date, now: float) -> date | None:
        """The period to make a task for, if one has begun since `last`. Missed ones count as one."""
        period = self.latest(now)
        return period if period > last else None

    def next_start(self, last: date, now: float) -> float:
        """When the next task is made."""
        if self.due(last, now):
            return now
        day = max(last, evening_of(now)) + timedelta(days=1)
        while day.weekday() not in self._weekdays():
            day += timedelta(days=1)
        return _start_of(day)

    def _weekdays(self) -> set[int]:
        if self.every == "week":
            return {self.began.weekday()}
        return set(_DAYS_OF.get(self.every) or map(_weekday, self.every.split(",")))


def evening_of(now: float) -> date:
    """The date of the last evening that has begun."""
    clock = time.localtime(now)
    today = date(clock.tm_year, clock.tm_mon, clock.tm_mday)
    return today if clock.tm_hour >= EVENING_HOUR else today - timedelta(days=1)


def next_evening(now: float) -> float:
    """The next moment at which any routine can become due."""
    return _start_of(evening_of(now) + timedelta(days=1))


def read_every(typed: str) -> str:
    """Reads "night", "weekday", "week", or days such as "mon,thu". Raises BadInput."""
    text = unicodedata.normalize("NFKC", typed[:200]).strip().lower()
    text = _TRAILING_WORDS.sub("", _LEADING_WORDS.sub("", text))
    for name, spellings in _NAMED.items():
        if text in spellings:
            return name
    try:
        days = _listed_days(text)
    except ValueError:
        raise BadInput(
            tr('"{text}" does not say how often.').format(text=typed[:100]),
            tr('Write "night", "weekday", "week", or days such as "mon,thu".'),
        ) from None
    for name, named_days in _DAYS_OF.items():
        if days == set(named_days):
            return name
    return ",".join(_DAYS[day][:3] for day in sorted(days))


def every_in_words(every: str) -> str:
    """Words a recurrence, such as "Every night" or "Every Mon, Thu"."""
    named = {"night": tr("Every night"), "weekday": tr("Every weekday"), "week": tr("Every week")}
    if every in named:
        return named[every]
    names = (tr("Mon"), tr("Tue"), tr("Wed"), tr("Thu"), tr("Fri"), tr("Sat"), tr("Sun"))
    days = tr(", ").join(names[_weekday(day)] for day in every.split(","))
    return tr("Every {days}").format(days=days)


def _start_of(day: date) -> float:
    return time.mktime((day.year, day.month, day.day, EVENING_HOUR, 0, 0, 0, 0, -1))


def _listed_days(text: str) -> set[int]:
    # Before any word for the week, a numeral is a count: 三天 is three days, not Wednesday and Sunday.
    if text[:1] in _CHINESE_DAYS and ("天" in text or re.search(_CHINESE_WEEK, text)):
        raise ValueError(text)
    text = re.sub(f"{_CHINESE_WEEK}|每", " ", text)
    text = re.sub("[一二三四五六日天]", r" \g<0> ", text)
    text = re.sub(r"\s*(?:[-‐–—−~〜至到]|\b(?:to|through|thru)\b)\s*", "-", text)
    days: set[int] = set()
    for part in filter(None, re.split(r"[\s,、;/&+和]+|\band\b", text)):
        first, is_range, last = part.partition("-")
        start = _weekday(first)
        length = (_weekday(last) - start) % 7 if is_range else 0
        days.update((start + step) % 7 for step in range(length + 1))
    if not days:
        raise ValueError(text)
    return days


def _weekday(name: str) -> int:
    if name in _CHINESE_DAYS:
        return _CHINESE_DAYS[name]
    stem = name.removesuffix(".").removesuffix("s")
    for number, day in enumerate(_DAYS):
        if len(stem) >= 2 and day.startswith(stem):
            return number
    raise ValueError(name)
