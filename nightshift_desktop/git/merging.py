"""How several tasks' work fits together on the base, and what has become of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nightshift_desktop.git.commits import Conflict, Work, changed_paths, merge, put_on, replay
from nightshift_desktop.git.program import Git
from nightshift_desktop.git.repository import Repository

_EDITS_LOOKED_AT = 20


@dataclass(frozen=True)
class Clash:
    """Work that does not merge. `others` are the earlier ones that it conflicts with; none means the base."""

    id: str
    others: list[str]
    files: list[str]


@dataclass
class Joint:
    """The result of merging several tasks' work.

    `commits` gives, for each work that merged, a commit that has it and all before it.
    """

    commits: dict[str, str] = field(default_factory=dict)
    clashes: list[Clash] = field(default_factory=list)


def merge_in_order(
    repository: Repository, onto: str, works: Sequence[Work], parents: Mapping[str, Sequence[str]]
) -> Joint:
    """Merges as accepting them would. One that conflicts is left out, and so is whatever builds on it.

    `parents` gives the ids of the works that each one builds on, which must come before it.
    """
    git = repository.as_user
    joint = Joint()
    touched_by: dict[str, list[str]] = {}
    tip = onto
    for work in works:
        builds_on = parents.get(work.id, ())
        if not all(parent in joint.commits for parent in builds_on):
            continue
        try:
            merged = put_on(git, work, tip)
        except Conflict as conflict:
            others = dict.fromkeys(one for path in conflict.files for one in touched_by.get(path, ()))
            if not builds_on and _conflicts(git, work, onto):
                others = {}
            joint.clashes.append(Clash(work.id, list(others), conflict.files))
            continue
        for path in changed_paths(git, tip, merged):
            touched_by.setdefault(path, []).append(work.id)
        joint.commits[work.id] = merged
        tip = merged
    return joint


def is_merged(repository: Repository, work: Work, base_tip: str) -> bool:
    """Whether the base has the work, be it by a merge, a rebase or a squash."""
    git = repository.as_user
    if git.is_ancestor(work.tip, base_tip):
        return True
    if git.is_ancestor(base_tip, work.tip):
        return False
    try:
        return not replay(git, work, base_tip) and git.tree_of(work.tip) != git.tree_of(work.start)
    except Conflict as conflict:
        # The base may have changed those lines again since.
        marks = [line[0] for line in git.text("cherry", base_tip, work.tip, work.start).splitlines()]
        return set(marks) == {"-"} or _was_merged_before(git, work, base_tip, conflict.files)


def start_of(repository: Repository, work: Work, base_tip: str | None) -> str:
    """Where the work starts now, since the user may have rebased it or merged the base into it."""
    git = repository.git
    fork = base_tip and git.answer("merge-base", work.tip, base_tip)
    if not fork or fork == work.tip:
        return work.start
    has_moved_on = git.is_ancestor(work.start, fork) or not git.is_ancestor(work.start, work.tip)
    return fork if has_moved_on else work.start


def _was_merged_before(git: Git, work: Work, base_tip: str, files: Sequence[str]) -> bool:
    """Whether the base had all of the work, at the last commit with which the work did not conflict."""
    options = ("--first-parent", f"--max-count={_EDITS_LOOKED_AT}")
    literal = git.with_variables(GIT_LITERAL_PATHSPECS="1")
    edits = literal.text("rev-list", *options, base_tip, f"^{work.start}", "--", *files[:_EDITS_LOOKED_AT])
    for edit in edits.split():
        before = git.commit_at(f"{edit}^")
        if before is None or before == work.start:
            break
        merged, conflicts = merge(git, git.tree_of(before), [work.start], work.tip)
        if not conflicts:
            return merged == git.tree_of(before)
    return False


def _conflicts(git: Git, work: Work, onto: str) -> bool:
    try:
        replay(git, work, onto)
    except Conflict:
        return True
    return False
