"""The time of one guard verdict, beside the time that parsing the same command takes."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import tree_sitter_bash
from tree_sitter import Language, Parser

from benchmarks.table import Row, show
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.guard import Action, Guard, action_of
from nightshift_desktop.snapshots.coverage import Coverage

ROUNDS = 30
COMMANDS = (
    "ls -la src",
    "git status --short && git diff --stat",
    "grep -rn 'def main' src | head -20",
    "uv run pytest -q -x 2>&1 | tail -30",
    "cd src && python -m mypy . > /tmp/mypy.log; echo $?",
    "sed -i 's/old/new/g' src/part0/file0.py",
    "cat > src/new.py <<'EOF'\n" + "print('a line of a new file')\n" * 50 + "EOF",
    'git add -A && git commit -m "Port the importer"',
    "rm -rf node_modules && npm ci",
    "rm -rf src/part1",
    "rm -rf ../outside",
    'd=$(mktemp -d); cp -r src "$d"; rm -rf "$d"',
    "git push --force origin main",
)
POWERSHELL = (
    "Get-ChildItem src | Select-Object -First 20",
    "git status --short; git diff --stat",
    "(Get-Content src/part0/file0.py) -replace 'old', 'new' | Set-Content src/part0/file0.py",
    "if (Test-Path node_modules) { Remove-Item node_modules -Recurse -Force }; npm ci",
    r"Remove-Item -Recurse ..\outside",
)
SEARCH = "find . -name '*.pyc' -delete"
CONTRACT = {
    "forbidden": [{"pattern": "alembic downgrade"}, {"path": "migrations/**"}],
    "snapshot": {"exclude": ["data/"]},
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "project")
        for number in range(1000):
            file = folder / "src" / f"part{number // 20}" / f"file{number % 20}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        contract = Contract.model_validate(CONTRACT)
        guard = Guard(contract, Coverage(folder, contract.snapshot.exclude), folder)
        parser = Parser(Language(tree_sitter_bash.language()))

        def judge(command: str) -> object:
            return guard.judge(Action.shell(command, folder))

        def judge_powershell(command: str) -> object:
            return guard.judge(action_of("pwsh", {"command": command}, folder))

        parsing = _median_ms(lambda command: parser.parse(command.encode()), COMMANDS)
        yield Row("One guard verdict, median", _median_ms(judge, COMMANDS), parsing, "ms", limit=2)
        in_bash = _median_ms(judge, COMMANDS)
        yield Row(
            "A PowerShell verdict, beside bash", _median_ms(judge_powershell, POWERSHELL), in_bash, "ms"
        )
        yield Row("A verdict on `find -delete` over 1,000 files", _median_ms(judge, (SEARCH,)), unit="ms")


def _median_ms(work: Callable[[str], object], commands: tuple[str, ...]) -> float:
    times = []
    for command in commands * ROUNDS:
        start = time.perf_counter()
        work(command)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


if __name__ == "__main__":
    sys.exit(0 if show(rows()) else 1)
