"""The review service: reading what a task did, and deciding about it. It is `service.branches`."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.api_types import (
    Brief,
    CommitMessageView,
    CommitView,
    DecisionView,
    DiffView,
    Morning,
    PullRequestView,
    RollbackPlan,
    TaskDetails,
    TaskView,
    TogetherView,
    TryView,
)
from nightshift_desktop.attempts.active import ActiveAttempts
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.review import commit_messages, discarding, inspection, publishing, undoing
from nightshift_desktop.review.accepting import Options
from nightshift_desktop.review.acceptor import Acceptor
from nightshift_desktop.review.decider import Decider
from nightshift_desktop.review.decision_words import came_out_with_it
from nightshift_desktop.review.decisions import (
    has_work_on_branch,
    with_work_on_branch,
)
from nightshift_desktop.review.idle_copies import IdleCopies
from nightshift_desktop.review.inbox import morning_of
from nightshift_desktop.review.inspection import Subject
from nightshift_desktop.review.joint_check import Group
from nightshift_desktop.review.rechecking import Rechecker
from nightshift_desktop.review.stack.night import NightUpdates
from nightshift_desktop.review.stack.updating import queue_update
from nightshift_desktop.review.try_copies import TryCopies
from nightshift_desktop.review.versions import in_stack_order, only_updated_on
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.diffs import commits_in_work
from nightshift_desktop.workspaces.catalog import Workspaces


@dataclass
class ReviewService:
    """Each decision is read, made and stored under its repository's lock, which holds across processes.

    A call about one task raises if it changes nothing, and a call about several reports each refusal.
    With `dry_run`, the same code gives the same decisions and carries none of them out.
    """

    _workspaces: Workspaces
    _overview: Overview
    _agents: Agents
    _events: Events
    _jobs: BackgroundJobs
    _address: Address
    _active_attempts: ActiveAttempts

    def __post_init__(self) -> None:
        self._records = self._workspaces.branch_records
        self._idle_copies = IdleCopies(self._records, self._workspaces)
        self._try_copies = TryCopies(self._workspaces)
        self._rechecker = Rechecker(self._records, self._workspaces.checker, self._events, self._jobs)
        self._decider = Decider(self._workspaces, self._events, self._try_copies)
        self._acceptor = Acceptor(
            self._workspaces, self._decider, self._rechecker, self._active_attempts, self.discard
        )
        self._night = NightUpdates(
            self._workspaces, self._overview, self._agents, self._events, self._rechecker
        )

    # Reading

    async def morning(self) -> Morning:
        return await threads.reading.run(morning_of, self._overview, await self.together())

    async def subject(self, run_id: str | None, cwd: str | None = None) -> Subject:
        """The task or run with this id, or with none, whatever last worked in the folder."""
        return await threads.folders.run(inspection.find_subject, self._workspaces, run_id, cwd)

    async def brief(self, subject: Subject) -> Brief:
        return await threads.folders.run(inspection.brief, self._workspaces, subject)

    async def diff(self, subject: Subject, since: str | None = None) -> DiffView:
        return await threads.folders.run(inspection.diff, self._workspaces, subject, since)

    async def lines(self, run_id: str, path: str, start: int, count: int) -> list[str]:
        """Lines of a changed file as the work left it, counted from 1. There are fewer if the file ends."""
        subject = await self.subject(run_id)
        return await threads.folders.run(inspection.lines, self._workspaces, subject, path, start, count)

    async def commits(self, task_id: str) -> list[CommitView]:
        """The commits on a task's branch, oldest first. Work in place has none."""
        [task] = await self._decider.tasks([task_id])
        return await threads.folders.run(commits_in_work, self._records, task) if task.branch else []

    async def tries(self, task_id: str) -> list[TaskView]:
        """All the tries that a task is one of, the best first."""
        return await threads.reading.run(self._overview.tries, task_id)

    async def checkout(self, task_id: str) -> str:
        """A folder with the task's work in it, to open in an editor."""
        [task] = await self._decider.tasks([task_id])
        if task.status in STOPPED and has_work_on_branch(task):
            return (await self.try_task(task.id))["folder"]
        return task.workdir if task.workdir and os.path.isdir(task.workdir) else task.folder

    async def try_task(self, task_id: str, variables: Mapping[str, str] | None = None) -> TryView:
        """A ready copy of the task's work. Commits that are made there join its branch."""
        task = await self._decider.decide(task_id, with_work_on_branch)
        return await self._try_copies.open([task], variables or {}, is_joint=False)

    async def try_all(
        self, cwd: str, base: str | None = None, variables: Mapping[str, str] | None = None
    ) -> TryView:
        """A ready copy of all that passes together in the folder's repository."""
        return await self._try_copies.open(
            await self._passing_together(cwd, base), variables or {}, is_joint=True
        )

    async def commit_message(self, task_id: str) -> CommitMessageView:
        return await self._decider.decide(task_id, partial(commit_messages.view_message, self._records))

    async def together(
        self, cwd: str | None = None, again: bool = False, wait: bool = False
    ) -> list[TogetherView]:
        """The joint check of each base in the folder's repository, or in every repository.

        The app runs any checks that are needed in the background, and meanwhile the verdict is None. With
        no app they are run only with `wait`.
        """
        await self.notice()
        if wait and not self._is_app:
            await self._rechecker.check_changed_tasks()
            return [
                (await self._rechecker.check(group, again)).view for group in await self._decider.groups(cwd)
            ]
        return [await self._without_waiting(group, again) for group in await self._decider.groups(cwd)]

    # Deciding

    async def accept(
        self, task_id: str, squash: bool = False, force: bool = False, dry_run: bool = False
    ) -> list[DecisionView]:
        """Accepts a task. Its decision comes last, after those of its other tries and of its parents."""
        return await self._acceptor.accept(task_id, Options(squash, force, dry_run))

    async def accept_each(
        self, task_ids: Sequence[str], squash: bool = False, force: bool = False, dry_run: bool = False
    ) -> list[DecisionView]:
        """Accepts each task, after any of the others that it builds on."""
        tasks = await self._decider.tasks(task_ids)
        ordered = await threads.reading.run(in_stack_order, self._records, tasks)
        return await self._decider.each(ordered, lambda task: self.accept(task.id, squash, force, dry_run))

    async def accept_all(
        self, cwd: str, squash: bool = False, dry_run: bool = False, only: Collection[str] | None = None
    ) -> list[DecisionView]:
        """Lands what passes together in the folder's repository, once the joint check has ended.

        `only` limits it to the tasks that the user was shown.
        """
        return await self._acceptor.accept_all(cwd, Options(squash, dry_run=dry_run), only)

    async def undo(self, task_ids: Sequence[str], dry_run: bool = False) -> list[DecisionView]:
        """Takes accepted tasks out of their bases, with those that build on them, and back into review."""
        by_base = defaultdict(list)
        for task in filter(undoing.has_landed, await self._decider.tasks(task_ids)):
            by_base[branch_of(task).repository, branch_of(task).base].append(task.id)

        def undo(task: Task) -> list[DecisionView]:
            if not undoing.has_landed(task):
                return [undoing.undo_without_landing(self._records, task, dry_run)]
            named = by_base[branch_of(task).repository, branch_of(task).base]
            others = filter(undoing.has_landed, map(self._records.store.get, named))
            return undoing.undo(self._workspaces, [task, *others], dry_run)

        decisions = await self._decider.each(task_ids, lambda task: self._decider.decide(task.id, undo))
        self._decider.announce(decisions)
        named = await self._decider.tasks(task_ids)
        decisions = await self._with_bystanders_landed(decisions, named, dry_run)
        if self._is_app:
            self._jobs.start("check again", self._rechecker.check_changed_tasks())
        return decisions

    async def discard(self, task_id: str, dry_run: bool = False) -> DecisionView:
        discard = partial(discarding.discard, self._workspaces, dry_run=dry_run)
        discarded = await self._decider.decide(task_id, discard)
        if not dry_run and (
            stays := await threads.folders.run(self._try_copies.why_it_stays, discarded["id"])
        ):
            discarded["warning"] = " ".join(filter(None, (discarded["warning"], stays)))
        await self._decider.settle_updates()
        return self._decider.announce([discarded])[0]

    async def discard_each(self, task_ids: Sequence[str], dry_run: bool = False) -> list[DecisionView]:
        async def discard(task: Task) -> list[DecisionView]:
            return [await self.discard(task.id, dry_run)]

        return await self._decider.each(task_ids, discard)

    async def restore(self, task_id: str) -> DecisionView:
        """Makes the task pending again, with its work back where it was."""
        restored = await self._decider.decide(task_id, partial(discarding.restore, self._workspaces))
        self._decider.announce([restored])
        return restored

    async def rollback(self, subject: Subject, to: str | None, yes: bool, overwrite: bool) -> RollbackPlan:
        """Undoes a task's or a run's changes. Without `yes`, this only gives the plan."""
        return await threads.folders.run(inspection.rollback, self._workspaces, subject, to, yes, overwrite)

    async def update(self, task_id: str) -> TaskDetails:
        """Queues the task, for its agent to merge in the base and the tasks that it clashes with."""
        await self.notice()
        [task] = await self._decider.tasks([task_id])
        joint = None
        for group in await self._decider.groups(None):
            if task.id in group.parents:
                joint = await self._rechecker.latest(group) or await self._rechecker.from_memory(group)
        update = partial(
            queue_update, self._records, joint=joint, converses=self._agents.converses(task.agent)
        )
        return await self._changed(await self._decider.decide(task.id, update))

    async def leave_out(self, task_id: str, paths: Sequence[str]) -> TaskDetails:
        """Sets the whole list of files that are not to land, and runs the task's checks without them."""
        task = await self._decider.decide(task_id, partial(discarding.leave_out, self._records, paths=paths))
        if self._is_app:
            self._jobs.start("check again", self._rechecker.check_changed_tasks())
        else:
            await self._rechecker.check_changed_tasks()
        return await self._changed(task)

    async def take_corrections(self, task_id: str) -> TaskDetails:
        """Puts the commits from the task's copy on its branch now, and runs its checks again if need be."""
        await self.notice()
        await self._rechecker.check_changed_tasks()
        return await threads.reading.run(self._overview.task, task_id)

    async def edit_commit_message(self, task_id: str, text: str | None) -> CommitMessageView:
        """Has the work land as one commit with this message, or with None, as its own commits again."""
        edited = await self._decider.decide(
            task_id, partial(commit_messages.edit_message, self._records, text=text)
        )
        self._events.emit(Topic.TASK, edited["id"])
        return edited

    async def pr(
        self,
        task_id: str,
        yes: bool = False,
        fingerprint: str | None = None,
        title: str | None = None,
        body: str | None = None,
    ) -> PullRequestView:
        """Publishes the task as a draft pull request. Without `yes`, this only says what would go.

        Given the `fingerprint` of that answer, it refuses to publish anything else.
        """
        request = publishing.Request(yes, fingerprint, title, body)
        return await self._decider.decide(
            task_id, partial(publishing.pull_request, self._workspaces, request=request)
        )

    async def pr_all(
        self,
        cwd: str,
        base: str | None = None,
        yes: bool = False,
        fingerprint: str | None = None,
        title: str | None = None,
        body: str | None = None,
    ) -> PullRequestView:
        """As `pr`, with one pull request for all that passes together in the folder's repository."""
        request = publishing.Request(yes, fingerprint, title, body)
        tasks = await self._passing_together(cwd, base)
        return await self._decider.decide(
            tasks[0].id, lambda _: publishing.joint_pull_request(self._workspaces, tasks, request)
        )

    # Upkeep

    @property
    def is_checking(self) -> bool:
        return self._rechecker.is_busy or self._night.is_busy

    def have_refs_changed(self) -> bool:
        """Whether git has written to a branch that `notice` follows. Blocks, to read a few files' dates."""
        return self._decider.have_refs_changed()

    async def notice(self) -> None:
        """Notices branches that were merged, deleted or committed on by hand. Cheap if there are none."""
        await self._decider.notice()

    async def tidy(self) -> None:
        """Delivers and removes the copies of tasks that have stopped."""
        await threads.folders.run(self._try_copies.tidy)
        for task_id in await threads.folders.run(self._idle_copies.tidy):
            self._events.emit(Topic.TASK, task_id)

    async def after_the_queue(self) -> None:
        await self.tidy()
        await self.notice()
        await self._rechecker.check_what_is_new()
        await self._night.advance()

    @property
    def _is_app(self) -> bool:
        return self._address.url is not None

    async def _passing_together(self, cwd: str, base: str | None) -> list[Task]:
        """The tasks that pass together on that base, or on the only one, or on the one checked out."""
        await self.notice()
        await self._rechecker.check_changed_tasks()
        found = await self._decider.groups(cwd)
        if base is None and len(found) > 1:
            base = await threads.folders.run(lambda: Repository.find(existing_folder(cwd)).current_branch())
        for group in found:
            if base in (None, group.base):
                view = (await self._rechecker.check(group)).view
                if view["problem"]:
                    raise WrongState(view["problem"])
                if view["tasks"]:
                    return await self._decider.tasks(view["tasks"])
        raise WrongState(tr("No branch here is ready to accept."), tr("`nightshift together` says why."))

    async def _without_waiting(self, group: Group, again: bool) -> TogetherView:
        view = group.view()
        if not again and not self._rechecker.is_checking(group):
            view = await self._rechecker.latest(group) or await self._rechecker.from_memory(group)
        if view["verdict"] is None and self._is_app:
            self._rechecker.start(group, again)
            return {**view, "checking": True}
        return view

    async def _with_bystanders_landed(
        self, undone: list[DecisionView], named: Sequence[Task], dry_run: bool
    ) -> list[DecisionView]:
        """Accepts again, in their earlier versions, the tasks that were undone only because of an update."""
        await self._decider.settle_updates()
        tasks = await self._decider.tasks([one["id"] for one in undone if one["ok"]])
        bystanders = await threads.reading.run(only_updated_on, self._records, tasks, named)
        decisions = {one["id"]: one for one in undone}
        for task_id in bystanders:
            decisions[task_id]["reason"] = came_out_with_it(dry_run)
            if not dry_run:
                with suppress(NightshiftError):
                    decisions[task_id] = {**(await self.accept(task_id))[-1], "undo": None}
        return list(decisions.values())

    async def _changed(self, task: Task) -> TaskDetails:
        self._events.emit(Topic.TASK, task.id)
        return await threads.reading.run(self._overview.task, task.id)
