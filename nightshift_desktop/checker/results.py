"""Identifies equal checks, and caches each check's result for a tree and an environment."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from sqlmodel import col, delete

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.contract.terms import AcceptanceCheck, Contract
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import CheckRun, Task
from nightshift_desktop.tasks.branch import branch_of

_REMEMBERED_S = 14 * 86_400


@dataclass(frozen=True)
class TaskCheck:
    """One check, with the task whose folder, set-up and variables it runs with."""

    task: Task
    contract: Contract
    check: AcceptanceCheck

    @cached_property
    def place(self) -> str:
        """Returns a key that is equal for two checks that can run in one checkout."""
        branch = branch_of(self.task)
        delivery = self.contract.delivery
        facts = [branch.repository, branch.subfolder, delivery.setup, delivery.brought, self.task.environment]
        return json.dumps(facts, sort_keys=True)

    @cached_property
    def identity(self) -> str:
        """What is run and where, which is equal for two tasks that would run the same thing."""
        return self.place + json.dumps(self.check.model_dump(), sort_keys=True)

    def key(self, *circumstances: str) -> str:
        return hashlib.sha256(json.dumps([self.identity, *circumstances]).encode()).hexdigest()


def checks_of(tasks: Sequence[Task]) -> list[TaskCheck]:
    """Lists the tasks' checks, each once."""
    found: dict[str, TaskCheck] = {}
    for task in tasks:
        contract = Contract.model_validate(task.contract)
        for check in contract.acceptance:
            one = TaskCheck(task, contract, check)
            found.setdefault(one.identity, one)
    return list(found.values())


@dataclass(frozen=True)
class KeptResults:
    """Owns the table of results. Every call blocks."""

    _database: Database

    def read(self, key: str) -> tuple[CheckView | None, float]:
        """The latest result, and when it was found."""
        with self._database.reading() as session:
            row = session.get(CheckRun, key)
        return (cast(CheckView, row.result), row.at) if row else (None, 0)

    def write(self, key: str, result: CheckView) -> None:
        now = time.time()
        with self._database.writing() as session:
            session.exec(delete(CheckRun).where(col(CheckRun.at) < now - _REMEMBERED_S))
            session.merge(CheckRun(key=key, at=now, result=dict(result)))
