import json

import pytest

from tests.agents.conftest import needing
from tests.support.repositories import git

pytestmark = pytest.mark.parametrize("agent", [needing("claude")], indirect=True)


def tool(name, /, **arguments):
    return f"@tool {name} {json.dumps(arguments)}"


def test_a_monitors_command_is_judged_and_no_worktree_is_made(agent, app, requests, folder):
    (folder / "a.txt").touch()
    (folder / "nightshift.toml").write_text('[[forbidden]]\npath = "a.txt"\n')
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm", "Begin")

    task = app.run(
        tool("Monitor", command="rm a.txt", description="Watch", timeout_ms=5000, persistent=False),
        tool("EnterWorktree", name="second"),
        tool("Agent", description="Help", prompt="Look", isolation="worktree", run_in_background=False),
        "@say done",
    )

    assert [one["action"] for one in app.get("brief", id=task["id"])["refused"]] == ["rm a.txt"]
    assert task["changes"]["files"] == 0
    assert not (folder / ".claude/worktrees").exists()
    # Either would keep one task from using the cache of another.
    system_prompt = json.dumps(requests[0]["system"])
    assert "billing-header" not in system_prompt
    assert task["id"][:8] not in system_prompt
