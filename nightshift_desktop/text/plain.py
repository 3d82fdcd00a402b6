"""Reads text from users and agents within limits, and formats text, money and times for display."""

import codecs
import os
import re
import time
from datetime import date
from pathlib import Path

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.text.language import joined, tr

MAX_PROMPT_BYTES = 100 * 1024

_LEAST_AMOUNT = 0.0001
_ESCAPE_SEQUENCE = r"\x1b\[[0-?]*[ -/]*[@-~]"
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def read_text_file(path: Path, max_bytes: int, *, utf8_only: bool = False) -> str:
    """Reads a file of at most `max_bytes` as `decoded` does. Raises BadInput."""
    if not os.path.isfile(path):
        raise BadInput(
            tr("{path} is not a file.").format(path=headline(str(path), 300)),
            tr("Correct the path."),
        )
    try:
        with path.open("rb") as file:
            return decoded(file.read(max_bytes + 1), max_bytes, str(path), utf8_only=utf8_only)
    except OSError as error:
        cause = tr("{path} cannot be read: {error}.").format(path=path, error=error.strerror)
        raise BadInput(cause, tr("Make sure that you may read it.")) from None


def decoded(data: bytes, max_bytes: int, source: str, *, utf8_only: bool = False) -> str:
    """Decodes UTF-8, or the UTF-16 with a byte-order mark that PowerShell writes. Raises BadInput."""
    if len(data) > max_bytes:
        cause = tr("{source} is larger than {limit} KB.").format(source=source, limit=max_bytes // 1024)
        raise BadInput(cause, tr("Shorten it."))
    is_utf16 = not utf8_only and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return _with_plain_line_ends(data.decode("utf-16" if is_utf16 else "utf-8-sig"))
    except UnicodeDecodeError:
        cause = tr("{source} is not UTF-8 text.").format(source=source)
        raise BadInput(cause, tr("If it is text, save it again as UTF-8.")) from None


def checked_prompt(text: str) -> str:
    prompt = _with_plain_line_ends(text).lstrip("\ufeff").strip()
    if not prompt:
        raise BadInput(tr("The prompt is empty."), tr("Say what the agent should do."))
    if len(prompt.encode(errors="replace")) > MAX_PROMPT_BYTES:
        raise BadInput(
            tr("The prompt is larger than 100 KB."),
            tr("Put the long part in a file in the task's folder, and name that file in the prompt."),
        )
    if re.search("[\x00\ud800-\udfff]", prompt):
        raise BadInput(tr("The prompt is binary data, not UTF-8 text."), tr("Give it as plain text."))
    return prompt


def without_colours(text: str) -> str:
    return re.sub(_ESCAPE_SEQUENCE, "", text)


def printable(text: str) -> str:
    """Drop colour codes and defuse every other control, so that a terminal only displays the text."""
    plain = _with_plain_line_ends(without_colours(text))
    return re.sub(_CONTROL, "\ufffd", plain)


def _with_plain_line_ends(text: str) -> str:
    return re.sub("\r\n?", "\n", text)


def headline(text: str, width: int = 60) -> str:
    """The text as one printable line of at most `width` characters."""
    line = " ".join(printable(text[: width * 8]).split())
    if len(line) > width:
        return line[: width - 1] + "…"
    # The text itself may be a Translatable.
    return text if line == text else line


def duration(seconds: float) -> str:
    minutes, second = divmod(max(0, round(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    day, hour = divmod(hours, 24)
    if day:
        return tr("{days}d {hours}h").format(days=day, hours=hour)
    if hour:
        return tr("{hours}h {minutes}m").format(hours=hour, minutes=minute)
    if minute:
        return tr("{minutes}m {seconds}s").format(minutes=minute, seconds=second)
    return tr("{seconds}s").format(seconds=second)


def money(amount: float | None, currency: str) -> str:
    """An amount with its currency, to the cent. Up to 0.1, as one request costs, it has four decimals."""
    if amount is None:
        return tr("unknown")
    symbol = {"CNY": "¥", "USD": "$"}.get(currency, f"{currency} ")
    if 0 < abs(amount) < _LEAST_AMOUNT:
        return f"<{symbol}{_LEAST_AMOUNT}"
    digits = 4 if 0 < abs(amount) <= 0.1 else 2
    return f"{symbol}{amount:,.{digits}f}"


def local_time(at: float) -> str:
    """The user's own clock time, with the day unless it is today: "tomorrow 06:00", "Monday 09:00"."""
    moment = time.localtime(at)
    clock = time.strftime("%H:%M", moment)
    day = date(*moment[:3])
    days_ahead = (day - date(*time.localtime()[:3])).days
    if days_ahead == 0:
        return clock
    names = {-1: tr("yesterday"), 1: tr("tomorrow")}
    name = _weekday_name(day) if 1 < days_ahead < 7 else names.get(days_ahead, day.isoformat())
    return f"{name} {clock}"


def _weekday_name(day: date) -> str:
    workdays = (tr("Monday"), tr("Tuesday"), tr("Wednesday"), tr("Thursday"), tr("Friday"))
    return (*workdays, tr("Saturday"), tr("Sunday"))[day.weekday()]


def tail_of(path: Path, max_bytes: int, after: int = 0) -> str:
    """The end of a log, however large it is."""
    try:
        with path.open("rb") as file:
            file.seek(max(after, file.seek(0, 2) - max_bytes))
            return file.read(max_bytes).decode(errors="replace")
    except FileNotFoundError:
        return ""


def unwritable(path: Path, error: OSError) -> NightshiftError:
    cause = tr("{path} cannot be written: {error}.").format(path=path, error=error.strerror)
    return NightshiftError(cause, tr("Make sure that it is writable and that the disk has free space."))


def spelled_duration(seconds: float) -> str:
    """Spells out a duration, such as "1 minute 30 seconds".

    The largest unit, and the next unless it is zero.
    """
    units = [
        (86_400, tr("1 day"), tr("{count} days")),
        (3600, tr("1 hour"), tr("{count} hours")),
        (60, tr("1 minute"), tr("{count} minutes")),
        (1, tr("1 second"), tr("{count} seconds")),
    ]
    left = max(0, round(seconds))
    fitting = [unit for unit in units if unit[0] <= left]
    parts = []
    for size, one, several in fitting[:2]:
        count, left = divmod(left, size)
        if count:
            parts.append(one if count == 1 else several.format(count=count))
    return joined(*parts) or tr("{count} seconds").format(count=0)
