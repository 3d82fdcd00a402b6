"""The joint check: whether a base's finished branches merge in order, and pass their checks together."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from nightshift_desktop.api_types import BreakageView, CheckView, TogetherView
from nightshift_desktop.api_types.review import HeldBackView
from nightshift_desktop.checker.checker import CheckSession, NotRunYet
from nightshift_desktop.checker.results import TaskCheck, checks_of
from nightshift_desktop.contract import check_causes
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.merging import Joint, merge_in_order
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review.work import landed_among, work_to_accept
from nightshift_desktop.runtime import threads
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.results import NEEDS_THE_USER, is_doubtful
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.tries import is_the_one_to_offer
from nightshift_desktop.text.check_output import excerpt_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch.records import BranchRecords

_SHOWN_OUTPUT = 2000


@dataclass(frozen=True)
class Group:
    """The tasks that would land on one base, each after those that it builds on."""

    folder: str
    base: str
    tasks: list[Task]
    parents: Mapping[str, Sequence[Task]]
    landed: list[Task]
    """Accepted tasks with which one of these has failed a joint check. Their checks still count."""

    @property
    def key(self) -> tuple[str, str]:
        return self.folder, self.base

    @property
    def contents(self) -> list[object]:
        """Returns a key that changes whenever the joint check must be run again on the same base."""
        return [(task.id, branch_of(task).tree, task.contract["acceptance"]) for task in self.tasks]

    def limited_to(self, task_ids: Collection[str]) -> "Group":
        tasks = [task for task in self.tasks if task.id in task_ids]
        return replace(self, tasks=tasks, parents={task.id: self.parents[task.id] for task in tasks})

    def checks_for(self, tasks: Sequence[Task]) -> list[TaskCheck]:
        failed_with = {other for task in tasks for other in branch_of(task).failed_with}
        return checks_of([*tasks, *(task for task in self.landed if task.id in failed_with)])

    def held_back(self, task_id: str, merged: Collection[str]) -> HeldBackView | None:
        """Names the first task that this one builds on and that was not merged."""
        for parent in self.parents[task_id]:
            if parent.id not in merged:
                return {"task": task_id, "parent": parent.id, "parentTitle": title_of(parent.prompt)}
        return None

    def view(self, problem: str | None = None) -> TogetherView:
        """Returns the view before the check has run, or with the problem that keeps it from running."""
        return {
            "folder": self.folder,
            "base": self.base,
            "tasks": [] if problem else [task.id for task in self.tasks],
            "conflicts": [],
            "broken": [],
            "breaks": None,
            "heldBack": [],
            "titles": {task.id: title_of(task.prompt) for task in self.tasks},
            "verdict": Result.UNVERIFIED if problem else None,
            "problem": problem,
            "checking": False,
            "hasChecks": False,
            "needsEdits": [task.id for task in self.tasks if branch_of(task).needs_edits],
        }


def groups(records: BranchRecords) -> list[Group]:
    """The finished branches, grouped by repository and base. Blocks."""
    members: dict[tuple[str, str], list[Task]] = {}
    candidates = list(filter(_is_candidate, records.pending()))
    with records.database.reading() as session:
        offered = [task for task in candidates if is_the_one_to_offer(session, task)]
    for task in offered:
        branch = branch_of(task)
        members.setdefault((branch.repository, branch.base), []).append(task)
    found = []
    for (folder, base), tasks in members.items():
        ids = {task.id for task in tasks}
        ordered = [task for task in records.with_ancestors(tasks) if task.id in ids]
        parents = {task.id: records.parents(task) for task in ordered}
        landed = landed_among(records, (other for task in tasks for other in branch_of(task).failed_with))
        found.append(Group(folder, base, ordered, parents, landed))
    return found


def _is_candidate(task: Task) -> bool:
    branch = branch_of(task)
    is_finished = (
        task.status == Status.DONE and task.verdict != Result.FAILED and not is_doubtful(task.evidence)
    )
    return is_finished and task.result not in NEEDS_THE_USER and branch.has_work and branch.files > 0


@dataclass
class JointCheck:
    """One run of the joint check. `view` is filled in as it goes."""

    _group: Group
    _repository: Repository
    _base_tip: str
    _session: CheckSession

    def __post_init__(self) -> None:
        self.view = self._group.view()

    async def run(self) -> TogetherView:
        """Leaves out one task that breaks a check at a time, until the rest pass.

        Raises NightshiftError if a check cannot be run, which is no task's fault.
        """
        try:
            self.view["verdict"] = await self._verdict()
        except NotRunYet:
            self.view["verdict"] = None
        return self.view

    async def _verdict(self) -> Result:
        view = self.view
        tasks = list(self._group.tasks)
        while True:
            joint = await threads.folders.run(self._merge, tasks)
            merged = [task for task in tasks if task.id in joint.commits]
            view["tasks"] = [task.id for task in merged]
            view["conflicts"] = [
                {"task": clash.id, "with": clash.others, "files": [shown(path) for path in clash.files]}
                for clash in joint.clashes
            ]
            held_back = (self._group.held_back(task.id, joint.commits) for task in tasks)
            view["heldBack"] = [one for one in held_back if one]
            found = (
                await self._failure(joint.commits[merged[-1].id], self._group.checks_for(merged))
                if merged
                else None
            )
            if found is None:
                break
            check, failure = found
            if failure["result"] == Result.UNVERIFIED:
                culprit = _never_checked(merged, failure)
            elif culprit_found := await self._first_to_fail(joint, merged, check, failure):
                culprit, failure = culprit_found
            else:
                problem = tr("`{check}` now fails on {base} itself, so no branch can pass. Fix that first.")
                view["problem"] = problem.format(check=headline(failure["run"]), base=self._group.base)
                view["tasks"] = []
                return Result.FAILED
            output = excerpt_of(failure["output"] or failure["detail"], _SHOWN_OUTPUT)
            view["broken"].append(BreakageView(task=culprit.id, check=failure["run"], output=output))
            view["breaks"] = view["broken"][0]["task"]
            tasks.remove(culprit)
        view["hasChecks"] = bool(self._group.checks_for(merged))
        if view["broken"] or not merged:
            return Result.FAILED
        return Result.PASSED if view["hasChecks"] else Result.UNVERIFIED

    def _merge(self, tasks: Sequence[Task]) -> Joint:
        works = [work_to_accept(task, self._repository) for task in tasks]
        parents = {task.id: [parent.id for parent in self._group.parents[task.id]] for task in tasks}
        return merge_in_order(self._repository, self._base_tip, works, parents)

    async def _failure(self, commit: str, checks: Sequence[TaskCheck]) -> tuple[TaskCheck, CheckView] | None:
        """The first of the checks that does not pass on the commit."""
        results = await self._session.results(commit, checks, until_failure=True)
        if results and results[-1]["result"] == Result.UNVERIFIED:
            # A download or a set-up often works the second time.
            results = await self._session.results(commit, checks, until_failure=True)
        if results and results[-1]["result"] != Result.PASSED:
            return checks[len(results) - 1], results[-1]
        return None

    async def _failure_of(self, check: TaskCheck, commit: str) -> CheckView | None:
        found = await self._failure(commit, [check])
        if found and found[1]["result"] == Result.UNVERIFIED:
            raise NightshiftError(could_not_check(found[1]))
        return found[1] if found else None

    async def _first_to_fail(
        self, joint: Joint, tasks: Sequence[Task], check: TaskCheck, failure: CheckView
    ) -> tuple[Task, CheckView] | None:
        """Bisects for the task with which the check begins to fail. None if it fails on the base itself."""
        owners = [
            task
            for task in tasks
            if any(one.identity == check.identity for one in self._group.checks_for([task]))
        ]
        if await self._failure_of(check, self._base_tip):
            owners = [task for task in owners if self._may_fix(task, failure["run"])]
            # No task was meant to fix it, so the base broke after the tasks began.
            if not owners:
                return None
        # The check counts from the first task that has it.
        passing = tasks.index(owners[0])
        failing = len(tasks)
        while failing - passing > 1:
            middle = (passing + failing) // 2
            if found := await self._failure_of(check, joint.commits[tasks[middle - 1].id]):
                failing = middle
                failure = found
            else:
                passing = middle
        return tasks[failing - 1], failure

    def _may_fix(self, task: Task, command: str) -> bool:
        """Whether the task or its parents may be meant to fix a check that fails on the base."""
        return branch_of(task).before.get(command) == Result.FAILED or bool(self._group.parents[task.id])


def could_not_check(result: CheckView) -> str:
    words = tr("`{check}` could not be run: {reason}.")
    return words.format(
        check=headline(result["run"]), reason=check_causes.shown(result)["detail"].rstrip(".")
    )


def _never_checked(tasks: Sequence[Task], result: CheckView) -> Task:
    """Finds the first task whose own checks could not be run either. Raises if no task is to blame."""
    for task in tasks:
        before = branch_of(task).before.values()
        if task.verdict == Result.UNVERIFIED and before and Result.UNVERIFIED not in before:
            return task
    raise NightshiftError(could_not_check(result))
