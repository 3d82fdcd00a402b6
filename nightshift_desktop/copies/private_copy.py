"""The folder in which one task works, apart from the user's checkout."""

import json
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from nightshift_desktop.copies import clone
from nightshift_desktop.copies.ignored_files import (
    BLOCK_BYTES,
    IgnoredFile,
    ignored_outputs,
    pack,
    paths_to_bring,
    unpack,
)
from nightshift_desktop.copies.relocation import (
    PYTHON_PROJECT,
    SCRIPTS,
    Relocation,
    editable_folders,
    is_python_environment,
    sites_of_python,
)
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.git.commits import merge, named, new_commit, scratch_index
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git, without_git_locations
from nightshift_desktop.git.repository import Repository, repository_moved
from nightshift_desktop.sandbox.variables import without_folder
from nightshift_desktop.system.atomic_write import write_atomically
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import unwritable

SPARE_BYTES = 200 * 1024**2
CARRIED_MESSAGE = (
    "WIP: uncommitted edits that were in the checkout\n\n"
    "These are not the task's work. They were taken along with --with-changes, and the work builds on them."
)
_STATE_FILE = ".nightshift-copy.json"
_STAGING_FOLDER = ".nightshift-staging"


@dataclass
class CopyState:
    """What must be known of a copy after a crash."""

    floor: str
    """The commit on which the work in this copy builds."""
    branch: str
    carried: str | None = None
    """The temporary commit, on the floor, that holds the user's uncommitted edits."""
    brought: list[str] = field(default_factory=list)
    """What was brought from the checkout or made by `setup`, and so is never committed."""
    not_made: dict[str, list[int]] = field(default_factory=dict)
    """The size and time of each ignored file that was brought, or that `setup` wrote."""
    python: str | None = None
    """The Python environment that was installed here, because the user's does not suit the commit."""
    outside_packages: list[str] = field(default_factory=list)
    """The links beside the copy, to packages of the user's on which the project depends by a path."""
    new_start: str | None = None
    """The commit that is being merged in to bring the work up to date."""
    marked_tree: str | None = None
    """The files as that merge left them, if it left conflicts."""


class PrivateCopy:
    """A clone of the repository in `holder`, a folder that is Nightshift's alone and is named for its task.

    Until `mark_ready` it holds nobody's work, and may be thrown away.
    """

    def __init__(
        self, repository: Repository, holder: Path, owner: str | None = None, depth: int = 1
    ) -> None:
        """`owner` names the refs that keep its commits in the user's repository. Its top is `depth` deep."""
        self.repository = repository
        self.holder = holder
        self.owner = owner or holder.name
        self.root = root_in(holder.joinpath(*["_"] * (depth - 1)), repository.main_root)

    @cached_property
    def git(self) -> Git:
        name, email = self.repository.identity
        git = clone.git_in(self.root, self.repository)
        return git.with_settings(f"user.name={name}", f"user.email={email}")

    @cached_property
    def state(self) -> CopyState:
        return CopyState(**json.loads((self.holder / _STATE_FILE).read_bytes()))

    @property
    def is_ready(self) -> bool:
        return is_ready(self.holder)

    def make(
        self, state: CopyState, base: str, ignored_files: Sequence[IgnoredFile] = (), subfolder: str = ""
    ) -> None:
        """Checks out the floor or the carried edits, and brings these untracked files."""
        commit = state.carried or state.floor
        remove_copy(self.holder)
        with self._removed_on_failure():
            self.holder.mkdir(mode=0o700, parents=True)
            self._require_space(commit, sum(one.size for one in ignored_files))
            self.repository.pin(self.owner, "copy", commit)
            clone.create(self.repository, self.root, commit, state.branch, base)
            staging_folder = self.holder / _STAGING_FOLDER
            with ThreadPoolExecutor(1) as meanwhile:
                packing = meanwhile.submit(pack, ignored_files, self.repository, staging_folder)
                # No agent has been here yet, and the user's filters may need the network or a key.
                untouched = replace(self.repository, sandboxes_copies=False)
                clone.check_out(untouched, self.root, commit, state.branch, self.owner)
            packing.result()
            state.brought = unpack(ignored_files, self.repository, staging_folder, self.root)
            remove_tree(staging_folder)
            clone.exclude(self.root, state.brought)
            (self.root / subfolder).mkdir(parents=True, exist_ok=True)
        self.state = state

    def bring(self, ignored_files: Sequence[IgnoredFile]) -> None:
        """Copies more untracked files in, which are no part of the work."""
        staging_folder = self.holder / _STAGING_FOLDER
        pack(ignored_files, self.repository, staging_folder)
        brought = unpack(ignored_files, self.repository, staging_folder, self.root)
        remove_tree(staging_folder)
        self.state.brought += brought
        clone.exclude(self.root, brought)

    def keep_out_new_files(self) -> None:
        """Has git ignore what `setup` made, which is no part of the work."""
        made = [path.rstrip("/") for path in self._untracked("--directory", "--no-empty-directory")]
        self.state.brought += made
        clone.exclude(self.root, made)

    def switch(self, commit: str) -> None:
        """Makes the files exactly that commit's, apart from ignored ones. Uncommitted work is dropped."""
        clone.check_out(self.repository, self.root, commit, self.state.branch, self.owner)
        self.git.run("clean", "--quiet", "--force", "-d", limit_s=LONG_TIME_LIMIT_S)

    def mark_ready(self) -> None:
        """Saves `state`. From now on the copy may hold work."""
        if not self.is_ready:
            self.state.not_made = ignored_outputs(self.repository, self.root)
        write_atomically(self.holder / _STATE_FILE, json.dumps(asdict(self.state)))

    def repair_git(self) -> None:
        """Removes stale locks from the copy's .git, and rebuilds it if it is broken.

        Nothing may be running there.
        """
        data = self.root / ".git"
        for lock in [*data.glob("*.lock"), *data.glob("refs/**/*.lock")]:
            lock.unlink()
        commit = self.state.carried or self.state.floor
        with suppress(NightshiftError):
            if self.git.commit_at(commit):
                return
        # The copy borrows the repository's objects, so it also looks broken while that is elsewhere.
        if not self.repository.git_dir.exists() or self.repository.git.commit_at(commit) is None:
            raise repository_moved(self.repository.root)
        if os.path.lexists(data):
            data.rename(self.holder / f".damaged-git-{secrets.token_hex(4)}")
        clone.create(self.repository, self.root, commit, self.state.branch)
        clone.exclude(self.root, self.state.brought)
        self.git.run("reset", "--quiet", limit_s=LONG_TIME_LIMIT_S)

    def ignored_files_made(self) -> dict[str, int]:
        """The size of each ignored file that the task made or changed."""
        found = ignored_outputs(self.repository, self.root)
        return {path: facts[0] for path, facts in found.items() if facts != self.state.not_made.get(path)}

    def variables(self, environment: Mapping[str, str], subfolder: str = "") -> dict[str, str]:
        """The environment of a process in the copy, in which Python and PATH find the copy's code."""
        relocation = Relocation({self.repository.root: self.root})
        variables = relocation.variables(without_git_locations(environment))
        own = own_python_environment(self.root, subfolder)
        if self.state.python:
            own = self.root / self.state.python
            variables.pop("VIRTUAL_ENV", None)
        if own and "VIRTUAL_ENV" not in variables:
            variables["VIRTUAL_ENV"] = str(own)
            _put_first(variables, "PATH", [own / SCRIPTS])
        folder = self.root / subfolder
        is_python = any((one / name).exists() for one in (self.root, folder) for name in PYTHON_PROJECT)
        if is_python and variables.get("VIRTUAL_ENV") != str(own):
            _put_first(variables, "PYTHONPATH", self._editable_in_shared_python(folder, variables))
        return variables

    def _editable_in_shared_python(self, folder: Path, variables: Mapping[str, str]) -> list[Path]:
        """The copy's counterparts of the sources that a Python outside it imports from the checkout."""
        relocation = Relocation(dict.fromkeys((self.repository.root, self.repository.main_root), self.root))
        # This runs outside the sandbox, so no program or library of the copy's may take part.
        outside = without_folder(variables, self.root)
        folders = map(relocation.moved, editable_folders(sites_of_python(folder, outside)))
        return [one for one in folders if one.is_relative_to(self.root)]

    def _untracked(self, *options: str) -> list[str]:
        return self.git.fields("ls-files", "--others", "--exclude-standard", "-z", *options)

    def _require_space(self, commit: str, brought_bytes: int) -> None:
        free = shutil.disk_usage(self.holder).free
        needed = brought_bytes + _checkout_bytes(self.repository, commit) + SPARE_BYTES
        if free < needed:
            cause = tr("A copy of {folder} needs {needed} MB, and the disk has {free} MB free.")
            cause = cause.format(folder=self.repository.root, needed=needed >> 20, free=free >> 20)
            raise NightshiftError(cause, tr("Free some space and try again."))

    @contextmanager
    def _removed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remove_copy(self.holder)
            raise unwritable(Path(error.filename or self.holder), error) from None
        except NightshiftError:
            remove_copy(self.holder)
            raise


def root_in(holder: Path, checkout: Path) -> Path:
    """The copy's top folder. It has the checkout's name, since some tools name a project after its folder."""
    return holder / (checkout.name or "repository")


def own_python_environment(root: Path, subfolder: str) -> Path | None:
    """The nearest Python environment at or above the subfolder."""
    folders = (root / folder for folder in (Path(subfolder), *Path(subfolder).parents))
    places = (folder / name for folder in folders for name in (".venv", "venv", "env"))
    return next(filter(is_python_environment, places), None)


def is_ready(holder: Path) -> bool:
    return (holder / _STATE_FILE).exists()


def remove_copy(holder: Path) -> None:
    """Deletes the copy, following no link. If that is cut short, what is left is not ready."""
    (holder / _STATE_FILE).unlink(missing_ok=True)
    remove_tree(holder)


def carry_edits(
    repository: Repository, floor: str, patterns: Sequence[str] = (), subfolder: str = ""
) -> str | None:
    """A commit on `floor` with the user's uncommitted edits, or None if there are none."""
    repository.require_calm()
    git = repository.as_user
    head = git.text("rev-parse", "HEAD")
    brought = [f":(top,literal,exclude){path}" for path in paths_to_bring(repository, patterns, subfolder)]
    with scratch_index(git, like_own=True) as scratch:
        new = scratch.run("ls-files", "--others", "--exclude-standard", "-z", "--", ".", *brought).stdout
        scratch.run("add", "--update", limit_s=LONG_TIME_LIMIT_S)
        scratch.run("update-index", "--add", "-z", "--stdin", feed=new, limit_s=LONG_TIME_LIMIT_S)
        edits = new_commit(git, scratch.text("write-tree"), [head], CARRIED_MESSAGE)
    floor_tree = git.tree_of(floor)
    tree, conflicts = merge(git, floor_tree, [head], edits)
    if conflicts:
        cause = tr("Your uncommitted edits conflict with the task's base in {files}.")
        remedy = tr("Commit them, or add the task without --with-changes.")
        raise WrongState(cause.format(files=named(conflicts)), remedy)
    return None if tree == floor_tree else new_commit(git, tree, [floor], CARRIED_MESSAGE)


def _checkout_bytes(repository: Repository, commit: str) -> int:
    """The size of a checkout, from the user's own files. That is quicker than git, and counts Git LFS."""
    total = 0
    prefix = f"{repository.root}{os.sep}"
    for path in repository.git.fields("ls-tree", "-r", "--name-only", "-z", commit):
        total += BLOCK_BYTES
        with suppress(OSError):
            total += os.lstat(prefix + path).st_size
    return total


def _put_first(variables: dict[str, str], name: str, folders: Sequence[Path]) -> None:
    if folders:
        entries = [*map(str, folders), *variables.get(name, "").split(os.pathsep)]
        variables[name] = os.pathsep.join(dict.fromkeys(filter(None, entries)))


def remove_tree(folder: Path) -> None:
    def unlock(_: Callable[..., object], path: str, __: object) -> None:
        # git's objects on Windows, and Go's module cache anywhere, are read-only.
        for locked in (os.path.dirname(path), path):
            if not os.path.islink(locked) and Path(locked).is_relative_to(folder):
                with suppress(OSError):
                    os.chmod(locked, stat.S_IRWXU)
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(OSError):
                os.unlink(path)

    if os.path.lexists(folder):
        shutil.rmtree(folder, onerror=unlock)
