"""Holds back what a project's nightshift.toml and .mcp.json run or loosen, until the user has trusted it.

Consent is kept in Nightshift's database, as the very keys and values that the user saw. So neither a clone
nor an agent's edit of the file can bring any with it.
"""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from nightshift_desktop.api_types import TrustView
from nightshift_desktop.contract.file import contract_path, read_contract, seen_from
from nightshift_desktop.contract.mcp_servers import McpServer, read_servers
from nightshift_desktop.contract.project_registries import project_registries
from nightshift_desktop.contract.terms import Contract, Decision, Policy, Untrusted
from nightshift_desktop.errors import BadInput, NightshiftError, WrongState
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.database import Database
from nightshift_desktop.text.language import tr

_COMMAND_KEYS = ("acceptance.run", "checks.run", "delivery.setup")


class Term(NamedTuple):
    """One key of a contract, such as `policy.push`, with its value."""

    key: str
    value: Any

    def __str__(self) -> str:
        return f"{self.key} = {json.dumps(self.value, ensure_ascii=False)}"


@dataclass(frozen=True)
class Trust:
    """The user's consent, for each project. Every call blocks, and a broken file raises BadInput."""

    _database: Database
    _settings: Settings

    def contract_for(self, folder: Path, converses: bool = True) -> Contract:
        """The contract for a folder, less what waits for trust. `converses` is for an agent."""
        path = contract_path(folder)
        written = _read(folder)
        agreed = self._agreed(folder, written)
        contract = seen_from(folder, path, written) if path else written
        # From a subfolder, each command is spelled differently.
        spellings = zip(_commands(written), _commands(contract), strict=True)
        commands = [here.value for term, here in spellings if str(term) not in agreed]
        waiting = [term for term in self._loosening(written, converses) if str(term) not in agreed]
        defaults = Contract()
        contract = _with_terms(contract, [Term(key, _value_of(defaults, key)) for key, _ in waiting])
        servers = [term.key for term in _server_terms(folder) if converses and str(term) not in agreed]
        untrusted = Untrusted(
            file=str(path or _project_of(folder)),
            commands=tuple(commands),
            waiting=dict(waiting),
            servers=tuple(servers),
        )
        return _noting(contract, untrusted)

    def servers_for(self, folder: Path) -> dict[str, McpServer | None]:
        """The project's MCP servers by name, with None for each that has no consent."""
        servers = read_servers(_project_of(folder))
        agreed = self._agreed(folder, _read(folder)) if servers else set()
        return {
            name: one if str(_server_term(name, one)) in agreed else None for name, one in servers.items()
        }

    def released(self, contract: Contract, folder: Path) -> Contract:
        """A contract that was read earlier, with those of its terms that the user has trusted since."""
        before = contract.untrusted
        if before is None:
            return contract
        try:
            now = self.contract_for(folder)
        except NightshiftError:
            return contract
        trusted_commands = {term.value for term in _commands(now)}.difference(now.untrusted_commands)
        commands = tuple(command for command in before.commands if command not in trusted_commands)
        granted = [Term(key, value) for key, value in before.waiting.items() if _value_of(now, key) == value]
        waiting = {key: value for key, value in before.waiting.items() if Term(key, value) not in granted}
        servers = now.untrusted.servers if now.untrusted and before.servers else ()
        untrusted = Untrusted(file=before.file, commands=commands, waiting=waiting, servers=servers)
        return _noting(_with_terms(contract, granted), untrusted)

    def view(self, folder: Path) -> TrustView:
        return self._view(folder, _read(folder))

    def grant(self, folder: Path, seen: Iterable[str] | None = None) -> TrustView:
        """Record consent to the file as it is. Raises WrongState if it asks for more than was `seen`."""
        written = _read(folder)
        asked = self._asked(folder, written)
        if seen is not None and not set(seen).issuperset(asked):
            cause = tr("nightshift.toml has changed since you saw it, so nothing was trusted.")
            raise WrongState(cause, tr("Look at it again."))
        self._store(folder, trusted=asked)
        return self._view(folder, written)

    def revoke(self, folder: Path) -> None:
        """Forget all consent, also to what was saved. This works even if the file is broken."""
        self._database.set_mark(_mark_of(folder), {})

    def note_saved(self, folder: Path, terms: Iterable[Term]) -> None:
        """Trust terms that the user has just saved through Nightshift, and nothing else in the file."""
        in_file = set(map(str, _terms(_read(folder))))
        saved = in_file.intersection([*self._stored(folder).get("saved", ()), *map(str, terms)])
        self._store(folder, saved=sorted(saved))

    def _view(self, folder: Path, written: Contract) -> TrustView:
        path = contract_path(folder)
        agreed = self._agreed(folder, written)
        return {
            "project": str(_project_of(folder)),
            "file": str(path) if path else None,
            "trusted": self._is_trusted(folder, written),
            "runs": [str(term) for term in (*_commands(written), *_server_terms(folder))],
            "loosens": [str(term) for term in self._loosening(written)],
            "waiting": [term for term in self._asked(folder, written) if term not in agreed],
        }

    def _is_trusted(self, folder: Path, written: Contract) -> bool:
        stored = self._stored(folder)
        if "trusted" not in stored:
            return False
        return {*stored["trusted"], *stored.get("saved", ())}.issuperset(self._asked(folder, written))

    def _agreed(self, folder: Path, written: Contract) -> set[str]:
        """The terms that apply. One change to a trusted file puts all its terms in question again."""
        stored = self._stored(folder)
        trusted = stored["trusted"] if self._is_trusted(folder, written) else ()
        return {*trusted, *stored.get("saved", ())}

    def _asked(self, folder: Path, written: Contract) -> list[str]:
        return [
            str(term) for term in (*_commands(written), *_server_terms(folder), *self._loosening(written))
        ]

    def _loosening(self, written: Contract, converses: bool = True) -> list[Term]:
        """The terms that allow more than the user's own settings do."""
        # A shell task has no budget, and works in place, unless the user says otherwise.
        budget = self._settings.task_budget if converses else 0
        delivery = self._settings.queue.delivery
        works_in_place = delivery == "in-place" or (delivery == "auto" and not converses)

        def loosens(term: Term) -> bool:
            section, _, name = term.key.partition(".")
            if section == "policy":
                return _is_more_lenient(name, term.value)
            if term.key == "budget.cost":
                return bool(0 < budget < term.value)
            if term.key == "delivery.mode":
                return term.value == "in-place" and not works_in_place
            return section == "sandbox"

        return list(filter(loosens, _terms(written)))

    def _stored(self, folder: Path) -> dict[str, list[str]]:
        return self._database.mark(_mark_of(folder)) or {}

    def _store(self, folder: Path, **lists: list[str]) -> None:
        self._database.set_mark(_mark_of(folder), self._stored(folder) | lists)


def _read(folder: Path) -> Contract:
    """All that a project asks for: its contract, with the registries that its other files name."""
    path = contract_path(folder)
    contract = read_contract(path) if path else Contract()
    registries = project_registries(_project_of(folder))
    return contract.model_copy(update={"sandbox": contract.sandbox.joined(registries)})


def _project_of(folder: Path) -> Path:
    """The folder of its contract, or else the top of its repository, or else the folder itself."""
    if path := contract_path(folder):
        return path.parent
    top = next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), folder)
    # A repository of dotfiles is the home itself, and no project.
    return folder if Path.home().is_relative_to(top) else top


def _mark_of(folder: Path) -> str:
    return f"trust:{_project_of(folder)}"


def _terms(contract: Contract) -> Iterator[Term]:
    """Every key that differs from its default."""
    for section, content in contract.model_dump(mode="json", exclude_defaults=True).items():
        for table in content if isinstance(content, list) else [content]:
            for name, value in table.items():
                yield Term(f"{section}.{name}", value)


def _commands(contract: Contract) -> list[Term]:
    return [term for term in _terms(contract) if term.key in _COMMAND_KEYS]


def _server_terms(folder: Path) -> list[Term]:
    try:
        return [_server_term(name, server) for name, server in read_servers(_project_of(folder)).items()]
    except BadInput:
        # A broken file starts nothing, and the task's details say so.
        return []


def _server_term(name: str, server: McpServer) -> Term:
    return Term(f"mcpServers.{json.dumps(name, ensure_ascii=False)}", server.for_consent())


def _noting(contract: Contract, untrusted: Untrusted) -> Contract:
    holds_back = untrusted.commands or untrusted.waiting or untrusted.servers
    return contract.model_copy(update={"untrusted": untrusted if holds_back else None})


def _is_more_lenient(name: str, value: Any) -> bool:
    default = getattr(Policy(), name)
    if isinstance(default, Decision):
        return Decision(value).strictness < default.strictness
    return name == "repair_rounds" and bool(value > default)


def _value_of(contract: Contract, key: str) -> Any:
    section, _, name = key.partition(".")
    return contract.model_dump(mode="json")[section].get(name)


def _with_terms(contract: Contract, terms: Iterable[Term]) -> Contract:
    table = contract.model_dump(mode="json")
    for key, value in terms:
        section, _, name = key.partition(".")
        table[section][name] = value
    return Contract.model_validate(table)
