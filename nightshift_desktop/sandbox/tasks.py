"""Decides which of a task's commands are sandboxed, and puts their policy together."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.sandbox.enforcement import Enforcement, find_enforcement, is_switched_on
from nightshift_desktop.sandbox.new_hooks import NewHooks
from nightshift_desktop.sandbox.openings import openings_of, project_of
from nightshift_desktop.sandbox.package_managers import cache_access, settings_access
from nightshift_desktop.sandbox.policy import Access, Kind, Policy, paths
from nightshift_desktop.sandbox.registries import Registries
from nightshift_desktop.sandbox.repositories import GitFolders, git_user_access
from nightshift_desktop.sandbox.sandbox import Sandbox, own_installation, private_places
from nightshift_desktop.sandbox.toolchains import toolchain_access
from nightshift_desktop.sandbox.variables import without_folder
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.sandbox import Openings
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.text.language import tr

SHELL = "shell"
MAX_PROTECTED_PATHS = 500

_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md")
_SHARED_SKILLS = (".agents", ".claude/skills", ".claude/CLAUDE.md")


@dataclass(frozen=True)
class Sandboxes:
    """Makes the sandbox for a piece of work.

    Every call blocks, and raises NoSandbox if a protection is missing and the user has not agreed to that.
    """

    _home: Home
    _config: ConfigFile
    _database: Database

    def for_task(
        self,
        task: Task,
        root: Path,
        environment: Mapping[str, str],
        read_only: Callable[[], Iterable[Path]] = tuple,
        merged_with: Sequence[Task] = (),
    ) -> Sandbox | None:
        """The sandbox for work in `root`: the task's folder, or the top of a copy of its repository.

        None if all its commands are the user's own. `merged_with` are other tasks whose work is there too.
        """
        settings = self._config.settings
        folder = Path(task.folder)
        agents = {agent for one in (task, *merged_with) for agent in self._agents_behind(one)}
        untrusted = _untrusted_commands(task.contract)
        is_whole = any(is_switched_on(settings, agent) for agent in agents)
        if not is_whole and not (untrusted and settings.sandbox.enabled):
            # Switched off, an agent's checks still take turns.
            return Sandbox(Enforcement(), Access(), str(project_of(folder)), given=None) if agents else None
        own = Openings.stored(task.contract.get("sandbox")).joined(openings_of(task.opened, writable=True))
        sandbox = folder_sandbox(self._home, settings, folder, root, environment, own, task.environment)
        sandbox = protecting(sandbox.allowing(paths(Kind.READ, task.attachments)), root, read_only())
        return sandbox if is_whole else replace(sandbox, only=untrusted)

    def for_run(
        self,
        folder: Path,
        contract: Json,
        environment: Mapping[str, str],
        read_only: Callable[[], Iterable[Path]],
    ) -> Sandbox | None:
        """Returns the sandbox for a run outside the queue.

        Only the commands of an untrusted file are sandboxed.
        """
        settings = self._config.settings
        untrusted = _untrusted_commands(contract)
        if not untrusted or not settings.sandbox.enabled:
            return None
        own = Openings.stored(contract.get("sandbox"))
        sandbox = folder_sandbox(self._home, settings, folder, folder, environment, own)
        return replace(protecting(sandbox, folder, read_only()), only=untrusted)

    def _agents_behind(self, task: Task) -> set[str]:
        """The agents whose unaccepted work the task's commands run on: its own, or those it comes after."""
        agents: set[str] = set()
        seen = {task.id}
        pending = [task]
        while pending:
            one = pending.pop()
            if one.agent != SHELL:
                agents.add(one.agent)
            elif earlier_ids := {*one.after, *(one.branch.parents if one.branch else ())} - seen:
                seen |= earlier_ids
                with self._database.reading() as session:
                    found = [session.get(Task, earlier_id) for earlier_id in earlier_ids]
                pending += [earlier for earlier in found if earlier and earlier.review == Review.PENDING]
        return agents


def protecting(sandbox: Sandbox, root: Path, irreplaceable: Iterable[Path]) -> Sandbox:
    """The sandbox with these paths below `root` read-only, except those that the user has opened."""
    opened = [os.path.realpath(path) for path in sandbox.opened_paths]
    protected = {path for path in irreplaceable if not any(map(path.is_relative_to, opened))}
    # Each path is a mount. Where there are too many, the folders that hold the most stand in for them.
    for folder, _ in Counter(path.parent for path in protected).most_common():
        if len(protected) > MAX_PROTECTED_PATHS and folder != root:
            protected = {path for path in protected if path.parent != folder} | {folder}
    if len(protected) > MAX_PROTECTED_PATHS and sandbox.is_enforced:
        cause = tr(
            "More than {limit} files in {folder} are left out of snapshots, too many to protect one by one."
        )
        remedy = tr("Exclude their folder as a whole under [snapshot], or have the task work on a branch.")
        raise NightshiftError(cause.format(limit=MAX_PROTECTED_PATHS, folder=root), remedy)
    places = tuple(sorted(protected))
    return replace(sandbox.allowing(paths(Kind.PROTECTED, places)), irreplaceable=places)


def root_of(task: Task) -> Path:
    """What a task may write: its folder, or the whole of its private copy."""
    if task.branch is None or task.workdir is None:
        return Path(task.folder)
    return Path(task.workdir, "file").parents[len(Path(task.branch.subfolder).parts)]


def _untrusted_commands(contract: Json) -> frozenset[str]:
    return frozenset((contract.get("untrusted") or {}).get("commands", ()))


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
    registries = Registries(without_folder(environment, root), asking)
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
    whole = replace(bare.allowing(access), has_network=True, is_registry=registries.include)
    return replace(whole, after_command=NewHooks(folder).switch_off) if root == folder else whole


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
