"""Agents that use the protocol otherwise than the built-in ones do."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import pytest

from nightshift_desktop.agents.acp.session import AcpSession, Program
from nightshift_desktop.agents.interface import Launch, Stopped
from nightshift_desktop.preflight.agents import check_installed
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.tasks.outcomes import Outcome, ending_of_turn
from nightshift_desktop.tasks.step_log import StepLog, read_steps

AGENT = [sys.executable, str(Path(__file__).with_name("odd_agent.py"))]
LOGIN = {"error": {"code": -32000, "message": "Please sign in"}}
WRAPPED_LOGIN = {
    "error": {"code": -32603, "message": "Internal error", "data": {"details": "Authentication required"}}
}


class Permissive:
    def said(self, text):
        pass

    async def before_tool(self, call):
        return None

    def tool_reported(self, call):
        pass

    def after_tool(self, call_id, failed, output):
        pass


def converse(folder, answers, session_id=None):
    """How the attempt ends, and the methods that were asked for."""

    async def one_turn():
        steps = StepLog(folder / "steps", lambda write: write())
        launch = Launch(folder, folder, folder / "log", secrets.token_hex(4), {}, "", session_id, steps=steps)
        program = Program([*AGENT, json.dumps(answers)], dict(os.environ))
        session = AcpSession(lambda: program, launch, Permissive(), has_plugin=False)
        try:
            await session.open()
            end = await session.turn("go")
            return ending_of_turn(None, None, end.stop_reason, end.error)
        except Stopped as stopped:
            return stopped.ending
        finally:
            await session.close()

    return asyncio.run(one_turn()).outcome, (folder / "asked").read_text().split()


def able_to(**capabilities):
    return {"initialize": {"result": {"protocolVersion": 1, "agentCapabilities": capabilities}}}


@pytest.mark.parametrize(
    ("sessions", "tried"),
    [({"resume": None, "close": None}, []), (None, []), ({"resume": {}}, ["session/resume"])],
    ids=["null", "absent", "offered but not there"],
)
def test_an_agent_that_cannot_resume_loads_its_conversation(tmp_path, sessions, tried):
    answers = able_to(loadSession=True, sessionCapabilities=sessions) | {"session/load": {"result": None}}
    outcome, asked = converse(tmp_path, answers, session_id="only")
    assert outcome is Outcome.COMPLETED
    assert asked == ["initialize", *tried, "session/load", "session/prompt"]


def test_an_agent_that_can_do_neither_has_lost_its_conversation(tmp_path):
    assert converse(tmp_path, {}, session_id="only") == (Outcome.CONVERSATION_LOST, ["initialize"])


def test_an_agent_that_speaks_another_version_is_given_no_work(tmp_path):
    answers = {"initialize": {"result": {"protocolVersion": 2}}}
    assert converse(tmp_path, answers) == (Outcome.AGENT_CRASHED, ["initialize"])


@pytest.mark.parametrize("refusal", [LOGIN, WRAPPED_LOGIN], ids=["by code", "in words"])
@pytest.mark.parametrize("method", ["session/new", "session/load", "session/prompt"])
def test_an_agent_that_wants_a_login_is_not_taken_for_crashed(tmp_path, method, refusal):
    session_id = "only" if method == "session/load" else None
    answers = able_to(loadSession=True) | {method: refusal}
    assert converse(tmp_path, answers, session_id)[0] is Outcome.AGENT_NEEDS_LOGIN


def test_a_task_whose_agent_wants_a_login_is_blocked_with_the_remedy(config, app):
    config.set("agents.odd.command", [*AGENT, json.dumps({"session/new": LOGIN})])
    task = app.run("anything", agent="odd", ends="blocked")
    assert (task["reasonCode"], task["attempts"]) == ("agent_needs_login", 0)
    assert "Sign in" in task["reason"]


def test_any_agents_calls_and_plan_become_steps(tmp_path, caplog):
    call = {"sessionUpdate": "tool_call", "toolCallId": "1", "title": "Run", "kind": "execute"}
    ended = {"sessionUpdate": "tool_call_update", "toolCallId": "1", "status": "completed"}
    printed = [{"type": "content", "content": {"type": "text", "text": "\x1b[31mno rule\n"}}]
    updates = [
        {"sessionUpdate": "plan", "entries": [{"content": "Build", "status": "pending", "priority": "low"}]},
        {"sessionUpdate": "from_the_future"},
        call | {"rawInput": {"command": ["make", "a b"]}},
        ended | {"rawOutput": {"exit_code": 2}, "content": printed},
        call | {"toolCallId": "2", "kind": "edit", "status": "completed", "locations": [{"path": "a.py"}]},
    ]
    converse(tmp_path, {"session/prompt": {"updates": updates, "result": {"stopReason": "end_turn"}}})

    plan, command, edit = read_steps(tmp_path / "steps")
    assert plan["items"] == [{"text": "Build", "status": "pending"}]
    assert (command["text"], command["state"]) == ("make 'a b'", "failed")
    assert (command["exitCode"], command["output"]) == (2, "no rule")
    assert (edit["kind"], edit["text"], edit["state"]) == ("edit", "a.py", "ok")
    assert not caplog.records


def test_the_library_is_not_loaded_until_an_agent_starts():
    check = "import sys, nightshift_desktop.agents.catalog; sys.exit('acp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("version", "result", "detail"),
    [("1.19.5", "ok", "1.19.5"), ("1.2.0", "attention", "npm install"), ("1.20.0", "attention", "newer")],
)
def test_doctor_compares_an_agents_version_with_the_tested_one(home, version, result, detail):
    hello = {"initialize": {"result": {"protocolVersion": 1, "agentInfo": {"name": "x", "version": version}}}}
    settings = Settings(agents={"opencode": {"command": [*AGENT, json.dumps(hello)]}})
    [finding] = asyncio.run(check_installed("opencode", settings, home))
    assert finding.result == result
    assert detail in finding.detail


def test_doctor_says_why_an_agent_does_not_start(home):
    broken = {"command": [sys.executable, "-c", "exit('needs Node 22')"]}
    settings = Settings(queue={"agent": "claude"}, agents={"claude": broken})
    [finding] = asyncio.run(check_installed("claude", settings, home))
    assert finding.result == "error"
    assert "needs Node 22" in finding.detail
