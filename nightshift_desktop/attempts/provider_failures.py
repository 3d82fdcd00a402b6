"""Finds whether the provider is at fault for an attempt's failed requests. If so, no retry is spent."""

import asyncio
import time
from dataclasses import dataclass

from nightshift_desktop.attempts.record import Record
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.gate.outage_probes import OutageProbes
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outages import WAITED_OUT, Outage, as_its_own, may_be_the_providers
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome, failure_in
from nightshift_desktop.tasks.transitions import RETRIED

# A script that alone gets errors, in a loop, does not earn a probe for each.
_VERDICT_STANDS_S = 2
_COMES_BACK = frozenset({*RETRIED, *WAITED_OUT, Outcome.PAUSED_FOR_PEAK, Outcome.PAUSED_FOR_DAILY_BUDGET})


@dataclass(eq=False)
class ProviderFailures:
    """Reacts to an outage. An agent is stopped and resumed later; a script's requests wait instead."""

    _record: Record
    _outage_probes: OutageProbes

    def __post_init__(self) -> None:
        self._verdict: asyncio.Task[Outage | None] | None = None
        self._its_own_until = 0.0
        self.last_failure: tuple[Call, Answer] | None = None
        """The latest main request, if it failed as it would in an outage."""
        self.message_arrived = False
        """Whether this turn's message has reached the gate, and so is in the agent's conversation."""

    def begin_turn(self) -> None:
        self.last_failure = None
        self.message_arrived = False

    def find_out(self) -> None:
        """Asks about the last failure now: the provider may be back by the time the agent has exited."""
        if self.last_failure and self._verdict is None:
            call, answer = self.last_failure
            self._outage_probes.judge(call, answer, self._record.task)
            self._verdict = asyncio.create_task(self._outage_probes.verdict(call.provider))

    def note_scripts_reply(self, call: Call, answer: Answer) -> None:
        """Probes the provider after a broken stream, so that in an outage the next request is held."""
        failure = failure_in(answer)
        broke_off = failure is not None and failure.outcome is Outcome.STREAM_BROKEN and not call.abandoned
        if broke_off and time.monotonic() >= self._its_own_until:
            self._outage_probes.judge(call, answer, self._record.task)

    async def is_worth_waiting_out(self, call: Call, answer: Answer) -> bool:
        """Whether a request whose client has not heard of its failure should wait, and be sent again."""
        if call.stale or not may_be_the_providers(failure_in(answer)):
            return False
        was_just_its_own = time.monotonic() < self._its_own_until and answer.status is not None
        if was_just_its_own and not self._outage_probes.is_down(call.provider):
            return False
        self._outage_probes.judge(call, answer, self._record.task)
        if await self._outage_probes.verdict(call.provider) is None:
            self._its_own_until = time.monotonic() + _VERDICT_STANDS_S
            return False
        # A release by hand was for one try.
        call.by_hand = None
        return True

    async def settle(self, ending: Ending, made_progress: bool) -> Ending:
        """How the attempt really ended, with what follows from that noted on the task."""
        if self.last_failure and may_be_the_providers(ending):
            ending = await self._judged(ending, self.last_failure[0])
        if ending.outcome in WAITED_OUT and self.message_arrived:
            self._record.note(progress.heard)
        if ending.outcome in _COMES_BACK and made_progress and self._record.task.retries:
            self._record.note(progress.retries_restored)
        return ending

    async def _judged(self, failure: Ending, call: Call) -> Ending:
        if call.stale:
            # The next attempt goes to the provider's new URL.
            return Ending(Outcome.PROVIDER_DOWN, failure.detail)
        self.find_out()
        outage = await self._verdict if self._verdict else None
        return outage.ending if outage else as_its_own(failure)
