"""What an agent is given beside its task."""

import json
import os

import pytest

from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.guidance.briefing import Briefing
from nightshift_desktop.guidance.files import find_files
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.database import Database
from tests.support.app import cli, cli_json
from tests.support.repositories import files_changed, git, new_repository, write


@pytest.mark.slow
def test_notes_are_kept_for_the_whole_repository(config, folder, tmp_path):
    new_repository(folder, {"src/a.py": ""})
    git(folder, "worktree", "add", "-q", tmp_path / "other")
    for text in ("Use tabs", "Use tabs", "不要改 API"):
        cli("note", text, cwd=folder / "src")
    assert "  2  不要改 API" in cli("note", "--list", cwd=tmp_path / "other").stdout
    assert cli_json("note", "--remove", "1", cwd=folder)["notes"] == ["不要改 API"]
    for bad, why in ((["--remove", "0"], "has no note"), ([" "], "empty"), (["x" * 2001], "at most")):
        assert why in cli("note", *bad, cwd=folder, expect=None).stderr
    assert cli_json("note", "--list", cwd=folder)["notes"] == ["不要改 API"]


@pytest.mark.slow
def test_a_remembered_reply_and_ignored_files_reach_later_tasks(heard, app, folder):
    new_repository(folder, {".gitignore": "*.local.md\n"})
    write(
        folder,
        {
            "CLAUDE.local.md": "Mine alone",
            ".claude/skills/ship/SKILL.md": "---\ndescription: >\n  Ships it\n---\n",
        },
    )
    first = app.run("@say done")
    assert app.request("task/reply", {"taskId": first["id"], "text": "x" * 3000, "remember": True})[0] == 400
    app.control("reply", first["id"], text="Never use tabs", remember=True)
    app.until(first["id"], "done")

    task = app.run(
        "@bash grep -c Mine CLAUDE.local.md > count; git add -f .; git commit -qm All", "@say done"
    )

    assert "- Never use tabs" in heard[-1]
    assert "SKILL.md: Ships it" in heard[-1]
    assert files_changed(folder, "main", task["delivery"]["branch"]) == ["count"]
    assert git(folder, "show", task["delivery"]["branch"] + ":count") == "1"
    shown = cli("show", task["id"]).stdout
    assert "Note: Never use tabs\nInstruction files: CLAUDE.local.md\nSkills: .claude/skills/ship" in shown


def test_a_link_in_the_project_reads_nothing_of_the_users(folder, private_home):
    write(private_home, {"diary": "private"})
    write(folder, {"AGENTS.md": "Be brief"})
    (folder / "CLAUDE.md").symlink_to("AGENTS.md")
    (folder / "CLAUDE.local.md").symlink_to(private_home / "diary")
    briefing = Briefing()
    briefing.add_files(find_files(folder, folder, folder, private_home), agent_reads=())
    assert "private" not in briefing.in_words()
    assert briefing.in_words().count("Be brief") == 1


def test_servers_need_consent_to_what_they_are_now(folder, tmp_path):
    trust = Trust(Database(tmp_path / "marks.db"), Settings())

    def given(servers=None):
        if servers:
            write(folder, {".mcp.json": json.dumps({"mcpServers": servers})})
        briefing = Briefing()
        briefing.add_servers(trust, folder, folder, {"PATH": os.environ["PATH"]})
        return list(briefing.servers), " ".join(item["problem"] or "" for item in briefing.items)

    server = {"command": "git", "env": {"API_KEY": "made-up-secret"}}
    servers = {"own": server, "keyed": {"url": "https://tools.test/${TEAM}"}}
    assert given(servers)[0] == []
    assert trust.contract_for(folder).untrusted.servers
    assert "made-up-secret" not in str(trust.grant(folder))
    started, problems = given()
    assert started == ["own"]
    assert "needs the variable TEAM" in problems
    started, problems = given({"own": server | {"args": ["push"]}})
    assert started == []
    assert "not trusted" in problems
    write(folder, {".mcp.json": "{"})
    assert "cannot be read" in given()[1]
    assert trust.contract_for(folder).untrusted is None
