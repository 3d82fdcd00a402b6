"""A rollback in words, and what it cannot undo. The terminal, the window and the brief all use these."""

from collections.abc import Iterator, Sequence

from nightshift_desktop.api_types import CaveatsView, DiffView, RollbackPlan
from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr

MAX_PATHS = 40


def caveat_blocks(view: CaveatsView) -> Iterator[Block]:
    """For a diff, a brief or a plan: what lies outside its list of changes."""
    vanished = tr("Gone, and in no snapshot: {path}")
    yield from _listed([vanished.format(path=path) for path in view.get("vanished", ())])
    uncertain = tr("Changed, but it is uncertain by whom: {path}")
    yield from _listed([uncertain.format(path=path) for path in view.get("uncertain", ())])
    added = tr("Added, but in no snapshot: {path} ({reason})")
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


def _conflict(plan: RollbackPlan, path: str) -> str:
    if path in plan.get("holders", ()):
        return tr("kept, since it may hold what is gone: {path}").format(path=path)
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
