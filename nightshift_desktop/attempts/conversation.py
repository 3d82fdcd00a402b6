"""The turns of one attempt: the message, continuations, the checks and repairs."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from nightshift_desktop.agents.interface import Session, Stopped, TurnEnd
from nightshift_desktop.attempts.jobs import JOBS_ENDED, JOBS_UNFINISHED
from nightshift_desktop.attempts.messages import NUDGE, for_the_log, next_message
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.requests import RequestMonitor
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.attempts.tools import ToolMonitor
from nightshift_desktop.contract.acceptance import Acceptance
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.evidence.words import doubts_for_agent
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.tasks.commit_message import split_answer
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Ending, Outcome, ending_of_turn
from nightshift_desktop.tasks.results import TaskResult, declared_in, ends_on_question
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_LAST_BYTES_TAKE_S = 6
_AT_REST_AFTER_S = 1
_WAITS_FOR_JOBS = 10


@dataclass(eq=False)
class Conversation:
    """Talks to an open session until the work is accepted, or cannot go on."""

    _session: Session
    _record: Record
    _stop: Stop
    _log: TaskLog
    _requests: RequestMonitor
    _tools: ToolMonitor
    _config: ConfigFile
    _contract: Contract
    _check_work: Callable[[], Awaitable[Acceptance]]
    _has_changes: Callable[[], Awaitable[bool]] | None = None
    _has_findings: Callable[[], Awaitable[bool]] | None = None

    def __post_init__(self) -> None:
        self._has_spoken = False
        self.in_turn = False

    async def run_command(self) -> Ending:
        """Runs a shell task's command. Its start is saved first, so that a crash never repeats it."""
        await self._record.save(progress.heard)
        end = await self._turn(self._record.task.prompt)
        self._record.note(partial(progress.answered, answer=end.answer))
        if self._stop.ending:
            return self._stop.ending
        if end.exit_code != 0:
            return Ending(Outcome.COMMAND_FAILED, tr("exit code {code}").format(code=end.exit_code))
        return self._requests.refusal or _ending_of(await self._check_work())

    async def converse(self) -> Ending:
        while (ending := await self._answer_with_jobs_done()).outcome is Outcome.COMPLETED:
            acceptance = await self._check_work()
            task = self._record.task
            if self._send_doubts_back():
                continue
            if not acceptance.failures and self._has_findings and await self._has_findings():
                continue
            if not acceptance.failures or await self._asks_a_question():
                return ending
            gave_up = declared_in(task.answer) is TaskResult.GAVE_UP
            if gave_up or task.repairs >= self._contract.policy.repair_rounds:
                return _ending_of(acceptance)
            self._record.note(partial(progress.repair_asked, feedback=acceptance.feedback()))
        return ending

    def _send_doubts_back(self) -> bool:
        """Makes doubtful work the next message, once, if a repair round is left. Whether it did."""
        task = self._record.task
        if (
            task.doubts_sent
            or task.repairs >= self._contract.policy.repair_rounds
            or declared_in(task.answer)
        ):
            return False
        if doubts := doubts_for_agent(task.evidence):
            self._record.note(partial(progress.doubts_sent_back, doubts=doubts))
        return bool(doubts)

    async def _asks_a_question(self) -> bool:
        """Whether the answer is a question, which sending a failed check back would bury."""
        answer = self._record.task.answer
        if declared := declared_in(answer):
            return declared is TaskResult.QUESTION
        return self._has_changes is not None and ends_on_question(answer) and not await self._has_changes()

    async def _answer_with_jobs_done(self) -> Ending:
        """Waits for the background jobs that a turn leaves running, and then lets the agent go on."""
        jobs = self._tools.jobs
        ending = await self._answer_in_full()
        waits = 0
        while ending.outcome is Outcome.COMPLETED and (running := await jobs.after_turn()):
            commands = headline("; ".join(running), 300)
            if waits == _WAITS_FOR_JOBS or not jobs.is_worth_waiting or declared_in(self._record.task.answer):
                await self._cut_off_jobs(commands)
                break
            waits += 1
            self._log.note("…", tr("Waiting for a background job: {commands}").format(commands=commands))
            unfinished = await jobs.wait(self._config.settings.queue.job_wait_s)
            if not unfinished:
                await self._until_agent_rests()
            ending = await self._answer_in_full(JOBS_UNFINISHED if unfinished else JOBS_ENDED)
        return ending

    async def _until_agent_rests(self) -> None:
        """Lets an agent finish that went on by itself when its job ended, as dsh does."""
        while True:
            since = time.monotonic()
            await asyncio.sleep(_AT_REST_AFTER_S)
            await self._requests.settled()
            if max(self._requests.changed_at, self._tools.changed_at) < since:
                return

    async def _cut_off_jobs(self, commands: str) -> None:
        """Ends them before the checks run, and says so above the answer, which the user always reads."""
        await self._tools.jobs.end()
        notice = tr("A background job was stopped before it finished: {commands}").format(commands=commands)
        self._log.note("✗", notice)
        self._record.note(partial(progress.answer_prefaced, preface=f"[Nightshift] {notice}"))

    async def _answer_in_full(self, news: str = "") -> Ending:
        """Asks again for as long as the output limit cuts the answer short, and once if there is none."""
        answer = ""
        was_nudged = False
        ending = None
        while True:
            queue = self._config.settings.queue
            is_first_turn = not self._has_spoken
            was_silent = ending is not None and ending.outcome is Outcome.NO_ANSWER
            go_on = NUDGE if was_silent else news or queue.continuation_prompt
            news = ""
            message = next_message(self._record.task, self._contract, go_on, is_first_turn)
            self._log.note("»", for_the_log(self._record.task, message))
            self._requests.begin_turn()
            end = await self._turn(message)
            ending = await self._ending_of_turn(end)
            if ending.outcome is Outcome.NO_ANSWER and not was_nudged:
                was_nudged = True
                self._record.note(progress.heard)
                continue
            if ending.outcome not in (Outcome.COMPLETED, Outcome.CUT_SHORT):
                return ending
            answer += end.answer
            self._note_answer(answer)
            may_continue = self._record.task.continuations < queue.continuation_limit
            if ending.outcome is Outcome.COMPLETED or not may_continue:
                return ending
            self._record.note(progress.continued)

    def _note_answer(self, answer: str) -> None:
        if self._record.task.branch is not None:
            answer, message = split_answer(answer)
            if message:
                self._record.note(partial(progress.commit_message_proposed, message=message))
        self._record.note(partial(progress.answered, answer=answer, seen_by_gate=self._requests.saw_request))

    async def _ending_of_turn(self, end: TurnEnd) -> Ending:
        requests = self._requests
        # An agent may act on a reply's last event before the gate has seen the reply end.
        if requests.last_main is None and self._stop.ending is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(requests.settled(), _LAST_BYTES_TAKE_S)
        own = self._stop.ending
        # Some agents report success after an error. Only a refused title or summary leaves the work whole.
        is_finished = end.stop_reason is not None and requests.has_final_answer(self._tools.last_call_at)
        if own is None and not is_finished:
            own = requests.refusal
        return ending_of_turn(own, requests.last_main, end.stop_reason, end.error)

    async def _turn(self, message: str) -> TurnEnd:
        if self._stop.ending:
            raise Stopped(self._stop.ending)
        self._has_spoken = True
        self.in_turn = True
        try:
            return await self._session.turn(message)
        finally:
            self.in_turn = False


def _ending_of(acceptance: Acceptance) -> Ending:
    if acceptance.failures:
        return Ending(Outcome.ACCEPTANCE_FAILED, headline(", ".join(acceptance.failures), 200))
    return Ending(Outcome.COMPLETED)
