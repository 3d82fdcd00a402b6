"""Keeps a task's steps in a file beside its text log: one JSON record a line, only ever appended."""

import itertools
import json
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from nightshift_desktop.api_types.steps import ActivityStep, PlanItem, StepKind
from nightshift_desktop.system.key_masking import masked
from nightshift_desktop.tasks.commit_message import split_answer
from nightshift_desktop.text.plain import headline, printable, tail_of

MAX_TEXT_CHARACTERS = 2000
MAX_OUTPUT_CHARACTERS = 2000
MAX_PLAN_ITEMS = 100
MAX_STEPS_READ = 2000
_MAX_BYTES_READ = 8 * 1024**2


class StepLog:
    """Records the steps of one attempt. `in_order` runs each write, off the event loop.

    A full disk loses steps, and never the task.
    """

    def __init__(self, path: Path, in_order: Callable[[Callable[[], None]], object]) -> None:
        self.attempt = secrets.token_hex(4)
        self.current: str | None = None
        """What the task is doing: its latest unfinished step, or its place in its plan. For any thread."""
        self._path = path
        self._in_order = in_order
        self._running: dict[str, tuple[StepKind, str]] = {}
        self._numbers = itertools.count()
        self._ids: dict[str, str] = {}
        self._judged: set[str] = set()
        self._plan: list[PlanItem] = []
        self._words = ""

    def begin(self, key: str, kind: StepKind, text: str) -> None:
        """Starts a step, or corrects the one that is running under this key."""
        text = _start_of(text)
        before = self._running.get(key)
        self._running[key] = (kind, text)
        if before is None:
            self._ids[key] = self._add(kind, text)
        elif before != (kind, text):
            self._append(self._ids[key], kind=kind, text=text)

    def end(self, key: str, failed: bool, exit_code: int | None = None, output: str = "") -> None:
        if self._running.pop(key, None) is not None:
            state = "failed" if failed else "ok"
            self._append(self._ids.pop(key), state=state, exitCode=exit_code, output=_end_of(output))

    def refuse(self, key: str, text: str, reason: str) -> None:
        """Records a refusal, in place of the step that is running under this key."""
        self.begin(key, "refusal", text)
        self.end(key, failed=True, output=reason)
        self.note_judged(key)

    def note_judged(self, key: str) -> None:
        self._judged.add(key)

    def was_judged(self, key: str) -> bool:
        """Whether the guard has seen the call, and so has recorded it."""
        return key in self._judged

    def plan(self, items: list[PlanItem]) -> None:
        items = [
            PlanItem(text=headline(item["text"], 300), status=item["status"])
            for item in items[:MAX_PLAN_ITEMS]
        ]
        if items != self._plan:
            self._plan = items
            self._add("plan", _item_under_way(items), state="ok", items=items)

    def say(self, words: str) -> None:
        """Words come in pieces. They become one step when something else happens."""
        self._words = (self._words + words)[: MAX_TEXT_CHARACTERS + 1]

    def end_message(self) -> None:
        words = split_answer(self._words)[0].strip()
        self._words = ""
        if words:
            self._add("message", _start_of(words), state="ok")

    def date(self) -> None:
        """Updates the file's time, which after a crash says how long the task was watched. Blocks."""
        with suppress(OSError):
            self._path.touch()

    def _add(self, kind: StepKind, text: str, **more: Any) -> str:
        self.end_message()
        step_id = str(next(self._numbers))
        self._append(step_id, at=round(time.time() * 1000), kind=kind, text=text, **more)
        return step_id

    def _append(self, step_id: str, **fields: Any) -> None:
        record = {"attempt": self.attempt, "id": step_id, **fields}
        # The line break comes first, so that a line torn by a crash spoils no other.
        line = "\n" + masked(json.dumps(record, ensure_ascii=False))
        unfinished = [text for _, text in self._running.values()]
        self.current = headline(unfinished[-1] if unfinished else _item_under_way(self._plan), 200) or None
        self._in_order(partial(self._write, line))

    def _write(self, line: str) -> None:
        with suppress(OSError), self._path.open("ab") as file:
            file.write(line.encode())


def steps_file(text_log: Path) -> Path:
    return text_log.with_suffix(".steps")


def read_steps(path: Path, running_attempt: str | None = None) -> list[ActivityStep]:
    """A task's latest steps, oldest first. Blocks."""
    return _steps_from(_records_in(path), running_attempt)[-MAX_STEPS_READ:]


def _steps_from(records: Iterable[Mapping[str, Any]], running_attempt: str | None) -> list[ActivityStep]:
    """Folds a log's records into steps. A step's first record has its time; later ones amend it.

    A step that an earlier attempt left unfinished has failed.
    """
    steps: dict[tuple[str, str], dict[str, Any]] = {}
    for record in records:
        key = (record["attempt"], record["id"])
        if "at" in record:
            steps[key] = {"state": "running", "exitCode": None, "output": "", "items": []}
        if key in steps:
            steps[key].update((name, record[name]) for name in ActivityStep.__annotations__ if name in record)
    for (attempt, _), step in steps.items():
        if step["state"] == "running" and attempt != running_attempt:
            step["state"] = "failed"
    return cast(list[ActivityStep], list(steps.values()))


def _records_in(path: Path) -> Iterator[dict[str, Any]]:
    for line in tail_of(path, _MAX_BYTES_READ).split("\n"):
        with suppress(ValueError):
            record = json.loads(line)
            if isinstance(record, dict) and {"attempt", "id"} <= record.keys():
                yield record


def _item_under_way(plan: list[PlanItem]) -> str:
    return next((item["text"] for item in plan if item["status"] == "in_progress"), "")


def _start_of(text: str) -> str:
    cut = "…" if len(text) > MAX_TEXT_CHARACTERS else ""
    return printable(text[:MAX_TEXT_CHARACTERS]) + cut


def _end_of(output: str) -> str:
    cut = "…" if len(output) > MAX_OUTPUT_CHARACTERS else ""
    return cut + printable(output[-MAX_OUTPUT_CHARACTERS:]).rstrip()
