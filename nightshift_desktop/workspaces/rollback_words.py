"""A rollback in words, and what it cannot undo. The terminal, the window and the brief all use these."""

import re
from collections.abc import Iterator, Sequence

from nightshift_desktop.api_types import CaveatsView, DiffView, RollbackPlan
from nightshift_desktop.git.commits import named
from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr

MAX_PATHS = 40


def caveat_blocks(view: CaveatsView) -> Iterator[Block]:
    """Lists what lies outside the changes of a diff, a brief or a plan."""
    vanished = tr("Deleted, and not in any snapshot: {path}")
    yield from _listed([vanished.format(path=path) for path in view.get("vanished", ())])
    uncertain = tr("Changed, possibly not by the task: {path}")
    yield from _listed([uncertain.format(path=path) for path in view.get("uncertain", ())])
    added = tr("Added, but not in any snapshot: {path} ({reason})")
    yield from _listed(
        [
            added.format(path=one["path"], reason=Reason(one["reason"]).describe())
            for one in view.get("uncaptured", ())
        ]
    )


def diff_notes(diff: DiffView) -> Iterator[Block]:
    """What to know before reading a diff."""
    if diff.get("notRun"):
        yield Block("line", tr("It has not run, so there are no changes to show."))
    if rollback := diff.get("rolledBack"):
        whole = tr("It was rolled back. To bring the work back:")
        partly = tr("It was partly rolled back. To bring all the work back:")
        yield Block("line", partly if rollback.get("partial") else whole, "warn")
        yield Block("code", f"nightshift rollback {diff['id']} --to {rollback['undo']} --yes")
    yield from caveat_blocks(diff)


def kept_blocks(plan: RollbackPlan) -> Iterator[Block]:
    """What a rollback leaves alone, each with its reason."""
    yield from _listed([_conflict(plan, path) for path in plan["conflicts"]], limit=len(plan["conflicts"]))
    yield from caveat_blocks(plan)


def why_not_undone(plan: RollbackPlan) -> str:
    """Why a plan's conflicts keep the work from being undone as a whole."""
    if any(_is_held_by_reftable(plan, path) for path in plan["conflicts"]):
        return tr(
            "Git keeps this repository's branches in its reftable format, which Nightshift cannot undo. "
            "So nothing was undone."
        )
    if holders := plan.get("holders"):
        cause = tr(
            "{files} may hold the only copy of something that the task removed, so nothing was undone."
        )
        return cause.format(files=named(holders))
    if plan.get("overwritable"):
        cause = tr("{files} changed again after the task, so nothing was undone.")
    else:
        cause = tr("{files} cannot be put back without risk to other work, so nothing was undone.")
    return cause.format(files=named(plan["conflicts"]))


def _is_held_by_reftable(plan: RollbackPlan, path: str) -> bool:
    """Whether the path is in a repository whose refs changed, and are in a format that is never undone."""
    tables = [one for one in plan.get("uncertain", ()) if re.search(r"(^|/)\.git/(.*/)?reftable$", one)]
    return any(path.startswith(table.removesuffix("reftable")) for table in tables)


def _conflict(plan: RollbackPlan, path: str) -> str:
    if path in plan.get("holders", ()):
        return tr("kept, since it may contain a deleted file: {path}").format(path=path)
    if _is_held_by_reftable(plan, path):
        return tr("kept, since branches in git's reftable format cannot be undone: {path}").format(path=path)
    others = plan.get("changedBy", {}).get(path)
    if not others:
        return tr("conflict: {path}").format(path=path)
    titles = plan.get("titles", {})
    names = ", ".join(f"{other} ({titles[other]})" if other in titles else other for other in others)
    return tr("conflict: {path}, also changed by task {tasks}").format(path=path, tasks=names)


def _listed(lines: Sequence[str], limit: int = MAX_PATHS) -> Iterator[Block]:
    for line in lines[:limit]:
        yield Block("line", line, "warn")
    if len(lines) > limit:
        yield Block("line", tr("…and {count} more").format(count=len(lines) - limit))
