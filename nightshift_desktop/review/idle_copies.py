"""The copies that no attempt is using, and that were left behind."""

import os
from dataclasses import dataclass

from nightshift_desktop.checker.checker import SCRATCH_PREFIX
from nightshift_desktop.checker.checkout import noted_checkouts, remove_if_abandoned
from nightshift_desktop.errors import NightshiftError, NotFound, WrongState
from nightshift_desktop.review import try_copies
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.tasks.retention import copy_may_go
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import in_english
from nightshift_desktop.workspaces.branch.records import BranchRecords
from nightshift_desktop.workspaces.catalog import Workspaces


@dataclass
class IdleCopies:
    """Delivers and removes idle copies, but none that holds anyone's work. Every call blocks."""

    _records: BranchRecords
    _workspaces: Workspaces

    def tidy(self) -> list[str]:
        """Delivers or removes each copy that can go. Gives the ids of their tasks."""
        copies = self._records.home.copies
        dealt_with = []
        folders = os.listdir(copies) if copies.is_dir() else []
        for name in noted_checkouts(self._records.home).union(folders):
            try:
                if name.startswith(SCRATCH_PREFIX):
                    remove_if_abandoned(self._records.home, name)
                elif not name.startswith(try_copies.PREFIX) and self._close(name):
                    dealt_with.append(name)
            except (NotFound, WrongState):
                continue
            except (NightshiftError, OSError) as error:
                log.warning("The copy %s stays for now: %s", name, error)
        return dealt_with

    def _close(self, task_id: str) -> bool:
        task = self._records.store.get(task_id)
        if task.branch is None or task.status not in STOPPED or not copy_may_go(task):
            return False
        workspace = self._workspaces.on_branch(task)
        with workspace.alone(), in_english():
            workspace.finish_if_left_open()
        return not (self._records.home.copies / task_id).exists()
