"""Separates a change into its source and its tests, so that each can be run with the base's other half."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nightshift_desktop.contract.test_files import JudgingFiles
from nightshift_desktop.evidence import inline_tests, manifests
from nightshift_desktop.evidence.change import Change, Version

_CONFIGURATION = re.compile(
    r"""(^|/)(conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|setup\.cfg|noxfile\.py
    |\.coveragerc|\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|pyrightconfig\.json|tsconfig[\w.-]*\.json
    |\.(eslint|prettier|mocha|nyc|c8|tap)(rc|ignore)[\w.]*|\.npmrc|bunfig\.toml|biome\.jsonc?|deno\.jsonc?
    |(jest|vitest|vite|eslint|ava|playwright|cypress|karma)\.(conf|config|setup|workspace)\.\w+
    |\.cargo/config(\.toml)?|nextest\.toml|\.?clippy\.toml|\.golangci\.\w+|\.rspec|phpunit\.xml[\w.]*)$""",
    re.VERBOSE,
)
_TASK_RUNNERS = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
}
# These say both how to build and which tests to run, in a language that Nightshift does not read.
_BUILD_FILES = re.compile(
    r"(^|/)(pom\.xml|build\.(gradle(\.kts)?|sbt)|CMakeLists\.txt|meson\.build|\w+\.csproj)$"
)
# A file of settings that a check is pointed to, as in `pytest -c ci.ini`.
_NAMED_SETTINGS = re.compile(r"\s(?:-c|--config[\w-]*|--rcfile|--settings)[= ]([\w./-]+\.\w+)(?!\S)")
_RUNS_SCRIPTS = re.compile(r"\b(npm|pnpm|yarn|bun)\b")
_SCRIPT_DEPTH = 3


@dataclass
class Separation:
    """The paths of a change by their part in it. A file can be in both `source` and `tests`."""

    source: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    """Tests, the scripts that run them, and their configuration."""
    inseparable: list[str] = field(default_factory=list)
    """Source that may also decide which tests run, or what they expect."""
    new_tests: dict[str, Version] = field(default_factory=dict)
    """What turns the base into its source with the task's tests."""
    old_tests: dict[str, Version] = field(default_factory=dict)
    """What turns the task's commit into its source with the base's tests."""

    def add_test(self, path: str, old: Version, new: Version) -> None:
        self.tests.append(path)
        self.old_tests[path] = old
        self.new_tests[path] = new


def separate(change: Change, commands: Sequence[str], subfolder: str, base_output: str = "") -> Separation:
    """Sorts the changed files by their part in the checks.

    `commands` are the checks, which run in `subfolder`. `base_output` is how they failed on the base.
    """
    scripts = list(_with_scripts(change, commands, subfolder))
    judging = JudgingFiles(scripts)
    runner_files = {name for runner in _TASK_RUNNERS for name in _files_of_runner(runner, scripts)}
    runner_files |= {
        posixpath.basename(name) for script in scripts for name in _NAMED_SETTINGS.findall(script)
    }
    runs_doctests = _runs_doctests(change, scripts)
    separation = Separation()
    for path, file in change.files.items():
        is_test = judging.include(path) or judging.include(posixpath.relpath(path, subfolder or "."))
        is_runner = posixpath.basename(path) in runner_files or is_configuration(path)
        # Whatever its name, a file that the failure named and the task deleted may have been the test.
        was_failing = not file.new.exists and posixpath.basename(path) in base_output
        if manifests.names_dependencies(path) and not is_test:
            _add_manifest(separation, change, path)
        elif is_test or is_runner or was_failing:
            separation.add_test(path, file.old, file.new)
        elif inline_tests.may_hold_tests(path, runs_doctests):
            _add_source_with_tests(separation, change, path)
        else:
            separation.source.append(path)
            # A submodule is one entry, which holds its own tests too.
            if _BUILD_FILES.search(path) or file.new.is_submodule:
                separation.inseparable.append(path)
    return separation


def is_configuration(path: str) -> bool:
    """Whether a file tells a test runner or a linter what to look at."""
    return bool(_CONFIGURATION.search(path))


def _add_manifest(separation: Separation, change: Change, path: str) -> None:
    """Adds a manifest to the mixed commits.

    Both mixed commits have the task's dependencies, so that no run fails for lack of a package.
    """
    file = change.files[path]
    separation.source.append(path)
    separation.new_tests[path] = file.new
    if not (manifests.has_test_settings(path) and file.old.exists):
        return
    new = change.new_text(path)
    try:
        mixed = manifests.with_old_settings(path, change.old_text(path), new)
    except ValueError:
        separation.inseparable.append(path)
        return
    if mixed != new:
        separation.add_test(path, change.stored(mixed), file.new)


def _add_source_with_tests(separation: Separation, change: Change, path: str) -> None:
    file = change.files[path]
    old_source, old_tests = inline_tests.source_and_tests(path, change.old_text(path))
    new_source, new_tests = inline_tests.source_and_tests(path, change.new_text(path))
    is_edited = file.old.exists and file.new.exists
    if old_source.rstrip() != new_source.rstrip() or old_tests == new_tests:
        separation.source.append(path)
    if inline_tests.may_have_changed_tests(path, old_source, new_source) or (old_tests and not is_edited):
        separation.inseparable.append(path)
    elif is_edited and old_tests != new_tests:
        old = change.stored(new_source + old_tests)
        separation.add_test(path, old, change.stored(old_source + new_tests))


def _with_scripts(change: Change, commands: Sequence[str], subfolder: str) -> Iterator[str]:
    """The checks, and the commands in the base's scripts that they lead to."""
    read: set[str] = set()
    for _ in range(_SCRIPT_DEPTH):
        yield from commands
        names = [name for runner in _TASK_RUNNERS for name in _files_of_runner(runner, commands)]
        names += [path for path in JudgingFiles(commands).run if path.endswith((".sh", ".bash", ".ps1"))]
        if any(map(_RUNS_SCRIPTS.search, commands)):
            names.append("package.json")
        paths = {posixpath.normpath(posixpath.join(subfolder, name)) for name in names} - read
        read |= paths
        commands = [line for path in paths for line in _commands_in(path, change.old_text(path))]


def _commands_in(path: str, text: str) -> list[str]:
    if not path.endswith("package.json"):
        return [line.lstrip("\t @-") for line in text.splitlines()]
    try:
        scripts = json.loads(text)["scripts"].items()
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
    # "start" and "build" run the project's own source, which is no test.
    return [str(command) for name, command in scripts if re.search("test|check|lint|verify|spec|unit", name)]


def _files_of_runner(runner: str, commands: Sequence[str]) -> tuple[str, ...]:
    is_used = any(re.search(rf"(^|[\s;&|(]){runner}(\s|$)", command) for command in commands)
    return _TASK_RUNNERS[runner] if is_used else ()


def _runs_doctests(change: Change, commands: Sequence[str]) -> bool:
    if any("doctest" in command for command in commands):
        return True
    return (
        change.git.answer("grep", "--quiet", "doctest", change.base, "--", "*.py", "*.toml", "*.ini", "*.cfg")
        is not None
    )
