"""Names what came in place of a model's answer."""

import html
import re

from nightshift_desktop.gate.meter import Meter
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_TITLE = re.compile(r"<title[^>]*>([^<]+)", re.IGNORECASE)
_PRIVATE_PARTS_OF_URL = re.compile(r"(?<=://)[^/]*@|[?#].*")


def what_came_instead(meter: Meter) -> tuple[Outcome | None, str]:
    """For a 200 that has ended in good order: what it means, and why. None for an answer."""
    if meter.said_something:
        return None, ""
    if not meter.opening:
        return Outcome.PROVIDER_BUSY, tr("The reply was empty.")
    if is_page(meter.opening):
        remedy = tr("The network may want you to sign in, or the provider's URL may be wrong.")
        return Outcome.UNREACHABLE, f"{page_in_words(meter.opening)} {remedy}"
    if not meter.complete:
        return None, ""
    if meter.finish or meter.tokens:
        return Outcome.NO_ANSWER, ""
    begins = headline(meter.opening.decode(errors="replace"), 120)
    return Outcome.PROVIDER_BUSY, tr("The reply is not a model's answer: {text}").format(text=begins)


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
