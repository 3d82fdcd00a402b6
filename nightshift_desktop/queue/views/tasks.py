"""A task as the API, the commands and the window all show it."""

import os
from typing import cast

from sqlmodel import Session

from nightshift_desktop.api_types import (
    AttemptView,
    GuidanceView,
    Money,
    PreflightView,
    TallyView,
    TargetView,
    TaskDetails,
    TaskView,
)
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.evidence.words import evidence_view
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.home import Home
from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY
from nightshift_desktop.providers.cache_use import cached_share, misses_in_words, misses_view
from nightshift_desktop.providers.ledger import Estimated
from nightshift_desktop.queue.budgets import has_price, has_strict_budget, missing_price
from nightshift_desktop.queue.journal_entries import was_partial
from nightshift_desktop.queue.stored_order import StoredOrder, order_of
from nightshift_desktop.queue.views.delivery import delivery_of, delivery_warnings, kept_files_of
from nightshift_desktop.queue.views.reasons import outcome_in_words, reason_of
from nightshift_desktop.queue.views.updates import update_of, update_warnings
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import Attempt, Json, Task, from_pico
from nightshift_desktop.tasks.branch import awaits_checks, repository_of, title_of
from nightshift_desktop.tasks.budget import exchange_rate_in_words
from nightshift_desktop.tasks.eligibility import QueueState
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.queries import attempts_of
from nightshift_desktop.tasks.results import NEEDS_THE_USER, TaskResult, tally_of
from nightshift_desktop.tasks.second_opinion import opinion_view
from nightshift_desktop.tasks.status import FINISHED, STOPPED, Status
from nightshift_desktop.tasks.tries import ranked
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.stored import translated, translated_findings


class TaskViews:
    """Makes views of tasks against one `QueueState`, inside one reading of the database. Blocks."""

    def __init__(
        self, home: Home, settings: Settings, session: Session, queue_state: QueueState, held: list[Call]
    ) -> None:
        self.session = session
        self.queue_state = queue_state
        self.held = held
        self._home = home
        self.settings = settings
        self._tries: dict[str, list[Task]] = {}
        self._titles: dict[str, str] = {}
        self.current_steps: dict[str, str | None] = {}
        """What each running task is doing."""

    def task(self, task: Task) -> TaskView:
        reason = reason_of(task, self.queue_state, self.settings, self.held, self._title_of)
        return {
            "id": task.id,
            "title": title_of(task.prompt),
            "prompt": task.prompt,
            "delivery": delivery_of(task),
            "review": task.review,
            "keptFiles": kept_files_of(task),
            "target": _target(task),
            "status": task.status,
            "reason": reason.words or None,
            "reasonCode": reason.code,
            "startsAt": ms(reason.starts_at),
            "waitsFor": reason.waits_for,
            "warnings": self._warnings(task),
            "agent": task.agent,
            "provider": task.provider,
            "model": task.model,
            "priority": task.priority,
            "notBefore": ms(task.not_before),
            "maxCost": task.max_cost,
            "routine": task.routine_id,
            "sessionId": task.session_id,
            "answer": task.answer or None,
            "verdict": None if task.rolled_back else task.verdict,
            "evidence": None if task.rolled_back else evidence_view(task.evidence),
            "result": task.result,
            "changes": _changes(task),
            "repository": repository_of(task),
            "after": task.after,
            "group": task.group_id,
            "tries": len(self.tries_of(task)),
            "rank": self._rank(task),
            "secondOpinion": opinion_view(task.opinion),
            "denied": [thing for thing in task.denied if not os.path.isabs(thing)],
            "deniedPaths": [thing for thing in task.denied if os.path.isabs(thing)],
            "sentBack": task.last_look is not None,
            "update": update_of(task, self._title_of),
            "failsTogether": bool(task.branch and task.branch.fails_together and task.branch.is_open),
            "awaitsChecks": awaits_checks(task),
            "runningSince": self._running_since(task),
            "rolledBack": task.rolled_back,
            "partlyRolledBack": task.rolled_back and was_partial(self.session, task.id),
            "keepsFolder": task.keeps_folder,
            "needsAttention": needs_attention(task),
            "createdAt": ms(task.created_at),
            "startedAt": ms(task.started_at),
            "endedAt": ms(task.ended_at),
            "attempts": task.retries,
            "continuations": task.continuations,
            "nextRetryAt": ms(task.next_retry_at),
            "lastError": task.last_error and translated(task.last_error),
            "requests": task.requests,
            "tokens": task.tokens.to_json(),
            "cachedShare": cached_share(task),
            "cacheMisses": misses_view(task),
            "currentStep": self.current_steps.get(task.id) if task.status == Status.RUNNING else None,
            **_money_of(task),
        }

    def task_in_full(self, task: Task) -> TaskDetails:
        order = order_of(task)
        return {
            **self.task(task),
            "evidence": None if task.rolled_back else evidence_view(task.evidence, with_output=True),
            "order": _editable_fields(order),
            "usesRememberedChecks": bool(order.defaults.get("check")),
            "budgetApplies": bool(task.chosen_budget or (task.max_cost and has_price(task, self.settings))),
            "runs": [_attempt(attempt) for attempt in attempts_of(self.session, task.id)],
            "preflight": _preflight(task),
            "contract": task.contract,
            "timeLimit": task.time_limit_s,
            "noSnapshot": not task.takes_snapshots,
            "attachments": task.attachments,
            "askedFor": ", ".join(task.denied) or None,
            "log": str(self._home.activity(task.id)),
            "environment": sorted(task.environment),
            "guidance": [_guidance_view(item) for item in task.guidance],
        }

    def tries_of(self, task: Task) -> list[Task]:
        """The task's tries, the best first. A task that is no try is alone in the list."""
        if task.group_id is None:
            return [task]
        if task.group_id not in self._tries:
            self._tries[task.group_id] = ranked(self.session, task.group_id)
        return self._tries[task.group_id]

    def _rank(self, task: Task) -> int | None:
        if task.group_id is None or task.status not in STOPPED:
            return None
        return [one.id for one in self.tries_of(task)].index(task.id) + 1

    def _title_of(self, task_id: str) -> str:
        if task_id not in self._titles:
            other = self.session.get(Task, task_id)
            self._titles[task_id] = title_of(other.prompt) if other else task_id
        return self._titles[task_id]

    def _running_since(self, task: Task) -> int | None:
        attempt = self.session.get(Attempt, task.attempt_id) if task.attempt_id else None
        return ms(attempt.started_at) if attempt else None

    def _warnings(self, task: Task) -> list[str]:
        warnings = self._budget_warnings(task) + delivery_warnings(task) + update_warnings(task)
        if misses := misses_view(task):
            warnings.append(misses_in_words(misses))
        if task.unmetered:
            warnings.insert(0, tr("The agent answered, but the gate saw no request, so the cost is unknown."))
        if task.ended_at is None and (preflight := _preflight(task)):
            findings = preflight["findings"]
            warnings += [one["detail"] for one in findings if one["result"] in ("attention", "refused")]
        return warnings

    def _budget_warnings(self, task: Task) -> list[str]:
        is_strict = has_strict_budget(task, self.settings)
        # Once a task has ended, it is too late to hear that the default budget does not apply.
        if (is_strict or task.status not in FINISHED) and (problem := missing_price(task, self.settings)):
            return [" ".join(problem)]
        if is_strict and (uncounted := task.unknown_requests - task.estimated_requests):
            message = tr("Requests of unknown cost, which no budget counts: {count}.")
            return [message.format(count=uncounted)]
        is_converted = task.estimated_requests and task.currency != ESTIMATE_CURRENCY
        return [exchange_rate_in_words()] if is_converted and task.outcome == Outcome.BUDGET_SPENT else []


def _target(task: Task) -> TargetView:
    if task.continues:
        return {"mode": "continue", "sessionId": task.session_id, "cwd": task.folder}
    return {"mode": "fresh", "cwd": task.folder}


def _editable_fields(order: StoredOrder) -> Json:
    """The fields that would add the task again. Its folder and the settings supply the two left out."""
    supplied = {"contract", "defaultBudget"} - order.given.keys()
    return {name: value for name, value in order.fields.items() if name not in supplied}


def _preflight(task: Task) -> PreflightView | None:
    if task.preflight is None:
        return None
    stored = cast(PreflightView, task.preflight)
    return {**stored, "findings": translated_findings(stored["findings"])}


def _guidance_view(item: Json) -> GuidanceView:
    return {
        "kind": item["kind"],
        "name": item["name"],
        "problem": item["problem"] and translated(item["problem"]),
    }


def _changes(task: Task) -> TallyView | None:
    tally = tally_of(task)
    return {"files": tally.files, "added": tally.added, "removed": tally.removed} if tally else None


def needs_attention(task: Task) -> bool:
    if task.status == Status.BLOCKED:
        return True
    was_stopped_short = task.result == TaskResult.NO_CHANGE and task.was_refused
    is_troubled = task.status == Status.FAILED or task.result in NEEDS_THE_USER or was_stopped_short
    return is_troubled and not task.seen


def _attempt(attempt: Attempt) -> AttemptView:
    return {
        "startedAt": ms(attempt.started_at),
        "endedAt": ms(attempt.ended_at),
        "outcome": attempt.outcome,
        "reason": outcome_in_words(attempt.outcome, attempt.detail),
    }


def _money_of(task: Task) -> Money:
    unknown = task.unknown_requests + task.unmetered
    return {
        "cost": None if unknown else from_pico(task.cost),
        "savedVsPeak": None if unknown else from_pico(task.saved),
        "knownCost": from_pico(task.cost),
        "unpricedRequests": unknown,
        "currency": task.currency,
        "estimate": Estimated.of(task).view(),
    }
