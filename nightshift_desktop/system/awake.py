"""Stops the machine from going to sleep. The screen may still lock and go dark."""

from contextlib import ExitStack, suppress
from contextvars import Context

import psutil
from wakepy import keep

from nightshift_desktop.text.language import tr


class KeepAwake:
    """Call `set` from one worker thread: it may wait for the desktop's power manager."""

    def __init__(self) -> None:
        self._wanted = False
        self._refused = False
        self._hold = ExitStack()
        # wakepy must be left in the context that entered it, and asyncio.to_thread makes one for each call.
        self._context = Context()

    @property
    def problem(self) -> str | None:
        """What to tell the user while the machine should stay awake and may not."""
        if not self._refused:
            return None
        return tr(
            "Nightshift cannot keep this computer awake. "
            "Turn off automatic sleep in its power settings, or tasks will wait until it wakes."
        )

    def set(self, wanted: bool) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self._context.run(self._acquire if wanted else self._release)

    def _acquire(self) -> None:
        self._refused = not self._hold.enter_context(keep.running(on_fail="pass")).active

    def _release(self) -> None:
        self._refused = False
        # wakepy raises if the power manager has quit meanwhile, which ended the hold as well.
        with suppress(RuntimeError):
            self._hold.close()


def on_mains_power() -> bool:
    """Whether it is plugged in. A machine with no battery, or one that does not say, is."""
    try:
        battery = psutil.sensors_battery()
    except OSError:
        return True
    return battery is None or battery.power_plugged is not False
