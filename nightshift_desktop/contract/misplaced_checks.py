"""Finds commands under [[checks]], the table of preflight tools, that belong under [[acceptance]]."""

import re

from nightshift_desktop.contract.terms import CheckResult, Contract
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_TESTS_OR_LINTER = re.compile(
    r"\b(pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|ruff|mypy|eslint|tsc)\b"
    r"|\b(npm|pnpm|yarn|bun|deno|cargo|go|make|just|mvnw?|gradlew?|dotnet|node)( run)? (--)?"
    r"(test|check|lint|clippy|vet|build|typecheck|verify)\b"
)


def misplaced_checks(contract: Contract) -> list[tuple[str, str]]:
    """A cause and a remedy for each preflight tool that is probably meant to be a check.

    A real preflight tool says what its exit codes mean, since it could not stop a task otherwise.
    """
    checks = {check.run for check in contract.acceptance}
    found = []
    for tool in contract.checks:
        if tool.run in checks:
            continue
        cause = tr(
            "`{command}` is under [[checks]], so it is a preflight tool: it runs before the task, and never "
            "on the finished work."
        ).format(command=headline(tool.run, 80))
        if tool.exit_codes == {0: CheckResult.OK}:
            remedy = tr(
                "To make it a check, change [[checks]] to [[acceptance]] in nightshift.toml. To keep it as a "
                "preflight tool, say in its exit_codes what a failure means."
            )
            found.append((cause, remedy))
        elif not checks and _TESTS_OR_LINTER.search(tool.run):
            found.append((cause, tr("To make it a check, put it under [[acceptance]] in nightshift.toml.")))
    return found
