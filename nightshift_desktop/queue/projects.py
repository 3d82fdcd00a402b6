"""What is known of a project before a task is written for it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlmodel import col, select

from nightshift_desktop.api_types import ProjectChoices, ProjectView
from nightshift_desktop.contract.file import contract_path
from nightshift_desktop.contract.misplaced_checks import misplaced_checks
from nightshift_desktop.contract.saving import save_terms
from nightshift_desktop.contract.suggested_checks import suggested_checks
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.remotes import bases_of
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.guidance.notes import Notes
from nightshift_desktop.home import Home
from nightshift_desktop.queue.delivery import default_mode, is_in_repository, why_no_branch
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.system.path_spelling import existing_folder, real_path
from nightshift_desktop.text.language import joined

LAST_FOLDER = "last_folder"
_RECENT_FOLDERS = 10
_BASES_OFFERED = 200
_REMEMBERED = ("check", "maxCost", "agent", "delivery")


def remembered_checks(database: Database, folder: Path, contract: Contract) -> list[str]:
    """The checks that the composer last used in the folder, for a task whose contract has none. Blocks."""
    if contract.acceptance:
        return []
    stored = database.mark(_mark_of(folder)) or {}
    return list(stored.get("check", ()))


@dataclass
class Projects:
    """Each folder's remembered options, suggested checks and contract. No folder means the default one."""

    _home: Home
    _config: ConfigFile
    _database: Database

    def recent_folders(self) -> list[str]:
        """The folders of the latest tasks, the one last used first. Blocks."""
        with self._database.reading() as session:
            used = session.exec(select(Task.folder).order_by(col(Task.position).desc()).limit(200)).all()
        folders = dict.fromkeys([self._database.mark(LAST_FOLDER), *used])
        own = real_path(self._home.work)
        chosen = [one for one in folders if one and Path(one).parent != own and Path(one).is_dir()]
        return chosen[:_RECENT_FOLDERS]

    async def of(self, folder: str | None) -> ProjectView:
        """What is known of the folder. Raises BadInput if there is no such folder, or a broken contract."""
        return await threads.folders.run(self._look, folder)

    async def usual_terms(self, folder: str | None) -> Json:
        """The remembered fields for text that is dropped. What is wrong is left to the order."""
        with suppress(NightshiftError):
            options = starting_options(await self.of(folder))
            if options["agent"] == "shell":
                # Nobody has seen that the dropped words would be run as a command.
                options = {"check": options["check"]}
            return {name: value for name, value in options.items() if value}
        return {}

    async def remember(self, folder: str | None, order: Mapping[str, Any]) -> None:
        """Keeps the order's checks, budget, agent and delivery for the folder's next task."""
        choices = {name: order[name] for name in _REMEMBERED if order.get(name)}
        await threads.writing.run(lambda: self._database.set_mark(_mark_of(self._found(folder)), choices))

    async def save(
        self, folder: str | None, checks: Sequence[str], max_cost: float | None, delivery: str | None
    ) -> ProjectView:
        """Writes them into the nightshift.toml that applies to the folder, or else into a new one."""
        return await threads.folders.run(self._save, folder, checks, max_cost, delivery)

    def _save(
        self, folder: str | None, checks: Sequence[str], max_cost: float | None, delivery: str | None
    ) -> ProjectView:
        found = self._found(folder)
        saved_terms = save_terms(found, checks, max_cost, delivery)
        Trust(self._database, self._config.settings).note_saved(found, saved_terms)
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
        trust = Trust(self._database, self._config.settings)
        contract = trust.contract_for(folder)
        in_contract = [check.run for check in contract.acceptance]
        remembered = self._remembered(folder, in_contract)
        settings = self._config.settings
        can_branch = is_in_repository(folder) and why_no_branch(folder) is None

        def default_delivery(converses: bool) -> str:
            mode = default_mode(folder, contract, settings, converses)
            return "branch" if can_branch and mode != "in-place" else "in-place"

        path = contract_path(folder)
        return {
            "folder": str(folder),
            "remembered": remembered,
            "suggestedChecks": [check for check in suggested_checks(folder) if check not in in_contract],
            "hasContract": path is not None,
            "contractFile": str(path) if path else None,
            "contractChecks": in_contract,
            "contractBudget": contract.budget.cost,
            "contractWarnings": [joined(*words) for words in misplaced_checks(contract)],
            "trust": trust.view(folder),
            "canBranch": can_branch,
            "bases": bases_of(Repository.find(folder))[:_BASES_OFFERED] if can_branch else [],
            "notes": Notes(self._database).of(folder)["notes"],
            "delivery": (can_branch and remembered["delivery"]) or default_delivery(converses=True),
            "defaultDelivery": {
                "agent": default_delivery(converses=True),
                "shell": default_delivery(converses=False),
            },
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


def starting_options(project: ProjectView) -> Json:
    """The remembered options that the composer and a drop start with."""
    remembered = project["remembered"]
    return {
        "check": [] if project["contractChecks"] else remembered["check"],
        "maxCost": remembered["maxCost"],
        "agent": remembered["agent"],
        "delivery": remembered["delivery"] if project["canBranch"] else None,
    }


def _mark_of(folder: Path) -> str:
    return f"project:{folder}"
