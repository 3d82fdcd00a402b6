"""Finds secrets in a task's commits, and its copies of private files, such as .env.bak for .env."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.ignored_files import is_dependency, paths_to_bring
from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.evidence.change import Change
from nightshift_desktop.evidence.contents import adds_a_secret
from nightshift_desktop.git.changes import patch
from nightshift_desktop.git.commits import Work, commits_of
from nightshift_desktop.git.patch import parse_patch
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of

MOST_FILES = 200
MAX_FILE_BYTES = 1024**2

_SECRET_VALUE = re.compile(
    rb"""(?:key|token|secret|passw|credential)\w*["']?[ \t]*[=:][ \t]*["']?([^\s"',]{8,})|://[^\s/:@]*:([^\s/@]{8,})@""",
    re.I,
)


def copies_of_private_files(copy: PrivateCopy, work: Work) -> list[str]:
    """The files that any commit of the work adds, and that hold a private file or one of its secrets."""
    files = _private_files(copy)
    if not files or work.tip == work.start:
        return []
    git = copy.git
    in_start = [entry.split("\t", 1) for entry in git.fields("ls-tree", "-r", "-z", work.start)]
    public_blobs = {facts.split()[2] for facts, _ in in_start}
    contents = {file.read_bytes() for file in files}
    blobs = {git.text("hash-object", "--stdin", feed=content) for content in contents if content.strip()}
    blobs -= public_blobs
    secrets = _secrets_in(contents, git, work.start)
    new_start = [copy.state.new_start] if copy.state.new_start else []
    leaked: set[str] = set()
    for commit in git.text("rev-list", work.tip, "--not", work.start, *new_start, "--").split():
        entries = (entry.split("\t", 1) for entry in git.fields("ls-tree", "-r", "-z", commit))
        leaked.update(path for facts, path in entries if facts.split()[2] in blobs)
        leaked.update(_files_with(git, secrets, commit))
    for commit in new_start:
        leaked.difference_update(git.fields("ls-tree", "-r", "--name-only", "-z", commit))
    return sorted(leaked - {path for _, path in in_start} - set(copy.state.brought))


def files_with_brought_secrets(task: Task, change: Change) -> list[str]:
    """The files into which a change writes a secret of a private file, tracked ones included."""
    repository = Repository.at(change.git.folder, change.git.environment)
    patterns = Contract.model_validate(task.contract).delivery.brought
    brought = paths_to_bring(repository, patterns, branch_of(task).subfolder)
    contents = {file.read_bytes() for file in _originals(repository.root, brought)}
    return _files_with(change.git, _secrets_in(contents, change.git, change.base), change.commit)


def files_with_secrets(task: Task, change: Change) -> list[str]:
    """The files to which a change adds a key, a token or a secret of a private file."""
    diffs = parse_patch(patch(change.git, change.base, change.commit))
    with_keys = {diff.path for diff in diffs if adds_a_secret(diff)}
    return sorted(with_keys.union(files_with_brought_secrets(task, change)))


def has_secret_in_history(task: Task, git: Git, work: Work) -> bool:
    """Whether a commit before the work's last one adds a secret, which its diff may no longer show."""
    earlier = [commit for commit in commits_of(git, work.tip, work.start)[:-1] if len(commit.parents) == 1]
    return any(files_with_secrets(task, Change(git, commit.parents[0], commit.id)) for commit in earlier)


def _private_files(copy: PrivateCopy) -> list[Path]:
    """The user's originals, and the copy's own if they were changed to name the copy."""
    checkout = copy.repository.root
    originals = _originals(checkout, copy.state.brought)
    in_copy = [copy.root / path for path in copy.state.brought if checkout / path in originals]
    # The task could have put a link there, to have any of the user's files read.
    return originals + [file for file in in_copy if Path(os.path.realpath(file)) == file and _is_small(file)]


def _originals(checkout: Path, brought: Sequence[str]) -> list[Path]:
    found = []
    for path in brought:
        if not is_dependency(checkout, path):
            original = checkout / path
            found += sorted(original.rglob("*"))[:MOST_FILES] if original.is_dir() else [original]
    return list(filter(_is_small, found))


def _is_small(file: Path) -> bool:
    return file.is_file() and file.stat().st_size <= MAX_FILE_BYTES


def _secrets_in(contents: set[bytes], git: Git, start: str) -> list[bytes]:
    values = {b"".join(found) for content in contents for found in _SECRET_VALUE.findall(content)}
    # A placeholder from .env.example is no secret.
    return [value for value in values if not _files_with(git, [value], start)]


def _files_with(git: Git, texts: list[bytes], commit: str) -> list[str]:
    if not texts:
        return []
    options = ("--files-with-matches", "--fixed-strings", "--no-color", "-z", "-f", "-")
    done = git.run(
        "grep", *options, commit, "--", feed=b"\n".join(texts), allow=[1], limit_s=LONG_TIME_LIMIT_S
    )
    return [name.partition(":")[2] for name in os.fsdecode(done.stdout).split("\0")[:-1]]
