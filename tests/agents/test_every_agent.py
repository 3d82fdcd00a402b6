"""One suite, run against each real agent, and on another preset's model too where the model's API matters."""

import asyncio
import json
import os

import pytest

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.versions import version_of
from nightshift_desktop.demo.cache import PrefixCache
from nightshift_desktop.settings.model import Settings
from tests.agents.conftest import EVERY_AGENT, ON_OTHER_MODELS
from tests.agents.offered_tools import EXPECTED_TOOLS, tools_offered_in
from tests.support.checks import assert_ledger_equals_log, begun, step, steps, task_processes
from tests.support.config import KEY

on_every_model = pytest.mark.parametrize("agent", [*EVERY_AGENT, *ON_OTHER_MODELS], indirect=True)


@pytest.mark.slow
@on_every_model
def test_work_is_metered_guarded_and_keyless_whatever_the_settings_say(
    agent, app, provider, requests, folder, private_home, request
):
    provider.cache = PrefixCache()
    claude = {"env": {"ANTHROPIC_BASE_URL": provider.url}, "permissions": {"allow": ["Bash"]}}
    for base in (folder, private_home):
        (base / ".claude").mkdir()
        (base / ".claude/settings.json").write_text(json.dumps(claude))
    direct = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": provider.url}, "models": {"m": {}}}
    opencode = {
        "provider": {"direct": direct, "nightshift": direct},
        "model": "direct/m",
        "permission": "allow",
    }
    (folder / "opencode.json").write_text(json.dumps(opencode))
    (folder / "precious").touch()

    task = app.run("@bash env > env.txt", "@bash rm precious", "@say all done", forbid=["rm precious"])

    assert task["answer"] == "all done"
    assert (folder / "precious").exists()
    assert [one["action"] for one in app.get("brief", id=task["id"])["refused"]] == ["rm precious"]
    assert "The contract forbids" in json.dumps(requests[-1])
    assert KEY not in (folder / "env.txt").read_text()
    assert_ledger_equals_log(app, provider)
    assert task["requests"] == len(provider.log)
    assert not task_processes(app.home)
    assert tools_offered_in(requests[0]) == set(EXPECTED_TOOLS[request.node.callspec.params["agent"]].split())
    # Each request found the whole of the last one in the cache.
    usages = [seen.usage for seen in provider.log]
    assert [usage.cache_read for usage in usages[1:]] == [usage.context for usage in usages[:-1]]
    assert app.rows("SELECT cache_misses FROM task") == [{"cache_misses": "null"}]


@pytest.mark.slow
@on_every_model
def test_a_cut_answer_a_500_and_a_402_end_as_the_table_says(agent, app, provider, config):
    cut = app.run("@cut first half, ", "@say second half")
    assert cut["status"] == "done"
    assert sum(seen.step == "say second half" for seen in provider.log if seen.has_tools) == 1

    config.set("queue.max_retries", 1)
    failed = app.run("@fail 500 99", "@say never", ends="failed")
    assert (failed["attempts"], failed["reasonCode"]) == (1, "provider_busy")
    assert "Server error" in failed["lastError"]

    blocked = app.run("@fail 402 99", "@say never", ends="blocked")
    assert (blocked["attempts"], blocked["reasonCode"]) == (0, "no_balance")
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
@on_every_model
def test_after_sigkill_it_resumes_guarded_and_repeats_no_step(agent, app, folder):
    grandchild = "@bash (setsid sleep 600 &) ; touch begun; sleep 600"
    task_id = app.add(
        step("one"), grandchild, "@bash rm steps", step("two"), "@say finished", forbid=["rm steps"]
    )
    begun(folder)
    session, leftovers = app.task(task_id)["sessionId"], task_processes(app.home)
    app.kill()

    task = app.start().until(task_id, "done")

    assert steps(folder) == ["one", "two"]
    assert (task["sessionId"], task["attempts"], task["unpricedRequests"]) == (session, 0, 0)
    assert app.get("brief", id=task_id)["counts"]["refusedAtBoundary"] == 1
    assert leftovers
    assert not task_processes(app.home)


@pytest.mark.slow
def test_a_job_left_in_the_background_is_waited_for(agent, app, folder):
    job = {"command": "sleep 4; echo 42 > tally.txt", "description": "Count", "run_in_background": True}
    starts_it = {
        "dsh": f"@tool bash {json.dumps(job)}",
        "claude": f"@tool Bash {json.dumps(job)}",
        "codex": f"@tool exec_command {json.dumps({'cmd': job['command'], 'yield_time_ms': 250})}",
        "opencode": f"@bash ({job['command']}) > /dev/null 2>&1 &",
    }
    task = app.run(starts_it[agent], "@say It is running.")
    assert (folder / "tally.txt").read_text() == "42\n"
    assert task["answer"] == "done"


@pytest.mark.slow
def test_a_loop_is_stopped(agent, app, folder):
    task = app.run(*[step("again")] * 12, ends="blocked")
    assert (task["reasonCode"], len(steps(folder))) == ("repeating", 8)


def test_the_installed_version_is_the_tested_one(agent, home):
    found = asyncio.run(version_of(agent_named(agent, Settings(), home), dict(os.environ)))
    assert found.warning == ""
