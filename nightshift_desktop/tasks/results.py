"""Classifies what a finished task came to. An agent's words may ask for attention; they never earn a tick."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from nightshift_desktop.api_types import MessageView
from nightshift_desktop.tasks.branch import HasBranch, branch_of

UNATTENDED = (
    "Nobody is here to answer questions until the morning. Where something is unclear, take the safe and "
    "likely choice, and say in your answer which you took. If you cannot go on without an answer, make your "
    'last line "NEEDS ANSWER: " and your question. If you could not finish, make your last line '
    '"COULD NOT FINISH: " and the reason. Before you answer, stop any server that you started.'
)


class TaskResult(StrEnum):
    """The `result` of a task that is done."""

    CHANGED = "changed"
    NO_CHANGE = "no_change"
    QUESTION = "question"
    GAVE_UP = "gave_up"


NEEDS_THE_USER = frozenset({TaskResult.QUESTION, TaskResult.GAVE_UP})


class Level(StrEnum):
    """The level of a task's evidence, the best first."""

    PROVEN = "proven"
    PASSED = "passed"
    DOUBTFUL = "doubtful"


def is_doubtful(evidence: Mapping[str, Any] | None) -> bool:
    return evidence is not None and evidence["level"] == Level.DOUBTFUL


@dataclass(frozen=True)
class Tally:
    """How much a task changed. Lines of binary and very large files are not counted."""

    files: int
    added: int = 0
    removed: int = 0


class HasTally(HasBranch, Protocol):
    """A task, or its state."""

    @property
    def tally(self) -> dict[str, Any] | None: ...


def tally_of(task: HasTally) -> Tally | None:
    """How much the task changed. None if that was not counted, as without snapshots."""
    if task.branch is None:
        return Tally(**task.tally) if task.tally else None
    branch = branch_of(task)
    return Tally(branch.files, branch.added, branch.removed) if branch.start else None


# Only the end of an answer is read, however long it is.
_ENDING_CHARACTERS = 4000
_MARKERS = {TaskResult.QUESTION: "NEEDS?[ _]ANSWER", TaskResult.GAVE_UP: "COULD[ _]NOT[ _]FINISH"}
# At the start of a line, in any case. In capitals, also before a dash or after a sentence.
_DECLARATIONS = {
    result: re.compile(rf"^[\W_]*(?i:{words})[\s*_`]*(:|$)|^[\W_]*{words}[\s*_`]*[-–—]|[.!?。][ *_]*{words}:")
    for result, words in _MARKERS.items()
}
_IN_CAPITALS = re.compile(rf"[\W_]*({'|'.join(_MARKERS.values())})[\W_]*")
_SAYS_NONE = re.compile(r"[\W_]*(no|none|nothing|n/a|无|没有)[\W_]*", re.IGNORECASE)
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|\w+://\S+", re.DOTALL)
_CHOICE = re.compile(r"\s*([-*+•·|]\s|\**\(?(\d+|[A-Za-z])[.)、]|\s)")
_QUESTION = re.compile(
    r"\?(?![A-Za-z0-9.=])"  # Full-width and doubled marks have been folded into this one.
    r"|[¿؟՞፧]"  # Spanish, Arabic and Persian, Armenian, Amharic.
    r"|[\u0370-\u03ff];"  # Greek.
    r"|(吗|嗎|ですか|ますか|ょうか|까요|습니까|ไหม)[。.]?$",
    re.MULTILINE,
)


def declared_in(answer: str) -> TaskResult | None:
    """What the agent said of itself in its last lines, as it was told to."""
    for line in (_last_line(answer), *reversed(_closing_lines(answer))):
        for result, declaration in _DECLARATIONS.items():
            found = declaration.search(line)
            if found and not _SAYS_NONE.fullmatch(line[found.end() :]):
                return result
    return None


def ends_on_question(answer: str) -> bool:
    """Whether its last paragraph asks something, in any language. A list of choices may follow that."""
    return _QUESTION.search("\n".join(_closing_lines(answer))) is not None


def result_of(answer: str, has_changes: bool) -> TaskResult:
    """The result of finished work. `answer` is the agent's, and is empty for a script."""
    if declared := declared_in(answer):
        return declared
    if has_changes:
        return TaskResult.CHANGED
    return TaskResult.QUESTION if ends_on_question(answer) else TaskResult.NO_CHANGE


def _last_line(answer: str) -> str:
    """Returns the answer's last line if a marker in capitals begins it, even as code.

    A marker alone above it is joined to it.
    """
    text = unicodedata.normalize("NFKC", answer[-_ENDING_CHARACTERS:])
    *_, before, last = ["", "", *(line for line in text.split("\n") if any(map(str.isalnum, line)))]
    if alone := _IN_CAPITALS.fullmatch(before):
        return f"{alone[1]}: {last}"
    return last if _IN_CAPITALS.match(last) else ""


def _closing_lines(answer: str) -> list[str]:
    """The last paragraph of prose with the list below it, or with a list above it, the one before too."""
    text = unicodedata.normalize("NFKC", _NOT_PROSE.sub("…", answer[-_ENDING_CHARACTERS:]))
    paragraphs = [block.split("\n") for block in re.split(r"\n\s*\n", text.strip())]
    closing = paragraphs.pop()
    while paragraphs and (_CHOICE.match(closing[0]) or _is_list(paragraphs[-1])):
        closing = paragraphs.pop() + closing
    return closing


def _is_list(lines: list[str]) -> bool:
    return _CHOICE.match(lines[-1]) is not None


def summaries_in(thread: Sequence[MessageView], last_answer: str) -> list[str]:
    """The agent's first account of its work, and each later one. An earlier question is no account."""
    answers = [message["text"] for message in thread if message["role"] == "answer"]
    earlier = [answer for answer in answers[:-1] if declared_in(answer) is None]
    return list(dict.fromkeys(filter(None, (*earlier, last_answer))))
