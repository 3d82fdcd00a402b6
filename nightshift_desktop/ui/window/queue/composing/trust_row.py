"""The composer's line on whether the project is trusted, and the sheet that asks for consent."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from nightshift_desktop.api_types import TrustView
from nightshift_desktop.contract.words import term_blocks
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.labels import Line, short_path, tooltip
from nightshift_desktop.ui.window.parts.panels import card, row
from nightshift_desktop.ui.window.parts.sheet import Sheet


class TrustRow(QWidget):
    """Shown for a project that waits for consent, or has it."""

    changed = Signal()

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._view: TrustView | None = None
        self._note = Line(tone="muted", scale=0.92)
        self._review = button("", self._look_again, "quiet")
        self.setLayout(row(self._review, self._note, grow=self._note))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_trust(self, view: TrustView | None) -> None:
        self._view = view
        self.setVisible(bool(view and (view["trusted"] or view["waiting"])))
        if view is None:
            return
        if view["trusted"]:
            note = tr("You trust this project.")
        else:
            note = tr(
                "This project is not trusted: its commands run in the sandbox, and it cannot relax any limit."
            )
        self._review.setText(tr("Revoke trust…") if view["trusted"] else tr("Trust…"))
        self._note.say(note, "muted" if view["trusted"] else "warn")
        self._note.setToolTip(tooltip("\n".join([note, *view["waiting"]])))

    def _look_again(self) -> None:
        if self._view:
            project = self._view["project"]
            self._hub.call(self, lambda service: service.trust.of(project), self._ask)

    def _ask(self, view: TrustView) -> None:
        project = view["project"]
        terms = BlocksView()
        terms.show_blocks(list(term_blocks(view)))
        title = tr("Stop trusting this project?") if view["trusted"] else tr("Trust this project?")
        sheet = Sheet(self._hub.window, title, short_path(view["file"] or project), card(terms, margin=2))
        seen = [*view["runs"], *view["loosens"]]

        def answer() -> None:
            self._hub.call(
                self,
                lambda service: (
                    service.trust.revoke(project) if view["trusted"] else service.trust.grant(project, seen)
                ),
                lambda _: self.changed.emit(),
            )

        sheet.accepted.connect(answer)
        sheet.ask(tr("Revoke trust") if view["trusted"] else tr("Trust"), sheet.accept)
