"""docs/architecture.md describes the tree as it is."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "nightshift_desktop"
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def packages_in_table():
    section = PAGE.split("\n## Packages\n")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)


def test_the_package_table_is_the_tree():
    packages = [path.parent.name for path in SOURCE.glob("*/__init__.py")]
    modules = [path.stem for path in SOURCE.glob("[!_]*.py")]
    assert sorted(packages_in_table()) == sorted(packages + modules)


def test_the_package_table_is_in_the_order_of_the_layers():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = project["tool"]["importlinter"]["contracts"]
    [layers] = [contract["layers"] for contract in contracts if contract["type"] == "layers"]
    assert packages_in_table() == layers


def test_every_path_that_it_names_exists():
    paths = re.findall(r"`((?:\w+/)+(?:\w+\.\w+)?)`", PAGE)
    assert "queue/order.py" in paths
    assert [path for path in paths if not (SOURCE / path).exists() and not (ROOT / path).exists()] == []
