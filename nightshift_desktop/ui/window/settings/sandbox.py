"""The settings' section for the sandbox: what it enforces, the user's agreement, and what is allowed."""

import os
from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QFrame, QWidget

from nightshift_desktop.api_types import OpeningsView, SandboxView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.sandbox.words import openings_in_words, status_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import Choice, button, entry
from nightshift_desktop.ui.window.parts.labels import Label, short_path
from nightshift_desktop.ui.window.parts.panels import Notice, column, panel, replace_widgets, row
from nightshift_desktop.ui.window.parts.sheet import confirm


class SandboxSection(QFrame):
    """Each change takes effect at once."""

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self.setObjectName("card")
        self._status = Label(wrap=True)
        self._agree = button(tr("Run without the sandbox…"), lambda: ask_to_agree(hub, self.refresh))
        self._revoke = button(
            tr("Withdraw agreement"), lambda: self._do(lambda one: one.sandbox.agree(revoke=True))
        )
        self._opened = column(gap=4)
        self._problem = Notice()
        self.project = Choice()
        self.project.setAccessibleName(tr("Project"))
        self.project.setMinimumContentsLength(16)
        self.thing = entry(tr("A host, a local port or a path"))
        self.thing.setAccessibleName(tr("What to allow"))
        self.thing.returnPressed.connect(self._allow)
        self._adding = panel(row(self.project, self.thing, button(tr("Allow"), self._allow), grow=self.thing))
        for widget in (self._agree, self._revoke, self._adding):
            widget.hide()
        title = Label(tr("Sandbox"), scale=1.1, bold=True)
        agreement = row(self._agree, self._revoke, None)
        self.setLayout(
            column(title, self._status, agreement, self._opened, self._adding, self._problem, margin=16)
        )

    def refresh(self) -> None:
        self._hub.call(self, lambda service: service.sandbox.status(), self._show, self._problem.complain)
        self._hub.call(self, lambda service: service.recent_folders(), self._offer_projects)

    def _offer_projects(self, folders: list[str]) -> None:
        self.project.offer((short_path(folder), folder) for folder in folders)
        self._adding.setVisible(bool(folders))

    def _show(self, status: SandboxView) -> None:
        self._status.say("\n".join(status_in_words(status)))
        self._agree.setVisible(status["needsAgreement"])
        self._revoke.setVisible(any(one["agreed"] for one in status["missing"]))
        replace_widgets(self._opened, *(line for opened in status["opened"] for line in self._lines(opened)))

    def _lines(self, opened: OpeningsView) -> list[QWidget]:
        project = opened["project"]
        heading = tr("Allowed in {project}").format(project=project) if project else tr("Allowed everywhere")
        lines = [self._line(project, thing, words) for thing, words in openings_in_words(opened).items()]
        return [Label(heading, bold=True, wrap=True), *lines] if lines else []

    def _line(self, project: str | None, thing: str, words: str) -> QWidget:
        label = Label(words, wrap=True)
        if project is None:
            return label
        remove = button(
            tr("Remove"),
            lambda: self._do(lambda service: service.sandbox.allow([thing], project, revoke=True)),
        )
        return panel(row(label, remove, grow=label))

    def _allow(self) -> None:
        thing, project = os.path.expanduser(self.thing.text().strip()), self.project.value()
        self._do(lambda service: service.sandbox.allow([thing], project), then=self.thing.clear)

    def _do(
        self, work: Callable[[Service], Awaitable[object]], then: Callable[[], object] = lambda: None
    ) -> None:
        def done(_: object) -> None:
            then()
            self.refresh()

        self._problem.clear()
        self._hub.call(self, work, done, self._problem.complain)


def ask_to_agree(hub: Hub, then: Callable[[], object]) -> None:
    """Shows what is missing, and calls `then` once nothing needs the user's agreement."""

    def agree() -> None:
        hub.call(hub, lambda service: service.sandbox.agree(), lambda _: then())

    def ask(status: SandboxView) -> None:
        if status["needsAgreement"]:
            text = "\n".join(status_in_words(status))
            confirm(hub.window, tr("Run tasks without the full sandbox?"), text, tr("Agree"), agree)
        else:
            then()

    hub.call(hub, lambda service: service.sandbox.status(), ask)
