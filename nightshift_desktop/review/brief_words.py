"""The brief in words."""

from collections.abc import Iterator

from nightshift_desktop.api_types import ActionView, Brief, CheckView, ReportLine, TaskView
from nightshift_desktop.contract.words import budget_lines, result_name, spelled_coverage
from nightshift_desktop.evidence.words import evidence_blocks
from nightshift_desktop.pricing.words import cached_in_words
from nightshift_desktop.review.decision_words import kept_files_in_words
from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.snapshots.words import change_name
from nightshift_desktop.tasks.labels import is_verified, standing
from nightshift_desktop.text.check_output import part_that_failed
from nightshift_desktop.text.document import Block, Tone
from nightshift_desktop.text.language import labelled, tr
from nightshift_desktop.text.plain import headline, local_time
from nightshift_desktop.workspaces.rollback_words import caveat_blocks

MAX_LINES = 40

_TONES: dict[str, Tone] = {"passed": "good", "failed": "bad", "blocked": "bad", "unverified": "warn"}
_SIGNS = {"passed": "✓", "failed": "✗", "unverified": "?"}


def tone_of(task: TaskView | ReportLine | Brief) -> Tone:
    if task["status"] != "done":
        return _TONES.get(task["status"], "")
    return "good" if is_verified(task) else "warn"


def brief_blocks(brief: Brief) -> list[Block]:
    lead = standing(brief)
    opening = [
        Block("title", tr("Brief for {id}, in {folder}").format(id=brief["id"], folder=brief["folder"])),
        Block("lead", lead[:1].upper() + lead[1:], tone_of(brief)),
        Block(
            "line", tr("Objective: {objective}").format(objective=headline(brief["objective"], 300) or "–")
        ),
        *([Block("line", brief["reason"])] if brief["reason"] else []),
    ]
    return opening + brief_sections(brief)


def brief_sections(brief: Brief) -> list[Block]:
    sections = {
        tr("Evidence"): evidence_blocks(brief["evidence"]) if brief["evidence"] else (),
        tr("Checks"): _checks(brief),
        tr("Refused"): _actions(brief["refused"], "bad"),
        tr("Allowed with a warning"): _actions(brief["warned"][:MAX_LINES], "warn"),
        tr("Steps that failed and were undone"): (
            Block("code", step["action"]) for step in brief["undoneSteps"]
        ),
        tr("Changes"): _changes(brief),
        tr("Budget"): _budget(brief),
        tr("Skipped or incomplete"): _coverage(brief),
        tr("Undo"): _undo(brief),
    }
    filled = {heading: list(blocks) for heading, blocks in sections.items()}
    return [
        one for heading, blocks in filled.items() if blocks for one in (Block("heading", heading), *blocks)
    ]


def _checks(brief: Brief) -> Iterator[Block]:
    if not brief["acceptance"]:
        yield Block("line", tr("It has no checks."), "warn")
    for check in brief["acceptance"]:
        result = check["result"]
        remarks = filter(None, ("" if result == "passed" else check["detail"], _compared_with_before(check)))
        detail = "".join(f" ({remark})" for remark in remarks)
        line = labelled(result_name(result), check["run"] + detail)
        yield Block("line", f"{_SIGNS[result]} {line}", _TONES[result])
        if result != "passed" and check["output"].strip():
            yield Block("code", part_that_failed(check["output"]))
    for deliverable in brief["deliverables"]:
        result, message = {
            True: ("passed", tr("delivered: {path}")),
            False: ("failed", tr("missing: {path}")),
            None: ("unverified", tr("not looked for: {path}")),
        }[deliverable["exists"]]
        yield Block("line", f"{_SIGNS[result]} {message.format(path=deliverable['path'])}", _TONES[result])
    if brief["changedTests"] and not brief["evidence"]:
        message = tr("The work changed tests that its checks may run: {paths}")
        yield Block("line", message.format(paths=", ".join(brief["changedTests"][:MAX_LINES])), "warn")


def _actions(actions: list[ActionView], tone: Tone) -> Iterator[Block]:
    for action in actions:
        yield Block("line", f"{local_time(action['at'] / 1000)}  {action['reason']}", tone)
        yield Block("code", action["action"])


def _changes(brief: Brief) -> Iterator[Block]:
    caveats = list(caveat_blocks(brief))
    if kept_files := brief.get("keptFiles"):
        caveats.append(Block("line", kept_files_in_words(kept_files)))
    if not brief["takesSnapshots"] and not brief.get("onBranch"):
        yield Block("line", tr("Unknown: it ran without snapshots."), "warn")
    elif (brief["snapshots"] or brief.get("onBranch")) and not brief["changes"] and not caveats:
        yield Block("line", tr("None is left: it was rolled back.") if brief["rolledBack"] else tr("None."))
    yield from caveats
    for change in brief["changes"][:MAX_LINES]:
        yield Block("line", labelled(change_name(change["kind"]), change["path"]))
    if (more := brief["counts"]["changes"] - MAX_LINES) > 0:
        yield Block("line", tr("…and {count} more").format(count=more))


def _budget(brief: Brief) -> Iterator[Block]:
    for line in (*budget_lines(brief["budget"]), cached_in_words(brief.get("cachedShare"))):
        if line:
            yield Block("line", line)


def _coverage(brief: Brief) -> Iterator[Block]:
    yield Block("line", spelled_coverage(brief["coverage"]), "warn" if brief["coverage"]["missing"] else "")
    for finding in brief["findings"]:
        if finding["result"] not in ("ok", "noop"):
            yield Block(
                "line", f"{finding['check']}, {result_name(finding['result'])}: {finding['detail']}", "warn"
            )
    for left_out in brief["snapshots"][-1]["leftOut"][:MAX_LINES] if brief["snapshots"] else ():
        message = tr("Not in the snapshots: {path} ({reason})")
        yield Block(
            "line", message.format(path=left_out["path"], reason=Reason(left_out["reason"]).describe())
        )


def _undo(brief: Brief) -> Iterator[Block]:
    if brief.get("onBranch"):
        if brief["undo"]:
            yield Block("line", tr("The work is on a branch. See it, then accept or discard it:"))
            yield Block(
                "code", f"nightshift diff {brief['id']}\nnightshift accept {brief['id']}\n{brief['undo']}"
            )
        return
    if brief.get("rollbackWithheld"):
        yield Block(
            "line", tr("It was not rolled back, since someone else may have changed files too."), "warn"
        )
    if brief["undo"]:
        yield Block("line", tr("See the changes, and the plan for undoing them:"))
        yield Block("code", f"nightshift diff {brief['id']}\n{brief['undo']}")
    if brief["rolledBack"] and brief["rolledBack"]["undo"]:
        whole = tr("It was rolled back. To bring the work back:")
        partly = tr("It was partly rolled back. To bring all the work back:")
        yield Block("line", partly if brief["rolledBack"].get("partial") else whole)
        yield Block("code", f"nightshift rollback {brief['id']} --to {brief['rolledBack']['undo']}")
    if brief["undo"] or brief["rolledBack"]:
        yield Block("line", tr("Snapshots, for --to:"))
        lines = (
            f"{one['id']}  {local_time(one['at'] / 1000)}  {one['kind']}  {headline(one['label'])}".rstrip()
            for one in brief["snapshots"][-MAX_LINES:]
        )
        yield Block("code", "\n".join(lines))


def _compared_with_before(check: CheckView) -> str:
    """How the result compares with the one before the agent began, if that is worth saying."""
    comparisons = {
        ("failed", "passed"): tr("was failing, now passes"),
        ("failed", "failed"): tr("was already failing"),
        ("passed", "failed"): tr("passed before"),
    }
    return comparisons.get((check.get("before") or "", check["result"]), "")
