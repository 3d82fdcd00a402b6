"""`init --branch`."""

import os
from pathlib import Path

import tomlkit

from nightshift_desktop._branches.repository import Repository
from nightshift_desktop.bundled import resource
from nightshift_desktop.contract.file import read_contract
from nightshift_desktop.settings.toml_file import MAX_FILE_BYTES
from nightshift_desktop.text import read_text_file


def make_branches_the_default(path: Path) -> None:
    """Writes a new contract, or changes one key of the one that is there. Raises BadInput or OSError."""
    Repository.find(path.parent)
    if not os.path.lexists(path):
        template = resource("nightshift.toml").read_bytes()
        path.write_bytes(template.replace(b'# mode = "branch"', b'mode = "branch"  '))
        return
    read_contract(path)
    document = tomlkit.parse(read_text_file(path, MAX_FILE_BYTES))
    # Keys may be in any letter case.
    table = document.setdefault(next((key for key in document if key.lower() == "delivery"), "delivery"), {})
    table[next((key for key in table if key.lower() == "mode"), "mode")] = "branch"
    path.write_text(tomlkit.dumps(document), encoding="utf-8")
