"""The section that lists the ignored files that a task made."""

from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.review.decision_words import kept_files_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button, choose_folder
from nightshift_desktop.ui.window.parts.labels import Label, short_path
from nightshift_desktop.ui.window.parts.panels import card, column, row
from nightshift_desktop.ui.window.task.section import Section
from nightshift_desktop.ui.window.task_status import awaits_review


class KeptFiles(Section):
    """Names the kept files, with buttons that add them to the branch or save them."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._names = Label(wrap=True)
        self._outcome = Label(tone="good", wrap=True)
        self._add = button(tr("Add to the branch"), self._add_to_branch)
        save = button(tr("Save to a folder…"), self._choose_folder)
        self.setLayout(column(card(self._names, row(self._add, save, self._outcome, grow=self._outcome))))

    def forget(self) -> None:
        super().forget()
        self._outcome.say("")

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        self._names.say(kept_files_in_words(task["keptFiles"], most=20))
        self._add.setVisible(awaits_review(task))
        self.setVisible(bool(task["keptFiles"]) and task["endedAt"] is not None)

    def save_to(self, folder: str) -> None:
        saved = tr("Saved in {folder}.").format(folder=short_path(folder))
        if task := self.task:
            self.ask(
                lambda service: service.kept_files.save(task["id"], folder),
                lambda _: self._outcome.say(saved),
            )

    def _choose_folder(self) -> None:
        if self.task:
            choose_folder(self, self.task["repository"], self.save_to)

    def _add_to_branch(self) -> None:
        if task := self.task:
            self.ask(lambda service: service.kept_files.add(task["id"]), self.show_task)
