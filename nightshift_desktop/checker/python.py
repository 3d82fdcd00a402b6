"""Finds the user's Python environment, compares it with the project's needs, and has pip make another."""

import base64
import hashlib
import os
import posixpath
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from nightshift_desktop.checker.managers import PIP
from nightshift_desktop.checker.manifests import REQUIREMENTS, Files, Project, items, subtable, table
from nightshift_desktop.copies.private_copy import own_python_environment
from nightshift_desktop.copies.relocation import (
    SCRIPTS,
    active_environment,
    is_python_environment,
    sites_in,
    sites_of_python,
)
from nightshift_desktop.sandbox.package_managers import Places

# The files, extras and groups that hold what a project's checks need.
_FOR_CHECKS = re.compile(r"(dev|develop|development|tests?|testing|lint|typing)")
_USUAL_REQUIREMENTS = re.compile(
    rf"requirements([-_./]({_FOR_CHECKS.pattern}|base))?\.txt|\w+[-_]requirements\.txt"
)
_EXTRAS = "project.optional-dependencies"
_GROUPS = "dependency-groups"
_RUNS_OTHER_COMMANDS = {"make", "just", "sh", "bash"}


@dataclass(frozen=True)
class UserPython:
    """The Python environment in which the user runs a project."""

    folder: Path | None
    """None for a Python that is in no environment."""
    program: Path | None
    sites: Sequence[Path]
    is_poetrys: bool = False
    """Whether it is in Poetry's cache, where Poetry finds it by the project's path."""

    @cached_property
    def packages(self) -> dict[str, str]:
        """The version of each installed package."""
        names = (record.stem.partition("-") for record in self._records)
        return {canonicalize_name(name): rest.partition("-")[0] for name, _, rest in names}

    @property
    def installed_at(self) -> float:
        made = [self.folder / "pyvenv.cfg"] if self.folder and is_python_environment(self.folder) else []
        return max((place.lstat().st_mtime for place in (*self._records, *made)), default=0)

    @cached_property
    def _records(self) -> list[Path]:
        return [record for site in self.sites for record in site.glob("*.*-info")]

    def is_satisfied(self, project: Project, files: Files) -> bool:
        """Whether what is installed is what the files ask for, as far as that can be seen."""
        locked: dict[str, set[str]] = {}
        for name in project.manager.lock_files:
            for package in items(table(name, files.get(project.path(name), b"")), "package", dict):
                if {"name", "version"} <= set(package) and "editable" not in subtable(package, "source"):
                    locked.setdefault(canonicalize_name(package["name"]), set()).add(package["version"])
        if any(version not in locked.get(name, {version}) for name, version in self.packages.items()):
            return False
        # A path or an address gives no name to look for, so a Python in no environment is taken to lack it.
        if self.folder is None and any(
            "/" in line and line[0] != "-" for line in _requirement_lines(project, files)
        ):
            return False
        return all(self._has(one) for one in requirements_of(project, files) if one.marker is None)

    def _has(self, requirement: Requirement) -> bool:
        version = self.packages.get(canonicalize_name(requirement.name))
        with suppress(InvalidVersion):
            return version is not None and requirement.specifier.contains(Version(version), prereleases=True)
        return True


def find_user_python(root: Path, project: Project, variables: Mapping[str, str]) -> UserPython:
    """The active environment, or the one in the project, or Poetry's, or else the Python on the PATH."""
    folder = root / project.folder
    own = own_python_environment(root, project.folder)
    poetrys = _poetry_environment(folder, variables) if project.manager.name == "Poetry" else None
    active = Path(variables["VIRTUAL_ENV"]) if variables.get("VIRTUAL_ENV") else None
    if venv := active or own or poetrys:
        program = shutil.which("python", path=str(venv / SCRIPTS))
        return UserPython(venv, Path(program) if program else None, sites_in(venv), venv == poetrys)
    programs = (shutil.which(name, path=variables.get("PATH")) for name in ("python", "python3"))
    program = next(filter(None, programs), None)
    sites = sites_of_python(root, variables)
    return UserPython(active_environment(variables), Path(program) if program else None, sites)


def _poetry_environment(folder: Path, variables: Mapping[str, str]) -> Path | None:
    """Finds Poetry's environment, which is named after a digest of the project's path."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(folder)))).digest()
    name = base64.urlsafe_b64encode(digest).decode()[:8]
    cache = Places(variables)["XDG_CACHE_HOME/pypoetry"]
    if sys.platform == "win32":
        cache = Path(variables.get("LOCALAPPDATA", ""), "pypoetry", "Cache")
    default = Path(variables.get("POETRY_CACHE_DIR") or cache, "virtualenvs")
    found = Path(variables.get("POETRY_VIRTUALENVS_PATH") or default).glob(f"*-{name}-py*")
    return max(filter(is_python_environment, found), key=os.path.getmtime, default=None)


def needs_packages(project: Project, files: Files) -> bool:
    if project.manager is not PIP:
        return True
    in_setup = b"install_requires" in b"".join(
        files.get(project.path(f"setup.{end}"), b"") for end in ("py", "cfg")
    )
    return in_setup or any(requirements_of(project, files)) or any(_requirement_lines(project, files))


def requirements_of(project: Project, files: Files) -> Iterator[Requirement]:
    """What the project and its checks depend on directly."""
    settings = table("pyproject.toml", files.get(project.path("pyproject.toml"), b""))
    lines = [*items(settings, "project.dependencies", str), *_for_checks(settings, _GROUPS)]
    if project.manager is PIP:
        lines += _requirement_lines(project, files)
        lines += _for_checks(settings, _EXTRAS)
    for key in ("dependencies", "dev-dependencies", "group.dev.dependencies", "group.test.dependencies"):
        declared = subtable(settings, f"tool.poetry.{key}").items()
        lines += [name for name, wanted in declared if name != "python" and isinstance(wanted, str)]
    for line in lines:
        with suppress(InvalidRequirement):
            requirement = Requirement(line)
            if not requirement.name.endswith((".whl", ".gz", ".zip")):
                yield requirement


def pip_commands(project: Project, files: Files, python: Path, venv: str, tools: Sequence[str]) -> list[str]:
    """The commands that make a new environment in the project's folder, and fill it."""
    wanted = [*_pip_arguments(project, files), *tools]
    commands = [_command_line([str(python), "-m", "venv", venv])]
    if wanted:
        program = os.path.join(venv, SCRIPTS, "python")
        commands.append(f"{_command_line([program])} {PIP.install} {_command_line(wanted)}")
    return commands


def typed_pip_command(project: Project, files: Files) -> str:
    """What the user would type to install the same in their own environment."""
    return "pip install " + _command_line(_pip_arguments(project, files) or ["-e", "."])


def _pip_arguments(project: Project, files: Files) -> list[str]:
    settings = table("pyproject.toml", files.get(project.path("pyproject.toml"), b""))
    wanted = [word for name in _requirement_files(project, files) for word in ("-r", name)]
    extras = ",".join(filter(_FOR_CHECKS.fullmatch, subtable(settings, _EXTRAS)))
    if "build-system" in settings or project.path("setup.py") in files:
        wanted += ["-e", f".[{extras}]" if extras else "."]
    else:
        wanted += [*items(settings, "project.dependencies", str), *_for_checks(settings, _EXTRAS)]
    return wanted + _for_checks(settings, _GROUPS)


def undeclared_tools(user: UserPython, manifests: Iterable[Files], commands: Sequence[str]) -> list[str]:
    """The user's packages that the checks run and no manifest names, such as pytest with its plugins."""
    words = set(re.findall(r"[\w-]+", " ".join(commands)))
    words |= {"pytest"} if words & _RUNS_OTHER_COMMANDS else set()
    declared = " ".join(content.decode(errors="replace") for files in manifests for content in files.values())
    tools = (words - {"pip"}) & set(user.packages)
    return [
        f"{name}=={version}"
        for name, version in sorted(user.packages.items())
        if (name in tools or name.partition("-")[0] in tools)
        and not re.search(rf"""(^|["'\s]){re.escape(name)}(?![\w.-])""", declared, re.I)
    ]


def _for_checks(settings: dict[str, Any], key: str) -> list[str]:
    """The requirements in those of the extras, or of the groups, that checks usually need."""
    names = filter(_FOR_CHECKS.fullmatch, subtable(settings, key))
    return [line for name in names for line in items(settings, f"{key}.{name}", str)]


def _requirement_files(project: Project, files: Files) -> list[str]:
    names = (posixpath.relpath(path, project.folder or ".") for path in files if REQUIREMENTS.search(path))
    return sorted(name for name in names if _USUAL_REQUIREMENTS.fullmatch(name) and "doc" not in name)


def _requirement_lines(project: Project, files: Files) -> list[str]:
    texts = (
        files[project.path(name)].decode(errors="replace") for name in _requirement_files(project, files)
    )
    lines = (re.sub(r"(^|\s)#.*|\s*\\$", "", line).strip() for text in texts for line in text.splitlines())
    return list(filter(None, lines))


def _command_line(words: list[str]) -> str:
    if sys.platform == "win32":
        # cmd would take the > of a version for a redirection.
        return " ".join(
            f'"{word}"' if set(word) & set("<>") else subprocess.list2cmdline([word]) for word in words
        )
    return shlex.join(words)
