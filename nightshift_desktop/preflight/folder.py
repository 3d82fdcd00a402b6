"""Preflight's checks of a folder and its contract, and the decision that all findings add up to."""

from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.api_types import PlannedRefusal, PreflightView
from nightshift_desktop.contract.agent_files import extension_digests, instruction_bytes
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.terms import CheckResult, Contract, Decision, OutsideCheck
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.guard import Guard
from nightshift_desktop.guard.languages import command_in, system_shell, why_unreadable
from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.snapshots.history import probe
from nightshift_desktop.text.language import joined, tr
from nightshift_desktop.text.plain import headline

OUTSIDE_CHECK_LIMIT_S = 120
# A rough mean of English, code and Chinese, which errs towards too many tokens.
BYTES_PER_TOKEN = 3

_DID_NOT_RUN = {CheckResult.ERROR, CheckResult.USAGE, CheckResult.UNVERIFIABLE, CheckResult.UNAVAILABLE}
_NOT_FOUND_EXIT_CODES = (126, 127, 9009)


@dataclass(frozen=True)
class Finding:
    check: str
    result: CheckResult
    detail: str = ""
    refused_actions: tuple[PlannedRefusal, ...] = ()


def conclude(findings: list[Finding], contract: Contract) -> PreflightView:
    """A refusal stands whatever the policy says, and a check that did not run is never a pass."""
    results = {finding.result for finding in findings}
    missing = [finding.check for finding in findings if finding.result in _DID_NOT_RUN]
    stances = {contract.policy.attention} if CheckResult.ATTENTION in results else set()
    decision = Decision.WARN if missing or Decision.WARN in stances else Decision.PROCEED
    if CheckResult.REFUSED in results or Decision.REFUSE in stances:
        decision = Decision.REFUSE
    return {
        "decision": decision,
        "findings": [{"check": one.check, "result": one.result, "detail": one.detail} for one in findings],
        "coverage": {"ran": len(findings) - len(missing), "total": len(findings), "missing": missing},
        "refused": [action for finding in findings for action in finding.refused_actions],
    }


def objections(preflight: PreflightView) -> str:
    """Why preflight refused."""
    for result in (CheckResult.REFUSED, CheckResult.ATTENTION):
        if details := [one["detail"] for one in preflight["findings"] if one["result"] == result]:
            return joined(*details)
    return ""


def check_snapshot(store: Path | None, folder: Path, contract: Contract) -> Finding:
    if store is None:
        return Finding("snapshot", CheckResult.NOOP, tr("Snapshots are off, so nothing can be undone."))
    try:
        found = probe(store, folder, contract.snapshot.exclude)
    except NightshiftError as error:
        return Finding("snapshot", CheckResult.REFUSED, str(error))
    detail = tr("{files} files, {size} MB.").format(
        files=f"{found.files:,}", size=f"{found.bytes / 1e6:,.1f}"
    )
    if surprises := [one for one in found.left_out if one.reason in (Reason.TOO_LARGE, Reason.UNREADABLE)]:
        listed = ", ".join(f"{one.path} ({one.reason.describe()})" for one in surprises[:5])
        return Finding(
            "snapshot", CheckResult.ATTENTION, tr("Not in the snapshot: {paths}.").format(paths=listed)
        )
    return Finding("snapshot", CheckResult.OK, detail)


def check_commands(guard: Guard, folder: Path, contract: Contract, shell: str | None = None) -> Finding:
    """Judge the contract's planned commands, in the shell that will run them: by default, a step's."""
    shell = shell or system_shell()
    if problem := why_unreadable(shell):
        return Finding("commands", CheckResult.ATTENTION, problem)
    actions = [command_in(shell, command, folder) for command in contract.intent.commands]
    verdicts = [(action.text, guard.judge(action)) for action in actions]
    refused = tuple(
        PlannedRefusal(action=command, reason=verdict.reason)
        for command, verdict in verdicts
        if verdict.decision is Decision.REFUSE
    )
    if refused:
        message = tr("The guard refuses the planned command `{action}`. {reason}")
        return Finding(
            "commands", CheckResult.REFUSED, joined(*(message.format(**one) for one in refused)), refused
        )
    return Finding("commands", CheckResult.OK if verdicts else CheckResult.NOOP)


def check_context(prompt: str, folder: Path, contract: Contract) -> Finding:
    size = len(prompt.encode()) + instruction_bytes(folder)
    tokens, limit = size // BYTES_PER_TOKEN, contract.budget.context_tokens
    detail = tr("The prompt and instruction files come to about {tokens} tokens.").format(
        tokens=f"{tokens:,}"
    )
    if limit is not None and tokens > limit:
        remedy = tr("Shorten them, or raise context_tokens from {limit}.").format(limit=f"{limit:,}")
        return Finding("context", CheckResult.REFUSED, joined(detail, remedy))
    return Finding("context", CheckResult.NOOP if limit is None else CheckResult.OK, detail)


def check_extensions(folder: Path, when_queued: dict[str, str]) -> Finding:
    changed = sorted({name for name, _ in extension_digests(folder).items() ^ when_queued.items()})
    if changed:
        detail = tr("MCP settings or skills changed after the task was queued: {paths}.")
        return Finding("extensions", CheckResult.ATTENTION, detail.format(paths=", ".join(changed[:10])))
    return Finding("extensions", CheckResult.OK)


async def check_outside(check: OutsideCheck, runner: Runner) -> Finding:
    try:
        ran = await runner.run(check.run, OUTSIDE_CHECK_LIMIT_S)
    except (OSError, ValueError) as error:
        return Finding(check.run, CheckResult.UNAVAILABLE, str(error))
    if ran.exit_code is None:
        return Finding(check.run, CheckResult.UNVERIFIABLE, tr("It did not finish in time."))
    unmapped = CheckResult.UNAVAILABLE if ran.exit_code in _NOT_FOUND_EXIT_CODES else CheckResult.ERROR
    detail = tr("`{command}` ended with exit code {code}.").format(command=check.run, code=ran.exit_code)
    said = headline(ran.output[-300:], 300)
    return Finding(check.run, check.exit_codes.get(ran.exit_code, unmapped), joined(detail, said))
