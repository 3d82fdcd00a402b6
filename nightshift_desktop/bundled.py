"""Finds the files under resources/."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def resource(*parts: str) -> Path:
    # A wheel or a frozen build has the folder inside the package; a checkout has it alongside.
    root = _PACKAGE.parent if (_PACKAGE.parent / "resources" / "tariffs").is_dir() else _PACKAGE
    return root.joinpath("resources", *parts)
