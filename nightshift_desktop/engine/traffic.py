"""What the gate saw of one attempt: its spending, its last main request, and whether it is held."""

import asyncio
import time
from collections.abc import Callable

from nightshift_desktop.contract.terms import Budget
from nightshift_desktop.gate.calls import Act, Call, Ruling
from nightshift_desktop.language import tr
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.store.tables import Task, from_pico, to_pico
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome, trouble_in
from nightshift_desktop.tasks.transitions import RETRIED, STOPS_PROVIDER
from nightshift_desktop.text import money

# Agents retry by themselves, some for ever. After this many failures the queue's backoff takes over.
FAILURES_LEFT_TO_AGENT = 3
RETRY_AFTER_LEFT_TO_AGENT_S = 2
REPLIES_WITHOUT_USAGE_ALLOWED = 3


class Traffic:
    def __init__(
        self, task: Task, converses: bool, stop: Callable[[Ending], None], answered: Callable[[], None]
    ) -> None:
        self.currency, self._converses, self._stop, self._answered = task.currency, converses, stop, answered
        self._budget = Budget.model_validate(task.contract.get("budget", {}))
        self._cost, self._tokens = task.cost, task.tokens.total
        self._in_flight: set[Call] = set()
        self._idle = asyncio.Event()
        self._idle.set()
        self._last: Call | None = None
        self._failures = self._without_usage = 0
        self.session_id: str | None = None
        self.stopping = False
        self.largest_context = 0
        self.last_main: Answer | None = None
        self.refusal: Ending | None = None
        self.changed_at = time.monotonic()

    @property
    def busy(self) -> bool:
        return bool(self._in_flight)

    @property
    def saw_request(self) -> bool:
        return self._last is not None

    def begin_turn(self) -> None:
        self._last, self.last_main, self.refusal, self._failures = None, None, None, 0

    async def settled(self) -> None:
        await self._idle.wait()

    def objection(self, call: Call) -> Ruling | None:
        if self._without_usage >= REPLIES_WITHOUT_USAGE_ALLOWED and (
            self._budget.cost or self._budget.tokens
        ):
            self._stop(Ending(Outcome.BUDGET_BLIND))
        if not self.stopping and (spent := self._overspent()):
            self.refusal = Ending(Outcome.BUDGET_SPENT, spent)
            if call.has_tools or not self._converses:
                self._stop(self.refusal)
            else:
                # A title or a summary is no reason to block work that may be finished.
                return Ruling(Act.REFUSE, Outcome.BUDGET_SPENT, tr("Its budget is spent."), status=402)
        # An error would only make the agent try again.
        return Ruling(Act.HOLD, "stopping", tr("The task is stopping.")) if self.stopping else None

    def sending(self, call: Call) -> None:
        self._in_flight.add(call)
        self._idle.clear()
        if self._is_main(call) or not (self._last and self._is_main(self._last)):
            self._last, self.last_main = call, None

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None) -> None:
        self._in_flight.discard(call)
        self.changed_at = time.monotonic()
        if not self._in_flight:
            self._idle.set()
        self._cost += to_pico(charge.cost) if charge else 0
        self._tokens += tokens.total if tokens else 0
        self.largest_context = max(self.largest_context, tokens.context if tokens else 0)
        self._without_usage += answer.complete and tokens is None
        if call is self._last:
            self.last_main = answer
        if self._converses and self._is_main(call):
            self._react(answer)

    def _is_main(self, call: Call) -> bool:
        return call.has_tools and call.conversation in (None, self.session_id)

    def _react(self, answer: Answer) -> None:
        if answer.complete and answer.status is not None and answer.status < 300:
            self._answered()
        trouble = trouble_in(answer)
        self._failures = self._failures + 1 if trouble and trouble.outcome in RETRIED else 0
        if trouble and (
            trouble.outcome in (*STOPS_PROVIDER, Outcome.UNREACHABLE)
            or self._failures >= FAILURES_LEFT_TO_AGENT
            or trouble.retry_after_s > RETRY_AFTER_LEFT_TO_AGENT_S
        ):
            self._stop(trouble)

    def _overspent(self) -> str | None:
        budget, share = self._budget, tr("{spent} of {limit}")
        if budget.cost is not None and self._cost >= to_pico(budget.cost):
            spent, limit = (money(amount, self.currency) for amount in (from_pico(self._cost), budget.cost))
            return share.format(spent=spent, limit=limit)
        if budget.tokens is not None and self._tokens >= budget.tokens:
            return "tokens: " + share.format(spent=f"{self._tokens:,}", limit=f"{budget.tokens:,}")
        if budget.context_tokens is not None and self.largest_context > budget.context_tokens:
            return "context_tokens: " + share.format(spent=self.largest_context, limit=budget.context_tokens)
        return None
