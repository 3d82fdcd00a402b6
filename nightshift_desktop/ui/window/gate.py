"""The gate: the requests that it holds, and how to point another client at it."""

import shlex
import sys
import time

from PySide6.QtWidgets import QApplication, QFrame

from nightshift_desktop.api_types import HeldRequest, State, TariffView
from nightshift_desktop.gate.client_setup import CLAUDE_PATIENCE
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, headline, local_time
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import Choice, button
from nightshift_desktop.ui.window.parts.labels import Label, fixed_font
from nightshift_desktop.ui.window.parts.panels import card, column, replace_widgets, row, scrolling
from nightshift_desktop.ui.window.parts.table import Table


def paste_lines(provider: str, urls: dict[str, str]) -> list[tuple[str, str]]:
    """Each client that this provider's wires can serve, and what to type for it."""

    def exports(variables: dict[str, str]) -> str:
        if sys.platform == "win32":
            return "\n".join(f'$env:{name} = "{value}"' for name, value in variables.items())
        return "\n".join(f"export {name}={shlex.quote(value)}" for name, value in variables.items())

    lines = [(tr("Any command, with the stored key"), f"nightshift exec --provider {provider} -- COMMAND")]
    if url := urls.get("anthropic"):
        lines += [
            ("Claude Code", exports({"ANTHROPIC_BASE_URL": url, **CLAUDE_PATIENCE})),
            ("dsh", exports({"DEEPSEEK_BASE_URL": url})),
            ("Anthropic SDK", f'client = Anthropic(base_url="{url}", timeout=None)'),
        ]
    if url := urls.get("openai"):
        lines.append(("OpenAI SDK", f'client = OpenAI(base_url="{url}", timeout=None)'))
    return lines


class GatePage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._held: list[HeldRequest] = []
        self._lines: list[tuple[str, str]] = []
        self.table = Table(tr("Held requests"))
        self.note = Label(tone="muted", wrap=True)
        self._release = button(tr("Release"), lambda: self._decide(release=True))
        self._reject = button(tr("Reject"), lambda: self._decide(release=False))
        self.provider = Choice()
        self._snippets = column()
        self.provider.setAccessibleName(tr("Provider"))
        self.provider.setMinimumContentsLength(12)
        self.provider.activated.connect(self._read_urls)
        self.table.selectionModel().currentChanged.connect(self._explain)
        heading = row(Label(tr("Held requests"), scale=1.1, bold=True), None, self._release, self._reject)
        how = tr("Point a client at the gate, and its requests wait for off-peak too. It keeps its own key.")
        setup = column(
            row(Label(tr("Use the gate from other tools"), scale=1.1, bold=True), None, self.provider),
            Label(how, "muted", wrap=True),
            gap=2,
        )
        content = column(card(heading, self.table, self.note), setup, self._snippets, None, gap=12)
        self.setLayout(column(scrolling(content)))

    def enter(self) -> None:
        settings = self.hub.link.settings
        self.provider.offer(
            (name, name) for name in dict.fromkeys([settings.queue.provider, *settings.all_providers])
        )
        self._read_urls()
        super().enter()

    def follow_state(self, state: State) -> None:
        chosen, self._held = self._chosen(), state["held"]
        self.tick()
        for widget in (self.table, self._release, self._reject):
            widget.setVisible(bool(self._held))
        self.table.fit_rows(at_most=6)
        ids = [call["id"] for call in self._held]
        # Once a chosen request has gone, the buttons must not pass to another unasked.
        if chosen and chosen["id"] not in ids:
            self.table.selectionModel().clear()
        elif ids:
            self.table.selectRow(ids.index(chosen["id"]) if chosen else 0)
        self._explain()

    def tick(self) -> None:
        rows = [[tr("Client"), tr("Model"), tr("Held for"), tr("Until")]]
        for call in self._held:
            client = (
                tr("Task {id}").format(id=call["taskId"]) if call["taskId"] else headline(call["client"], 120)
            )
            until = local_time(call["until"] / 1000) if call["until"] else tr("you release it")
            rows.append(
                [
                    client,
                    headline(call["model"] or "", 40),
                    duration(time.time() - call["since"] / 1000),
                    until,
                ]
            )
        self.table.show_rows(rows)

    def _chosen(self) -> HeldRequest | None:
        index = self.table.currentIndex()
        return self._held[index.row()] if 0 <= index.row() < len(self._held) else None

    def _explain(self) -> None:
        call = self._chosen()
        self._release.setEnabled(call is not None)
        self._reject.setEnabled(call is not None)
        if call:
            price = tr(
                "Releasing it at peak costs the peak price. That client's other requests then pass until "
                "this peak ends."
            )
            self.note.say(f"{call['reason']} {price}")
        elif self._held:
            self.note.say(tr("Choose a request to release or reject."))
        else:
            self.note.say(
                tr("Nothing is held. To make another tool wait for off-peak, copy its lines below.")
            )

    def _decide(self, release: bool) -> None:
        if call := self._chosen():
            self.hub.call(self, lambda service: (service.resume if release else service.cancel)(call["id"]))

    def _read_urls(self) -> None:
        name = self.provider.value()
        self.hub.call(self, lambda service: service.tariff(provider=name), self._show_lines)

    def _show_lines(self, tariff: TariffView) -> None:
        if (lines := paste_lines(tariff["provider"], tariff["gate"])) != self._lines:
            self._lines = lines
            replace_widgets(self._snippets, *(self._snippet(*line) for line in lines))

    def _snippet(self, client: str, text: str) -> QFrame:
        def copy() -> None:
            QApplication.clipboard().setText(text)
            self.hub.told.emit(tr("Copied: {client}").format(client=client), "good")

        code, copier = Label(text, "muted", wrap=True), button(tr("Copy"), copy)
        code.setFont(fixed_font())
        copier.setAccessibleName(tr("Copy the lines for {client}").format(client=client))
        words = column(Label(client, bold=True), code, gap=4)
        return card(row(words, copier, grow=words), margin=12)
