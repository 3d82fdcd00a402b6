"""What the gate saw of one attempt: its spending, and how its last main request went."""

import asyncio
import time

from nightshift_desktop.attempts.provider_failures import ProviderFailures
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.contract.terms import Budget
from nightshift_desktop.gate.calls import Act, Call, Decision
from nightshift_desktop.gate.outage_probes import OutageProbes
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.store.tables import Task, from_pico, to_pico
from nightshift_desktop.tasks.budget import Spent, overrun
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outages import may_be_the_providers
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome, failure_in
from nightshift_desktop.tasks.transitions import STOPS_PROVIDER
from nightshift_desktop.text.language import in_english, tr

# Agents retry by themselves, some for ever. After this many failures the queue's backoff takes over.
FAILURES_LEFT_TO_AGENT = 3
RETRY_AFTER_LEFT_TO_AGENT_S = 2


class RequestMonitor:
    """Hears of each request from admission, and stops the attempt for its budget or a provider's failure.

    A main request is a step of the conversation itself, as against a title, a summary or a subagent's.
    """

    def __init__(self, record: Record, converses: bool, stop: Stop, outage_probes: OutageProbes) -> None:
        self.converses = converses
        self.provider_failures = ProviderFailures(record, outage_probes)
        self._record = record
        self._stop = stop
        self.budget = Budget.model_validate(record.task.contract.get("budget", {}))
        self._cost = record.task.counted_cost
        self._tokens = record.task.tokens.total
        self._in_flight: set[Call] = set()
        self._idle = asyncio.Event()
        self._idle.set()
        self._last: Call | None = None
        self._last_sent_at = 0.0
        self._failures = 0
        self.largest_context = 0
        self.last_main: Answer | None = None
        self.refusal: Ending | None = None
        """Why the gate refused a request, unless the work has gone on since."""
        self.changed_at = time.monotonic()

    @property
    def task(self) -> Task:
        return self._record.task

    @property
    def busy(self) -> bool:
        return bool(self._in_flight)

    @property
    def saw_request(self) -> bool:
        return self._last is not None

    def has_final_answer(self, last_tool_call_at: float) -> bool:
        """Whether the latest main request was sent, and its reply led to no tool call."""
        last = self._last
        is_answered = last is not None and self._is_main(last) and self.last_main is not None
        return is_answered and self._last_sent_at > last_tool_call_at

    def begin_turn(self) -> None:
        self._last = None
        self._failures = 0
        self.last_main = None
        self.refusal = None
        self.provider_failures.begin_turn()

    async def settled(self) -> None:
        await self._idle.wait()

    def stop_for(self, ending: Ending) -> None:
        self._stop.set(ending)

    async def second_chance(self, call: Call, answer: Answer) -> bool:
        return await self.provider_failures.is_worth_waiting_out(call, answer)

    def objection(self, call: Call) -> Decision | None:
        """The attempt's own reason not to send a request, if it has one."""
        if self.converses and self._is_main(call):
            self.provider_failures.message_arrived = True
        if not self._stop.is_set and (spent := self._overrun()):
            self.refusal = Ending(Outcome.BUDGET_SPENT, spent)
            if self.converses and not call.has_tools:
                # A title or a summary is no reason to block work that may be finished.
                return Decision(Act.REFUSE, Outcome.BUDGET_SPENT, tr("Its budget is spent."), status=402)
            self._stop.set(self.refusal)
        if self._stop.is_set:
            # An error would only make the agent try again.
            return Decision(Act.HOLD, "stopping", tr("The task is stopping."))
        return None

    def sending(self, call: Call) -> None:
        self._in_flight.add(call)
        self._idle.clear()
        follows_main = self.converses and self._last is not None and self._is_main(self._last)
        if self._is_main(call) or not follows_main:
            self._last = call
            self._last_sent_at = time.monotonic()
            self.last_main = None
            self.refusal = None
        if self.converses and self._is_main(call) and not self.task.message.sent:
            self._record.note(progress.message_sent)

    def refused(self, call: Call | None, reason: str) -> None:
        self.refusal = self.refusal or Ending(Outcome.REQUEST_REJECTED, reason)
        if call is None or self._is_main(call):
            self.last_main = None

    def not_sent(self, call: Call) -> None:
        self._in_flight.discard(call)
        self.changed_at = time.monotonic()
        if not self._in_flight:
            self._idle.set()

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None) -> None:
        self.not_sent(call)
        if charge:
            self._cost += to_pico(charge.cost)
        if tokens:
            self._tokens += tokens.total
            self.largest_context = max(self.largest_context, tokens.context)
        if call is self._last:
            self.last_main = answer
        if self.converses and self._is_main(call):
            self._react(call, answer)
        elif not (self.converses or self._stop.is_set):
            self.provider_failures.note_scripts_reply(call, answer)

    def _is_main(self, call: Call) -> bool:
        return call.has_tools and call.conversation in (None, self.task.session_id)

    def _react(self, call: Call, answer: Answer) -> None:
        failure = failure_in(answer)
        has_failed = may_be_the_providers(failure)
        is_whole = answer.complete and answer.status is not None and answer.status < 300
        if is_whole and not has_failed and self.task.message.has_unheard_words:
            self._record.note(progress.heard)
        if self._stop.is_set:
            return
        self._failures = self._failures + 1 if has_failed else 0
        self.provider_failures.last_failure = (call, answer) if has_failed else None
        if failure and self._is_beyond_agent(answer, failure):
            self.provider_failures.find_out()
            self._stop.set(failure)

    def _is_beyond_agent(self, answer: Answer, failure: Ending) -> bool:
        return (
            failure.outcome in STOPS_PROVIDER
            or answer.status is None
            or self._failures >= FAILURES_LEFT_TO_AGENT
            or failure.retry_after_s > RETRY_AFTER_LEFT_TO_AGENT_S
        )

    def _overrun(self) -> str | None:
        spent = Spent(from_pico(self._cost), self.task.currency, self._tokens, self.largest_context)
        with in_english():
            return overrun(self.budget.model_copy(update={"cost": self.task.max_cost}), spent)
