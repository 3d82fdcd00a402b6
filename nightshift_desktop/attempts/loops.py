"""Notices an agent that goes round in a loop of the same tool calls."""

import re
from collections import deque

from nightshift_desktop.agents.interface import ToolCall

FAILURES_ALLOWED = 5
ROUNDS_ALLOWED = 8
ROUNDS_ALLOWED_UNWARNED = 20
# Looking at a running job's output is no loop, unless it goes on and on without a pause.
ROUNDS_ALLOWED_BESIDE_A_JOB = 100
LOOP_WARNING = (
    "Nightshift did not run this: you have made the same call many times, with the same result. Do something "
    "else, or give your final answer. If you are waiting for something, sleep between looks. If you repeat "
    "the call, the task will be stopped."
)

_LONGEST_ROUND = 4
_SHORTEST_WAIT_S = 1
_WAITS = re.compile(
    r"(?<![a-z])(sleep|wait|watch|(job|task|bash)_?output|write_stdin)(?![a-z])", re.IGNORECASE
)
# Times, dates and process IDs differ between runs that are otherwise the same.
_NUMBER = re.compile(r"\d+")


class LoopDetector:
    """Remembers the latest calls with their output. A round is up to four calls that come again and again."""

    def __init__(self) -> None:
        self._history: deque[tuple[str, str]] = deque(maxlen=_LONGEST_ROUND * ROUNDS_ALLOWED_BESIDE_A_JOB)
        self._warned_of: set[str] = set()
        self._failing_call = ""
        self._failures = 0

    @property
    def keeps_failing(self) -> bool:
        return self._failures >= FAILURES_ALLOWED

    def ended(self, call: ToolCall, failed: bool, output: str = "", took_s: float = 0) -> None:
        signature = _signature(call)
        if took_s >= _SHORTEST_WAIT_S and _WAITS.search(signature):
            self._history.clear()
            self._failures = 0
            return
        self._history.append((signature, _NUMBER.sub("0", output)))
        if signature != self._failing_call:
            self._failing_call = signature
            self._failures = 0
        self._failures = self._failures + 1 if failed else 0

    def would_repeat(self, call: ToolCall, rounds: int) -> bool:
        """Whether the call would continue a round that has been made so many times, with the same results."""
        history = list(self._history)
        for length in range(1, _LONGEST_ROUND + 1):
            last_round = history[-length:]
            if len(last_round) == length and history[-length * rounds :] == last_round * rounds:
                return _signature(call) in dict(last_round)
        return False

    def warn_once(self, call: ToolCall) -> bool:
        """Notes a warning about the call. False if the agent has had one already."""
        signature = _signature(call)
        is_first = signature not in self._warned_of
        self._warned_of.add(signature)
        return is_first


def _signature(call: ToolCall) -> str:
    arguments = {name: value for name, value in call.arguments.items() if name != "description"}
    return repr((call.name, arguments))
