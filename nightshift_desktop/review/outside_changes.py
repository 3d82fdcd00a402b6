"""Notices what the user's git commands, or a crash, have done to the tasks' branches."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from filelock import Timeout

from nightshift_desktop.copies.private_copy import is_ready
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.commits import changed_paths
from nightshift_desktop.git.merging import is_merged, start_of
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.review import landing
from nightshift_desktop.review.accepting import record_landing
from nightshift_desktop.review.tries import accepted_rival
from nightshift_desktop.review.work import is_still_on_base, landed_among
from nightshift_desktop.store.branch import Accepting, Open
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work, work_to_land


@dataclass(frozen=True)
class Compared:
    """Remembers that a task's work was not in this tip of its base, to save comparing them again."""

    work: tuple[str | None, ...]
    base_tip: str | None
    paths: set[str]

    def is_unaffected_by(self, base_tip: str | None, paths_between: Callable[[str, str], list[str]]) -> bool:
        """Whether the base's new commits touch none of the work's files, and so cannot have merged it."""
        if base_tip == self.base_tip:
            return True
        if base_tip is None or self.base_tip is None:
            return False
        return self.paths.isdisjoint(paths_between(self.base_tip, base_tip))


class OutsideChanges:
    """Brings the tasks' records in line with git. Every call blocks, and gives the ids that changed."""

    def __init__(self, records: BranchRecords) -> None:
        self._records = records
        self._shared_dirs: dict[str, Path] = {}
        self._dates: dict[str, object] = {}
        self._compared: dict[str, Compared] = {}
        self._watched: dict[str, list[Task]] = {}

    def have_refs_changed(self) -> bool:
        """Whether an undecided branch or its base has been written since the last look, by file dates."""
        return not all(
            self._is_seen(root, self._dates_of_refs(root, tasks)) for root, tasks in self._watched.items()
        )

    def look_everywhere(self) -> list[str]:
        """Looks at each repository whose refs have been written since the last look."""
        changed = []
        groups = by_repository(self._undecided())
        self._watched = groups
        known = {task.id for tasks in groups.values() for task in tasks}
        self._compared = {
            task_id: tips for task_id, tips in self._compared.copy().items() if task_id in known
        }
        for root, tasks in groups.items():
            dates = self._dates_of_refs(root, tasks)
            if self._is_seen(root, dates):
                continue
            # The lock's holder does this itself before it decides. A missing repository may come back.
            with suppress(Timeout, NightshiftError), self._records.lock(tasks[0], wait_s=0):
                changed += self.look_at(tasks[0])
                self._dates[root] = dates
        return changed

    def look_at(self, member: Task) -> list[str]:
        """Looks at every undecided task of this one's repository. Call it with the repository's lock held."""
        root = branch_of(member).repository
        repository = self._records.repository(member)
        self._shared_dirs[root] = repository.shared_dir
        changed = self._finish_landings(repository, root)
        tips = repository.branches()
        paths_between = cache(partial(changed_paths, repository.git))
        for task in by_repository(self._undecided()).get(root, ()):
            branch = branch_of(task)
            tip = tips.get(branch.name or "")
            base_tip = tips.get(branch.base)
            work = (tip, branch.tip, branch.tree)
            seen = self._compared.get(task.id)
            if seen and seen.work == work and seen.is_unaffected_by(base_tip, paths_between):
                self._compared[task.id] = replace(seen, base_tip=base_tip)
            elif self._follow(task, repository, tip, base_tip):
                changed.append(task.id)
            else:
                whole = whole_work(task)
                self._compared[task.id] = Compared(work, base_tip, set(paths_between(whole.start, whole.tip)))
        return changed + self._follow_parents(repository, root, tips)

    def _follow_parents(self, repository: Repository, root: str, tips: Mapping[str, str]) -> list[str]:
        """Discards each landed task that the user has reset or reverted, if a pending task builds on it."""
        records = self._records
        children = by_repository(self._undecided()).get(root, [])
        changed = []
        while children:
            for parent in landed_among(records, branch_of(children.pop()).parents):
                base_tip = tips.get(branch_of(parent).base)
                if base_tip is None or parent.review != Review.ACCEPTED:
                    continue
                if not is_still_on_base(parent, repository, base_tip):
                    records.store.change(parent.id, reviewing.taken_off_base)
                    changed.append(parent.id)
                    children.append(parent)
        return changed

    def _undecided(self) -> list[Task]:
        with_work = (task for task in self._records.pending() if branch_of(task).has_work)
        return [task for task in with_work if self._is_delivered(task) or _is_being_accepted(task)]

    def _is_delivered(self, task: Task) -> bool:
        """Whether all its work is on its branch. A cancelled task may have more in its copy."""
        has_more = is_ready(self._records.home.copies / task.id) and not branch_of(task).needs_its_copy
        return task.status in STOPPED and not has_more

    def _finish_landings(self, repository: Repository, root: str) -> list[str]:
        """Finishes or takes back each accept that a crash cut short."""
        changed: list[str] = []
        for task in by_repository(self._undecided()).get(root, ()):
            state = branch_of(task).state
            if task.id in changed or not isinstance(state, Accepting):
                continue
            plan = landing.Landing(**state.plan)
            if landing.recover(repository, plan):
                record_landing(self._records, repository, plan)
                changed += plan.commits
            else:
                self._records.note(task, state=Open())
        return changed

    def _follow(self, task: Task, repository: Repository, tip: str | None, base_tip: str | None) -> bool:
        records = self._records
        has_moved = tip is not None and tip != branch_of(task).tip
        if tip and has_moved:
            # The user may have reset the branch, and nothing else keeps the task's commits.
            earlier = whole_work(task).tip
            repository.pin(task.id, f"earlier/{earlier[:12]}", earlier)
            repository.pin(task.id, "tip", tip)
            start = start_of(repository, replace(whole_work(task), tip=tip), base_tip)
            task = records.record_work(task, repository, tip=tip, start=start)
        work = work_to_land(task, repository)
        # A try that made the same change as the accepted one only looks as if it had been merged.
        may_be_merged = work.tip != work.start and not accepted_rival(records.database, task)
        if base_tip and may_be_merged and is_merged(repository, work, base_tip):
            records.store.change(task.id, partial(reviewing.accepted, commit=base_tip))
        elif tip is None:
            records.store.change(task.id, reviewing.discarded)
        else:
            return has_moved
        return True

    def _is_seen(self, root: str, dates: object) -> bool:
        return dates is not None and dates == self._dates.get(root)

    def _dates_of_refs(self, root: str, tasks: Sequence[Task]) -> object:
        shared = self._shared_dirs.get(root)
        if shared is None or any(_is_being_accepted(task) for task in tasks):
            return None
        names = {f"{HEADS}{name}" for task in tasks for name in (branch_of(task).name, branch_of(task).base)}
        dates = {}
        for name in ("packed-refs", "reftable/tables.list", *names):
            with suppress(OSError):
                facts = os.stat(shared / name)
                dates[name] = (facts.st_mtime_ns, facts.st_ino)
        return dates


def _is_being_accepted(task: Task) -> bool:
    return isinstance(branch_of(task).state, Accepting)


def by_repository(tasks: Iterable[Task]) -> dict[str, list[Task]]:
    groups = defaultdict(list)
    for task in tasks:
        groups[branch_of(task).repository].append(task)
    return dict(groups)
