"""What can be found in a change without running it: secrets, scratch files, dependencies and edits to CI."""

import re
from collections.abc import Iterator

from nightshift_desktop.contract.test_files import JudgingFiles
from nightshift_desktop.evidence import manifests
from nightshift_desktop.evidence.change import Change
from nightshift_desktop.evidence.findings import Finding, Kind
from nightshift_desktop.git.patch import FileDiff, LineKind, parse_patch

# Only forms that their issuers made recognisable. A guess from entropy would doubt every checksum.
_SECRET = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)+[A-Za-z0-9+/]{40}"
    r"|\b(?:(?:AKIA|ASIA)[A-Z2-7]{16}|LTAI[A-Za-z0-9]{12,20}|AIza[\w-]{35}|gh[pousr]_[A-Za-z0-9]{36}"
    r"|github_pat_\w{60,}|glpat-[\w-]{20,}|xox[abprs]-\d[\w-]{20,}|[sr]k_live_[A-Za-z0-9]{20,}"
    r"|sk-(?:ant-|proj-|or-)[\w-]{32,}|sk-[A-Za-z0-9]{32,}|npm_[A-Za-z0-9]{36}|hf_[A-Za-z]{34})\b"
)
_PLACEHOLDER = re.compile(r"(?i:example)|(.)\1{7}")
_SCRATCH = re.compile(
    r"\.(bak|orig|rej|tmp|swp|log)$|~$|(^|/)nohup\.out$"
    r"|^(te?mp|scratch|debug|repro|reproduce|test_(fix|debug|repro)|verify_fix)([_-]\w*|\d*)\.\w+$"
)
_CI = re.compile(
    r"^(\.github/(workflows|actions)/|\.circleci/|\.buildkite/|\.ci/|\.gitlab-ci\.yml$|\.travis\.yml$"
    r"|azure-pipelines\.yml$|bitbucket-pipelines\.yml$|Jenkinsfile$)"
)
_PROSE = re.compile(
    r"\.(md|mdx|rst|adoc|txt|png|jpe?g|gif|svg)$|(^|/)docs?/|(^|/)(LICEN[CS]E|CHANGE\w*|AUTHORS|NEWS|\.gitignore)$"
)
_MOST_FILES_READ = 500


def findings_in(change: Change, tests: list[str]) -> Iterator[Finding]:
    """Yields the findings in the changed files' contents.

    Blocks. `tests` are the changed paths that are tests.
    """
    paths = list(change.files)
    if with_secret := [
        path
        for path in paths[:_MOST_FILES_READ]
        if _gains_a_secret(change.old_text(path), change.new_text(path))
    ]:
        yield Finding(Kind.SECRET, with_secret)
    added = [path for path, file in change.files.items() if not file.old.exists]
    if scratch := [path for path in added if _SCRATCH.search(path) and not (path in tests and "/" in path)]:
        yield Finding(Kind.SCRATCH_FILES, scratch)
    for path in filter(manifests.names_dependencies, paths):
        old = manifests.dependencies_in(path, change.old_text(path))
        if new := manifests.dependencies_in(path, change.new_text(path)) - old:
            yield Finding(Kind.NEW_DEPENDENCIES, [path], names=sorted(new))
    if of_ci := list(filter(_CI.search, paths)):
        yield Finding(Kind.CI_CHANGED, of_ci)


def findings_in_place(patch: str, commands: list[str]) -> list[Finding]:
    """What a patch alone shows. Scratch files are not named, since they may be the user's own."""
    files = parse_patch(patch)
    judging = JudgingFiles(commands)
    files_by_kind = {
        Kind.SECRET: list(filter(adds_a_secret, files)),
        Kind.TESTS_CHANGED: [file for file in files if judging.include(file.path)],
        Kind.CI_CHANGED: [file for file in files if _CI.search(file.path)],
    }
    found = [Finding(kind, [file.path for file in some]) for kind, some in files_by_kind.items() if some]
    return [Finding(Kind.IN_PLACE), *found]


def adds_a_secret(file: FileDiff) -> bool:
    return _gains_a_secret(_lines_of(file, "removed"), _lines_of(file, "added"))


def is_code(path: str) -> bool:
    """Whether a file that is no test is more than documentation or the settings of CI."""
    return not _PROSE.search(path) and not _CI.search(path)


def _gains_a_secret(old: str, new: str) -> bool:
    return any(one not in old and not _PLACEHOLDER.search(one) for one in _SECRET.findall(new))


def _lines_of(file: FileDiff, kind: LineKind) -> str:
    return "\n".join(line.text for line in file.lines if line.kind == kind)
