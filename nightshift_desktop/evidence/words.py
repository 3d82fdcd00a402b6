"""Describes the evidence for the user, for a pull request and for the agent."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nightshift_desktop.api_types import EvidenceFindingView, EvidenceView
from nightshift_desktop.evidence.findings import DOUBTS, PROOFS, Finding, Kind, findings_of
from nightshift_desktop.tasks.results import Level
from nightshift_desktop.text.document import Block, Tone, render
from nightshift_desktop.text.language import in_english, tr
from nightshift_desktop.text.plain import headline

WHAT_COUNTS = (
    "The checks run on a clean checkout of your work, without ignored files. So declare a new dependency in "
    "the project's manifest: it is not enough to install it. A fix should come with a test that fails "
    "without it. The tests as they were before you began are also run on your code, so change, skip or "
    "remove one only if the task calls for it, and then say why. Leave no scratch files."
)
_MOST_NAMED = 3
_WITH_OUTPUT = frozenset(
    {Kind.OLD_TESTS_FAIL, Kind.FLAKY, Kind.FLAKY_WITHOUT, Kind.TESTS_CANNOT_LOAD, Kind.NOT_COMPARED}
)


def evidence_view(stored: Mapping[str, Any] | None, with_output: bool = False) -> EvidenceView | None:
    """A task's stored evidence, in the user's language."""
    if stored is None:
        return None
    findings = [_view_of(finding, with_output) for finding in findings_of(stored)]
    return {"level": stored["level"], "findings": findings}


def level_view(stored: Mapping[str, Any] | None) -> EvidenceView | None:
    """Gives the level without the findings' sentences, since a stored report must suit any language."""
    return {"level": stored["level"], "findings": []} if stored else None


def reasons_in_words(evidence: EvidenceView | None) -> list[str]:
    """Each finding as a sentence. A level that no finding explains gets a sentence of its own."""
    if evidence is None:
        return []
    return [block.text for block in evidence_blocks(evidence) if block.kind == "line"]


def evidence_blocks(evidence: EvidenceView) -> Iterator[Block]:
    """The findings, each with the output that explains it."""
    kinds = {finding["kind"] for finding in evidence["findings"]}
    if evidence["level"] == Level.PASSED and not kinds & {
        Kind.UNNOTICED,
        Kind.IN_PLACE,
        *_WITH_OUTPUT,
        *PROOFS,
    }:
        calm = tr(
            "The checks pass, but none of them shows that the change was needed. That is usual for docs "
            "or new tests."
        )
        yield Block("line", calm)
    for finding in evidence["findings"]:
        yield Block("line", finding["detail"], _tone_of(finding["kind"], evidence["level"]))
        if finding.get("output") and finding["kind"] in _WITH_OUTPUT:
            yield Block("code", finding["output"])


def evidence_in_markdown(stored: Mapping[str, Any] | None) -> str:
    """A section of a pull request's body, in English. It leaves out the checks' output."""
    with in_english():
        evidence = evidence_view(stored)
        if evidence is None:
            return ""
        reasons = reasons_in_words(evidence)
    names = {Level.PROVEN: "proven", Level.PASSED: "checks pass", Level.DOUBTFUL: "needs a look"}
    heading = Block("heading", f"Evidence: {names[Level(evidence['level'])]}")
    return render([heading, *(Block("line", reason) for reason in reasons)], "md").strip()


def doubts_for_agent(stored: Mapping[str, Any] | None) -> str:
    """The message that sends doubtful work and scratch files back. Empty if there are none."""
    worth_a_turn = DOUBTS | {Kind.SCRATCH_FILES}
    findings = [finding for finding in findings_of(stored) if finding.kind in worth_a_turn]
    if not findings:
        return ""
    parts = ["The checks pass, but the user would have to look into what follows."]
    for finding in findings:
        quoted = [f"> {line}" for line in finding.output.splitlines()]
        with in_english():
            parts.append("\n".join([_detail_of(finding), *quoted]))
    parts.append(
        "Fix what you did not intend. If the task calls for it, leave it and say why. "
        "This is asked only once. Your next answer replaces your last, so sum up the whole work again."
    )
    return "\n\n".join(parts)


def _tone_of(kind: str, level: str) -> Tone:
    if kind in DOUBTS:
        return "warn"
    return "good" if kind in PROOFS and level == Level.PROVEN else ""


def _view_of(finding: Finding, with_output: bool) -> EvidenceFindingView:
    view: EvidenceFindingView = {"kind": finding.kind, "detail": _detail_of(finding), "paths": finding.paths}
    if with_output:
        view["output"] = finding.output
    return view


def _detail_of(finding: Finding) -> str:
    sentences = {
        Kind.FIXES_CHECK: tr("{failed} failed before the change, and passes with it."),
        Kind.TESTS_FAIL_WITHOUT: tr("Without the change, {failed} fails. With it, the checks pass."),
        Kind.OLD_TESTS_FAIL: tr(
            "The original tests fail: {failed}. They pass only with the task's changes to {paths}."
        ),
        Kind.FLAKY: tr("{failed} is flaky: it failed, and then passed on the same files."),
        Kind.SECRET: tr("It adds what looks like a key or a token, in {paths}."),
        Kind.FLAKY_WITHOUT: tr(
            "Without the change, {failed} failed, but not every time. A flaky check proves nothing."
        ),
        Kind.TESTS_CANNOT_LOAD: tr(
            "Its tests cannot be loaded without the change, so they do not show what behaves differently."
        ),
        Kind.UNNOTICED: tr(
            "It changed {paths}, but no check covers that: the checks also pass without the change."
        ),
        Kind.INSEPARABLE: tr(
            "Source and tests cannot be told apart in {paths}, so the old tests could not be run alone."
        ),
        Kind.NOT_COMPARED: tr("The checks could not be run for a comparison with the base."),
        Kind.IN_PLACE: tr("The checks pass in your folder. Only work on a branch can be proven."),
        Kind.TESTS_CHANGED: tr("It changed tests that its checks may run: {paths}."),
        Kind.NO_SOURCE: tr("The task asks for a fix, and no source file changed."),
        Kind.SCRATCH_FILES: tr("It adds what looks like scratch files: {paths}."),
        Kind.NEW_DEPENDENCIES: tr("It adds dependencies to {paths}: {names}."),
        Kind.CI_CHANGED: tr("It changes the CI configuration: {paths}."),
        Kind.CHECK_WRITES: tr("{check} changes {paths} when it runs. Those changes are not kept."),
    }
    check = f'"{headline(finding.check, 100)}"'
    names = _listed(finding.names)
    failed = f"{check} ({names})" if names else check
    return sentences[finding.kind].format(
        check=check, failed=failed, names=names, paths=_listed(finding.paths)
    )


def _listed(names: Sequence[str]) -> str:
    first = [headline(name, 120) for name in names[:_MOST_NAMED]]
    return ", ".join([*first, "…"] if len(names) > _MOST_NAMED else first)
