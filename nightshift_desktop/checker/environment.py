"""Decides where a commit's dependencies come from: the user's own environment, or an installation."""

import hashlib
import json
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nightshift_desktop.checker import manifests, node, python
from nightshift_desktop.checker.managers import PIP, Language
from nightshift_desktop.checker.manifests import Files, Project
from nightshift_desktop.checker.outside_packages import find_outside_packages, last_change
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.ignored_files import IgnoredFile, is_dependency, measured, paths_to_bring
from nightshift_desktop.copies.relocation import is_python_environment
from nightshift_desktop.git.repository import Repository


@dataclass(frozen=True)
class Installation:
    """Dependencies that have to be installed, because the user has none or has others."""

    project: Project
    commands: Sequence[str]
    """Empty if Nightshift cannot install them."""
    key: str
    """The cache key. It is equal for two installations that would give the same files."""
    venv: str | None = None
    """The Python environment that it makes, from the top of the repository."""
    python: Path | None = None


@dataclass
class Environment:
    """All that a copy of a commit gets beside its tracked files."""

    brought: dict[str, Path] = field(default_factory=dict)
    """Paths in the copy, each with the user's file or folder that is copied there."""
    installations: list[Installation] = field(default_factory=list)
    outside_packages: list[str] = field(default_factory=list)
    rust_projects: list[Project] = field(default_factory=list)
    stamps: list[object] = field(default_factory=list)
    """These change when the user changes something that the copy gets or shares."""

    @property
    def key(self) -> str:
        return _digest([self.stamps, [one.key for one in self.installations]])

    def files_to_bring(self) -> list[IgnoredFile]:
        return [measured(path, source) for path, source in self.brought.items()]


def plan_environment(repository: Repository, commit: str, subfolder: str, contract: Contract) -> Environment:
    """Looks at the commit and at the user's checkout, and changes nothing. Blocks."""
    return _Planner(repository, commit, subfolder, contract).plan()


def reinstall_commands(repository: Repository, old: str, new: str) -> list[tuple[str, str]]:
    """The folder and the command for each installed project whose dependencies differ between the commits."""
    before = manifests.files_in_commit(repository.git, old)
    after = manifests.files_in_commit(repository.git, new)
    found = []
    for project in manifests.projects_in(after):
        manager = project.manager
        said = [manifests.dependencies_in(manifests.files_of(project, files)) for files in (before, after)]
        if said[0] != said[1] and manager.language in (Language.NODE, Language.PYTHON):
            found.append((project.folder, _typed_command(project, after)))
    return found


def _typed_command(project: Project, files: Files) -> str:
    manager = project.manager
    if manager is PIP:
        return python.typed_pip_command(project, files)
    return (manager.install or manager.name).partition(" --")[0]


@dataclass
class _Planner:
    repository: Repository
    commit: str
    subfolder: str
    contract: Contract

    def __post_init__(self) -> None:
        self._root = self.repository.root
        self._commands = [check.run for check in self.contract.acceptance]
        self._files = manifests.files_in_commit(self.repository.git, self.commit)
        self._environment = Environment()

    @cached_property
    def _user_files(self) -> Files:
        return manifests.files_in_checkout(self.repository.git, also=self._files)

    def plan(self) -> Environment:
        environment = self._environment
        for path in paths_to_bring(self.repository, self.contract.delivery.brought, self.subfolder):
            environment.brought[path] = (self._root / path).resolve()
        projects = manifests.projects_in(self._files)
        if projects:
            environment.outside_packages = find_outside_packages(self._root, self._user_files)
        for project in projects:
            self._plan_project(project, self._is_needed(project, projects))
        environment.stamps += [last_change(self._root / path) for path in environment.outside_packages]
        for path, source in environment.brought.items():
            is_installed = is_dependency(self._root, path)
            environment.stamps.append([path, None if is_installed else last_change(source)])
        return environment

    def _is_needed(self, project: Project, projects: Sequence[Project]) -> bool:
        """Whether it is the nearest of its language around the task's folder, or a check names its folder."""
        language = project.manager.language
        around = [one for one in projects if one.manager.language is language and one.holds(self.subfolder)]
        if project in around:
            return project == around[-1]
        relative = posixpath.relpath(project.folder, self.subfolder or ".")
        return any(re.search(rf"(?<![\w.-]){re.escape(relative)}(?![\w.-])", one) for one in self._commands)

    def _plan_project(self, project: Project, is_needed: bool) -> None:
        files = manifests.files_of(project, self._files)
        if project.manager.language is Language.NODE:
            self._plan_node(project, files, is_needed)
        elif project.manager.language is Language.PYTHON:
            self._plan_python(project, files, is_needed)
        elif is_needed:
            if project.manager.language is Language.RUST:
                self._environment.rust_projects.append(project)
            # The compiler would fetch them too, but then a failed download would be a failed check.
            if not self._is_as_the_users(project, files) or self._needs_first_cargo_fetch(project):
                self._install(project, files, [project.manager.install or ""])

    def _needs_first_cargo_fetch(self, project: Project) -> bool:
        """Whether a check runs Cargo in a project that the user has not built, and so has no crates for."""
        runs_cargo = any(re.search(r"\bcargo\b", command) for command in self._commands)
        is_built = (self._root / project.path("target")).exists()
        return project.manager.language is Language.RUST and runs_cargo and not is_built

    def _plan_node(self, project: Project, files: Files, is_needed: bool) -> None:
        installed_at = node.installed_at(self._root, project)
        if installed_at is not None:
            is_behind = self._changed_since(files, installed_at) and not node.is_satisfied(
                self._root, project, files
            )
            if self._is_as_the_users(project, files) and not is_behind:
                self._environment.stamps.append(installed_at)
                return
            folders = {posixpath.dirname(path) for path in files}
            for path in list(self._environment.brought):
                folder, name = posixpath.split(path)
                if folder in folders and (name == "node_modules" or name.startswith(".pnp.")):
                    del self._environment.brought[path]
        if (is_needed or installed_at is not None) and node.needs_packages(files):
            self._install(project, files, [project.manager.install or ""])

    def _plan_python(self, project: Project, files: Files, is_needed: bool) -> None:
        brought = self._environment.brought
        own = [path for path in brought if posixpath.dirname(path) == project.folder]
        own = [path for path in own if is_python_environment(brought[path])]
        if not (is_needed or own):
            return
        variables = self.repository.git.environment
        user = python.find_user_python(self._root, project, variables if is_needed else {})
        if self._suits(user, project, files) or self.contract.delivery.setup:
            self._environment.stamps.append([str(user.program), user.installed_at])
            if user.folder and user.is_poetrys:
                brought[project.path(".venv")] = user.folder
            return
        name = posixpath.basename(own[0]) if own and project.manager is PIP else ".venv"
        for path in own:
            del brought[path]
        interpreter = Path(os.path.realpath(user.program)) if user.program else None
        commands = [project.manager.install] if project.manager.install else []
        if project.manager is PIP:
            declared = (files, manifests.files_of(project, self._user_files))
            tools = python.undeclared_tools(user, declared, self._commands)
            commands = python.pip_commands(project, files, interpreter or Path("python3"), name, tools)
        self._install(project, files, commands, project.path(name), interpreter)

    def _suits(self, user: python.UserPython, project: Project, files: Files) -> bool:
        if not self._is_as_the_users(project, files):
            user_files = manifests.files_of(project, self._user_files)
            return not (python.needs_packages(project, files) or python.needs_packages(project, user_files))
        if project.manager.install is None:
            return True
        if user.folder is None and project.manager is not PIP:
            return False
        is_the_projects = user.folder is not None and is_python_environment(user.folder)
        if is_the_projects and not self._changed_since(files, user.installed_at):
            return True
        return user.is_satisfied(project, files)

    def _is_as_the_users(self, project: Project, files: Files) -> bool:
        theirs = manifests.files_of(project, self._user_files)
        is_same = manifests.dependencies_in(files) == manifests.dependencies_in(theirs)
        return is_same and self._local_packages(project, files, self.commit) == self._local_packages(
            project, files, "HEAD"
        )

    def _local_packages(self, project: Project, files: Files, commit: str) -> list[str]:
        """git's entries for the folders and archives in the repository that the manager would copy."""
        packages = {posixpath.dirname(path) for path in self._files} - {project.folder}
        paths = [
            path
            for path in sorted(set(manifests.local_paths(files)))
            if not path.startswith(("..", "/"))
            and (
                path.endswith(manifests.ARCHIVES)
                or (path in packages and project.manager.copies_local_packages)
            )
        ]
        git = self.repository.git.with_variables(GIT_LITERAL_PATHSPECS="1")
        return git.fields("ls-tree", "-z", commit, "--", *paths) if paths else []

    def _changed_since(self, files: Mapping[str, bytes], moment: float) -> bool:
        """Whether the user's manifests are newer than what they installed, as after a pull or an accept."""
        places = (self._root / path for path in files)
        return any(place.exists() and place.stat().st_mtime > moment for place in places)

    def _install(
        self,
        project: Project,
        files: Files,
        commands: Sequence[str],
        venv: str | None = None,
        interpreter: Path | None = None,
    ) -> None:
        if self.contract.delivery.setup:
            return
        outside = self._environment.outside_packages if project.manager.copies_local_packages else []
        facts = [
            str(self.repository.main_root),
            project.folder,
            commands,
            manifests.dependencies_in(files),
            self._local_packages(project, files, self.commit),
            [last_change(self._root / path) for path in outside],
            self.repository.git.environment.get("PATH"),
        ]
        self._environment.installations.append(
            Installation(project, commands, _digest(facts), venv, interpreter)
        )


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]
