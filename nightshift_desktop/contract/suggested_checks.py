"""Suggests checks from the files that say how a project is built. Nothing is run."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nightshift_desktop.errors import BadInput
from nightshift_desktop.settings.toml_file import _table_in
from nightshift_desktop.text.plain import read_text_file

_LARGEST_FILE = 1024**2
_SCRIPTS = ("test", "lint", "typecheck", "type-check", "check", "build")
_MAKE_TARGETS = ("test", "check", "lint")
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PYTHON_LOCKS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run "}
# What `npm init` writes always fails, a watcher never ends, and a fixer changes what it should judge.
_NO_CHECK = re.compile(r"no test specified|--watch(?:All)?(?![=\w])|--fix\b|--write\b")


def suggested_checks(folder: Path) -> list[str]:
    """Commands that would probably prove a change here, the likeliest first. A broken file suggests none."""
    return [*_node(folder), *_python(folder), *_rust(folder), *_go(folder), *_make(folder)]


def _node(folder: Path) -> list[str]:
    package = _table(folder / "package.json", json.loads)
    scripts = _part(package, "scripts")
    declared = str(package.get("packageManager")).partition("@")[0]
    locked = next((tool for lock, tool in _NODE_LOCKS.items() if (folder / lock).exists()), "npm")
    tool = declared if declared in ("npm", *_NODE_LOCKS.values()) else locked
    usable = [name for name in _SCRIPTS if scripts.get(name) and not _NO_CHECK.search(str(scripts[name]))]
    # `bun test` is bun's own runner, and not the script.
    return [f"{tool} test" if name == "test" and tool != "bun" else f"{tool} run {name}" for name in usable]


def _python(folder: Path) -> list[str]:
    project = _table(folder / "pyproject.toml", _table_in)
    if not project:
        return []
    tools = _part(project, "tool")
    commands = []
    if "pytest" in str(project) or (folder / "pytest.ini").exists():
        commands.append("pytest -q")
    elif _has_only_unittest(folder):
        commands.append("unittest")
    elif any((folder / name).exists() for name in ("tests", "test")):
        commands.append("pytest -q")
    if "ruff" in tools or any((folder / name).exists() for name in ("ruff.toml", ".ruff.toml")):
        commands.append("ruff check .")
    if "mypy" in tools or (folder / "mypy.ini").exists():
        knows_its_files = {"files", "packages", "modules"} & set(_part(tools, "mypy"))
        commands.append("mypy" if knows_its_files else "mypy .")
    return [_python_prefix(folder) + command for command in commands]


def _has_only_unittest(folder: Path) -> bool:
    """Whether the project's virtual environment lacks pytest, and `python -m unittest` finds every test."""
    if not _python_prefix(folder).endswith(" -m ") or any(folder.glob("*venv/*/pytest*")):
        return False
    tests = [_text(file) for file in folder.glob("tests/test*.py")]
    is_package = (folder / "tests/__init__.py").exists()
    return is_package and bool(tests) and all("TestCase" in text for text in tests)


def _python_prefix(folder: Path) -> str:
    """The words that run a tool in the project's environment, which nobody activates at night."""
    for lock, prefix in _PYTHON_LOCKS.items():
        if (folder / lock).exists():
            return prefix
    for name in (".venv", "venv"):
        if (folder / name / "pyvenv.cfg").exists():
            return f"{name}\\Scripts\\python -m " if sys.platform == "win32" else f"{name}/bin/python -m "
    return ""


def _rust(folder: Path) -> list[str]:
    manifest = _table(folder / "Cargo.toml", _table_in)
    scope = " --workspace" if "workspace" in manifest else ""
    return [f"cargo test{scope}", f"cargo clippy{scope}"] if manifest else []


def _go(folder: Path) -> list[str]:
    return ["go test ./...", "go vet ./..."] if (folder / "go.mod").is_file() else []


def _make(folder: Path) -> list[str]:
    text = _text(folder / "GNUmakefile") or _text(folder / "makefile") or _text(folder / "Makefile")
    rules = re.findall(r"^([\w .-]+)::?(?![:=])", text, re.MULTILINE)
    targets = {target for rule in rules for target in rule.split()}
    return [f"make {target}" for target in _MAKE_TARGETS if target in targets]


def _text(path: Path) -> str:
    try:
        return read_text_file(path, _LARGEST_FILE)
    except BadInput:
        return ""


def _table(path: Path, parse: Callable[[str], object]) -> dict[str, Any]:
    try:
        parsed = parse(_text(path))
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _part(table: dict[str, Any], name: str) -> dict[str, Any]:
    part = table.get(name)
    return part if isinstance(part, dict) else {}
