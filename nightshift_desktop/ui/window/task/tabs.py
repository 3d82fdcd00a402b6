"""What each tab of a task shows."""

import re
from itertools import groupby

from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nightshift_desktop import _shapes
from nightshift_desktop._plain_words import spelled_coverage
from nightshift_desktop._shapes import AttemptView, PreflightView, TaskDetails
from nightshift_desktop.language import tr
from nightshift_desktop.reports.document import Block, Tone
from nightshift_desktop.text import local_time, money
from nightshift_desktop.ui.window.parts.controls import Choice
from nightshift_desktop.ui.window.parts.documents import BlocksView, in_short_lines
from nightshift_desktop.ui.window.parts.labels import fixed_font, shortened
from nightshift_desktop.ui.window.parts.panels import column
from nightshift_desktop.wording import cost_of, result_name, tokens_in_words

LOG_BYTES_SHOWN = 48 * 1024
_LOG_LINES_SHOWN = 1000
_TEXT_SHOWN = 50_000
_DIFF_LINES_SHOWN = 1000
_LINE_TONES: dict[str, Tone] = {"+": "good", "-": "bad"}


def summary_blocks(task: TaskDetails) -> list[Block]:
    cost = tr("Cost: {cost}").format(cost=cost_of(task))
    if task["maxCost"]:
        cost += " · " + tr("Budget: {budget}").format(budget=money(task["maxCost"], task["currency"]))
    saved = tr("Saved against the peak price: {saved}").format(
        saved=money(task["savedVsPeak"], task["currency"])
    )
    tokens = tr("Tokens: {tokens}").format(tokens=tokens_in_words(task["tokens"]))
    sections = {
        tr("Answer"): [_long_text(task["answer"], task["id"])] if task["answer"] else [],
        tr("Prompt"): [_long_text(task["prompt"], task["id"])],
        tr("Checks that must pass"): [
            Block("code", shortened(check["run"])) for check in task["contract"]["acceptance"]
        ],
        tr("Tokens and cost"): [Block("line", line) for line in (cost, saved, tokens)],
        tr("Attempts"): [Block("line", _attempt(*numbered)) for numbered in enumerate(task["runs"], 1)][-50:],
        tr("Preflight"): preflight_blocks(task["preflight"]) if task["preflight"] else [],
    }
    return [one for title, blocks in sections.items() if blocks for one in (Block("heading", title), *blocks)]


def preflight_blocks(preflight: PreflightView) -> list[Block]:
    """The coverage, then each finding that is not in order."""
    findings = [
        Block(
            "line",
            f"{one['check']}, {result_name(one['result'])}: {one['detail']}",
            "bad" if one["result"] == "refused" else "warn",
        )
        for one in preflight["findings"]
        if one["result"] not in ("ok", "noop")
    ]
    return [Block("line", spelled_coverage(preflight["coverage"])), *findings]


def _long_text(text: str, task_id: str) -> Block:
    shown = shortened("\n".join(text.split("\n", _LOG_LINES_SHOWN)[:_LOG_LINES_SHOWN]), _TEXT_SHOWN)
    if len(text) > _TEXT_SHOWN or text.count("\n") >= _LOG_LINES_SHOWN:
        shown += "\n" + tr("`nightshift show {id}` prints all of it.").format(id=task_id)
    return Block("line", shown)


def _attempt(number: int, run: AttemptView) -> str:
    ended = local_time(run["endedAt"] / 1000) if run["endedAt"] else tr("now")
    words = run["reason"] or (tr("Completed.") if run["endedAt"] else "")
    return f"{number}.  {local_time(run['startedAt'] / 1000)} – {ended}   {shortened(words)}"


class LogView(QPlainTextEdit):
    """Follows the end of a log, but holds still while the user reads further up or selects."""

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""
        self._unseen: str | None = None
        self.setObjectName("bare")
        self.setReadOnly(True)
        self.setAcceptDrops(False)
        self.setFont(fixed_font())
        self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self.setPlaceholderText(tr("Nothing yet. What the agent does appears here as it happens."))
        self.document().setDocumentMargin(10)
        self.verticalScrollBar().valueChanged.connect(self._catch_up)
        self.selectionChanged.connect(self._catch_up)

    def show_tail(self, tail: str) -> None:
        self._unseen = None if tail == self._shown else tail
        self._catch_up()

    def forget(self) -> None:
        self._shown, self._unseen = "", None
        self.clear()

    def _catch_up(self) -> None:
        bar = self.verticalScrollBar()
        if self._unseen is None or bar.value() < bar.maximum() - 2 or self.textCursor().hasSelection():
            return
        self._shown, self._unseen = self._unseen, None
        self.setPlainText(in_short_lines("\n".join(self._shown.rstrip().split("\n")[-_LOG_LINES_SHOWN:])))
        self.moveCursor(self.textCursor().MoveOperation.End)
        bar.setValue(bar.maximum())


class DiffView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._sections: list[str] = []
        self._task_id = ""
        self.files, self.text = Choice(), BlocksView()
        self.files.setAccessibleName(tr("Changed files"))
        self.files.currentIndexChanged.connect(self._show_chosen)
        layout = column(self.files, self.text, gap=0)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def show_diff(self, diff: _shapes.DiffView) -> None:
        self._task_id = diff["id"]
        self._sections = [part for part in re.split(r"(?m)^diff --git ", diff["patch"]) if part]
        everything = tr("All changed files: {count}").format(count=len(diff["changes"]))
        names = [
            (_path_of(section), index) for index, section in enumerate(self._sections[:_DIFF_LINES_SHOWN])
        ]
        self.files.offer([(everything, -1), *names])
        self.files.show()
        self._show_chosen()
        if not self._sections:
            self.say(tr("It changed no file."))

    def say(self, text: str) -> None:
        self.files.hide()
        self.text.show_blocks([Block("line", text)])

    def _show_chosen(self) -> None:
        chosen, blocks, room = self.files.value(), [], _DIFF_LINES_SHOWN
        for section in self._sections if chosen == -1 else self._sections[chosen : chosen + 1]:
            lines = _lines_of(section)
            blocks += [Block("heading", _path_of(section)), *_runs(lines[:room])]
            if (room := room - len(lines) - 2) < 0:
                rest = tr("There is more. Choose one file above, or run `nightshift diff {id}`.")
                blocks.append(Block("line", rest.format(id=self._task_id), "warn"))
                break
        self.text.show_blocks(blocks)


def _path_of(section: str) -> str:
    # The first line is "a/PATH b/PATH", and a path may itself hold " b/".
    both = section.partition("\n")[0]
    return both[2 : len(both) // 2]


def _lines_of(section: str) -> list[str]:
    preamble, mark, hunks = section.rstrip("\n").partition("\n@@")
    return (mark + hunks if mark else preamble).split("\n")[1:]


def _runs(lines: list[str]) -> list[Block]:
    def tone_of(line: str) -> Tone:
        return _LINE_TONES.get(line[:1], "")

    runs = groupby(lines, key=tone_of)
    return [Block("code", "\n".join(shortened(line, 400) for line in run), tone) for tone, run in runs]
