"""Which files take part in judging the work: those named like tests, and those that a check runs."""

import posixpath
import re
from collections.abc import Iterable, Iterator

_NAMED_LIKE_A_TEST = re.compile(
    r"""(^|/)(tests?|specs?|__tests__|__snapshots__|__mocks__|__fixtures__|testdata|e2e|cypress)/
    |(^|/)(test[_-][^/]*|tests?\.\w+|conftest\.py|pytest\.ini|tox\.ini|noxfile\.py|phpunit\.xml|\.mocharc\.\w+)$
    |(^|/)(jest|vitest|playwright|cypress|karma)\.conf(ig)?\.\w+$
    |[._-](tests?|spec|test-d|cy)\.\w+$|\.(snap|golden)$
    |[a-z]Tests?\.(java|kt|cs|php|swift)$""",
    re.VERBOSE,
)
# A test runner judges by every file that it is given, and an interpreter by the first.
_TEST_RUNNER = re.compile(
    r"(?i)py\.?test|unittest|doctest|nose2|behave|jest|vitest|mocha|ava|tap|bats|prove|rspec|phpunit"
    r"|invoke-pester|--test|test"
)
_INTERPRETER = re.compile(
    r"(?i)(ba|z|da)?sh|py|python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|lua|rscript|pwsh|powershell|source"
)
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|([;&|()\n]|[^\s;&|()"']+)""")


class JudgingFiles:
    """The files that judge a task with these checks."""

    def __init__(self, checks: Iterable[str]) -> None:
        self.run = {path for check in checks for path in _run_by(check)}

    def include(self, path: str) -> bool:
        module = path.removesuffix(".py").replace("/", ".")
        is_imported = path.endswith(".py") and any(f"{name}.".startswith(f"{module}.") for name in self.run)
        return is_imported or path in self.run or bool(_NAMED_LIKE_A_TEST.search(path))


def _run_by(check: str) -> Iterator[str]:
    directory = ""
    for words in _commands_in(check):
        if words[0] == "cd":
            directory = posixpath.join(directory, *words[1:2])
        elif "-c" in words[:-1] and words[0].endswith("sh"):
            yield from (posixpath.join(directory, path) for path in _run_by(words[words.index("-c") + 1]))
        else:
            for word in _files_run(words):
                # `checks.py::test_one` and `checks.rb:12` pick a test within the file.
                file = word.replace("\\", "/").partition(":")[0]
                yield posixpath.normpath(posixpath.join(directory, file))


def _commands_in(check: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for double, single, bare in _WORD.findall(check):
        if bare and bare in ";&|()\n":
            commands.append([])
        elif commands[-1] or not re.match(r"\w+=", bare):
            commands[-1].append(double or single or bare)
    return [words for words in commands if words]


def _files_run(words: list[str]) -> list[str]:
    files = [words[0], *(word for word in words if word.startswith("./") and word.endswith(".sh"))]
    for position, word in enumerate(words):
        program = re.split(r"[/\\]", word)[-1].removesuffix(".exe")
        operands = [one for one in words[position + 1 :] if not one.startswith("-")]
        # At the start, `test` is the shell's own, as in `test -f report.md`.
        if _TEST_RUNNER.fullmatch(program) and (position or program != "test"):
            files += operands
        elif _INTERPRETER.fullmatch(program):
            files += [one for one in operands if one != "run"][:1]
    return files
