"""What is known of a project before a task is written for it."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from nightshift_desktop.api_types import ProjectChoices, ProjectView
from nightshift_desktop.contract.file import FILE_NAME, find_contract
from nightshift_desktop.contract.suggested_checks import suggested_checks
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Json
from nightshift_desktop.workspaces.paths import existing_folder

_REMEMBERED = ("check", "maxCost", "agent", "delivery")


class Projects:
    """Each folder's remembered options, suggested checks and contract. No folder means the default one."""

    def __init__(self, config: ConfigFile, database: Database) -> None:
        self._config = config
        self._database = database

    async def of(self, folder: str | None) -> ProjectView:
        """Raises BadInput if there is no such folder, or its contract is broken."""
        return await threads.folders.run(self._look, folder)

    async def usual_terms(self, folder: str | None) -> Json:
        """The fields of an order that the composer would start with. What is wrong is left to the order."""
        with suppress(NightshiftError):
            project = await self.of(folder)
            terms = {**project["remembered"], "delivery": project["canBranch"] and project["delivery"]}
            return {name: value for name, value in terms.items() if value}
        return {}

    async def remember(self, folder: str | None, order: Mapping[str, Any]) -> None:
        """Keeps the order's checks, budget, agent and delivery for the folder's next task."""
        choices = {name: order[name] for name in _REMEMBERED if order.get(name)}
        await threads.writing.run(lambda: self._database.set_mark(_mark_of(self._found(folder)), choices))

    async def save(
        self, folder: str | None, checks: Sequence[str], max_cost: float | None, delivery: str | None
    ) -> ProjectView:
        """Writes them into the folder's nightshift.toml."""
        return await threads.folders.run(self._save, folder, checks, max_cost, delivery)

    def _save(
        self, folder: str | None, checks: Sequence[str], max_cost: float | None, delivery: str | None
    ) -> ProjectView:
        from nightshift_desktop.contract.saving import save_terms

        found = self._found(folder)
        save_terms(found, checks, max_cost, delivery)
        # What was remembered would otherwise win over what has just been saved.
        saved = {"maxCost": max_cost, "delivery": delivery}
        remembered = self._database.mark(_mark_of(found)) or {}
        rest = {name: value for name, value in remembered.items() if saved.get(name) is None}
        self._database.set_mark(_mark_of(found), rest)
        return self._look(folder)

    def _found(self, folder: str | None) -> Path:
        return existing_folder(folder or self._config.settings.queue.folder)

    def _look(self, typed: str | None) -> ProjectView:
        folder = self._found(typed)
        contract = find_contract(folder)
        in_contract = [check.run for check in contract.acceptance]
        remembered = self._remembered(folder, in_contract)
        can_branch = _can_branch(folder)
        return {
            "folder": str(folder),
            "remembered": remembered,
            "suggestedChecks": [check for check in suggested_checks(folder) if check not in in_contract],
            "hasContract": os.path.lexists(folder / FILE_NAME),
            "contractChecks": in_contract,
            "canBranch": can_branch,
            "delivery": (remembered["delivery"] or self._delivery(contract)) if can_branch else "in-place",
        }

    def _remembered(self, folder: Path, in_contract: list[str]) -> ProjectChoices:
        stored = self._database.mark(_mark_of(folder)) or {}
        agent = stored.get("agent")
        return {
            "check": [check for check in stored.get("check", ()) if check not in in_contract],
            "maxCost": stored.get("maxCost"),
            "agent": agent if agent in self._config.settings.agent_names else None,
            "delivery": stored.get("delivery"),
        }

    def _delivery(self, contract: Contract) -> str:
        """A branch, unless the user has chosen otherwise in so many words."""
        queue = self._config.settings.queue
        chosen = queue.delivery if "delivery" in queue.model_fields_set else "branch"
        return contract.delivery.mode or chosen


def _mark_of(folder: Path) -> str:
    return f"project:{folder}"


def _can_branch(folder: Path) -> bool:
    """Whether it is in a repository that has a commit. A detached HEAD is told when the task is added."""
    if not any((place / ".git").exists() for place in (folder, *folder.parents)):
        return False
    from nightshift_desktop.git.repository import Repository

    try:
        repository = Repository.find(folder)
        # An untracked folder, as under a home that keeps its dotfiles in git, would be missing from a copy.
        return (
            repository.git.answer("rev-parse", "--verify", "--quiet", f"HEAD:{repository.subfolder(folder)}")
            is not None
        )
    except NightshiftError:
        return False
