"""Instruction files, skills and MCP servers, for each real agent."""

# ruff: noqa: F811
import json
import re
import sys
from pathlib import Path

import pytest

from tests.agents.conftest import agent, needing  # noqa: F401
from tests.support.repositories import files_changed, new_repository, write

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap"),
    pytest.mark.parametrize(
        "agent", [needing(name) for name in ("dsh", "claude", "opencode", "codex")], indirect=True
    ),
]

LOOK = {"dsh": "mcp__own__look", "claude": "mcp__own__look", "opencode": "own_look"}


def marked(paths, owner):
    files = {}
    for number, path in enumerate(paths):
        mark = f"mark-{owner}-{number}-end"
        front_matter = f"---\nname: {Path(path).parent.name}\ndescription: {mark}\n---\nSteps\n"
        files[path] = front_matter if path.endswith("SKILL.md") else mark
    return files


def test_each_file_is_heard_once_and_a_server_runs_only_with_trust(
    agent,
    heard,
    stopped_app,
    folder,
    private_home,
):
    skills = [".claude/skills/{}-a/SKILL.md", ".agents/skills/{}-b/SKILL.md", ".dsh/skills/{}-c/SKILL.md"]
    own = [".claude/CLAUDE.md", ".codex/AGENTS.md", ".dsh/AGENTS.md", ".agents/AGENTS.md"]
    in_home = marked([*own, *(one.format("home") for one in skills)], "home")
    in_project = marked(
        ["AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", *(one.format("own") for one in skills)], "own"
    )
    server = {
        "command": "python3",
        "args": ["server.py", str(private_home / "diary")],
        "env": {"GREETING": "${UNSET:-hi}"},
    }
    servers = {"own": server, "broken": {"command": "false"}}
    script = Path(__file__).with_name("mcp_server.py").read_text()
    new_repository(
        folder,
        {
            ".gitignore": "*.local.md\n.claude\n",
            "server.py": script,
            ".mcp.json": json.dumps({"mcpServers": servers}),
        },
    )
    write(folder, in_project)
    write(private_home, in_home | {"diary": "private"})
    app = stopped_app.start()

    task = app.run("@bash cat ~/.dsh/skills/home-c/SKILL.md > seen; git add -f .claude *.md", "@say done")

    counts = {
        path: heard[0].count(re.search(r"mark-\S+", text)[0])
        for path, text in (in_project | {f"~/{k}": v for k, v in in_home.items()}).items()
    }
    assert {path: count for path, count in counts.items() if count != 1} == {}
    assert files_changed(folder, "main", task["delivery"]["branch"]) == ["seen"]
    assert task["changes"]["added"] == 5
    assert "Looks around" not in heard[-1]

    app.post("trust", cwd=str(folder))
    task = app.run(*([f"@tool {LOOK[agent]} {{}}"] if agent in LOOK else []), "@say done")

    assert {"kind": "server", "name": "own", "problem": None} in task["guidance"]
    assert ("greeting=hi diary=False proxy=True" if agent in LOOK else "Looks around") in heard[-1], (
        re.findall("greeting=.{30}", heard[-1])
    )
