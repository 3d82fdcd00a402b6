"""`Runtime`, `Admission` and `Billing`, which took the `Core` and wrote the ledger without a thread."""

from nightshift_desktop._compat.core import Core
from nightshift_desktop._compat.reporting import Reporting, StandsForItsBase
from nightshift_desktop._shapes import GateDecision
from nightshift_desktop.engine._running import RunningEngine, admission_of
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.gate.calls import Call, Ruling
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.tasks.outcomes import Answer


class Runtime(RunningEngine, metaclass=StandsForItsBase):
    """The running engine. Every `Reporting` of one core makes the same reports, so the core's own does."""

    def __init__(self, core: Core, reporting: Reporting) -> None:
        super().__init__(core.parts)


class Billing:
    """The core's billing. Every call blocks."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._billing = core.parts.billing
        self.ledger = self._billing.ledger

    def open(self, call: Call, currency: str) -> None:
        self._billing.open_row(call, currency)

    def close(self, call: Call, status: int | None, tokens: Tokens | None) -> Charge | None:
        bill = self._billing.price(call, status, tokens)
        self._core.set_problem("ledger", self._billing.write_bills(bill))
        return bill.charge

    def flush(self) -> None:
        self._core.set_problem("ledger", self._billing.write_bills())

    def follow_the_day(self) -> None:
        self._billing.count_the_day()


class Admission:
    """A keeper for the gate that has written the ledger by the time it returns."""

    def __init__(self, core: Core, billing: Billing) -> None:
        self._core = core
        self._billing = billing
        self._admission = admission_of(core.parts)

    def provider(self, name: str) -> Provider:
        self._core.follow_config()
        return self._admission.provider(name)

    def rule(self, call: Call) -> Ruling:
        self._billing.follow_the_day()
        return self._admission.rule(call)

    def sending(self, call: Call) -> None:
        requests = self._core.parts.roster.requests_of(call.task_id)
        self._billing.open(call, requests.task.currency if requests else self._core.settings.currency)
        if requests:
            requests.sending(call)

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None) -> None:
        charge = self._billing.close(call, answer.status, tokens)
        if requests := self._core.parts.roster.requests_of(call.task_id):
            requests.ended(call, answer, tokens, charge)
        self._core.events.emit(Topic.SPEND, call.task_id)

    def holds_changed(self) -> None:
        self._admission.holds_changed()

    def decisions(self) -> list[GateDecision]:
        return self._admission.decisions()
