"""Reads a contract from nightshift.toml, and adds what was given as flags."""

import os
from collections.abc import Iterable
from pathlib import Path

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.language import tr
from nightshift_desktop.settings.toml_file import read_model, validated

FILE_NAME = "nightshift.toml"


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
    return validated(table, Contract, source=tr("The task's options"))
