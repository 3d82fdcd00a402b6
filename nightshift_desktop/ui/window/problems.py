"""The banner of what is wrong with Nightshift itself."""

import asyncio
from contextlib import suppress

from nightshift_desktop.api_types import State
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.panels import Notice


class ProblemsBanner(Notice):
    """Lists the app's problems.

    A dismissed problem stays away while it lasts. Advice, which stops nothing, stays away for good.
    """

    def __init__(self, hub: Hub) -> None:
        dismiss = button(tr("Dismiss"), kind="quiet")
        super().__init__(dismiss)
        self._hub = hub
        self._file = hub.link.home.root / "advice-dismissed"
        self._dismissed: set[str] = set()
        self._dismissed_advice: set[str] | None = None
        dismiss.clicked.connect(self._dismiss)
        hub.call(self, lambda _: asyncio.to_thread(self._read), self._know)

    def follow_state(self, state: State) -> None:
        self._dismissed &= set(state["problems"])
        advice = state["advice"] if self._dismissed_advice is None else self._dismissed_advice
        hidden = self._dismissed.union(advice)
        self.say("\n".join(one for one in state["problems"] if one not in hidden), "warn")

    def _know(self, advice: set[str]) -> None:
        self._dismissed_advice = advice
        self.follow_state(self._hub.link.state)

    def _dismiss(self) -> None:
        state = self._hub.link.state
        self._dismissed.update(state["problems"])
        advice = set(state["advice"]).union(self._dismissed_advice or ())
        self._know(advice)
        self._hub.call(self, lambda _: asyncio.to_thread(self._write, advice))

    def _read(self) -> set[str]:
        with suppress(OSError):
            return set(self._file.read_text(encoding="utf-8", errors="replace").split("\n\n"))
        return set()

    def _write(self, advice: set[str]) -> None:
        # If it cannot be written, the advice only comes back.
        with suppress(OSError):
            self._file.write_text("\n\n".join(advice), encoding="utf-8")
