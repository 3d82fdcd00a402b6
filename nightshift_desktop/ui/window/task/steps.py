"""What the agent did, one step a line. A step opens to show its output."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import ActivityStep
from nightshift_desktop.text.document import Block, Tone
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.theme import colour
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.fold_button import FoldButton
from nightshift_desktop.ui.window.parts.glyphs import paint_glyph
from nightshift_desktop.ui.window.parts.labels import fixed_font, font
from nightshift_desktop.ui.window.parts.panels import column, row
from nightshift_desktop.ui.window.task.prose import fitted_blocks

_LATEST_SHOWN = 30
_SHORT_TEXT = 60
_GLYPHS = {
    "command": "command",
    "edit": "edit",
    "read": "read",
    "refusal": "blocked",
    "plan": "queue",
    "check": "verified",
    "message": "question",
}
_PLAN_MARKS: dict[str, tuple[str, Tone]] = {"completed": ("✓", "good"), "in_progress": ("▸", "")}


class _StepLine(FoldButton):
    def __init__(self) -> None:
        super().__init__(letters=font())
        self.glyph = "more"

    def paint_words(self, painter: QPainter, area: QRectF) -> None:
        paint_glyph(
            painter, self.glyph, QPointF(area.left() + 7, area.center().y()), 14, colour(self.remark_tone)
        )
        super().paint_words(painter, area.adjusted(22, 0, 0, 0))


class StepRow(QWidget):
    """One step. What it folds away is laid out only once it is opened."""

    def __init__(self) -> None:
        super().__init__()
        self.step: ActivityStep | None = None
        self.line = _StepLine()
        self.inside: BlocksView | None = None
        self._layout = column(self.line, gap=2)
        self.setLayout(self._layout)
        self.line.toggled.connect(self._show_inside)

    def show_step(self, step: ActivityStep) -> None:
        if step == self.step:
            return
        self.step = step
        has_more = bool(_inside(step))
        is_code = step["kind"] in ("command", "check", "refusal")
        self.line.glyph = "failed" if step["kind"] == "check" and _tone(step) == "bad" else _glyph(step)
        self.line.setFont(fixed_font() if is_code else font())
        self.line.say(_caption(step), _remark(step), _tone(step))
        self.line.setCheckable(has_more)
        self.line.setFocusPolicy(Qt.FocusPolicy.TabFocus if has_more else Qt.FocusPolicy.NoFocus)
        self._show_inside()

    def _show_inside(self) -> None:
        if self.step and self.line.isChecked():
            if self.inside is None:
                self.inside = fitted_blocks()
                indented = row(self.inside)
                indented.setContentsMargins(42, 0, 0, 4)
                self._layout.addLayout(indented)
            self.inside.show_blocks(_inside(self.step))
        if self.inside:
            self.inside.setVisible(self.line.isChecked())


class StepList(QWidget):
    """The latest steps. A row stays, open or folded, while more arrive."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[tuple[int, int], StepRow] = {}
        self._steps: Sequence[ActivityStep] = ()
        self._shown = _LATEST_SHOWN
        self._earlier = button("", self._show_earlier, "link")
        self._earlier.hide()
        self._list = column(gap=0)
        self.setLayout(column(row(self._earlier, None), self._list, gap=2))

    def forget(self) -> None:
        self._shown = _LATEST_SHOWN
        self.show_steps(())

    def show_steps(self, steps: Sequence[ActivityStep]) -> None:
        self._steps = steps
        hidden = max(0, len(steps) - self._shown)
        wanted = {(index, steps[index]["at"]): steps[index] for index in range(hidden, len(steps))}
        for key in self.rows.keys() - wanted.keys():
            gone = self.rows.pop(key)
            self._list.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        latest_plan = next((step for step in reversed(steps) if step["kind"] == "plan"), None)
        for place, (key, step) in enumerate(wanted.items()):
            is_new = key not in self.rows
            if is_new:
                self.rows[key] = StepRow()
                self._list.insertWidget(place, self.rows[key])
            self.rows[key].show_step(step)
            if is_new and step is latest_plan:
                self.rows[key].line.setChecked(True)
        self._earlier.setText(tr("Earlier steps: {count}").format(count=hidden))
        self._earlier.setVisible(hidden > 0)

    def _show_earlier(self) -> None:
        self._shown += 2 * _LATEST_SHOWN
        self.show_steps(self._steps)


def _glyph(step: ActivityStep) -> str:
    return "running" if step["state"] == "running" else _GLYPHS.get(step["kind"], "more")


def _tone(step: ActivityStep) -> str:
    return {"running": "accent", "failed": "bad"}.get(step["state"], "muted")


def _caption(step: ActivityStep) -> str:
    return tr("The plan") if step["kind"] == "plan" else headline(step["text"], 240)


def _remark(step: ActivityStep) -> str:
    if step["kind"] == "plan":
        done = sum(item["status"] == "completed" for item in step["items"])
        return tr("{done} of {total} done").format(done=done, total=len(step["items"]))
    if step["kind"] == "refusal":
        return tr("refused")
    if step["exitCode"] is not None:
        return tr("exit code {code}").format(code=step["exitCode"])
    return {"running": tr("running"), "failed": tr("failed")}.get(step["state"], "")


def _inside(step: ActivityStep) -> list[Block]:
    """The whole of a text that the line may have cut short, then the plan's items or the output."""
    blocks = []
    if step["kind"] != "plan" and (len(step["text"]) > _SHORT_TEXT or "\n" in step["text"]):
        blocks.append(Block("line" if step["kind"] == "message" else "code", step["text"]))
    for item in step["items"]:
        mark, tone = _PLAN_MARKS.get(item["status"], ("○", ""))
        blocks.append(Block("line", f"{mark} {item['text']}", tone))
    if step["output"] and step["kind"] == "refusal":
        blocks.append(Block("line", step["output"], "bad"))
    elif step["output"]:
        blocks.append(Block("code", step["output"]))
    return blocks
