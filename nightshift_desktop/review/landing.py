"""Lands work on its base branch, wholly or not at all.

All commits are made first, and then one git command moves the branch. The caller stores the plan before it
is carried out, and gives it to `recover` after a crash.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.commits import (
    SUBMODULE_MODE,
    Commit,
    Work,
    changed_paths,
    commits_of,
    named,
    replay_commits,
    squashed,
    write,
)
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git, GitError, nul_separated
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.text.language import tr

_ABSENT_MODE = "000000"
_ONLY_FORWARD = (
    "--ff-only",
    "--no-squash",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
)
# A file's time can lag behind the clock, by two seconds on FAT.
_CLOCK_SLACK_S = 2


@dataclass(frozen=True)
class Landing:
    """The move of `base` from `old` to `new`. `commits` gives, by its id, the last commit of each work."""

    base: str
    old: str
    new: str
    commits: dict[str, str]
    checkout: str | None
    planned_at: float
    onto: str | None = None
    """Where the works begin. It is after `old` if the base first catches up with its remote."""

    def commit_before(self, work_id: str) -> str:
        """The commit on which that work begins."""
        return [self.onto or self.old, *self.commits.values()][list(self.commits).index(work_id)]


def plan(
    repository: Repository,
    base: str,
    works: Sequence[Work],
    squash: bool = False,
    dry_run: bool = False,
    onto: str | None = None,
) -> Landing:
    """Makes the commits that land the works. Raises Conflict, or WrongState if an edit is in the way."""
    old = repository.base_tip(base)
    signs = repository.is_on("commit.gpgsign") and not dry_run
    commits = stack(repository, works, onto or old, squash, signs)
    return replace(plan_move(repository, base, old, commits[works[-1].id]), commits=commits, onto=onto or old)


def plan_move(repository: Repository, base: str, old: str, new: str) -> Landing:
    """Plans to move the base forward. Raises WrongState if its checkout is busy, or an edit is in the way."""
    checkout = repository.checkout_of(base)
    if checkout:
        checkout.require_calm()
        _require_no_edits(checkout, old, new)
    return Landing(base, old, new, {}, str(checkout.root) if checkout else None, time.time())


def stack(
    repository: Repository, works: Sequence[Work], onto: str, squash: bool = False, signs: bool = False
) -> dict[str, str]:
    """Puts the works on a commit, in one line. Gives the last commit of each, by its id. Raises Conflict."""
    commits = {}
    for work in works:
        onto = _add(repository.as_user, work, onto, squash, signs)
        commits[work.id] = onto
    return commits


def carry_out(repository: Repository, landing: Landing) -> None:
    if landing.checkout is None:
        reason = ("-m", "nightshift")
        repository.as_user.run("update-ref", *reason, HEADS + landing.base, landing.new, landing.old)
        return
    checkout = Repository.at(Path(landing.checkout), repository.git.environment)
    if checkout.current_branch() != landing.base or checkout.tip(landing.base) != landing.old:
        cause = tr('"{branch}" was changed by something else at the same moment, so nothing was done.')
        raise WrongState(cause.format(branch=landing.base), tr("Try again."))
    git = checkout.as_user.with_variables(GIT_REFLOG_ACTION="nightshift")
    try:
        git.run("merge", "--quiet", *_ONLY_FORWARD, landing.new, limit_s=LONG_TIME_LIMIT_S)
    except GitError:
        if not recover(repository, landing):
            raise


def recover(repository: Repository, landing: Landing) -> bool:
    """Whether an interrupted landing happened. If it did not, no trace of it is left in the checkout."""
    checkout = repository
    if landing.checkout and Path(landing.checkout, ".git").exists():
        checkout = Repository.at(Path(landing.checkout), repository.git.environment)
    # git outlives a Nightshift that is killed, and may still be at it.
    checkout.wait_for_git()
    locks = [checkout.git_dir / name for name in ("index.lock", "HEAD.lock", "ORIG_HEAD.lock")]
    locks.append(checkout.shared_dir / f"{HEADS}{landing.base}.lock")
    checkout.clear_stale_locks(lock for lock in locks if _written_since(lock, landing))
    if _has_landed(repository, landing):
        return True
    if landing.checkout and checkout.current_branch() == landing.base:
        _take_back(checkout, landing)
    return False


def _add(git: Git, work: Work, onto: str, squash: bool, signs: bool) -> str:
    commits = commits_of(git, work.tip, work.start, onto)
    if not signs and not squash and _continues(commits, onto):
        return work.tip
    steps = replay_commits(git, work, commits, onto)
    try:
        return write(git, squashed(work, steps) if squash else steps, onto, signs)
    except GitError as error:
        if not signs:
            raise
        cause = tr("The commits could not be signed, so nothing was changed. {error}")
        remedy = tr("Unlock your signing key, and accept again.")
        raise WrongState(cause.format(error=error.cause), remedy) from None


def _continues(commits: Sequence[Commit], onto: str) -> bool:
    """Whether the work's commits already follow `onto` with no merge, so that they can keep their ids."""
    parents = [(onto,), *((commit.id,) for commit in commits[:-1])]
    return [commit.parents for commit in commits] == parents


def _require_no_edits(checkout: Repository, old: str, new: str) -> None:
    edited = set(checkout.uncommitted(untracked="no"))
    entries = _entries(checkout.git, old, new)
    # Where case is ignored, a file that is renamed only in case seems to be there already.
    deleted = {path.casefold() for path, _, new_mode in entries if new_mode == _ABSENT_MODE}
    in_the_way = []
    for path, old_mode, _ in entries:
        place = checkout.root / path
        is_new = old_mode == _ABSENT_MODE and path.casefold() not in deleted
        is_untracked = is_new and (place.is_file() or place.is_symlink())
        if path in edited or is_untracked:
            in_the_way.append(path)
    if in_the_way:
        raise edits_in_the_way(in_the_way)


def edits_in_the_way(paths: Sequence[str]) -> WrongState:
    cause = tr("That would touch your uncommitted edits in {files}, so nothing was changed.")
    return WrongState(cause.format(files=named(paths)), tr("Commit or stash them, and try again."))


def _has_landed(repository: Repository, landing: Landing) -> bool:
    tip = repository.tip(landing.base)
    exists = repository.git.commit_at(landing.new) is not None
    return tip is not None and exists and repository.git.is_ancestor(landing.new, tip)


def _take_back(checkout: Repository, landing: Landing) -> None:
    """Restores the files that git had written when it stopped. One that the user has changed since stays."""
    git = checkout.git.with_variables(GIT_LITERAL_PATHSPECS="1")
    if git.commit_at(landing.new) is None:
        return
    committed_since = set(changed_paths(git, landing.old, "HEAD"))
    restored: list[str] = []
    added: list[str] = []
    for path, old_mode, new_mode in _entries(git, landing.old, landing.new):
        if path in committed_since or SUBMODULE_MODE in (old_mode, new_mode):
            continue
        if _is_gits_doing(checkout, landing, path, new_mode):
            (added if old_mode == _ABSENT_MODE else restored).append(path)
    for path in added:
        with suppress(OSError):
            (checkout.root / path).unlink()
            os.removedirs((checkout.root / path).parent)
    listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
    if unstage := sorted(_staged(git, "HEAD") - _staged(git, landing.new) - committed_since):
        git.run("restore", "--staged", *listed, feed=nul_separated(unstage))
    if restored:
        git.run("restore", *listed, feed=nul_separated(restored), limit_s=LONG_TIME_LIMIT_S)


def _staged(git: Git, commit: str) -> set[str]:
    """The paths in which the index differs from the commit."""
    return set(git.fields("diff-index", "--cached", "--name-only", "--no-renames", "-z", commit, "--"))


def _is_gits_doing(checkout: Repository, landing: Landing, path: str, new_mode: str) -> bool:
    """Whether the interrupted git deleted the file, or wrote all or the beginning of its new version."""
    place = checkout.root / path
    if not place.is_symlink() and not place.is_file():
        # Outside a sparse checkout, it was never there.
        return not checkout.git.text("ls-files", "-t", "--", f":(literal){path}").startswith("S")
    if new_mode == _ABSENT_MODE or not _written_since(place, landing):
        return False
    new = checkout.git.run("cat-file", "--filters", f"{landing.new}:{path}", allow=[128]).stdout
    return new.startswith(os.fsencode(os.readlink(place)) if place.is_symlink() else place.read_bytes())


def _written_since(file: Path, landing: Landing) -> bool:
    try:
        return file.lstat().st_mtime >= landing.planned_at - _CLOCK_SLACK_S
    except OSError:
        return False


def _entries(git: Git, old: str, new: str) -> list[tuple[str, str, str]]:
    """Each changed path, with its mode before and after."""
    fields = git.fields("diff-tree", "-r", "--no-renames", "-z", old, new)
    return [(path, facts[1:7], facts[8:14]) for facts, path in zip(fields[::2], fields[1::2], strict=True)]
