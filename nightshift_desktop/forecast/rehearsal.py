"""The rehearsal: a queued task's set-up and checks, run on its base while the user can still mend them."""

import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from nightshift_desktop.api_types import CheckView, RehearsalView
from nightshift_desktop.checker.checker import FAILURE_HOLDS_S, Checker, NotRunYet, Rules
from nightshift_desktop.checker.results import checks_of
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.contract.check_causes import shown
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.remotes import REMOTES
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Event, Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.check_output import part_that_failed
from nightshift_desktop.text.language import in_english

RUNNING = "running"
# A task that starts at once runs its checks on the base anyway.
_AFTER_S = 1


@dataclass
class Rehearsal:
    """The tasks that run the same checks on the same commit."""

    key: str
    commit: str
    tasks: list[Task] = field(default_factory=list)


@dataclass
class Rehearsals:
    """Runs one rehearsal at a time, if this process is the running app. The checker keeps the results."""

    _checker: Checker
    _store: TaskStore
    _jobs: BackgroundJobs
    _address: Address
    _events: Events

    def __post_init__(self) -> None:
        # The checker keeps no trouble in preparing, which the user must see all the same.
        self._troubled: dict[str, list[CheckView]] = {}
        self._under_way: set[str] = set()
        self._changed_tasks: set[str] = set()
        self._turn = asyncio.Lock()
        self._events.subscribe(self._on_event)

    async def views(self, tasks: Sequence[Task], afresh: bool) -> list[RehearsalView]:
        """What is known for these tasks. It starts what is not, and with `afresh` what did not pass."""
        views = []
        for rehearsal in await threads.folders.run(self._rehearsals_of, tasks):
            results = self._troubled.get(rehearsal.key) or await self._kept(rehearsal)
            if results is None or (afresh and any(one["result"] != Result.PASSED for one in results)):
                self._start(
                    rehearsal,
                )
            if results:
                views += [_view_of(rehearsal, result) for result in results]
            elif rehearsal.key in self._under_way:
                commands = [one.check.run for one in checks_of(rehearsal.tasks[:1])]
                views += [_view_while_running(rehearsal, command) for command in commands]
        return views

    def _on_event(self, event: Event) -> None:
        if event.topic is Topic.SETTINGS:
            self._troubled.clear()
        if event.topic is Topic.TASK and event.subject and self._address.url:
            if not self._changed_tasks:
                self._jobs.start("rehearsal", self._follow_changed_tasks())
            self._changed_tasks.add(event.subject)

    async def _follow_changed_tasks(self) -> None:
        await asyncio.sleep(_AFTER_S)
        task_ids = list(self._changed_tasks)
        self._changed_tasks.clear()
        await self.views(await threads.reading.run(self._tasks_named, task_ids), afresh=False)

    def _tasks_named(self, task_ids: Sequence[str]) -> list[Task]:
        tasks = []
        for task_id in task_ids:
            with suppress(NightshiftError):
                tasks.append(self._store.get(task_id))
        return tasks

    def _rehearsals_of(self, tasks: Sequence[Task]) -> list[Rehearsal]:
        """Lists the rehearsals that the tasks need. Blocks. Preflight reports a missing base."""
        tips: dict[tuple[str, str], str] = {}
        rehearsals: dict[str, Rehearsal] = {}
        for task in filter(_starts_from_its_base, tasks):
            branch = branch_of(task)
            place = (branch.repository, branch.named_base)
            with suppress(NightshiftError):
                if place not in tips:
                    repository = self._checker.repository_of(task)
                    fetched = branch.remote_base and repository.git.commit_at(REMOTES + branch.remote_base)
                    tips[place] = fetched or repository.base_tip(branch.base)
                commit = branch.from_commit or tips[place]
                checks = [one.identity for one in checks_of([task])]
                key = json.dumps([commit, checks, task.contract.get("sandbox"), task.opened])
                rehearsals.setdefault(key, Rehearsal(key, commit)).tasks.append(task)
        return list(rehearsals.values())

    async def _kept(self, rehearsal: Rehearsal) -> list[CheckView] | None:
        with suppress(NotRunYet, NightshiftError):
            return await self._ask_checker(rehearsal, Rules(may_run=False))
        return None

    def _start(self, rehearsal: Rehearsal) -> None:
        if self._address.url and rehearsal.key not in self._under_way:
            self._under_way.add(rehearsal.key)
            self._jobs.start("rehearsal", self._run(rehearsal))

    async def _run(self, rehearsal: Rehearsal) -> None:
        try:
            async with self._turn:
                rules = Rules(failures_since=time.time() - FAILURE_HOLDS_S, has_low_priority=True)
                with in_english():
                    results = await self._ask_checker(rehearsal, rules)
        finally:
            self._under_way.discard(rehearsal.key)
        self._troubled.pop(rehearsal.key, None)
        if any("seconds" not in result or result["result"] == Result.UNVERIFIED for result in results):
            self._troubled[rehearsal.key] = results
        self._events.emit(Topic.REHEARSAL)

    async def _ask_checker(self, rehearsal: Rehearsal, rules: Rules) -> list[CheckView]:
        first = rehearsal.tasks[:1]
        async with self._checker.session(first, rules) as session:
            return await session.results(rehearsal.commit, checks_of(first))


def _starts_from_its_base(task: Task) -> bool:
    """Whether it has checks, has yet to begin, and will begin on a commit that is known already."""
    if task.branch is None or task.branch.parents or task.branch.with_changes:
        return False
    return task.status == Status.QUEUED and task.started_at is None and bool(task.contract["acceptance"])


def _view_while_running(rehearsal: Rehearsal, command: str) -> RehearsalView:
    return {
        "check": command,
        "folder": rehearsal.tasks[0].folder,
        "result": RUNNING,
        "seconds": None,
        "detail": "",
        "denied": [],
        "output": "",
        "taskIds": [task.id for task in rehearsal.tasks],
    }


def _view_of(rehearsal: Rehearsal, result: CheckView) -> RehearsalView:
    has_passed = result["result"] == Result.PASSED
    return {
        **_view_while_running(rehearsal, result["run"]),
        "result": result["result"],
        "seconds": result.get("seconds"),
        "detail": "" if has_passed else shown(result)["detail"],
        "denied": result.get("denied", []),
        "output": "" if has_passed else part_that_failed(result["output"]),
    }
