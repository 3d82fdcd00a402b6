"""The morning brief: the difference between the contract and what happened, from the journal alone."""

from typing import TypeVar

from nightshift_desktop.api_types import (
    ActionView,
    Brief,
    CheckView,
    CoverageView,
    DeliverableView,
    StepView,
)
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.contract.check_causes import checked, shown
from nightshift_desktop.contract.journal import Written, written
from nightshift_desktop.contract.journal_entries import (
    AcceptanceEntry,
    ActionEntry,
    BeganEntry,
    ChangesEntry,
    EndedEntry,
    PreflightEntry,
    RollbackEntry,
    SnapshotEntry,
    SpendEntry,
    StepEntry,
    TermsEntry,
)
from nightshift_desktop.store.tables import Entry
from nightshift_desktop.tasks.budget import budget_of
from nightshift_desktop.text.stored import translated, translated_findings

_Data = TypeVar("_Data")

_NO_TERMS: TermsEntry = {
    "objective": "",
    "folder": "",
    "contract": {},
    "currency": "",
    "takesSnapshots": False,
}
_NO_CHANGES: ChangesEntry = {"changes": [], "total": 0, "tests": []}
_NO_PREFLIGHT: CoverageView = {"ran": 0, "total": 1, "missing": ["preflight"]}


def compute_brief(run_id: str, entries: list[Entry]) -> Brief:
    """The brief of a run, in the user's language."""
    terms = _last(entries, TermsEntry) or _NO_TERMS
    preflight = _last(entries, PreflightEntry)
    changes = _last(entries, ChangesEntry) or _NO_CHANGES
    spend = _last(entries, SpendEntry) or SpendEntry()

    # An ending or a check's result does not apply to work that was done after it.
    starts = written(entries, BeganEntry)
    latest_start = starts[-1].number if starts else 0
    accepted = _last(entries, AcceptanceEntry, since=latest_start)
    rollback = _last(entries, RollbackEntry, since=latest_start)
    ended = _last(entries, EndedEntry, since=latest_start) or {"status": "running" if starts else "queued"}

    checks = _checks(terms, accepted)
    actions = written(entries, ActionEntry)
    planned = _refused_at_preflight(entries)
    refused = _decided(actions, "refuse")
    steps_taken = len(actions) - len(refused)
    snapshots = {one.data["id"]: one.data for one in written(entries, SnapshotEntry)}
    may_be_undone = changes["total"] or changes.get("rollbackWithheld")
    return {
        "id": run_id,
        "objective": terms["objective"],
        "folder": terms["folder"],
        "status": ended["status"],
        "reason": translated(ended.get("reason", "")),
        "verdict": accepted["result"] if accepted else Result.UNVERIFIED,
        "evidence": None,
        "acceptance": checks,
        "deliverables": _deliverables(terms, accepted),
        "refused": planned + refused,
        "warned": _decided(actions, "warn"),
        "undoneSteps": [_step(one.data) for one in written(entries, StepEntry) if one.data["undone"]],
        "counts": {
            "refusedAtPreflight": len(planned),
            "refusedAtBoundary": len(refused),
            "actions": steps_taken,
            "changes": changes["total"],
        },
        "changes": changes["changes"],
        "changedTests": changes["tests"],
        "uncertain": changes.get("uncertain", []),
        "vanished": changes.get("vanished", []),
        "uncaptured": changes.get("uncaptured", []),
        "takesSnapshots": terms["takesSnapshots"],
        "budget": budget_of(terms, {**spend, "steps": steps_taken}),
        "findings": translated_findings(preflight["findings"]) if preflight else [],
        "coverage": _coverage(preflight["coverage"] if preflight else _NO_PREFLIGHT, checks),
        "snapshots": list(snapshots.values()),
        "rolledBack": rollback if rollback and rollback["toStart"] else None,
        "rollbackWithheld": changes.get("rollbackWithheld", False),
        "undo": f"nightshift rollback {run_id}" if snapshots and may_be_undone else None,
    }


def _last(entries: list[Entry], shape: type[_Data], since: int = 0) -> _Data | None:
    found = written(entries, shape)
    return found[-1].data if found and found[-1].number >= since else None


def _checks(terms: TermsEntry, accepted: AcceptanceEntry | None) -> list[CheckView]:
    if accepted and accepted["checks"]:
        return [shown(check) for check in accepted["checks"]]
    declared = terms["contract"].get("acceptance", ())
    return [shown(checked(check["run"], Result.UNVERIFIED, "", "not_run")) for check in declared]


def _deliverables(terms: TermsEntry, accepted: AcceptanceEntry | None) -> list[DeliverableView]:
    if accepted and accepted["deliverables"]:
        return accepted["deliverables"]
    declared = terms["contract"].get("intent", {}).get("deliverables", ())
    return [{"path": path, "exists": None} for path in declared]


def _refused_at_preflight(entries: list[Entry]) -> list[ActionView]:
    preflights = written(entries, PreflightEntry)
    if not preflights:
        return []
    latest = preflights[-1]
    return [
        {**action, "reason": translated(action["reason"]), "at": round(latest.at * 1000)}
        for action in latest.data["refused"]
    ]


def _decided(actions: list[Written[ActionEntry]], decision: str) -> list[ActionView]:
    return [
        {"action": one.data["action"], "reason": translated(one.data["reason"]), "at": round(one.at * 1000)}
        for one in actions
        if one.data["decision"] == decision
    ]


def _step(step: StepEntry) -> StepView:
    return {**step, "check": shown(step["check"])} if step["check"] else step


def _coverage(before: CoverageView, checks: list[CheckView]) -> CoverageView:
    missing = before["missing"] + [check["run"] for check in checks if check["result"] == Result.UNVERIFIED]
    total = before["total"] + len(checks)
    return {"ran": total - len(missing), "total": total, "missing": missing}
