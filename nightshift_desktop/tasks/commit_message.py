"""The commit message with which an agent ends its answer: asking for it, and taking it out again."""

import re
from collections.abc import Sequence

from nightshift_desktop.text.plain import headline, printable

MAX_MESSAGE_CHARACTERS = 10_000

_REQUEST = (
    "If you changed files, end your answer with a commit message for {changes}, between <commit-message> and "
    "</commit-message>: a short subject, a blank line, and why. Only a last line for the user, such as a "
    "question, goes after it, and never in it. Follow the project's conventions."
)
_OPENING = "<commit-message>"
_CLOSING = "</commit-message>"
_WHOLE_MESSAGE = re.compile(f"{_OPENING}(?:(?!{_OPENING}).)*?{_CLOSING}", re.DOTALL)
_DECLARATION = re.compile(r"^[\W_]*(NEEDS?[ _]ANSWER|COULD[ _]NOT[ _]FINISH)", re.MULTILINE)
_FENCED = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)
_EMPTY_FENCE = re.compile(r"```\w*\s*\0\s*```")


def request_for_message(recent_subjects: Sequence[str], is_follow_up: bool) -> str:
    """Asks in the task's own message, so that it costs no turn."""
    if is_follow_up:
        return _REQUEST.format(changes="what you changed since your work was last committed")
    request = _REQUEST.format(changes="all of your work")
    listed = "".join(f"\n- {headline(subject, 100)}" for subject in recent_subjects)
    return f"{request} The subjects of its latest commits are:{listed}" if listed else request


def split_answer(answer: str) -> tuple[str, str | None]:
    """The answer without its commit message, and that message. An answer that is nothing else keeps it."""
    before, opening, rest = answer.rpartition(_OPENING)
    message, closing, after = rest.partition(_CLOSING)
    begins_a_line = not before.rpartition("\n")[2].strip()
    is_quoted = before.endswith("`") and not begins_a_line
    if not opening or is_quoted or not (closing or begins_a_line):
        return answer, None
    if declaration := _DECLARATION.search(message):
        after = f"{message[declaration.start() :].rstrip()}\n{after}"
        message = message[: declaration.start()]
    message = message.strip()
    if fenced := _FENCED.fullmatch(message):
        message = fenced[1]
    message = tidied(message[:MAX_MESSAGE_CHARACTERS])
    parts = _EMPTY_FENCE.sub("\0", f"{before}\0{after}").split("\0")
    remainder = "\n\n".join(filter(None, map(str.strip, parts)))
    return remainder or message, message or None


def split_streamed(words: str) -> tuple[str, str]:
    """The words without their commit messages, and the rest, which may be the start of one."""
    words = _WHOLE_MESSAGE.sub("", words)
    start = words.find(_OPENING)
    if start < 0:
        start = words.rfind("<")
    may_be_one = start >= 0 and _OPENING.startswith(words[start : start + len(_OPENING)])
    if may_be_one and len(words) - start <= MAX_MESSAGE_CHARACTERS:
        return words[:start], words[start:]
    return words, ""


def tidied(message: str) -> str:
    """The message as git would store it, with nothing that a terminal would act on."""
    return "\n".join(line.rstrip() for line in printable(message).strip().split("\n"))
