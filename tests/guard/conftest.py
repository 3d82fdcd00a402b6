"""A project with a precious neighbour. The tests ask for verdicts; no command is ever run."""

import pytest

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.guard import Action, Guard
from nightshift_desktop.snapshots.coverage import Coverage

FILES = """outside/precious.txt project/README.md project/notes.txt project/src/app.py project/src/old.pyc
    project/src/__pycache__/app.pyc project/migrations/0001.sql project/data/big.csv project/.env
    project/node_modules/left/index.js project/.git/HEAD project/.git/refs/heads/main project/app.db
    project/Cargo.toml project/target/debug/app project/dist/app.js project/web/package.json"""


@pytest.fixture
def folder(tmp_path):
    for name in FILES.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / "project/link").symlink_to(tmp_path / "outside", target_is_directory=True)
    (tmp_path / "project/file-link").symlink_to(tmp_path / "outside/precious.txt")
    return (tmp_path / "project").resolve()


@pytest.fixture
def judge(folder):
    """`judge(command or action, **terms of the contract)`"""

    def verdict(action, past_curfew=False, snapshots=True, at=folder, **terms):
        contract = Contract.model_validate(terms)
        coverage = Coverage(at, contract.snapshot.exclude) if snapshots else None
        action = Action.shell(action, at) if isinstance(action, str) else action
        return Guard(contract, coverage, at).judge(action, past_curfew)

    return verdict


@pytest.fixture
def misjudged(judge):
    """The commands, one to a line with ⏎ for a line break, that do not get the expected level."""

    def wrong(commands, *levels, **terms):
        lines = [line.strip().replace("⏎", "\n") for line in commands.strip().splitlines()]
        verdicts = {line: judge(line, **terms) for line in lines}
        return [
            f"{line!r}: {verdict.level}: {verdict.reason}"
            for line, verdict in verdicts.items()
            if verdict.level not in levels
            or "cannot parse this" in verdict.reason
            or "too large" in verdict.reason
        ]

    return wrong
