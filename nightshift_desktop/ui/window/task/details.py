"""A task's summary, its log and its diff."""

from collections.abc import Sequence

from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nightshift_desktop import api_types as _shapes
from nightshift_desktop.api_types import AttemptView, PreflightView, TaskDetails
from nightshift_desktop.contract.words import result_name, spelled_coverage
from nightshift_desktop.git.patch import FileDiff, parse_patch
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.estimates import saved_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time, money
from nightshift_desktop.text.wording import cost_of, tokens_in_words
from nightshift_desktop.ui.window.diff.view import DiffLines
from nightshift_desktop.ui.window.parts.documents import in_short_lines
from nightshift_desktop.ui.window.parts.labels import Label, fixed_font, shortened
from nightshift_desktop.ui.window.parts.panels import column

LOG_BYTES_SHOWN = 48 * 1024
_LOG_LINES_SHOWN = 1000
_TEXT_SHOWN = 50_000


def summary_blocks(task: TaskDetails) -> list[Block]:
    cost = tr("Cost: {cost}").format(cost=cost_of(task))
    if task["maxCost"]:
        cost += " · " + tr("Budget: {budget}").format(budget=money(task["maxCost"], task["currency"]))
    saved = tr("Saved against the peak price: {saved}").format(saved=saved_of(task))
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
        self.setAccessibleName(tr("Output"))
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
    """A diff at its full height, for a page that scrolls, or a line that says why there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.text = DiffLines()
        self._remark = Label(tone="muted", wrap=True)
        self.setLayout(column(self._remark, self.text, gap=0))

    def show_diff(self, diff: _shapes.DiffView) -> None:
        self.show_files(parse_patch(diff["patch"]))

    def show_files(self, files: Sequence[FileDiff]) -> None:
        if not files:
            self.say(tr("It changed no file."))
            return
        self._remark.hide()
        self.text.show_files(files)
        self.text.show()

    def say(self, text: str) -> None:
        self.text.show_files(())
        self.text.hide()
        self._remark.say(text)
        self._remark.show()
