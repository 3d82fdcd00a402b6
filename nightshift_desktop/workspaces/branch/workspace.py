"""Work in a private copy of the repository, delivered as a branch."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from nightshift_desktop.api_types import CheckView, DiffView, RollbackPlan
from nightshift_desktop.checker.checker import FAILURE_HOLDS_S, Checker, Rules
from nightshift_desktop.checker.environment import Installation
from nightshift_desktop.checker.preparing import Unprepared, runner_in
from nightshift_desktop.checker.results import checks_of
from nightshift_desktop.contract.acceptance import Acceptance, Follow, Result, find_deliverables, unfollowed
from nightshift_desktop.contract.check_causes import checked
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import PrivateCopy, is_ready, remove_copy
from nightshift_desktop.errors import BadInput, NightshiftError, WrongState
from nightshift_desktop.evidence.findings import Finding
from nightshift_desktop.git.changes import changed_files
from nightshift_desktop.git.repository import unused_name
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.sandbox.tasks import SHELL
from nightshift_desktop.snapshots.store import store_path
from nightshift_desktop.store.branch import Dropped
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.lifecycle.attempts import Leftover
from nightshift_desktop.tasks.retention import copy_may_go, task_may_go
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import joined, tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch import closing, opening
from nightshift_desktop.workspaces.branch.committing import (
    still_marked,
    tree_now,
    trial_commit,
    without_carried,
)
from nightshift_desktop.workspaces.branch.diffs import diff_of, plan_to_drop, range_in_copy
from nightshift_desktop.workspaces.branch.evidence import checked_change, findings_on
from nightshift_desktop.workspaces.branch.kept_files import KeptFiles
from nightshift_desktop.workspaces.branch.records import BranchRecords
from nightshift_desktop.workspaces.branch.stranded import keep_stranded
from nightshift_desktop.workspaces.branch.warnings import program_warnings
from nightshift_desktop.workspaces.guarded_run import Run, run_of
from nightshift_desktop.workspaces.locks import FolderLock
from nightshift_desktop.workspaces.workspace import Workspace


class OnBranch(Workspace):
    """A task's private copy. It lasts through pauses and crashes, and is removed when the task stops.

    git holds its start and its end, so the only snapshots are those that the guard needs before an action.
    """

    def __init__(self, records: BranchRecords, checker: Checker, task: Task) -> None:
        self.folder = Path(task.workdir or "")
        self._records = records
        self._checker = checker
        self._task = task
        self._holder = self.folder.parents[len(Path(branch_of(task).subfolder).parts)]
        self._lock = FolderLock(records.home, self._holder)
        self._kept = KeptFiles(records, task.id)
        self._starts_afresh = False
        self._runner: Runner | None = None
        self._installations: Sequence[Installation] = ()

    @cached_property
    def run(self) -> "Run":
        return run_of(self._records.home, self._records.database, self._task, self.folder)

    @cached_property
    def _copy(self) -> PrivateCopy:
        repository = self._records.repository(self._task)
        attempt_id = self._task.attempt_id
        return PrivateCopy(repository.marked(attempt_id) if attempt_id else repository, self._holder)

    def try_lock(self) -> bool:
        return self._lock.take()

    def unlock(self) -> None:
        self._lock.release()

    @contextmanager
    def alone(self) -> Iterator[None]:
        if not self._lock.take():
            cause = tr("Task {id} is still working in its copy.").format(id=self._task.id)
            raise WrongState(cause, tr("Try again in a moment."))
        try:
            yield
        finally:
            self._lock.release()

    def prepare(self) -> None:
        self._task = self._records.store.get(self._task.id)
        self._starts_afresh = not branch_of(self._task).is_open
        if self._starts_afresh or closing.is_outdated(self._task, self._copy):
            self._remove_delivered_copy()
        self._task = self._records.note(self._task, stranded=[], kept_in_copy=False)
        if self._copy.is_ready and self._copy.root.is_dir():
            self.folder.mkdir(parents=True, exist_ok=True)
            self._copy.repair_git()
        else:
            self._task, environment = opening.make_copy(self._records, self._task, self._copy)
            self._installations = environment.installations

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        return self._copy.variables(environment, branch_of(self._task).subfolder)

    async def set_up(self, runner: Runner, thread: Threads, note: Callable[[str, str], None]) -> Runner:
        if await thread.run(is_ready, self._holder):
            runner = await thread.run(runner_in, self._copy, branch_of(self._task).subfolder, runner)
        else:
            runner = await self._prepare_new_copy(runner, thread, note)
        await thread.run(self._catch_up)
        self._runner = runner
        return runner

    def begin(self) -> None:
        self.run.journal.add(Kind.BEGAN, {})

    async def check(self, runner: Runner, thread: Threads, follow: Follow = unfollowed) -> Acceptance:
        copy = self._copy
        contract = await thread.run(lambda: self.run.contract)
        branch = branch_of(self._task)
        checks: list[CheckView] = []
        commit = None
        if contract.acceptance:
            commit = await thread.run(trial_commit, copy, closing.commit_message(self._task))
            rules = Rules(failures_since=math.inf, follow=follow, attempt=runner)
            checks = await self._results(commit, rules)
        else:
            await thread.run(copy.repair_git)
        if marked := await thread.run(still_marked, copy.root, branch.conflicted):
            output = "These files still have conflict markers:\n" + "\n".join(marked)
            checks.append(checked("git diff --check", Result.FAILED, output, "exited", exitCode=2))
        for check in checks:
            check["before"] = branch.before.get(check["run"])
        acceptance = Acceptance(checks, await find_deliverables(contract, self.folder))
        if checks:
            git = copy.repository.git
            tree = await (thread.run(git.tree_of, commit) if commit else thread.run(tree_now, copy))
            self._task = await thread.run(self._records.note, self._task, checked_tree=tree)
        if acceptance.failures:
            return replace(acceptance, ignored_files=list(await thread.run(copy.ignored_files_made)))
        if commit and acceptance.result is Result.PASSED and copy.state.carried:
            await self._check_without_edits(commit, runner, thread)
        return acceptance

    async def findings(self, acceptance: Acceptance, thread: Threads) -> list[Finding] | None:
        change = await thread.run(checked_change, self._task, self._copy)
        if change is None:
            return None
        async with self._checker.session([self._task], Rules(attempt=self._runner)) as session:
            return await findings_on(session, self._task, change, acceptance.checks)

    def finish(self, task: Task, has_failed: bool, last_alive: float | None = None) -> Leftover:
        self._task = task
        if is_ready(self._holder):
            # A task that only waits is not delivered, and its brief still lists its changes.
            with suppress(NightshiftError):
                changes = changed_files(self._copy.git, *range_in_copy(task, self._copy))
                self._records.journal_changes(task, changes)
        return Leftover(has_changes=False)

    def hand_over(self, leftover: Leftover, has_failed: bool) -> Leftover:
        self._deliver()
        if not (has_failed and self.run.contract.policy.on_failure == "rollback"):
            return leftover
        if branch_of(self._task).is_updated_unasked:
            # Only the update has failed, and only that is taken back.
            return leftover
        if branch_of(self._task).has_work:
            with self._records.lock(self._task):
                self._task = closing.drop_unreviewed(self._records, self._task)
        return replace(leftover, rolled_back=True)

    def finish_if_left_open(self) -> None:
        """Delivers the copy of a stopped task, such as one that was cancelled while it waited."""
        self._task = self._records.store.get(self._task.id)
        if self._task.status in STOPPED:
            self._deliver()

    def diff(self) -> DiffView:
        return diff_of(self._records, self._task, self._holder)

    def diff_after(self, look: Mapping[str, Any]) -> DiffView:
        return diff_of(self._records, self._task, self._holder, look["commit"])

    def diff_since(self, commit: str) -> DiffView:
        return diff_of(self._records, self._task, self._holder, commit)

    def plan_rollback(self, to: str | None, overwrite: bool) -> RollbackPlan:
        if to is not None:
            cause = tr("A task on a branch has commits instead of snapshots.")
            raise BadInput(cause, tr("Use `nightshift discard` and `nightshift restore`."))
        return plan_to_drop(self._records, self._task)

    def roll_back(self, to: str | None, overwrite: bool) -> tuple[RollbackPlan, bool]:
        self._deliver()
        plan = self.plan_rollback(to, overwrite)
        self._require_not_landed()
        if branch_of(self._task).has_work:
            with self._records.lock(self._task):
                closing.drop_branch(self._task, self._records.repository(self._task))
                self._task = self._records.note(self._task, state=Dropped())
        return {**plan, "done": True}, False

    def deciding(self) -> AbstractContextManager[object]:
        return self._records.lock(self._task)

    def discard(self, dry_run: bool) -> RollbackPlan | None:
        self._task = self._records.store.get(self._task.id)
        self._require_not_landed()
        plan = None
        if branch_of(self._task).has_work and not self._records.is_lost(self._task):
            plan = plan_to_drop(self._records, self._task)
        if not dry_run:
            if plan:
                closing.drop_branch(self._task, self._records.repository(self._task))
            self._records.store.change(self._task.id, reviewing.discarded)
        return plan

    def restore(self) -> Task:
        task = self._records.store.get(self._task.id)
        branch = branch_of(task)
        if branch.tip is None or branch.is_open:
            return self._records.store.change(task.id, reviewing.restored)
        repository = self._records.repository(task)
        tips = repository.branches()
        others = [name for name, tip in tips.items() if (name, tip) != (branch.name, branch.tip)]
        name = unused_name(branch.name or "", others)
        repository.move_branch(name, branch.tip, tips.get(name))
        return self._records.store.change(task.id, partial(reviewing.restored, branch_name=name))

    def tidy(self) -> None:
        # If the copy is in use or its repository is missing, a later call tries again.
        with suppress(WrongState), self.alone():
            self.finish_if_left_open()

    def add_kept_files(self, paths: Sequence[str]) -> Task:
        """Commits these kept files, or all of them, on the branch."""
        with self.alone():
            self._gather_kept_files()
            return self._kept.add_to_branch(paths)

    def save_kept_files(self, destination: Path, paths: Sequence[str]) -> Task:
        """Copies these kept files, or all of them, into a folder of the user's."""
        with self.alone():
            self._gather_kept_files()
            self._kept.save(destination, paths)
        return self._task

    def _gather_kept_files(self) -> None:
        self.finish_if_left_open()
        reviewing.require_stopped(TaskState.of(self._task))
        if branch_of(self._task).kept_in_copy and is_ready(self._holder):
            self._task = self._kept.take_from(self._copy, whatever_the_size=True)

    def _require_not_landed(self) -> None:
        if branch_of(self._task).landed_commit:
            cause = tr("Task {id} is already merged into its base.").format(id=self._task.id)
            raise WrongState(cause, tr("Undo that with `nightshift undo {id}`.").format(id=self._task.id))

    def _remove_copy(self) -> None:
        remove_copy(self._holder)
        # No other work has snapshots of this folder, so their whole store goes.
        store = store_path(self._records.home.snapshots, real_path(self.folder))
        for file in store.parent.glob(f"{store.stem}.*"):
            file.unlink(missing_ok=True)

    def remove_for_good(self, cutoff: float) -> bool:
        """Deletes its refs, its copy and its kept files, if the task may go. Whether it did."""
        with suppress(WrongState), self.alone():
            if not task_may_go(self._records.store.get(self._task.id), cutoff):
                return False
            with suppress(NightshiftError):
                clone.unpin(self._copy.repository, self._task.id)
            self._remove_copy()
            self._kept.remove()
            self._lock.discard()
            return True
        return False

    def _deliver(self) -> None:
        """Puts the copy's work on the branch and among the kept files, then removes the copy if it may go."""
        self._task = self._records.store.get(self._task.id)
        if not self._holder.exists():
            return
        if is_ready(self._holder) and branch_of(self._task).is_open:
            closing.deliver_copy(self._records, self._task, self._copy)
            self._task = self._kept.take_from(self._copy)
        if copy_may_go(self._task) or closing.is_outdated(self._task, self._copy):
            self._remove_delivered_copy()

    def _remove_delivered_copy(self) -> None:
        """Removes the copy. What only the copy has is kept elsewhere until the task is pruned."""
        branch = branch_of(self._task)
        if branch.needs_its_copy and is_ready(self._holder):
            self._task = self._kept.take_from(self._copy, whatever_the_size=True)
            if branch.stranded:
                # Noted first, so that no crash can leave the moved copy unknown.
                self._records.note(self._task, earlier_copies=str(self._kept.copies_folder))
                keep_stranded(self._copy, self._kept.copies_folder)
        if branch.stranded:
            self._task = self._records.note(self._task, stranded=[])
        self._remove_copy()

    def _catch_up(self) -> None:
        if branch_of(self._task).update_wanted and self._copy.state.new_start is None:
            self._task = opening.catch_up(self._records, self._task, self._copy)
        self._copy.mark_ready()
        if not self._starts_afresh:
            self._kept.put_back(self._copy)

    async def _prepare_new_copy(
        self, runner: Runner, thread: Threads, note: Callable[[str, str], None]
    ) -> Runner:
        copy = self._copy
        contract = await thread.run(lambda: self.run.contract)
        commands = [check.run for check in contract.acceptance]
        # The user's own command gets nothing installed that it did not ask for.
        installations = self._installations if commands or self._task.agent != SHELL else ()
        preparation = self._checker.preparation(copy, branch_of(self._task).subfolder, runner, thread, note)
        failed_install = ""
        try:
            await preparation.install(installations)
        except Unprepared as trouble:
            # The task may be meant to fix the installation. Otherwise its checks will fail.
            note("✗", f"{trouble}\n{trouble.outcome['output']}".strip())
            failed_install = _install_failed(trouble)
        try:
            await preparation.set_up(contract.delivery.setup)
        except Unprepared as trouble:
            note("✗", trouble.outcome["output"])
            raise _setup_failed(trouble) from None
        runner = preparation.runner
        if installations or contract.delivery.setup:
            await thread.run(copy.keep_out_new_files)
            await thread.run(copy.switch, copy.state.carried or copy.state.floor)
        if missing := await thread.run(program_warnings, commands, self.folder, dict(runner.environment)):
            raise NightshiftError(joined(failed_install, *missing))
        if branch_of(self._task).tip is None and commands:
            await self._check_before(runner, thread, note)
        return runner

    async def _results(self, commit: str, rules: Rules, until_failure: bool = False) -> list[CheckView]:
        async with self._checker.session([self._task], rules) as session:
            return await session.results(commit, checks_of([self._task]), until_failure)

    async def _check_before(self, runner: Runner, thread: Threads, note: Callable[[str, str], None]) -> None:
        state = self._copy.state
        rules = Rules(failures_since=time.time() - FAILURE_HOLDS_S, attempt=runner)
        results = await self._results(state.carried or state.floor, rules)
        before = {result["run"]: result["result"] for result in results}
        for command, result in before.items():
            if result == Result.FAILED:
                note("·", tr("Already fails before the task starts: {check}").format(check=command))
        self._task = await thread.run(self._records.note, self._task, before=before)

    async def _check_without_edits(self, commit: str, runner: Runner, thread: Threads) -> None:
        """Checks the work without the user's uncommitted edits.

        Unless that passes, they stay on the branch.
        """
        copy = self._copy
        task = self._task
        alone = await thread.run(without_carried, copy, commit, title_of(task.prompt))
        if alone is None or alone == copy.state.floor:
            return
        await thread.run(clone.send, copy.repository, copy.root, alone)
        results = await self._results(alone, Rules(attempt=runner), until_failure=True)
        stands_alone = results[-1]["result"] == Result.PASSED
        tree = await thread.run(copy.git.tree_of, alone if stands_alone else commit)
        self._task = await thread.run(
            self._records.note, task, checked_tree=tree, needs_edits=not stands_alone
        )


def _install_failed(trouble: Unprepared) -> str:
    why = headline(trouble.outcome["output"][-300:] or str(trouble), 300).rstrip(".")
    return tr("The project's dependencies could not be installed: {why}.").format(why=why)


def _setup_failed(trouble: Unprepared) -> NightshiftError:
    values = trouble.outcome["cause"]["values"]
    cause = tr("The setup command `{command}` failed ({detail}): {output}")
    output = headline(trouble.outcome["output"][-300:], 300)
    cause = cause.format(command=headline(str(values["command"])), detail=values["detail"], output=output)
    return NightshiftError(cause, tr("Fix it, then retry the task."))
