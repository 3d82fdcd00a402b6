"""The user's repository: what state it is in, and the refs that Nightshift keeps there."""

import os
import re
import time
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import psutil

from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.git.program import Git, GitError
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.system.process_marks import MARK
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

HEADS = "refs/heads/"
PINS = "refs/nightshift/"
MAX_SLUG_LENGTH = 40
# For a user who has not told git who they are.
NOBODY = ("Nightshift", "nightshift@localhost")

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
# git cannot delete any ref while one of these is there.
_DELETION_LOCKS = ("packed-refs.lock", "packed-refs.new")
_WAIT_FOR_GIT_S = 5


@dataclass(frozen=True)
class Repository:
    """One checkout of a repository. `git_dir` is its own, and `shared_dir` that of all its worktrees."""

    root: Path
    git_dir: Path
    shared_dir: Path
    git: Git
    sandboxes_copies: bool = True
    """Whether git runs in the sandbox in the copies that are made of it."""
    sandbox_scratch: Path | None = None
    """Where that sandbox makes its temporary folders, so that recovery finds those that a kill leaves."""

    @classmethod
    def find(cls, folder: Path, environment: Mapping[str, str] | None = None) -> "Repository":
        """The repository that the folder is in."""
        if not folder.is_dir():
            raise repository_moved(folder)
        environment = environment or child_environment()
        places = ("--show-toplevel", "--git-dir", "--git-common-dir")
        try:
            found = Git.at(folder, environment).text("rev-parse", "--path-format=absolute", *places)
        except GitError as error:
            if "not a git repository" not in error.said and "work tree" not in error.said:
                raise BadInput(error.cause, error.remedy) from None
            cause = tr("{folder} is not in a git repository's working tree.").format(folder=folder)
            raise BadInput(cause, tr("Run `git init` and commit there, or run the task in place.")) from None
        root, git_dir, shared_dir = (real_path(line) for line in found.split("\n"))
        return cls(root, git_dir, shared_dir, Git.at(root, environment))

    @classmethod
    def at(cls, root: Path, environment: Mapping[str, str] | None = None) -> "Repository":
        """The repository that was found there before, and never one further up."""
        if not (root / ".git").exists():
            raise repository_moved(root)
        return cls.find(root, environment)

    def marked(self, mark: str) -> "Repository":
        """Returns the repository with a mark on its git commands. By that they are found after a crash."""
        return replace(self, git=self.git.with_variables(**{MARK: mark}))

    @property
    def main_root(self) -> Path:
        """The main worktree, which is the same for every linked one."""
        return self.shared_dir.parent if self.shared_dir.name == ".git" else self.root

    @cached_property
    def config(self) -> dict[str, str]:
        """Every setting that holds here, wherever it was set."""
        entries = (entry.partition("\n") for entry in self.git.fields("config", "--list", "-z"))
        return {key: value if has_value else "true" for key, has_value, value in entries}

    @property
    def is_partial(self) -> bool:
        """Whether it was cloned with --filter, and so fetches old files only when it needs them."""
        return any(
            re.fullmatch(r"remote\..+\.promisor|extensions\.partialclone", name) for name in self.config
        )

    def is_on(self, setting: str) -> bool:
        return self.config.get(setting, "").lower() in ("true", "yes", "on", "1")

    @property
    def identity(self) -> tuple[str, str]:
        """The user's name and email address."""
        variables = self.git.environment
        name = variables.get("GIT_AUTHOR_NAME") or self.config.get("user.name")
        email = variables.get("GIT_AUTHOR_EMAIL") or self.config.get("user.email") or variables.get("EMAIL")
        return name or NOBODY[0], email or NOBODY[1]

    @cached_property
    def as_user(self) -> Git:
        """Returns a git with the user's name and address, for making commits."""
        name, email = self.identity
        return self.git.with_settings(f"user.name={name}", f"user.email={email}")

    def subfolder(self, folder: Path) -> str:
        """Where the folder is in the repository, as git spells it; "" for the top."""
        return Git.at(folder, self.git.environment).text("rev-parse", "--show-prefix").rstrip("/")

    def current_branch(self) -> str | None:
        ref = self.git.answer("symbolic-ref", "--quiet", "HEAD")
        return ref and ref.removeprefix(HEADS)

    def choose_base(self, wanted: str | None = None) -> str:
        """The branch that a new task starts from: the one asked for, or the one checked out."""
        if wanted and wanted != "HEAD":
            base = wanted.removeprefix(HEADS)
            if base not in self.branches():
                cause = tr('{folder} has no local branch "{branch}".')
                cause = cause.format(folder=self.root, branch=headline(base, 100))
                raise BadInput(cause, tr("Give --base a name that `git branch` lists."))
            return base
        if self.operation() == "rebase":
            raise BadInput(*self._busy("rebase"))
        current = self.current_branch()
        if current is None:
            cause = tr("{folder} is on no branch: its HEAD is detached.").format(folder=self.root)
            raise BadInput(cause, tr("Switch to a branch, or name one with --base."))
        if self.tip(current) is None:
            cause = tr("{folder} has no commit yet.").format(folder=self.root)
            raise BadInput(cause, tr("Make a first commit, or run the task in place."))
        return current

    def operation(self) -> str | None:
        """The git command that has stopped half-way here, if any."""
        return next((name for file, name in _OPERATIONS.items() if (self.git_dir / file).exists()), None)

    def require_calm(self) -> None:
        if operation := self.operation():
            raise WrongState(*self._busy(operation))

    def _busy(self, operation: str) -> tuple[str, str]:
        cause = tr("A {operation} is in progress in {folder}.").format(operation=operation, folder=self.root)
        remedy = tr("Finish it with `git {operation} --continue`, or drop it with `git {operation} --abort`.")
        return cause, remedy.format(operation=operation)

    def uncommitted(self, untracked: Literal["no", "normal", "all"] = "normal") -> list[str]:
        """The paths that differ from the last commit. With "normal", a folder that is new is one path."""
        listed = f"--untracked-files={untracked}"
        options = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty", listed)
        return [entry[3:] for entry in self.git.fields("status", *options)]

    def branches(self) -> dict[str, str]:
        """Each local branch, and its tip."""
        lines = self.git.text("for-each-ref", "--format=%(refname:strip=2) %(objectname)", HEADS)
        return dict(line.split(" ") for line in lines.split("\n") if line)

    def tip(self, branch: str) -> str | None:
        return self.git.commit_at(HEADS + branch)

    def base_tip(self, base: str) -> str:
        if tip := self.tip(base):
            return tip
        cause = tr('The branch "{branch}" is no longer in {folder}.').format(branch=base, folder=self.root)
        raise WrongState(cause, tr("Make it again with `git branch`, or add the task with another --base."))

    def checkout_of(self, branch: str) -> "Repository | None":
        """The worktree that is on the branch, or is rebasing it."""
        return next((self._worktree_at(root) for root, name in self._worktrees() if name == branch), None)

    def checked_out_branches(self) -> set[str]:
        """The branches that some worktree is on, or is rebasing."""
        return {name for _, name in self._worktrees() if name}

    def _worktrees(self) -> Iterator[tuple[Path, str | None]]:
        """Each worktree that is on the disk, with the branch that it is on or is rebasing."""
        for entry in self.git.text("worktree", "list", "--porcelain", "-z").split("\0\0")[:-1]:
            facts = dict(line.partition(" ")[::2] for line in entry.split("\0"))
            root = Path(facts["worktree"])
            if root.is_dir():
                ref = self._worktree_at(root)._rebased_ref() if "detached" in facts else facts.get("branch")
                yield root, ref and ref.removeprefix(HEADS)

    def _worktree_at(self, root: Path) -> "Repository":
        # For a submodule, git lists its data folder in place of its files.
        return self if root in (self.root, self.git_dir) else self.find(root, self.git.environment)

    def require_not_checked_out(self, branch: str) -> None:
        if checkout := self.checkout_of(branch):
            cause = tr('The branch "{branch}" is checked out in {folder}.')
            raise WrongState(
                cause.format(branch=branch, folder=checkout.root), tr("Switch to another branch there first.")
            )

    def _rebased_ref(self) -> str | None:
        for folder in ("rebase-merge", "rebase-apply"):
            with suppress(OSError):
                return os.fsdecode((self.git_dir / folder / "head-name").read_bytes()).strip()
        return None

    def branch_name(self, title: str, taken: Collection[str] = ()) -> str:
        """A readable name that no branch has, and that is not in `taken`."""
        existing = self.branches()
        # A ref cannot be both a file and a folder.
        prefix = "nightshift-" if "nightshift" in existing else "nightshift/"
        return unused_name(prefix + _slug(title), [*existing, *taken])

    def move_branch(self, branch: str, new: str, old: str | None) -> None:
        """Moves a branch of Nightshift's. Fails unless it is at `old`; None means that there is none yet."""
        ref = HEADS + branch
        self.clear_stale_locks([self.shared_dir / f"{ref}.lock"])
        self.as_user.run("update-ref", "-m", "nightshift", ref, new, old or "")

    def delete_branches(self, tips: Mapping[str, str]) -> None:
        """Deletes them all, or none if one is no longer at its tip."""
        self._clear_locks_for_deleting(HEADS + branch for branch in tips)
        orders = "".join(f"delete {HEADS}{branch} {tip}\n" for branch, tip in tips.items())
        self.git.run("update-ref", "--stdin", feed=os.fsencode(orders))

    def pin(self, owner: str, name: str, commit: str) -> None:
        """Keeps a commit from git's garbage collection, under a ref that `git branch` does not list."""
        self.pin_all({(owner, name): commit})

    def pin_all(self, commits: Mapping[tuple[str, str], str]) -> None:
        """Pins several commits with one command. Each is given by its owner and name."""
        refs = {f"{PINS}{owner}/{name}": commit for (owner, name), commit in commits.items()}
        self.clear_stale_locks(self.shared_dir / f"{ref}.lock" for ref in refs)
        orders = "".join(f"update {ref} {commit}\n" for ref, commit in refs.items())
        self.as_user.run("update-ref", "-m", "nightshift", "--stdin", feed=os.fsencode(orders))

    def pinned(self, owner: str, name: str) -> str | None:
        return self.git.commit_at(f"{PINS}{owner}/{name}")

    def unpin(self, owner: str) -> None:
        orders = self.git.run("for-each-ref", "--format=delete %(refname)", f"{PINS}{owner}/").stdout
        self._clear_locks_for_deleting(os.fsdecode(orders).split()[1::2])
        self.git.run("update-ref", "--stdin", feed=orders)

    def _clear_locks_for_deleting(self, refs: Iterable[str]) -> None:
        names = [*_DELETION_LOCKS, *(f"{ref}.lock" for ref in refs)]
        self.clear_stale_locks(self.shared_dir / name for name in names)

    def clear_stale_locks(self, locks: Iterable[Path]) -> None:
        """Removes the lock files that a killed git left, which is certain only while no git runs here."""
        left = [lock for lock in locks if lock.exists()]
        if left and self.wait_for_git():
            for lock in left:
                lock.unlink(missing_ok=True)

    def wait_for_git(self) -> bool:
        """Waits a little until no git runs here. False if one still does."""
        deadline = time.monotonic() + _WAIT_FOR_GIT_S
        while any(map(self._is_git_here, psutil.process_iter())):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True

    def _is_git_here(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            return process.name() in ("git", "git.exe") and Path(process.cwd()) == self.root
        return False


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    # Refs are files, and most Macs and PCs ignore the case of their names.
    folded = {name.casefold() for name in taken}
    name = wanted
    number = 1
    while name.casefold() in folded:
        number += 1
        name = f"{wanted}-{number}"
    return name


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKC", title[:400]).lower()
    slug = "-".join("".join(map(_letter_or_space, re.sub("['’]", "", plain))).split())
    if len(slug) > MAX_SLUG_LENGTH:
        whole_words = slug[: MAX_SLUG_LENGTH + 1].rpartition("-")[0]
        slug = whole_words if len(whole_words) > MAX_SLUG_LENGTH / 2 else slug[:MAX_SLUG_LENGTH].rstrip("-")
    return f"{slug}-task" if _WINDOWS_DEVICES.fullmatch(slug) else slug or "task"


def _letter_or_space(character: str) -> str:
    """Keeps letters, digits and the marks with which Hindi and Thai write vowels, but not an emoji's."""
    is_mark = unicodedata.category(character) in ("Mn", "Mc") and character < "\u2000"
    return character if character.isalnum() or is_mark else " "


def repository_moved(folder: Path) -> WrongState:
    cause = tr("The repository is no longer at {folder}.").format(folder=folder)
    return WrongState(cause, tr("Move it back, or add the task again where it is now."))
