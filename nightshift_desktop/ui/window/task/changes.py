"""The section that holds the diff."""

import asyncio
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import Brief, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.patch import FileDiff, parse_patch
from nightshift_desktop.review.morning_words import tally_in_words
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.questions import bring_back
from nightshift_desktop.ui.window.diff.view import DiffLines
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label, Line
from nightshift_desktop.ui.window.parts.panels import column, row
from nightshift_desktop.ui.window.task.checks import by_heading
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import Section
from nightshift_desktop.ui.window.task_status import awaits_review, can_reply, has_branch


class DiffView(QWidget):
    """A diff at its full height, for a page that scrolls, or a line that says why there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.text = DiffLines()
        self._remark = Label(tone="muted", wrap=True)
        self.setLayout(column(self._remark, self.text, gap=0))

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


class Changes(Section):
    """What the task changed, with whatever the brief doubts about it."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._patch: str | None = None
        self.diff = DiffView()
        self.diff.text.leave_out_wanted.connect(self._leave_out)
        self.diff.text.context_wanted.connect(self._read_context)
        self.diff.text.viewed_changed.connect(self._keep_viewed)
        self.diff.text.laid_out.connect(self._show_heading)
        self._side_by_side = button(tr("Side by side"), self.switch_sides, "quiet")
        self._side_by_side.setCheckable(True)
        self._side_by_side.setToolTip("S")
        self._side_by_side.hide()
        self._counts = Line(tone="muted", scale=0.92)
        self._update = Label(tone="muted", wrap=True)
        self._doubts = fitted_blocks()
        self._undo: str | None = None
        self._bring_back = button(tr("Restore the work"), self._undo_rollback, "link")
        self._bring_back.hide()
        self._only_news = button(tr("Only the latest changes"), self._load_again, "quiet")
        self._only_news.setCheckable(True)
        self._only_news.setToolTip(tr("What it changed since the last reply, retry or update."))
        self._only_news.hide()
        title = Label(tr("Changes"), scale=1.05, bold=True)
        buttons = (self._bring_back, self._only_news, self._side_by_side)
        heading = row(title, self._counts, *buttons, grow=self._counts, gap=12)
        self.setLayout(column(heading, self._update, self._doubts, self.diff, gap=6))

    def forget(self) -> None:
        super().forget()
        self._only_news.setChecked(False)
        self._only_news.hide()
        self._update.hide()
        self._say("")
        self._doubts.hide()
        self._bring_back.hide()

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        self._only_news.setVisible(task["sentBack"])
        update = task["update"]
        is_update_last = update is not None and update["commit"] == task["delivery"]["commit"]
        self._only_news.setText(
            tr("What the update changed") if is_update_last else tr("Only the latest changes")
        )
        self._update.say(update["summary"] if update else "")
        self._update.setVisible(update is not None)
        self._show_left_out()

    def load(self, task: TaskDetails) -> None:
        self.diff.text.can_comment = can_reply(task)
        self.diff.text.show_viewed(self.hub.viewed_files.of(task["id"]))
        if not task["startedAt"]:
            return
        shown = self._patch
        since = "look" if self._only_news.isChecked() else None

        async def read(service: Service) -> tuple[str, list[FileDiff]] | None:
            patch = (await service.diff(task["id"], since=since))["patch"]
            return None if patch == shown else (patch, await asyncio.to_thread(parse_patch, patch))

        self.ask(read, self._show_files, lambda error: self._say(str(error)))

    def show_brief(self, brief: Brief) -> None:
        doubts = [block for block in by_heading(brief).get(tr("Changes"), ()) if block.tone]
        rollback = brief["rolledBack"]
        self._undo = rollback["undo"] if rollback and rollback["paths"] else None
        if rollback and self._undo:
            whole = tr("It was rolled back. This is the work that it had done.")
            partly = tr("It was partly rolled back. This is all the work that it had done.")
            doubts.insert(0, Block("line", partly if rollback.get("partial") else whole, "warn"))
        self._bring_back.setVisible(self._undo is not None)
        self._doubts.show_blocks(doubts)
        self._doubts.setVisible(bool(doubts))

    def follow_event(self, event: Event) -> None:
        if event.topic is Topic.TASK and self.task and self.task["status"] == "running":
            self.load(self.task)

    def switch_sides(self) -> None:
        """Goes from one column to two, or back, where there is room for two."""
        rows = self.diff.text.rows
        if rows.measures.allows_two_sides:
            self.diff.text.show_side_by_side(not rows.side_by_side)

    def _read_context(self, file: FileDiff, wanted: Sequence[range]) -> None:
        task_id = self.task["id"] if self.task else ""

        async def read(service: Service) -> dict[range, list[str]]:
            lines_of = partial(service.branches.lines, task_id, file.path)
            return {numbers: await lines_of(numbers.start, len(numbers)) for numbers in wanted}

        self.ask(read, lambda parts: self.diff.text.show_context(file, parts))

    def _keep_viewed(self) -> None:
        if self.task:
            try:
                self.hub.viewed_files.keep(self.task["id"], self.diff.text.viewed)
            except NightshiftError as error:
                self.hub.complain(error)

    def _show_heading(self) -> None:
        lines = self.diff.text
        files = lines.files
        added = sum(file.added for file in files)
        removed = sum(file.removed for file in files)
        counts = [tally_in_words({"files": len(files), "added": added, "removed": removed})] if files else []
        if viewed := sum(file.fingerprint in lines.viewed for file in files):
            counts.append(tr("{viewed} of {total} viewed").format(viewed=viewed, total=len(files)))
        self._counts.say("  ·  ".join(counts))
        self._side_by_side.setChecked(lines.rows.side_by_side)
        self._side_by_side.setVisible(bool(files) and lines.rows.measures.allows_two_sides)

    def _undo_rollback(self) -> None:
        if self.task and self._undo:
            bring_back(self.hub, self.task["id"], self._undo)

    def _load_again(self) -> None:
        if self.task:
            self.load(self.task)

    def _show_left_out(self) -> None:
        if task := self.task:
            can_change = awaits_review(task) and has_branch(task) and self._has_several_files()
            self.diff.text.show_left_out(task["delivery"].get("leftOut", ()), can_change)

    def _has_several_files(self) -> bool:
        return len(self.diff.text.files) > 1 and not self._only_news.isChecked()

    def _leave_out(self, paths: list[str]) -> None:
        def refused(error: NightshiftError) -> None:
            self._show_left_out()
            self.hub.complain(error)

        if task := self.task:
            self.ask(lambda service: service.branches.leave_out(task["id"], paths), self.show_task, refused)

    def _show_files(self, found: tuple[str, list[FileDiff]] | None) -> None:
        if found is None:
            return
        self._patch, files = found
        self.diff.show_files(files)
        self.diff.text.ask_for_commented_lines()
        self._show_left_out()
        # A task whose only work is its kept files has not "changed no file".
        self.setVisible(bool(files) or not (self.task and self.task["keptFiles"]))

    def _say(self, text: str) -> None:
        self._patch = None
        self.diff.say(text)
        self.setVisible(bool(text))
