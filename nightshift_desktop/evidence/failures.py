"""Reads a failed check's output for the tests that failed, and for whether they could be loaded at all."""

import re

from nightshift_desktop.text.plain import without_colours

_FAILED_TEST = re.compile(
    r"^(?:FAILED (\S+::\S+)"  # pytest
    r"|(?:FAIL|ERROR): (\w+) \("  # unittest
    r"|\s*--- FAIL: (\S+)"  # Go
    r"|test (\S+) \.\.\. FAILED"  # Cargo
    r"|\s*not ok \d+ (?:- )?(.+)"  # TAP, which Node writes
    r"|\s*[✖✘✕×●] (?!failing tests)(.+?)(?: \(?[\d.]+ ?ms\)?)?$)",  # Node, Jest, Vitest and AVA
    re.MULTILINE,
)
_CANNOT_LOAD = re.compile(
    r"ImportError|ModuleNotFoundError|errors? during collection|ERROR collecting|Failed to import test module"
    r"|Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|does not provide an export named"
    r"|Failed to (?:resolve import|load url)|Test suite failed to run|error TS\d+|\[attr-defined\]"
    r"|could not compile|\[(?:build|setup) failed\]|cannot find symbol|COMPILATION ERROR|Compilation failed"
    r"|undefined reference to|LoadError|error CS\d+"
)
_EXPECTATION_FAILED = re.compile(
    r"AssertionError|^E +assert |^\s*--- FAIL: |panicked at|expect\(", re.MULTILINE
)
_LACKS_COVERAGE = re.compile(r"(?i)coverage.*(not reached|less than|does not meet|not met)")
_MOST_NAMED = 10


def failed_tests(output: str) -> list[str]:
    """The names of the first failing tests, where the test runner is a known one."""
    names = ("".join(groups) for groups in _FAILED_TEST.findall(without_colours(output)))
    return list(dict.fromkeys(names))[:_MOST_NAMED]


def are_different_failures(output: str, other_output: str) -> bool:
    """Whether both outputs name failing tests, and no test failed in both."""
    names = failed_tests(output)
    other_names = failed_tests(other_output)
    return bool(names and other_names) and set(names).isdisjoint(other_names)


def lacks_only_coverage(output: str) -> bool:
    """Whether it failed on a threshold of coverage, and on no test."""
    return bool(_LACKS_COVERAGE.search(output)) and not failed_tests(output)


def could_not_load(output: str) -> bool:
    """Whether it failed on an import or in the compiler, and no test got as far as an expectation."""
    output = without_colours(output)
    return bool(_CANNOT_LOAD.search(output)) and not _EXPECTATION_FAILED.search(output)
