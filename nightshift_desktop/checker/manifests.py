"""Reads the manifests and lock files of a commit or a checkout, and finds the projects among them."""

import json
import os
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from nightshift_desktop.checker.managers import MANAGERS, Language, Manager, manager_of
from nightshift_desktop.git.program import Git

Files = Mapping[str, bytes]
"""The content of each manifest, by its path from the top of the repository."""

ARCHIVES = (".tgz", ".tar.gz", ".whl")
REQUIREMENTS = re.compile(r"(^|/)([\w.-]*(requirements|constraints)[\w.-]*|requirements/[\w.-]+)\.txt$")

_Item = TypeVar("_Item")

_LANGUAGES = {sign: manager.language for manager in MANAGERS for sign in manager.signs} | {
    "pnpm-workspace.yaml": Language.NODE,
    "setup.cfg": Language.PYTHON,
    "go.work": Language.GO,
}
# The rest of these files, such as scripts and a linter's settings, does not decide what is installed.
_PACKAGE_KEYS = re.compile(r"\w*[dD]ependencies\w*|overrides|resolutions|pnpm|workspaces|packageManager")
_PYPROJECT_KEYS = (
    "project.dependencies", "project.optional-dependencies", "project.requires-python", "project.scripts",
    "project.entry-points", "dependency-groups", "tool.uv", "tool.poetry.dependencies", "tool.poetry.group",
    "tool.poetry.dev-dependencies", "tool.poetry.source", "tool.poetry.scripts",
)  # fmt: skip
_SETUP_SECTIONS = re.compile(rb"^\[options.*?(?=^\[|\Z)", re.M | re.S)
_LOCAL_PATH = re.compile(
    r"""(?:"(?:file|link|portal):|\bpath *= *["']|=> +(?=\.)"""
    r"""|^(?:-e +|--editable[ =]|use +)?[ \t]*(?=\.\.?/))"""
    r"""([^"'\s\[]+)""",
    re.M,
)


@dataclass(frozen=True)
class Project:
    """A folder whose dependencies one manager installs. It is "" at the top of the repository."""

    folder: str
    manager: Manager

    def path(self, name: str) -> str:
        return posixpath.join(self.folder, name)

    def holds(self, path: str) -> bool:
        return PurePosixPath(path).is_relative_to(self.folder)


def language_of(path: str) -> Language | None:
    """Returns the language of a manifest or a lock file, or None for any other file."""
    if "node_modules/" in path:
        return None
    if path.endswith(".txt"):
        return Language.PYTHON if REQUIREMENTS.search(path) else None
    return _LANGUAGES.get(path.rpartition("/")[2])


def files_in_commit(git: Git, commit: str) -> Files:
    paths = [path for path in git.fields("ls-tree", "-r", "--name-only", "-z", commit) if language_of(path)]
    asked = [path for path in paths if "\n" not in path]
    if not asked:
        return {}
    feed = os.fsencode("".join(f"{commit}:{path}\n" for path in asked))
    output = git.run("cat-file", "--batch=%(objectsize)", feed=feed).stdout
    files = {}
    position = 0
    for path in asked:
        start = output.index(b"\n", position) + 1
        size = output[position : start - 1]
        position = start
        if size.isdigit():
            files[path] = output[start : start + int(size)]
            position += int(size) + 1
    return files


def files_in_checkout(git: Git, also: Iterable[str] = ()) -> Files:
    """The tracked manifests as they are on the disk, and these others."""
    files = {}
    for path in {*filter(language_of, git.fields("ls-files", "-z")), *also}:
        with suppress(OSError):
            files[path] = (git.folder / path).read_bytes()
    return files


def projects_in(files: Files) -> list[Project]:
    """Lists the projects, outer ones first.

    A member of a workspace is part of the project that has the lock file."""
    folders: dict[tuple[str, Language | None], list[str]] = {}
    for path in sorted(files, key=lambda path: (path.count("/"), path)):
        folder, name = posixpath.split(path)
        folders.setdefault((folder, language_of(path)), []).append(name)
    projects: list[Project] = []
    for (folder, language), names in folders.items():
        manager = manager_of(language, names) if language else None
        if manager is None:
            continue
        outer = [one for one in projects if one.manager.language is language and one.holds(folder)]
        if manager.lock_files or not any(_is_workspace(one, files) for one in outer):
            projects.append(Project(folder, manager))
    return projects


def files_of(project: Project, files: Files) -> Files:
    """The project's manifests, with those of its workspace's members."""
    language = project.manager.language
    inner = [
        one
        for one in projects_in(files)
        if one.manager.language is language and one.folder != project.folder and project.holds(one.folder)
    ]
    return {
        path: content
        for path, content in files.items()
        if language_of(path) is language and project.holds(path) and not any(one.holds(path) for one in inner)
    }


def dependencies_in(files: Files) -> dict[str, str]:
    """What each file says about dependencies. It is equal for files that would install the same."""
    said = {path: _dependencies(path, content) for path, content in sorted(files.items())}
    return {path: text for path, text in said.items() if text}


def local_paths(files: Files) -> Iterator[str]:
    """The paths on which the manifests depend, from the top of the repository. Some may lead out of it."""
    for path, content in files.items():
        if "lock" not in posixpath.basename(path):
            for named in _LOCAL_PATH.findall(content.decode(errors="replace")):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(path), named))


def table(path: str | Path, content: bytes) -> dict[str, Any]:
    """A JSON or TOML file. It is empty if it cannot be read, which its manager will explain."""
    with suppress(ValueError, RecursionError):
        text = content.decode("utf-8-sig")
        parsed = json.loads(text) if str(path).endswith(".json") else tomllib.loads(text)
        return parsed if isinstance(parsed, dict) else {}
    return {}


def part(whole: Mapping[str, Any], dotted_key: str) -> Any:
    """The value at a key such as "tool.uv", or None."""
    value: Any = whole
    for key in dotted_key.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def subtable(whole: Mapping[str, Any], dotted_key: str) -> dict[str, Any]:
    value = part(whole, dotted_key)
    return value if isinstance(value, dict) else {}


def items(whole: Mapping[str, Any], dotted_key: str, kind: type[_Item]) -> list[_Item]:
    """The items of this kind in the list at a key. A task may have written anything there."""
    value = part(whole, dotted_key)
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def _dependencies(path: str, content: bytes) -> str:
    name = posixpath.basename(path)
    if name == "package.json":
        values = {key: value for key, value in table(path, content).items() if _PACKAGE_KEYS.fullmatch(key)}
    elif name == "pyproject.toml":
        whole = table(path, content)
        values = {key: part(whole, key) for key in _PYPROJECT_KEYS}
    else:
        content = b"".join(_SETUP_SECTIONS.findall(content)) if name == "setup.cfg" else content
        return content.replace(b"\r\n", b"\n").strip().decode("latin-1")
    values = {key: value for key, value in values.items() if value}
    return json.dumps(values, sort_keys=True, default=str) if values else ""


def _is_workspace(project: Project, files: Files) -> bool:
    def settings(name: str) -> dict[str, Any]:
        content = files.get(project.path(name), b"")
        # This is asked once for each inner project, and parsing takes milliseconds.
        return table(name, content) if b"workspace" in content else {}

    match project.manager.language:
        case Language.NODE:
            return project.path("pnpm-workspace.yaml") in files or "workspaces" in settings("package.json")
        case Language.PYTHON:
            return part(settings("pyproject.toml"), "tool.uv.workspace") is not None
        case Language.RUST:
            return "workspace" in settings("Cargo.toml")
    return False
