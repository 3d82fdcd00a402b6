"""None of the commands that a coding agent needs is refused, wherever in a repository its folder is."""

from pathlib import Path

import pygit2
import pytest

from nightshift_desktop.guard import action_of

FILES = """README.md package.json config.yml data.csv src/app.py src/app.js tests/test_app.py scripts/run.sh
    docs/guide.md migrations/0001.sql"""
TERMS = {"forbidden": [{"path": "secrets/**"}], "snapshot": {"exclude": ["*.bin"]}}


def commands_in(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("#")]


@pytest.fixture(params=["repository", "monorepo package", "linked worktree"])
def workplace(request, tmp_path):
    root = tmp_path.resolve() / "code"
    folder = root / "packages/app" if request.param == "monorepo package" else root
    for name in FILES.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("old\n")
    (root / ".gitignore").write_text("*.bin\n")
    repository = pygit2.init_repository(str(root))
    repository.index.add_all()
    repository.index.write()
    author = pygit2.Signature("Test", "test@example.invalid")
    repository.create_commit("HEAD", author, author, "Start", repository.index.write_tree(), [])
    if request.param == "linked worktree":
        folder = root.with_name("linked")
        repository.add_worktree("linked", str(folder))
    (folder / "model.bin").write_text("ignored, and in no snapshot")
    return folder


@pytest.mark.parametrize(
    ("tool", "listed"), [("bash", "ordinary_bash.txt"), ("pwsh", "ordinary_powershell.txt")]
)
def test_none_is_refused(judge, workplace, tool, listed):
    commands = commands_in(listed)
    assert len(set(commands)) >= 200
    actions = [action_of(tool, {"command": command}, workplace) for command in commands]
    verdicts = {action.text: judge(action, at=workplace, **TERMS) for action in actions}
    assert {line: verdict.reason for line, verdict in verdicts.items() if verdict.decision == "refuse"} == {}
