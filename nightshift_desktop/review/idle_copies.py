"""The copies that no attempt is using: those left behind, and those opened in an editor."""

import os
from dataclasses import dataclass

from nightshift_desktop.checker.checker import SCRATCH_PREFIX
from nightshift_desktop.checker.checkout import remove_if_abandoned
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy, is_ready, remove_copy
from nightshift_desktop.errors import NightshiftError, NotFound, WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.tasks.retention import copy_may_go
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import in_english
from nightshift_desktop.workspaces.branch.committing import commits_left_aside
from nightshift_desktop.workspaces.branch.records import BranchRecords
from nightshift_desktop.workspaces.catalog import Workspaces

_VIEW_PREFIX = "view-"


@dataclass
class IdleCopies:
    """Delivers and removes idle copies, but none that holds anyone's work. Every call blocks."""

    _records: BranchRecords
    _workspaces: Workspaces

    def tidy(self) -> list[str]:
        """Delivers or removes each copy that can go. Gives the ids of their tasks."""
        copies = self._records.home.copies
        dealt_with = []
        for name in os.listdir(copies) if copies.is_dir() else ():
            try:
                if name.startswith(SCRATCH_PREFIX):
                    remove_if_abandoned(self._records.home, name)
                elif name.startswith(_VIEW_PREFIX):
                    self._remove_if_decided(name)
                elif self._close(name):
                    dealt_with.append(name)
            except (NotFound, WrongState):
                continue
            except (NightshiftError, OSError) as error:
                log.warning("The copy %s stays for now: %s", name, error)
        return dealt_with

    def open_for_reading(self, task_id: str) -> str:
        """Returns a folder with the task's work.

        The task's own copy while there is one, or else a checkout that stays until it is reviewed.
        """
        records = self._records
        task = records.store.get(task_id)
        if task.workdir is None:
            return task.folder
        branch = branch_of(task)
        if is_ready(records.home.copies / task.id):
            return task.workdir
        if not branch.has_work or not branch.tip or not branch.name:
            return task.folder
        holder = records.home.copies / f"{_VIEW_PREFIX}{task.id}"
        copy = PrivateCopy(records.repository(task), holder, owner=task.id)
        with records.lock(task):
            if not copy.is_ready:
                copy.make(CopyState(branch.tip, branch.name), branch.base)
                copy.mark_ready()
            elif copy.state.floor != branch.tip and not _is_edited(copy):
                copy.switch(branch.tip)
                copy.state.floor = branch.tip
                copy.mark_ready()
        return str(copy.root / branch.subfolder)

    def _close(self, task_id: str) -> bool:
        task = self._records.store.get(task_id)
        if task.branch is None or task.status not in STOPPED or not copy_may_go(task):
            return False
        workspace = self._workspaces.on_branch(task)
        with workspace.alone(), in_english():
            workspace.finish_if_left_open()
        return not (self._records.home.copies / task_id).exists()

    def _remove_if_decided(self, name: str) -> None:
        """Removes the editor's copy of a decided task, unless the user has made something in it."""
        task = self._records.store.get(name.removeprefix(_VIEW_PREFIX))
        if task.review != Review.PENDING:
            copy = PrivateCopy(self._records.repository(task), self._records.home.copies / name)
            if not copy.is_ready or not _is_edited(copy):
                remove_copy(copy.holder)


def has_editor_copy(home: Home, task_id: str) -> bool:
    """Whether the copy that was opened in an editor is still there. It needs the task's refs."""
    return is_ready(home.copies / f"{_VIEW_PREFIX}{task_id}")


def _is_edited(copy: PrivateCopy) -> bool:
    has_moved = copy.git.commit_at("HEAD") != copy.state.floor
    return has_moved or bool(
        copy.git.text("status", "--porcelain") or commits_left_aside(copy) or copy.ignored_files_made()
    )
