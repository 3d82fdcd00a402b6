"""Decides which of a task's commands are sandboxed, and puts their policy together."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nightshift_desktop.errors import NightshiftError, NotFound
from nightshift_desktop.home import Home
from nightshift_desktop.sandbox.enforcement import Enforcement, find_enforcement
from nightshift_desktop.sandbox.openings import project_of
from nightshift_desktop.sandbox.package_managers import cache_access, settings_access
from nightshift_desktop.sandbox.policy import Access, Kind, Policy, paths
from nightshift_desktop.sandbox.registries import Registries
from nightshift_desktop.sandbox.repositories import GitFolders, git_user_access
from nightshift_desktop.sandbox.sandbox import Sandbox, own_installation, private_places
from nightshift_desktop.sandbox.toolchains import toolchain_access
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.sandbox import Openings
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr

SHELL = "shell"
MAX_PROTECTED_PATHS = 500

_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md")
_SHARED_SKILLS = (".agents", ".claude/skills", ".claude/CLAUDE.md")


@dataclass(frozen=True)
class Sandboxes:
    """Makes the sandbox for a task's work. Every call blocks."""

    _home: Home
    _config: ConfigFile
    _store: TaskStore

    def agents_behind(self, task: Task) -> set[str]:
        """The agents whose unaccepted work the task's commands run on: its own, or those it comes after."""
        agents: set[str] = set()
        seen = {task.id}
        pending = [task]
        while pending:
            one = pending.pop()
            if one.agent != SHELL:
                agents.add(one.agent)
                continue
            for earlier_id in {*one.after, *(one.branch.parents if one.branch else ())} - seen:
                seen.add(earlier_id)
                with suppress(NotFound):
                    earlier = self._store.get(earlier_id)
                    pending += [earlier] if earlier.review == Review.PENDING else []
        return agents

    def for_task(
        self,
        task: Task,
        root: Path,
        environment: Mapping[str, str],
        read_only: Iterable[Path] = (),
        merged_with: Sequence[Task] = (),
    ) -> Sandbox | None:
        """The sandbox for work in `root`: the task's folder, or the top of a copy of its repository.

        None for the user's own commands. `merged_with` are other tasks whose work is there too.
        Raises NoSandbox if a protection is missing and the user has not agreed to that.
        """
        settings = self._config.settings
        agents = {agent for one in (task, *merged_with) for agent in self.agents_behind(one)}
        if not agents:
            return None
        if not any(is_switched_on(settings, agent) for agent in agents):
            return Sandbox(Enforcement(), Access(), str(project_of(Path(task.folder))), given=None)
        return task_sandbox(self._home, settings, task, root, environment, read_only)

    def for_untrusted(
        self, task: Task, root: Path, environment: Mapping[str, str], read_only: Iterable[Path] = ()
    ) -> Sandbox | None:
        """The sandbox for an untrusted file's commands. None only if sandboxes are off altogether."""
        settings = self._config.settings
        if not settings.sandbox.enabled:
            return None
        return task_sandbox(self._home, settings, task, root, environment, read_only)


def is_switched_on(settings: Settings, agent: str) -> bool:
    return settings.sandbox.enabled and (agent not in settings.agents or settings.agents[agent].sandbox)


def task_sandbox(
    home: Home,
    settings: Settings,
    task: Task,
    root: Path,
    environment: Mapping[str, str],
    read_only: Iterable[Path] = (),
) -> Sandbox:
    """The sandbox with what the user has opened for this task, whatever its agent. Raises NoSandbox."""
    folder = Path(task.folder)
    own = Openings.stored(task.contract.get("sandbox"))
    sandbox = folder_sandbox(home, settings, folder, root, environment, own, task.environment)
    return protecting(sandbox.allowing(paths(Kind.READ, task.attachments)), root, read_only)


def protecting(sandbox: Sandbox, root: Path, irreplaceable: Iterable[Path]) -> Sandbox:
    """The sandbox with these paths below `root` read-only, except those that the user has opened."""
    opened = [os.path.realpath(rule.path) for rule in sandbox.access.rules if rule.kind is Kind.OPENED]
    protected = {path for path in irreplaceable if not any(map(path.is_relative_to, opened))}
    # Each path is a mount. Where there are too many, the folders that hold the most stand in for them.
    for folder, _ in Counter(path.parent for path in protected).most_common():
        if len(protected) > MAX_PROTECTED_PATHS and folder != root:
            protected = {path for path in protected if path.parent != folder} | {folder}
    if len(protected) > MAX_PROTECTED_PATHS and sandbox.is_enforced:
        cause = tr("More than {limit} files in {folder} are in no snapshot, too many to protect one by one.")
        remedy = tr("Exclude their folder as a whole under [snapshot], or have the task work on a branch.")
        raise NightshiftError(cause.format(limit=MAX_PROTECTED_PATHS, folder=root), remedy)
    return sandbox.allowing(paths(Kind.PROTECTED, sorted(protected)))


def folder_sandbox(
    home: Home,
    settings: Settings,
    folder: Path,
    root: Path,
    environment: Mapping[str, str],
    openings: Openings = Openings(),  # noqa: B008
    given: Iterable[str] = (),
) -> Sandbox:
    """The sandbox for work on the user's `folder`, done in `root`, which is that folder or a copy.

    `given` names the variables that go in although they are not on the allow-list. Raises NoSandbox.
    """
    enforcement = find_enforcement()
    enforcement.require_agreement(settings.sandbox)
    project = str(project_of(folder))
    bare = Sandbox(enforcement, Access(), project, home.attempts, tuple(given), has_network=False)
    if not bare.is_enforced:
        return bare
    environment = bare.variables(environment)
    bare = bare.allowing(private_places(environment) | paths(Kind.HIDDEN, [home.root, home.config.parent]))
    workplace = paths(Kind.WRITE, [root])
    around = bare.allowing(workplace).policy()
    tools = own_installation() | toolchain_access(environment, around) | settings_access(environment, around)
    asking = bare.allowing(tools | paths(Kind.HIDDEN, [root]))
    registries = Registries(_without_folder(environment, root), asking)
    openings = openings.joined(settings.sandbox, settings.sandbox.projects.get(project, Openings()))
    access = (
        workplace
        | tools
        | cache_access(environment, home.cache, around)
        | registries.named_in_settings()
        | git_user_access(environment)
        | _repository_access(folder, root, environment, around)
        | _instructions(folder, environment)
        | _opened(openings, folder)
    )
    return replace(bare.allowing(access), has_network=True, is_registry=registries.include)


def _repository_access(folder: Path, root: Path, environment: Mapping[str, str], around: Policy) -> Access:
    repository = GitFolders.around(folder)
    # A repository of dotfiles is the home itself, and no part of the project.
    if repository is None or Path(environment.get("HOME", "")).is_relative_to(repository.root):
        return repository.objects() if repository and root != folder else Access()
    files = repository.in_place(folder, environment) if root == folder else repository.objects()
    return files | repository.code_hosts() | repository.filter_programs(environment, around)


def _instructions(folder: Path, environment: Mapping[str, str]) -> Access:
    home = Path(environment.get("HOME") or Path.home())
    files = [place / name for place in (home, *folder.parents) for name in _INSTRUCTION_FILES]
    return paths(Kind.READ, [*filter(os.path.isfile, files), *(home / name for name in _SHARED_SKILLS)])


def _opened(openings: Openings, folder: Path) -> Access:
    def places(typed: Iterable[str]) -> list[Path]:
        return [Path(os.path.normpath(folder / os.path.expanduser(path))) for path in typed]

    network = Access(hosts=openings.hosts, ports=openings.ports)
    return network | paths(Kind.SHOWN, places(openings.read)) | paths(Kind.OPENED, places(openings.write))


def _without_folder(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    """The variables without any path into the folder, whose programs the task may have changed."""
    kept = {}
    for name, value in environment.items():
        entries = [entry for entry in value.split(os.pathsep) if not Path(entry).is_relative_to(folder)]
        if entries:
            kept[name] = os.pathsep.join(entries)
    return kept
