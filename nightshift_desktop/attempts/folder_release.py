"""Takes a task out of its folder while it is held, so that what changes there meanwhile is not its work."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from nightshift_desktop.attempts.clock import Monitor
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.gate.calls import Act, Call, Decision
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.workspace import Workspace

_LOOK_AGAIN_S = 0.2


@dataclass(eq=False)
class FolderRelease:
    """Takes a snapshot at each end of a hold. Nothing is sent or answered until the second is taken."""

    _workspace: Workspace
    _thread: Threads
    _stop: Stop
    _converses: bool
    _monitors: list[Monitor]
    _held_calls: Callable[[], list[Call]]
    _changed: Callable[[], None]

    def __post_init__(self) -> None:
        self._is_aside = False
        self._snapshot: asyncio.Future[None] | None = None
        self._watching: asyncio.Task[None] | None = None

    @property
    def is_leaving(self) -> bool:
        """Whether the hold has begun but the folder is still the task's."""
        return self._is_aside and self._snapshot is not None

    def after_snapshots(self, call: Call, decision: Decision) -> Decision:
        """The decision, or a short hold in its place while the task takes its folder back."""
        if self._stop.is_set:
            return decision
        if decision.act is Act.HOLD:
            if call.decision is None:
                self._move(aside=self._is_idle([call]))
            self._watching = self._watching or asyncio.create_task(self._watch())
            return decision
        self._move(aside=False)
        if self._snapshot is None:
            return decision
        if call.decision and call.decision.act is Act.HOLD:
            return call.decision
        return Decision(Act.HOLD, "snapshot", tr("Waiting for a snapshot to be taken."))

    async def _watch(self) -> None:
        """Notices what no decision tells: other work ending or beginning, and a client hanging up."""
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
