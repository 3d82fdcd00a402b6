"""Takes a task out of its folder while it is held, so that what changes there meanwhile is not its work."""

import asyncio
from collections.abc import Callable

from nightshift_desktop.attempts.clock import Monitor
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.gate.calls import Act, Call, Ruling
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.workspace import Workspace

_LOOK_AGAIN_S = 0.2


class Presence:
    """A snapshot marks each end of a hold. Nothing is sent or answered until the second one is taken."""

    def __init__(
        self,
        workspace: Workspace,
        thread: Threads,
        stop: Stop,
        converses: bool,
        monitors: list[Monitor],
        held_calls: Callable[[], list[Call]],
        changed: Callable[[], None],
    ) -> None:
        self._workspace = workspace
        self._thread = thread
        self._stop = stop
        self._converses = converses
        self._monitors = monitors
        self._held_calls = held_calls
        self._changed = changed
        self._is_aside = False
        self._snapshot: asyncio.Future[None] | None = None
        self._watching: asyncio.Task[None] | None = None

    @property
    def is_leaving(self) -> bool:
        """Whether the hold has begun but the folder is still the task's."""
        return self._is_aside and self._snapshot is not None

    def paced(self, call: Call, ruling: Ruling) -> Ruling:
        """The ruling, or a short hold in its place while the task takes its folder back."""
        if self._stop.is_set:
            return ruling
        if ruling.act is Act.HOLD:
            if call.ruling is None:
                self._move(aside=self._is_idle([call]))
            self._watching = self._watching or asyncio.create_task(self._watch())
            return ruling
        self._move(aside=False)
        if self._snapshot is None:
            return ruling
        if call.ruling and call.ruling.act is Act.HOLD:
            return call.ruling
        return Ruling(Act.HOLD, "snapshot", tr("Held until a snapshot is taken."))

    async def _watch(self) -> None:
        """Notices what no ruling tells: other work ending or beginning, and a client hanging up."""
        while not self._stop.is_set:
            await asyncio.sleep(_LOOK_AGAIN_S)
            held = self._held_calls()
            if self._snapshot is None:
                self._move(aside=self._is_idle(held))
            if not held and not self._is_aside:
                break
        self._watching = None

    def _is_idle(self, held: list[Call]) -> bool:
        # An agent goes on working while its request for a title waits.
        is_waiting = any(call.has_tools or not self._converses for call in held)
        return is_waiting and not any(monitor.busy for monitor in self._monitors)

    def _move(self, aside: bool) -> None:
        if aside == self._is_aside or self._stop.is_set:
            return
        self._is_aside = aside
        self._snapshot = self._thread.run(
            self._workspace.step_aside if aside else self._workspace.step_back_in
        )
        self._snapshot.add_done_callback(self._moved)

    def _moved(self, snapshot: asyncio.Future[None]) -> None:
        if error := snapshot.exception():
            log.warning("A hold could not be marked with a snapshot: %s", error)
        if snapshot is self._snapshot:
            self._snapshot = None
            self._changed()
            for call in self._held_calls():
                call.reconsider.set()
