"""`init --branch`."""

import os
from pathlib import Path

from nightshift_desktop.bundled import resource
from nightshift_desktop.contract.saving import save_terms
from nightshift_desktop.git.repository import Repository


def make_branches_the_default(path: Path) -> None:
    """Writes a new contract, or changes one key of the one that is there. Raises BadInput or OSError."""
    Repository.find(path.parent)
    if not os.path.lexists(path):
        template = resource("nightshift.toml").read_bytes()
        path.write_bytes(template.replace(b'# mode = "branch"', b'mode = "branch"  '))
        return
    save_terms(path.parent, checks=(), max_cost=None, delivery="branch")
