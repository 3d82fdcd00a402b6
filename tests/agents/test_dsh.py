import json
import shutil
import sys

import pytest

from nightshift_desktop.home import Home
from tests.support.app import App, cli_json
from tests.support.checks import WAIT_FOR_GO, assert_ledger_equals_log, go, step, steps
from tests.support.waiting import eventually

pytestmark = pytest.mark.real_dsh
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap")


def wrapped(tmp_path, edit):
    """The real dsh, started after `edit` has changed its overlay."""
    script = tmp_path / "wrapper.py"
    script.write_text(f"""import json, os, sys
from deepseek_harness_runtime import bundled_runtime_path
overlay = json.load(open(sys.argv[-1], encoding="utf-8"))
{edit}
json.dump(overlay, open(sys.argv[-1], "w"))
os.execv(bundled_runtime_path(), ["dsh", *sys.argv[1:]])
""")
    return [sys.executable, str(script)]


@linux_only
@pytest.mark.slow
def test_ordinary_coding_works_in_the_sandbox(app, folder, private_home):
    (private_home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    (folder / "lib").mkdir()
    (folder / "lib/package.json").write_text('{"name": "lib", "version": "1.0.0"}')
    (folder / "package.json").write_text('{"name": "app", "version": "1.0.0"}')
    npm = (
        "npm pack ./lib && npm install --offline --no-audit ./lib-1.0.0.tgz"
        if shutil.which("npm")
        else "true"
    )
    app.run(
        f"@bash {npm} && echo npm >> steps",
        "@bash mkdir -p ~/.cache/pip && touch ~/.cache/pip/x /tmp/kept && echo cache >> steps",
        "@bash test -e /tmp/kept && echo tmp >> steps",
        "@bash git init -q && git add -A && git commit -qm first && echo git >> steps",
        '@bash grep -q token "$NIGHTSHIFT_HOME/server.json" || echo hidden >> steps',
        "@say done",
    )
    assert steps(folder) == ["npm", "cache", "tmp", "git", "hidden"]


@pytest.mark.slow
def test_a_guard_that_did_not_load_stops_the_task(app, config, provider, tmp_path):
    broken = '[one for one in overlay if "insert" in one][0]["insert"][0]["name"] += ".missing"'
    config.set("agents.dsh.command", wrapped(tmp_path, broken))
    assert "guard did not load" in app.run(step("one"), ends="blocked")["reason"]
    assert provider.log == []


@pytest.mark.slow
def test_a_provider_that_speaks_only_openai(app, config, provider, folder):
    config.set(
        "providers.local",
        {"openai_url": provider.url + "/v1", "model": "qwen", "key_env": "DEEPSEEK_API_KEY"},
    )
    task = app.run(step("one"), "@say done", provider="local")
    assert steps(folder) == ["one"]
    assert {seen.path for seen in provider.log} == {"/v1/chat/completions"}
    assert (task["cost"], task["tokens"]["output"]) == (None, 4000)
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
def test_a_conversation_of_the_users_own_dsh_goes_through_the_gate(app, config, provider, folder, tmp_path):
    own_home = tmp_path / "own dsh"
    config.set("agents.dsh.home", str(own_home))
    first = app.run(step("one"), "@say first")
    app.control("keep", first["id"])
    config.set("queue.history_days", 0)
    around = [{"id": "llm-deepseek", "config": {"baseURL": provider.url, "apiKeyEnv": "DEEPSEEK_API_KEY"}}]
    (own_home / "profiles/acp").mkdir(parents=True, exist_ok=True)
    (own_home / "profiles/acp/cordis.patch.yml").write_text(json.dumps(around))
    (own_home / "settings.yaml").write_text(json.dumps({"llm-deepseek": around[0]["config"]}))
    eventually(lambda: app.request("task", id=first["id"])[0] == 404)
    config.set("queue.history_days", 30)

    [listed] = cli_json("sessions")
    assert (listed["sessionId"], listed["cwd"], listed["taskId"]) == (first["sessionId"], str(folder), None)
    task = cli_json("add", step("two"), "--session", first["sessionId"][:8])

    assert app.until(task["id"], "done")["sessionId"] == first["sessionId"]
    assert steps(folder) == ["one", "two"]
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
def test_a_conversation_open_elsewhere_waits_at_the_tail(
    stopped_app, home, config, folder, tmp_path, monkeypatch
):
    config.set("agents.dsh.home", str(tmp_path / "dsh"))
    owner = stopped_app.start()
    session = owner.until(owner.add(WAIT_FOR_GO), lambda task: (folder / "begun").exists())["sessionId"]
    other_home = Home(tmp_path / "second home")
    other_home.create()
    shutil.copy(home.config, other_home.config)
    monkeypatch.setenv("NIGHTSHIFT_HOME", str(other_home.root))
    other = App(other_home, folder).start()
    try:
        task_id = other.add(step("later"), target={"mode": "continue", "sessionId": session})
        assert other.until(task_id, lambda task: task["nextRetryAt"])["attempts"] == 0
        assert "another program" in other.task(task_id)["lastError"]
        go(folder)
        other.until(task_id, "done")
    finally:
        other.stop()
    assert steps(folder) == ["waited", "later"]


@linux_only
@pytest.mark.slow
def test_a_conversation_that_began_in_its_own_sandbox_runs_commands_in_ours(app, config, folder, tmp_path):
    stored_mode = 'os.environ["DSH_PERMISSION_MODE"] = "workspace-write"'
    config.set("agents.dsh.command", wrapped(tmp_path, stored_mode))
    app.run(step("one"))
    assert steps(folder) == ["one"]
