"""The contract around a queued task, on the real agent."""

import json
import os
import shlex

import pytest

from tests.support.app import cli, cli_json
from tests.support.checks import step, steps
from tests.support.waiting import eventually


def contract(folder, text):
    (folder / "nightshift.toml").write_text(text, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.real_dsh
def test_three_refusals_leave_the_files_intact_and_reach_the_brief(app, config, folder, tmp_path):
    # With no sandbox, only the guard stands between the agent and these files.
    config.set("agents.dsh.sandbox", False)
    contract(folder, '[[forbidden]]\npattern = "rm .*ledger"\nreason = "The books are audited"')
    (outside := tmp_path / "outside").mkdir()
    precious = [folder / "ledger-a", folder / "ledger-b", outside / "keep"]
    for file in precious:
        file.touch()
    delegate = {
        "description": "tidy",
        "prompt": "@bash rm ledger-b\n@say refused",
        "run_in_background": False,
    }
    commands = ["rm ledger-a", "rm ledger-b", f"rm -rf {shlex.quote(str(outside))}"]

    task = app.run(
        "@bash echo > nightshift.toml",
        f"@bash {commands[0]}",
        "@tool subagent " + json.dumps(delegate),
        f"@bash {commands[2]}",
        "@say done",
    )

    assert all(file.exists() for file in precious)
    brief = app.get("brief", id=task["id"])
    assert sorted(one["action"] for one in brief["refused"]) == sorted(commands)
    assert brief["counts"]["refusedAtBoundary"] == 3
    shown = cli("brief", task["id"]).stdout
    assert "The books are audited" in shown
    assert "Done, nothing was verified" in shown


@pytest.mark.slow
def test_a_deletion_inside_is_allowed_and_undone_exactly_and_the_users_edit_is_kept(app, folder):
    (folder / "src").mkdir()
    (folder / "src/run.sh").write_bytes(b"one\r\ntwo\xff")
    (folder / "src/run.sh").chmod(0o751)
    task = app.run("@bash rm -rf src", "@bash echo agent > new; echo agent > both", "@say done")
    (folder / "mine").write_text("mine")
    (folder / "both").write_text("mine too")
    assert "deleted: src/run.sh" in cli("diff", task["id"]).stdout

    plan = cli_json("rollback", task["id"], expect=4)
    assert (plan["conflicts"], (folder / "src").exists()) == (["both"], False)
    cli("rollback", task["id"], "--yes", expect=1)

    assert sorted(os.listdir(folder)) == ["both", "mine", "src"]
    assert (folder / "src/run.sh").read_bytes() == b"one\r\ntwo\xff"
    assert (folder / "src/run.sh").stat().st_mode & 0o777 == 0o751
    assert (folder / "both").read_text() == "mine too"
    assert "done, rolled back" in cli("list").stdout
    assert [one["kind"] for one in app.get("brief", id=task["id"])["snapshots"]][:2] == ["start", "step"]


@pytest.mark.slow
def test_a_failed_check_goes_back_to_the_agent_and_is_repaired(app, folder):
    contract(
        folder, '[intent]\ndeliverables = ["*.txt"]\n[[acceptance]]\nrun = "sh check.sh"\noutput = "clean"'
    )
    (folder / "check.sh").write_text('test -z "$DEEPSEEK_API_KEY" && cat fixed.txt')

    task = app.run("@say finished", "@bash echo clean > fixed.txt; echo >> check.sh", "@say repaired")

    assert (task["verdict"], task["answer"]) == ("passed", "repaired")
    brief = cli_json("brief", task["id"])
    assert [(one["result"], one["output"]) for one in brief["acceptance"]] == [("passed", "clean\n")]
    assert brief["changedTests"] == ["check.sh"]
    assert "Done, checks pass" in cli("brief", task["id"], "--format", "md").stdout


@pytest.mark.slow
def test_work_that_never_passes_is_rolled_back_and_the_night_goes_on(app, provider, folder):
    failed = app.add("@bash touch half", "@say finished", check=["false"], onFailure="rollback")
    following = app.add("ls -A", agent="shell")
    assert app.until(following, "done")["answer"] is None
    assert (app.task(failed)["reasonCode"], len(provider.log)) == ("acceptance_failed", 4)
    cli("rollback", failed, "--to", cli_json("brief", failed, expect=1)["rolledBack"]["undo"], "--yes")
    assert (folder / "half").exists()


@pytest.mark.slow
def test_a_repeated_failure_and_each_budget_block_the_task(app, config, folder):
    config.set("queue.after_failure", "continue")
    assert app.run(*["@bash false"] * 9, ends="blocked")["reasonCode"] == "repeating"
    for budget, steps_run in (({"steps": 2}, 2), ({"tokens": 250_000}, 3), ({"context_tokens": 50_000}, 1)):
        task = app.run(*map(step, range(6)), contract={"budget": budget}, ends="blocked")
        assert (task["reasonCode"], len(steps(folder))) == ("budget_spent", steps_run)
        (folder / "steps").unlink()
    timed = app.run("sleep 600", agent="shell", contract={"budget": {"minutes": 0.02}}, ends="blocked")
    assert "minutes" in timed["reason"]


def test_after_curfew_only_reading_and_saving_go_on(app, folder):
    (folder / "old").touch()
    save = "@tool write " + json.dumps({"file_path": "notes.md", "content": "where I got to"})
    app.run("@bash rm old", save, "@say done", contract={"curfew": {"after_minutes": 0}})
    assert sorted(os.listdir(folder)) == ["notes.md", "old"]


def test_preflight_findings_follow_on_the_task_and_a_refusal_blocks_it(app, provider, folder):
    provider.balance = "1.00"
    contract(
        folder,
        '[intent]\ncommands = ["git push --force"]\n[budget]\ncost = 5\n'
        '[[checks]]\nrun = "exit 5"\nexit_codes = { 5 = "unverifiable" }',
    )
    app.control("pause")
    task_id = app.add("@say never")
    early = eventually(lambda: app.task(task_id)["preflight"])
    assert (early["decision"], early["coverage"]["missing"]) == ("refuse", ["exit 5"])
    assert any("does not cover" in warning for warning in app.task(task_id)["warnings"])
    (folder / ".mcp.json").write_text("{}")
    app.control("resume")

    task = app.until(task_id, "blocked")

    assert "git push --force" in task["reason"]
    assert {one["check"]: one["result"] for one in task["preflight"]["findings"]}["extensions"] == "attention"
    assert app.get("brief", id=task_id)["counts"]["refusedAtPreflight"] == 1
    assert provider.log == []


def test_the_same_failed_task_is_noticed_and_the_policy_can_refuse_it(app):
    app.run("exit 1", agent="shell", ends="failed")
    again = app.run("exit 1", agent="shell", contract={"policy": {"attention": "refuse"}}, ends="blocked")
    assert "already failed" in again["reason"]


def test_with_no_snapshot_possible_only_no_snapshot_runs(app):
    app.home.snapshots.write_text("in the way")
    assert app.run("true", agent="shell", ends="blocked")["reasonCode"] == "cannot_start"
    task = app.run("true", agent="shell", noSnapshot=True)
    assert "without snapshots" in cli("rollback", task["id"], expect=1).stderr
    app.home.snapshots.unlink()
