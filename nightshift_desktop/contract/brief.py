"""The morning brief: the difference between the contract and what happened, from the journal alone."""

from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.language import tr
from nightshift_desktop.store.tables import Entry, Json

_NO_CHANGES: Json = {"changes": [], "total": 0, "tests": []}


def compute_brief(run_id: str, entries: list[Entry]) -> Json:
    latest = {entry.kind: entry for entry in entries}

    def last(kind: Kind, since_start: bool = False) -> Json:
        """An ending or a check says nothing of work that was done after it."""
        entry, began = latest.get(kind), latest.get(Kind.BEGAN)
        stale = since_start and entry and began and (entry.id or 0) < (began.id or 0)
        return {} if entry is None or stale else entry.data

    terms, preflight, changes = last(Kind.TERMS), last(Kind.PREFLIGHT), last(Kind.CHANGES) or _NO_CHANGES
    contract, accepted = terms.get("contract", {}), last(Kind.ACCEPTANCE, since_start=True)
    checks = accepted.get("checks") or [
        {"run": check["run"], "result": Result.UNVERIFIED, "output": "", "detail": tr("it did not run")}
        for check in contract.get("acceptance", ())
    ]
    deliverables = accepted.get("deliverables") or [
        {"path": path, "exists": None} for path in contract.get("intent", {}).get("deliverables", ())
    ]
    actions = [entry for entry in entries if entry.kind == Kind.ACTION]
    planned = [
        {**action, "at": round(latest[Kind.PREFLIGHT].at * 1000)} for action in preflight.get("refused", ())
    ]
    refused = [_action(entry) for entry in actions if entry.data["decision"] == "refuse"]
    snapshots = list(
        {entry.data["id"]: entry.data for entry in entries if entry.kind == Kind.SNAPSHOT}.values()
    )
    ended, rollback = last(Kind.ENDED, since_start=True), last(Kind.ROLLBACK, since_start=True)
    return {
        "id": run_id,
        "objective": terms.get("objective", ""),
        "folder": terms.get("folder", ""),
        "status": ended.get("status", "running" if Kind.BEGAN in latest else "queued"),
        "reason": ended.get("reason", ""),
        "verdict": accepted.get("result", Result.UNVERIFIED),
        "acceptance": checks,
        "deliverables": deliverables,
        "refused": planned + refused,
        "warned": [_action(entry) for entry in actions if entry.data["decision"] == "warn"],
        "undoneSteps": [entry.data for entry in entries if entry.kind == Kind.STEP and entry.data["undone"]],
        "counts": {
            "refusedAtPreflight": len(planned),
            "refusedAtBoundary": len(refused),
            "actions": len(actions) - len(refused),
            "changes": changes["total"],
        },
        "changes": changes["changes"],
        "changedTests": changes["tests"],
        "takesSnapshots": terms.get("takesSnapshots", False),
        "budget": budget_of(terms, last(Kind.SPEND) | {"steps": len(actions) - len(refused)}),
        "findings": preflight.get("findings", []),
        "coverage": _coverage(preflight, checks),
        "snapshots": snapshots,
        "rolledBack": rollback if rollback.get("toStart") else None,
        "undo": f"nightshift rollback {run_id}" if snapshots and changes["total"] else None,
    }


def _action(entry: Entry) -> Json:
    return {"action": entry.data["action"], "reason": entry.data["reason"], "at": round(entry.at * 1000)}


def budget_of(terms: Json, spent: Json) -> Json:
    limits = terms.get("contract", {}).get("budget", {})
    names = {"contextTokens": "context_tokens"}
    kinds = ("cost", "tokens", "contextTokens", "minutes", "steps")
    budget = {kind: {"spent": spent.get(kind), "limit": limits.get(names.get(kind, kind))} for kind in kinds}
    return {**budget, "currency": spent.get("currency") or terms.get("currency")}


def _coverage(preflight: Json, checks: list[Json]) -> Json:
    before = preflight.get("coverage", {"total": 1, "missing": ["preflight"]})
    missing = before["missing"] + [check["run"] for check in checks if check["result"] == Result.UNVERIFIED]
    total = before["total"] + len(checks)
    return {"ran": total - len(missing), "total": total, "missing": missing}
