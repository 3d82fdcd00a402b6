"""Writes checks, a budget and a delivery into a folder's nightshift.toml, keeping all else that it says."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable

from nightshift_desktop.bundled import resource
from nightshift_desktop.contract.file import FILE_NAME, contract_path, in_subfolder
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.contract.trust import Term
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.settings.toml_file import _text_to_edit, parse_model
from nightshift_desktop.system.atomic_write import write_atomically


def save_terms(
    folder: Path, checks: Sequence[str], max_cost: float | None, delivery: str | None
) -> list[Term]:
    """Write terms into the folder's contract, and return them. Nothing is written unless it is valid.

    Checks join the file's, and the others replace what it has.
    """
    # A new file in a subfolder would hide the terms of the one above.
    path = contract_path(folder) or folder / FILE_NAME
    below = folder.relative_to(path.parent)
    text = _text_to_edit(path) if os.path.lexists(path) else ""
    known = {check.run for check in parse_model(text, Contract, str(path)).acceptance}
    document = tomlkit.parse(text)
    terms: list[Term] = []
    for command in dict.fromkeys(check.strip() for check in checks):
        written = in_subfolder(below, command) if below.parts else command
        terms.append(Term("acceptance.run", written))
        if written not in known:
            _add_check(document, written)
    if max_cost is not None:
        _set(document, "budget", "cost", max_cost)
        terms.append(Term("budget.cost", float(max_cost)))
    if delivery is not None:
        _set(document, "delivery", "mode", delivery)
        terms.append(Term("delivery.mode", delivery))
    edited = tomlkit.dumps(document)
    parse_model(edited, Contract, FILE_NAME)
    if edited != text:
        _replace(path.resolve(), edited)
    return terms


def _add_check(document: tomlkit.TOMLDocument, command: str) -> None:
    key = _as_typed(document, "acceptance")
    found = document.get(key)
    if isinstance(found, AoT | Array):
        found.append({"run": command})
    elif isinstance(found, InlineTable):
        checks = tomlkit.array()
        checks.extend([found, {"run": command}])
        document[key] = checks
    else:
        # One check may be written as a single table.
        tables = tomlkit.aot()
        tables.extend([{"run": command}] if found is None else [found, {"run": command}])
        document.pop(key, None)
        document[key] = tables


def _set(document: tomlkit.TOMLDocument, section: str, key: str, value: object) -> None:
    table = document.setdefault(_as_typed(document, section), tomlkit.table())
    table[_as_typed(table, key)] = value


def _as_typed(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if key.lower() == name), name)


def _replace(path: Path, text: str) -> None:
    has_crlf = False
    with suppress(OSError):
        has_crlf = b"\r\n" in path.read_bytes()
    write_atomically(path, text, newline="\r\n" if has_crlf else "\n", mode=0o666)


def make_branches_the_default(path: Path) -> None:
    """Writes a new contract, or changes one key of the one that is there. Raises BadInput or OSError."""
    Repository.find(path.parent)
    if not os.path.lexists(path):
        template = resource("nightshift.toml").read_bytes()
        path.write_bytes(template.replace(b'# mode = "branch"', b'mode = "branch"  '))
        return
    save_terms(path.parent, checks=(), max_cost=None, delivery="branch")
