"""The steps of an accept: running any checks that it needs, merging, and discarding the other tries."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import partial

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.attempts.active import ActiveAttempts
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.review import accepting
from nightshift_desktop.review.accepting import Inputs, Options, Unchecked
from nightshift_desktop.review.decider import Decider
from nightshift_desktop.review.decision_words import held_back_in_words, troubles_in_words
from nightshift_desktop.review.decisions import NeedsForce, decision, refusal
from nightshift_desktop.review.joint_check import Group
from nightshift_desktop.review.rechecking import Rechecker
from nightshift_desktop.review.tries import cancelled_unless_stopped, pending_rivals
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.workspaces.catalog import Workspaces

_TRIES_ON_A_MOVING_BASE = 3
_STOPPING_TAKES_S = 15


@dataclass
class Acceptor:
    """Accepts tasks. Checks run without the repository's lock, so they are repeated if the base moves."""

    _workspaces: Workspaces
    _decider: Decider
    _rechecker: Rechecker
    _active_attempts: ActiveAttempts
    _discard: Callable[[str], Awaitable[DecisionView]]

    def __post_init__(self) -> None:
        self._records = self._workspaces.branch_records

    async def accept(self, task_id: str, options: Options) -> list[DecisionView]:
        async def accept_if(checked: Inputs | None) -> list[DecisionView]:
            accept = partial(accepting.accept, self._workspaces, options=options, checked=checked)
            accepted = await self._decider.decide(task_id, accept)
            return await self._with_rivals_discarded(accepted, options.dry_run)

        checked = None
        for _ in range(_TRIES_ON_A_MOVING_BASE):
            try:
                return await accept_if(checked)
            except Unchecked as unchecked:
                try:
                    await self._rechecker.require_passing(unchecked.tasks, unchecked.commit)
                except NeedsForce as failure:
                    raise unchecked.refusal or failure from None
                checked = unchecked.inputs
        return await accept_if(checked)

    async def accept_all(
        self, cwd: str, options: Options, only: Collection[str] | None
    ) -> list[DecisionView]:
        await self._decider.notice()
        await self._rechecker.check_changed_tasks()
        decisions = []
        for group in await self._decider.groups(cwd):
            shown = group if only is None else group.limited_to(only)
            decisions += await self._land_group(shown, options, only is not None)
        return decisions

    async def _land_group(self, group: Group, options: Options, has_passed: bool) -> list[DecisionView]:
        """Lands those that pass together. If some must stay, the rest are checked again without them.

        Once the group `has_passed`, each task that drops out of it is reported as refused.
        """
        refusals: list[DecisionView] = []
        moves = 0
        while group.tasks:
            finding = await self._rechecker.check(group)
            if problem := finding.view["problem"]:
                return [refusal(task, problem) for task in group.tasks] + refusals
            if has_passed:
                troubles = troubles_in_words(finding.view) | held_back_in_words(finding.view)
                refusals += [refusal(task, troubles[task.id]) for task in group.tasks if task.id in troubles]
            has_passed = True
            group = group.limited_to(finding.view["tasks"])
            if not group.tasks:
                break
            if left := await threads.folders.run(accepting.left_by_accept_all, self._records, group.tasks):
                refusals += left
                group = group.limited_to(group.parents.keys() - {one["id"] for one in left})
                continue
            checked = Inputs.of(finding.base_tip, group.tasks)
            try:
                landed = await self._decider.decide(
                    group.tasks[0].id, partial(self._land, group, options, checked)
                )
            except NightshiftError as error:
                moves += 1
                if not isinstance(error, Unchecked) or moves == _TRIES_ON_A_MOVING_BASE:
                    return [refusal(task, error) for task in group.tasks] + refusals
            else:
                return await self._with_rivals_discarded(landed, options.dry_run) + refusals
        return refusals

    def _land(self, group: Group, options: Options, checked: Inputs, _: Task) -> list[DecisionView]:
        """Merges the tasks that are still pending.

        Another client may have decided some while the checks ran.
        """
        tasks = [self._records.store.get(task.id) for task in group.tasks]
        pending = [task for task in tasks if task.review == Review.PENDING]
        return accepting.land(self._workspaces, pending, options, checked) if pending else []

    async def _with_rivals_discarded(self, accepted: list[DecisionView], dry_run: bool) -> list[DecisionView]:
        """Discards the other tries of the accepted tasks, and cancels those that have not ended."""
        tasks = await self._decider.tasks([one["id"] for one in accepted])
        rivals = await threads.reading.run(pending_rivals, self._records.database, tasks)
        if dry_run:
            return [decision(rival, Review.DISCARDED) for rival in rivals] + accepted
        # All are cancelled before any is waited for, or the next would take the slot that one leaves.
        for rival in rivals:
            await threads.writing.run(self._records.store.change, rival.id, cancelled_unless_stopped)

        async def discard(rival: Task) -> list[DecisionView]:
            await self._active_attempts.follow(rival.id)
            await self._active_attempts.wait_for(rival.id, _STOPPING_TAKES_S)
            return [await self._discard(rival.id)]

        discarded = await self._decider.each([rival.id for rival in rivals], discard)
        return discarded + self._decider.announce(accepted)
