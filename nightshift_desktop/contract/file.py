"""Reads a contract from nightshift.toml, and adds what was given as flags."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.settings.toml_file import read_model, validated
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.text.language import tr

FILE_NAME = "nightshift.toml"
_FLAGS = {"acceptance": "--check", "forbidden": "--forbid", "budget": "--max-cost", "policy": "--on-failure"}


def read_contract(path: Path) -> Contract:
    return read_model(path, Contract)


def find_contract(folder: Path) -> Contract:
    """The folder's own contract, or an empty one. A broken link is an error, not an empty contract."""
    path = folder / FILE_NAME
    return read_contract(path) if os.path.lexists(path) else Contract()


def with_flags(
    contract: Contract,
    checks: Iterable[str] = (),
    forbid: Iterable[str] = (),
    max_cost: float | None = None,
    on_failure: str | None = None,
) -> Contract:
    """Checks and patterns join the file's; a cost or a failure policy replaces it."""
    table = contract.model_dump(mode="json")
    table["acceptance"] += [{"run": command} for command in checks]
    table["forbidden"] += [{"pattern": pattern} for pattern in forbid]
    if max_cost is not None:
        table["budget"]["cost"] = max_cost
    if on_failure is not None:
        table["policy"]["on_failure"] = on_failure
    return validated(table, Contract, source=tr("The task's options"), options=_FLAGS)


def _folder_warnings(folder: Path, terms: Mapping[str, Any]) -> list[str]:
    """Signs that a task was added in the wrong place. `terms` is its contract, as JSON."""
    warnings = []
    home = real_path(os.path.expanduser("~"))
    if home.is_relative_to(folder):
        message = tr(
            "{folder} holds all your files. The task may change any of them, and a rollback would undo what "
            "other programs write there meanwhile. Add it in the project's folder, or name that with --cwd."
        )
        warnings.append(message.format(folder=folder))
    unused = _contract_above(folder)
    if unused and not _is_part_of(unused, terms):
        message = tr(
            "{contract} is not used, because the task works in {folder}. "
            'To use it, add the task with --cwd "{top}" or with --contract "{contract}".'
        )
        warnings.append(message.format(contract=unused, folder=folder, top=unused.parent))
    return warnings


def _contract_above(folder: Path) -> Path | None:
    """The nearest contract higher up in the same repository, for a folder that has none."""
    nearest = None
    for place in (folder, *folder.parents):
        if nearest is None and os.path.lexists(place / FILE_NAME):
            nearest = place / FILE_NAME
        if os.path.lexists(place / ".git"):
            return nearest if nearest and nearest.parent != folder else None
    return None


def _is_part_of(path: Path, terms: Mapping[str, Any]) -> bool:
    """Whether a task has all that this contract asks for, as when it was named by --contract."""
    try:
        contract = read_contract(path)
    except NightshiftError:
        return False
    whole = contract.model_dump(mode="json")
    for name, given in contract.model_dump(mode="json", exclude_defaults=True).items():
        if isinstance(given, dict):
            is_there = all(terms.get(name, {}).get(key) == whole[name][key] for key in given)
        else:
            is_there = all(item in terms.get(name, ()) for item in whole[name])
        if not is_there:
            return False
    return True
