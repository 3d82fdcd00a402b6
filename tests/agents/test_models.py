"""What agents and clients are told about the model."""

import json
import sys
from pathlib import Path

import pytest

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.client_variables import through_gate
from nightshift_desktop.agents.interface import Launch
from nightshift_desktop.agents.models import context_window
from nightshift_desktop.agents.node_runtime import with_own_node
from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.settings.model import Settings
from tests.agents.conftest import TOOLS, needing
from tests.support.app import cli
from tests.support.checks import assert_ledger_equals_log

URLS = {"anthropic": "http://127.0.0.1:1/gate/own/anthropic"}
OTHER = {"anthropic_url": "https://other.invalid"}


def provider_with(**table):
    return Settings(providers={"own": table}).provider("own")


@pytest.mark.parametrize(
    ("table", "model", "tokens"),
    [
        ({"anthropic_url": "https://api.deepseek.com/anthropic"}, "claude-opus-4", 1_000_000),
        (OTHER, "deepseek/DeepSeek-V4-Pro", 1_000_000),
        (OTHER, "claude-sonnet-4-6[1m]", 1_000_000),
        (OTHER | {"context_window": 32_768}, "deepseek-flash", 32_768),
        (OTHER, "gpt-6.1-sol", 272_000),
        (OTHER, "unheard-of", None),
    ],
)
def test_the_size_of_a_models_context(table, model, tokens):
    assert context_window(provider_with(**table), model) == tokens


def test_claude_code_and_opencode_are_told_of_a_large_context(home, tmp_path):
    command = {"command": ["git"]}
    settings = Settings(agents={"claude": command, "opencode": command})
    launch = Launch(tmp_path, tmp_path, tmp_path, "mark", {}, "deepseek-flash", gate_urls=URLS)

    claude = agent_named("claude", settings, home).program(launch).environment
    opencode = agent_named("opencode", settings, home).program(launch).environment

    assert claude["CLAUDE_CODE_MAX_CONTEXT_TOKENS"] == "1000000"
    models = json.loads(opencode["OPENCODE_CONFIG_CONTENT"])["provider"]["nightshift"]["models"]
    assert models["deepseek-flash"]["limit"]["context"] == 1_000_000


@pytest.mark.parametrize(
    ("chosen", "model", "used"),
    [
        ("", "deepseek-flash", "deepseek-flash"),
        ("opus", "deepseek-flash", "deepseek-flash"),
        ("deepseek-v4-pro", "deepseek-flash", "deepseek-v4-pro"),
        ("claude-opus-4", "claude-sonnet-4", "claude-opus-4"),
    ],
)
def test_a_client_asks_for_the_providers_model_unless_the_user_chose_one_there(chosen, model, used):
    assert through_gate({"ANTHROPIC_MODEL": chosen}, URLS, "token", None, model)["ANTHROPIC_MODEL"] == used


def test_an_agent_from_npm_runs_on_the_node_beside_it(tmp_path):
    for name, text in {"agent": "#!/usr/bin/env node\n", "node": "", "node.exe": ""}.items():
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / name).chmod(0o755)
    node, *rest = with_own_node([str(tmp_path / "agent"), "--acp"])
    assert Path(node).parent == tmp_path
    assert rest == [str(tmp_path / "agent"), "--acp"]


@pytest.mark.parametrize("agent", [needing("claude")], indirect=True)
def test_exec_sends_claude_code_through_the_gate_whatever_its_settings_say(
    agent, app, provider, folder, private_home, monkeypatch
):
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    claude = next(TOOLS.glob("agents/node_modules/@anthropic-ai/claude-agent-sdk-*/claude*"))
    with ScriptedProvider() as elsewhere:
        own = {"ANTHROPIC_BASE_URL": elsewhere.url, "ANTHROPIC_AUTH_TOKEN": "x", "ANTHROPIC_MODEL": "opus"}
        (private_home / ".claude").mkdir()
        (private_home / ".claude/settings.json").write_text(json.dumps({"env": own, "model": "opus"}))
        printed = cli("exec", "--", claude, "-p", "@say hello", cwd=folder).stdout

    assert printed.strip() == "hello"
    assert elsewhere.log == []
    assert {seen.model for seen in provider.log} == {"deepseek-flash"}
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
def test_exec_warns_of_a_client_that_never_came_to_the_gate(app):
    asking = """import os, urllib.request as web
key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
web.urlopen(web.Request(os.environ["OPENAI_BASE_URL"] + "/models", headers=key))"""
    assert "bypassed the gate" in cli("exec", "--", sys.executable, "-c", "pass").stderr
    assert cli("exec", "--", sys.executable, "-c", asking).stderr == ""
