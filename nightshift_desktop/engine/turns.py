"""The conversation of one attempt: the message, continuations, acceptance and repairs."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from nightshift_desktop.agents.seam import Session, TurnEnd
from nightshift_desktop.contract.acceptance import Acceptance, Result, run_acceptance
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.instructions import with_terms
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.contract.run import Run
from nightshift_desktop.language import tr
from nightshift_desktop.tasks.outcomes import Ending, Outcome, ending_of_turn
from nightshift_desktop.text import headline
from nightshift_desktop.wording import result_name

if TYPE_CHECKING:
    from nightshift_desktop.engine.attempt import Attempt

_LAST_BYTES_TAKE_S = 6
_RESUMED = "You were interrupted, and so was any subagent or background job. Do not repeat finished steps."


class Turns:
    def __init__(self, attempt: "Attempt", session: Session, run: Run, runner: Runner) -> None:
        self._attempt, self._session, self._run = attempt, session, run
        self._runner = runner
        self._has_spoken = False

    async def run_command(self) -> Ending:
        attempt = self._attempt
        attempt.save(message_answered=True)
        end = await self._turn(attempt.task.prompt)
        attempt.note(answer=end.answer)
        if attempt.own_ending:
            return attempt.own_ending
        if end.exit_code != 0:
            return Ending(Outcome.COMMAND_FAILED, tr("exit code {code}").format(code=end.exit_code))
        return _ending_of(await self._accept())

    async def converse(self) -> Ending:
        attempt = self._attempt
        while (ending := await self._answer_in_full()).outcome is Outcome.COMPLETED:
            acceptance = await self._accept()
            if attempt.task.asked_for and acceptance.result is not Result.PASSED:
                return Ending(Outcome.NEEDS_PERMISSION, headline(attempt.task.asked_for, 300))
            if not acceptance.failures or attempt.task.repairs >= self._run.contract.policy.repair_rounds:
                return _ending_of(acceptance)
            attempt.note(
                repairs=attempt.task.repairs + 1, message=acceptance.feedback(), message_answered=False
            )
        return ending

    async def _answer_in_full(self) -> Ending:
        attempt, traffic, answer = self._attempt, self._attempt.traffic, ""
        while True:
            queue, task = attempt.core.settings.queue, attempt.task
            message = self._next_message(queue.continuation_prompt)
            attempt.activity.note("»", message)
            traffic.begin_turn()
            end = await self._turn(message)
            # An agent may act on a reply's last event before the gate has seen the reply end.
            if traffic.last_main is None and attempt.own_ending is None:
                with suppress(TimeoutError):
                    await asyncio.wait_for(traffic.settled(), _LAST_BYTES_TAKE_S)
            own = attempt.own_ending or (traffic.refusal if end.stop_reason is None else None)
            ending = ending_of_turn(own, traffic.last_main, end.stop_reason, end.error)
            if ending.outcome not in (Outcome.COMPLETED, Outcome.CUT_SHORT):
                return ending
            answer += end.answer
            attempt.note(
                answer=answer, message_answered=True, unmetered=task.unmetered or not traffic.saw_request
            )
            if ending.outcome is Outcome.COMPLETED or task.continuations >= queue.continuation_limit:
                return ending
            attempt.note(continuations=task.continuations + 1)

    def _next_message(self, continuation: str) -> str:
        task = self._attempt.task
        if task.message_answered:
            return continuation if self._has_spoken else f"{_RESUMED} {continuation}"
        is_first = task.message.startswith(task.prompt)
        return with_terms(task.message, self._run.contract) if is_first else task.message

    async def _turn(self, message: str) -> TurnEnd:
        self._attempt.in_turn = self._has_spoken = True
        try:
            return await self._session.turn(message)
        finally:
            self._attempt.in_turn = False

    async def _accept(self) -> Acceptance:
        acceptance = await run_acceptance(self._run.contract, self._runner)
        for check in acceptance.checks:
            sign = "✓" if check["result"] == Result.PASSED else "✗"
            self._attempt.activity.note(sign, f"{result_name(check['result'])}: {check['run']}")
        if acceptance.checks or acceptance.deliverables:
            self._run.journal.add(Kind.ACCEPTANCE, acceptance.to_json())
        self._attempt.note(verdict=acceptance.result)
        return acceptance


def _ending_of(acceptance: Acceptance) -> Ending:
    if acceptance.failures:
        return Ending(Outcome.ACCEPTANCE_FAILED, headline(", ".join(acceptance.failures), 200))
    return Ending(Outcome.COMPLETED)
