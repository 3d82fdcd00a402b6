"""Explains a provider's refusal, or the web page that came in its place, and reads when to try again."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_QUOTA = re.compile(
    r"quota|usage[ _]limit|(spend(ing)?|daily|weekly|monthly|hour|key|budget)[ _-]limit|per[ -]day"
    r"|billing cycle|limit (will )?resets?|额度|限额|配额|使用上限",
    re.IGNORECASE,
)
_EMPTY_ACCOUNT = re.compile(
    r"insufficient[ _](account[ _])?(balance|credits?|funds)|balance is (too low|insufficient)"
    r"|out of credits|arrearage|recharge|余额不足|欠费",
    re.IGNORECASE,
)
# Alibaba words its limit of tokens a minute as a spent quota, and only its link tells them apart.
_ONLY_A_RATE = "error-code#token-limit"
# A 400 may quote the prompt, so only these providers' own sentences count there.
_IN_A_400 = {
    Outcome.NO_BALANCE: re.compile(r'Your credit balance is too low|"Arrearage"'),
    Outcome.OUT_OF_QUOTA: re.compile(r"You have reached your specified (workspace )?API usage limits"),
    Outcome.KEY_REFUSED: re.compile(r"API key not valid|API_KEY_INVALID"),
}
# OpenRouter sends this as a 402, though it passes as soon as the requests in flight are paid for.
_IN_FLIGHT_BUDGET = "in_flight_budget"
# A 403 about one request's content or model says nothing of the key. It may quote the prompt.
_ABOUT_THE_REQUEST = re.compile(
    r"moderation|flagged_input|content[ _]policy|request blocked|prompt[ _]injection|model_not_found"
    r"|not have access to (the )?model|model is not (available|allowed)|Model\.AccessDenied",
    re.IGNORECASE,
)
_RESET_FIELD = re.compile(
    r'"(?:resets?_(?:at|time|in_seconds)|retry_after|retryDelay|X-RateLimit-Reset)"\s*:\s*"?([^",}]+)'
)
_MOMENT = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?\(?(Z\b|UTC|GMT)?([+-]\d\d?(?::?\d\d)?)?"
)
_RESET_WORDS = re.compile(r"reset|regain|try again|retry|until|重置|恢复", re.IGNORECASE)
_SPAN = re.compile(r"(\d{1,12}(?:\.\d{1,12})?) ?(ms|millis|m(?!o)|[dhs])[a-z]*")
_SPAN_AFTER_WORDS = re.compile(rf"(?:again|retry|resets?) (?:in|after) ((?:{_SPAN.pattern},? ?(?:and )?)+)")
_SECONDS_IN = {"ms": 0.001, "millis": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}
# The providers that leave the zone out, such as Z.ai, are in China.
_UNSAID_ZONE = timezone(timedelta(hours=8))
_FIRST_EPOCH_S = 10**9
_LONGEST_WAIT_S = 40 * 86_400
_TITLE = re.compile(r"<title[^>]*>([^<]+)", re.IGNORECASE)
_PRIVATE_PARTS_OF_URL = re.compile(r"(?<=://)[^/]*@|[?#].*")


def meaning_of(status: int, body: str) -> Outcome | None:
    """What a refusal means, or None if its status says it all. An error inside a reply has 200."""
    if status == 400:
        return next((outcome for outcome, words in _IN_A_400.items() if words.search(body)), None)
    if status in (200, 403) and _ABOUT_THE_REQUEST.search(body):
        return Outcome.REQUEST_REJECTED
    if _IN_FLIGHT_BUDGET in body:
        return Outcome.PROVIDER_BUSY
    if _ONLY_A_RATE in body:
        return None
    if status == 402 and _RESET_FIELD.search(body):
        return Outcome.OUT_OF_QUOTA
    if status in (200, 403, 429) and (_QUOTA.search(body) or _EMPTY_ACCOUNT.search(body)):
        return Outcome.OUT_OF_QUOTA
    return None


def seconds_to_wait(headers: Mapping[str, str], body: str, now: float) -> float:
    """The longest wait that the refusal asks for, or 0."""
    waits = [_wait_in(value, now) for value in _reset_values(headers, body)]
    return max((wait for wait in waits if 0 < wait <= _LONGEST_WAIT_S), default=0)


def _reset_values(headers: Mapping[str, str], body: str) -> Iterator[str]:
    yield headers.get("Retry-After", "")
    yield from _RESET_FIELD.findall(body)
    if span := _SPAN_AFTER_WORDS.search(body.lower()):
        yield span[1]
    if _RESET_WORDS.search(body):
        yield from (moment[0] for moment in _MOMENT.finditer(body))


def _wait_in(value: str, now: float) -> float:
    with suppress(ValueError):
        number = float(value)
        if number < _FIRST_EPOCH_S:
            return number
        return (number / 1000 if number >= _FIRST_EPOCH_S * 1000 else number) - now
    with suppress(ValueError, OverflowError):
        if moment := _MOMENT.search(value):
            return _timestamp(*moment.groups()) - now
        return parsedate_to_datetime(value).timestamp() - now
    return sum(float(count) * _SECONDS_IN[unit] for count, unit in _SPAN.findall(value))


def _timestamp(day: str, clock: str, utc: str | None, offset: str | None) -> float:
    if offset:
        padded = f"{offset[0]}0{offset[1:]}" if re.fullmatch(r".\d(:\d\d)?", offset) else offset
        return datetime.fromisoformat(f"{day}T{clock}{padded}").timestamp()
    return datetime.fromisoformat(f"{day}T{clock}").replace(tzinfo=UTC if utc else _UNSAID_ZONE).timestamp()


def is_page(opening: bytes) -> bool:
    return opening.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


def page_in_words(opening: bytes) -> str:
    if title := _TITLE.search(opening.decode(errors="replace")):
        text = tr('A web page (HTML) came in place of an answer: "{title}".')
        return text.format(title=headline(html.unescape(title[1]), 80))
    return tr("A web page (HTML) came in place of an answer.")


def redirect_in_words(location: str) -> str:
    text = tr(
        "The provider redirects to {url}. Sign in to the network if it asks, "
        "or put the provider's final URL in config.toml."
    )
    return text.format(url=headline(_PRIVATE_PARTS_OF_URL.sub("", location), 200))
