"""The user's own clock: times as people type them, and when a day begins."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr

_UNIT_S = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_PART = r"(\d+(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) ?"
_DELAY = re.compile(rf"(?:in |\+ ?)?(?:{_PART})+")
_DAYS_AHEAD = {"today": 0, "今天": 0, "tomorrow": 1, "明天": 1}
_MOMENT = re.compile(
    rf"(?:(?P<word>{'|'.join(_DAYS_AHEAD)})|(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d))?"
    r" ?(?:at )?(?:(?P<hour>\d\d?)(?=[:点]| ?[ap]m)(?:[:点](?P<minute>\d\d)?(?::(?P<second>\d\d))?)?"
    r" ?(?P<half>[ap]m)?)?"
)
_EARLIEST, _LATEST = 0, 32_503_680_000  # The year 3000.


def parse_moment(typed: str | float, now: float) -> float:
    """Reads a typed time.

    A number is epoch milliseconds. A bare clock time is its next occurrence, in the user's zone.
    """
    try:
        moment = _parse(typed[:100], now) if isinstance(typed, str) else typed / 1000
    except (ValueError, OverflowError, OSError):
        moment = -1
    if not _EARLIEST <= moment < _LATEST:
        raise BadInput(
            tr('"{text}" is not a time.').format(text=str(typed)[:100]),
            tr('Write it like "22:30", "tomorrow 9am", "in 2h" or "2026-12-31 22:30".'),
        )
    return moment


def _parse(typed: str, now: float) -> float:
    text = _folded(typed)
    if text == "now":
        return now
    if re.fullmatch(r"\d{12,13}", text):
        return int(text) / 1000
    if _DELAY.fullmatch(text):
        return now + sum(float(count) * _UNIT_S[unit[0]] for count, unit in re.findall(_PART, text))
    if text and (match := _MOMENT.fullmatch(text)):
        return _local(match, now)
    # In a URL that was not encoded, the plus of an offset arrives as a space.
    return datetime.fromisoformat(re.sub(r"(t[\d:.]+) (\d\d:?\d\d)$", r"\1+\2", text).upper()).timestamp()


def _local(match: re.Match[str], now: float) -> float:
    hour = int(match["hour"] or 0)
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    clock = time(hour, int(match["minute"] or 0), int(match["second"] or 0))
    today = datetime.fromtimestamp(now).date()  # noqa: DTZ006 - the user's own zone is meant
    if match["year"]:
        day = date(int(match["year"]), int(match["month"]), int(match["day"]))
    elif match["word"]:
        day = today + timedelta(days=_DAYS_AHEAD[match["word"]])
    else:
        day = today + timedelta(days=datetime.combine(today, clock).timestamp() <= now)
    return datetime.combine(day, clock).timestamp()


def parse_date(typed: str) -> str:
    """Reads a typed date, and returns it as a report is named: 2026-12-31."""
    text = _folded(typed[:100])
    with suppress(ValueError):
        if text in ("today", "yesterday"):
            return (date.today() - timedelta(days=text == "yesterday")).isoformat()  # noqa: DTZ011
        return datetime.strptime(re.sub("[/.]", "-", text), "%Y-%m-%d").date().isoformat()  # noqa: DTZ007
    raise BadInput(tr('"{text}" is not a date.').format(text=typed[:100]), tr('Write it like "2026-12-31".'))


def _folded(typed: str) -> str:
    return " ".join(re.sub("[‐–—−]", "-", unicodedata.normalize("NFKC", typed)).lower().split())


def midnight(now: float, days_ahead: int = 0) -> float:
    """The start of today, or of a later day, in the user's time zone."""
    day = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)  # noqa: DTZ006
    return (day + timedelta(days=days_ahead)).timestamp()
