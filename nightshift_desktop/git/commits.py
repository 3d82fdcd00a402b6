"""Moves work from one commit onto another. Only objects are written: no file, index or ref is touched."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.program import Git, failure, nul_separated
from nightshift_desktop.git.safe_merge import has_safe_merge, safe_merge
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.text.language import tr

MAX_NAMED_PATHS = 8
PLAIN_FILE_MODE = "100644"
SUBMODULE_MODE = "160000"

_FIELDS = ("%H", "%P", "%T", "%an", "%ae", "%ad", "%cd", "%B")


@dataclass(frozen=True)
class Work:
    """What one task did: the commits after `start`, up to `tip`."""

    id: str
    title: str
    start: str
    tip: str
    message: str | None = None
    """For its commits as one, in place of the title."""


@dataclass(frozen=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    tree: str
    name: str
    email: str
    written: str
    committed: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


@dataclass(frozen=True)
class TreeEntry:
    """A file as git stores it."""

    mode: str
    blob: str


class Conflict(WrongState):
    """Work that cannot be put on a commit without a person or an agent."""

    def __init__(self, work: Work, files: Sequence[str]) -> None:
        cause = tr('"{title}" conflicts in {files}.').format(title=work.title, files=named(files))
        remedy = tr(
            "Nothing was changed. Run `nightshift update {id}` to have its agent resolve the conflict."
        )
        super().__init__(cause, remedy.format(id=work.id))
        self.work = work
        self.files = list(files)


def named(paths: Sequence[str]) -> str:
    """The first few paths, for a message."""
    names = [shown(path) for path in paths[:MAX_NAMED_PATHS]]
    return ", ".join(names + ["…"] * (len(paths) > MAX_NAMED_PATHS))


def commits_of(git: Git, tip: str, *without: str) -> list[Commit]:
    """The commits up to `tip` that none of `without` has, oldest first."""
    layout = "--format=" + "%x00".join(_FIELDS) + "%x00"
    order = ("--reverse", "--topo-order", "--no-commit-header", "--date=raw", "--encoding=UTF-8")
    fields = git.text("rev-list", *order, layout, tip, "--not", *without, "--").split("\0")[:-1]
    commits = []
    for index in range(0, len(fields), len(_FIELDS)):
        name, parents, *rest = fields[index : index + len(_FIELDS)]
        commits.append(Commit(name.strip(), tuple(parents.split()), *rest))
    return commits


def new_commit(git: Git, tree: str, parents: Sequence[str], message: str, sign: bool = False) -> str:
    options = [word for parent in dict.fromkeys(parents) for word in ("-p", parent)]
    signing = "--gpg-sign" if sign else "--no-gpg-sign"
    in_utf8 = git.with_settings("i18n.commitEncoding=UTF-8")
    text = message.strip().encode(errors="surrogateescape") + b"\n"
    return in_utf8.text("commit-tree", signing, *options, tree, feed=text)


def write(git: Git, steps: Sequence[Commit], onto: str, sign: bool = False) -> str:
    """Makes a line of commits with these trees, messages and authors. Gives the last."""
    for step in steps:
        onto = new_commit(_as_author(git, step), step.tree, [onto], step.message, sign)
    return onto


def replay(git: Git, work: Work, onto: str) -> list[Commit]:
    """The work's commits, with the trees that they would have on `onto`. Raises Conflict.

    What `onto` already has is dropped. Commits that cannot be moved one by one, as after a merge,
    become one.
    """
    return replay_commits(git, work, commits_of(git, work.tip, work.start, onto), onto)


def replay_commits(git: Git, work: Work, commits: Sequence[Commit], onto: str) -> list[Commit]:
    """Does what `replay` does, for a caller who has listed the work's commits that `onto` lacks."""
    if not commits:
        return []
    tree = git.tree_of(onto)
    if _is_line(commits):
        steps = _one_by_one(git, commits, tree)
        if steps is not None:
            return steps
    merged, conflicts = merge(git, tree, [work.start, onto], work.tip)
    if conflicts:
        raise Conflict(work, conflicts)
    return [] if merged == tree else squashed(work, [*commits[:-1], replace(commits[-1], tree=merged)])


def squashed(work: Work, steps: Sequence[Commit]) -> list[Commit]:
    if len(steps) < 2:
        return list(steps)
    subjects = dict.fromkeys(step.subject for step in steps if len(step.parents) == 1)
    message = work.message or work.title
    listed = "\n".join(f"* {subject}" for subject in subjects if subject != message.partition("\n")[0])
    return [replace(steps[-1], message=f"{message}\n\n{listed}")]


def as_one_commit(git: Git, work: Work, message: str) -> Work:
    """The work with this message. The same input gives the same commit."""
    commits = commits_of(git, work.tip, work.start)
    if not commits:
        return work
    dated = git.with_variables(GIT_COMMITTER_DATE=f"@{commits[-1].committed}")
    return replace(
        work, tip=write(dated, [replace(commits[-1], message=message)], work.start), message=message
    )


def put_on(git: Git, work: Work, onto: str) -> str:
    """A commit that has the work on top of `onto`. Raises Conflict."""
    if work.start == onto and git.is_ancestor(onto, work.tip):
        return work.tip
    return write(git, replay(git, work, onto), onto)


def merge(git: Git, tree: str, ancestors: Sequence[str], commit: str) -> tuple[str, list[str]]:
    """Adds to the tree what the commit changed since `ancestors`. Gives that tree, and any conflicts.

    Conflicts that have a safe merge are resolved.
    """
    # Before 2.40 git cannot be told the merge base, so this commit has it as a parent.
    ours = new_commit(git, tree, ancestors, "merge")
    done = git.run("merge-tree", "--write-tree", "--no-messages", "-z", ours, commit, allow=[1])
    if not done.stdout:
        raise failure("git merge-tree", done.stderr)
    merged, *unmerged = filter(None, os.fsdecode(done.stdout).split("\0"))
    if not unmerged:
        # A renamed folder can conflict in no file in particular.
        return merged, ["."] * done.returncode
    resolved, conflicts = resolve_safely(git, unmerged)
    return with_entries(git, merged, resolved), conflicts


def resolve_safely(git: Git, unmerged: Iterable[str]) -> tuple[dict[str, TreeEntry], list[str]]:
    """Takes the lines of `git ls-files --unmerged`. Gives the files that it merged, and the paths left."""
    stages: dict[str, dict[str, TreeEntry]] = {}
    for line in unmerged:
        facts, _, path = line.partition("\t")
        mode, blob, stage = facts.split()
        stages.setdefault(path, {})[stage] = TreeEntry(mode, blob)
    resolved = {}
    for path, found in stages.items():
        modes = [found[stage].mode for stage in "23" if stage in found]
        if not has_safe_merge(path) or modes != [PLAIN_FILE_MODE] * 2:
            continue
        sides = [git.run("cat-file", "blob", found[n].blob).stdout if n in found else b"" for n in "123"]
        if (content := safe_merge(path, *sides)) is not None:
            resolved[path] = stored_file(git, content)
    return resolved, [path for path in stages if path not in resolved]


def stored_file(git: Git, content: bytes) -> TreeEntry:
    return TreeEntry(PLAIN_FILE_MODE, git.text("hash-object", "-w", "--stdin", feed=content))


def content_at(git: Git, commit: str, path: str) -> bytes:
    """A file of a commit or a tree. Empty if there is none."""
    return git.run("cat-file", "blob", f"{commit}:{path}", allow=[128]).stdout


def with_entries(git: Git, tree: str, entries: Mapping[str, TreeEntry]) -> str:
    """The tree with these files in place of its own."""
    if not entries:
        return tree
    with scratch_index(git) as scratch:
        scratch.run("read-tree", tree)
        stage_entries(scratch, entries)
        return scratch.text("write-tree")


def stage_entries(git: Git, entries: Mapping[str, TreeEntry]) -> None:
    lines = [f"{entry.mode} {entry.blob}\t{path}" for path, entry in entries.items()]
    git.run("update-index", "-z", "--index-info", feed=nul_separated(lines))


def without_paths(git: Git, work: Work, paths: Collection[str]) -> Work:
    """The same work, as if none of its commits had touched these files or folders.

    The same input gives the same commits, so that a pushed branch only ever grows.
    """
    commits = commits_of(git, work.tip, work.start) if paths else []
    if not _is_line(commits):
        commits = squashed(work, commits)
    trees = [_reverted(git, commit.tree, work.start, paths) for commit in commits]
    if trees == [commit.tree for commit in commits]:
        return work
    tip = work.start
    last_tree = git.tree_of(tip)
    for commit, tree in zip(commits, trees, strict=True):
        if tree != last_tree:
            dated = git.with_variables(GIT_COMMITTER_DATE=f"@{commit.committed}")
            tip = write(dated, [replace(commit, tree=tree)], tip)
        last_tree = tree
    return replace(work, tip=tip)


@contextmanager
def scratch_index(git: Git, *, like_own: bool = False) -> Iterator[Git]:
    """Gives a git whose index is thrown away. Starting from a copy of its own saves reading every file."""
    with tempfile.TemporaryDirectory(prefix="nightshift-index-") as folder:
        index = Path(folder, "index")
        if like_own and (own := git.own_folder() / "index").exists():
            # git compares each file's time with the index's, to know whether it can trust it.
            times = own.stat()
            index.write_bytes(own.read_bytes())
            os.utime(index, ns=(times.st_atime_ns, times.st_mtime_ns))
        yield git.with_variables(GIT_INDEX_FILE=str(index)).with_settings("core.splitIndex=false")


def changed_paths(git: Git, old: str, new: str) -> list[str]:
    return git.fields("diff-tree", "-r", "--name-only", "--no-renames", "-z", old, new)


def _one_by_one(git: Git, commits: Sequence[Commit], tree: str) -> list[Commit] | None:
    steps = []
    for commit in commits:
        merged, conflicts = merge(git, tree, commit.parents, commit.id)
        if conflicts:
            return None
        if merged != tree:
            steps.append(replace(commit, tree=merged))
        tree = merged
    return steps


def _reverted(git: Git, tree: str, start: str, paths: Collection[str]) -> str:
    folders = tuple(f"{path}/" for path in paths)
    fields = git.fields("diff-tree", "-r", "--no-renames", "-z", start, tree)
    entries = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        if path in paths or path.startswith(folders):
            old_mode, _, old_id, *_ = facts.lstrip(":").split()
            entries[path] = TreeEntry(old_mode, old_id)
    return with_entries(git, tree, entries)


def _is_line(commits: Sequence[Commit]) -> bool:
    return all(len(commit.parents) == 1 for commit in commits)


def _as_author(git: Git, commit: Commit) -> Git:
    # Without the @, git refuses a date before 1973, which tools for reproducible builds set.
    return git.with_variables(
        GIT_AUTHOR_NAME=commit.name, GIT_AUTHOR_EMAIL=commit.email, GIT_AUTHOR_DATE=f"@{commit.written}"
    )
