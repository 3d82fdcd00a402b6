"""Every server here is the scripted provider. A preset at its real address is written, and never asked."""

import asyncio
import subprocess
import sys
import tomllib

import pytest

from nightshift_desktop.cli.doctor_live import PROMPT
from nightshift_desktop.demo.provider import ErrorReply, ScriptedProvider
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.providers import account
from nightshift_desktop.providers.presets import NewProvider, preset_named, presets
from nightshift_desktop.providers.rates import Rates
from tests.support.app import cli, cli_json, http
from tests.support.config import KEY
from tests.support.engine import Bench
from tests.support.waiting import eventually

HOSTED = [preset for preset in presets() if preset.key_env]


def add(bench, *new, **more):
    return asyncio.run(bench.service.providers.add(NewProvider(*new, **more)))


def test_the_command_adds_a_preset_and_keeps_the_users_comments(home):
    home.create()
    home.config.write_text('# Mine\ncurrency = "USD"\n')
    said = cli("provider", "add", " OpenAI", "--flex", "--default").stdout
    assert "nightshift key set openai" in said
    assert home.config.read_text().startswith("# Mine\n")
    assert tomllib.loads(home.config.read_text())["providers"]["openai"] == {
        "openai_url": "https://api.openai.com/v1",
        "model": preset_named("openai").model,
        "key_env": "OPENAI_API_KEY",
        "flex": True,
    }
    listed = cli_json("provider", "list")
    assert [one["name"] for one in listed if one["added"]] == ["openai", "deepseek"]
    assert {one["name"] for one in listed} == {preset.name for preset in presets()}
    assert [one["peak"] for one in listed if one["name"] == "ollama"] == [["12:00-18:00"]]


@pytest.mark.parametrize("preset", HOSTED, ids=lambda preset: preset.name)
def test_each_presets_model_has_a_price_or_an_estimate(home, preset):
    bench = Bench(home)
    add(bench, preset.name)
    provider = bench.service.settings.provider(preset.name)
    assert all(Rates(provider, currency).can_count(provider.model) for currency in ("CNY", "USD"))


def test_each_preset_is_metered_on_each_of_its_wires(app, provider):
    sent = []
    for preset in HOSTED:
        name = f"my-{preset.name}"
        added = app.post("provider/add", preset=preset.name, name=name, url=provider.url)
        for wire, path in {"openai": "/chat/completions", "anthropic": "/v1/messages"}.items():
            if wire in added["urls"]:
                body = {"model": added["model"], "messages": [{"role": "user", "content": "Hi"}]}
                body |= {"max_tokens": 100} if wire == "anthropic" else {}
                assert http(f"{app.url}/gate/{name}/{wire}{path}", body, {"x-api-key": KEY})[0] == 200
                sent.append(preset.urls()[wire].removeprefix(preset.server) + path)
    assert [seen.path for seen in provider.log] == sent
    eventually(lambda: [row["output"] for row in app.ledger()] == [2000] * len(sent))


@pytest.mark.parametrize("preset", presets(), ids=lambda preset: preset.name)
def test_a_server_may_be_typed_as_the_url_of_any_request(preset):
    requests = {"openai": ["/chat/completions", "/responses"], "anthropic": ["/v1/messages"]}
    for wire, base in preset.urls().items():
        assert all(preset.urls(base + path) == preset.urls() for path in requests[wire])


@pytest.mark.parametrize("typed", ["{url}", " {url}/ ", "{url}/v1", "{bare}", "{url}/v1/chat/completions"])
def test_a_local_server_is_asked_for_its_model(home, typed):
    with ScriptedProvider() as server:
        url = typed.format(url=server.url, bare=server.url.removeprefix("http://"))
        added = add(Bench(home), "local", url=url)
    assert added["urls"] == {"openai": f"{server.url}/v1", "anthropic": server.url}
    assert (added["model"], added["tariff"], added["keyEnv"]) == ("deepseek-flash", "free", "")


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ({"preset": "opnai"}, 'Did you mean "openai"'),
        ({"preset": "openai", "name": "deepseek"}, "already another provider"),
        ({"preset": "deepseek", "url": "http://127.0.0.1:1"}, "already another provider"),
        ({"preset": "openai", "name": "two words"}, "two words"),
        ({"preset": "openai", "url": "ftp://127.0.0.1"}, "not a base URL"),
        ({"preset": "openai", "tariff": "cheap"}, "The tariffs are"),
        ({"preset": "anthropic", "flex": True}, "no flex tier"),
    ],
)
def test_a_bad_choice_is_explained_and_writes_nothing(home, new, words):
    with pytest.raises(BadInput, match=words):
        add(Bench(home), **new)
    assert not home.config.exists()


def test_a_local_server_that_is_off_is_not_added(home):
    with ScriptedProvider() as server:
        server.unplug()
        with pytest.raises(NightshiftError, match="cannot be reached"):
            add(Bench(home), "local", url=server.url)
    assert not home.config.exists()


def test_adding_again_changes_only_what_is_named(home):
    bench = Bench(home)
    add(bench, "openai", model="gpt-4o")
    again = add(bench, "openai", default=True)
    assert (again["model"], again["default"]) == ("gpt-4o", True)


def test_a_list_of_models_that_anyone_may_read_proves_no_key(home, monkeypatch):
    monkeypatch.setitem(account._KEY_PATHS, "127.0.0.1", None)
    bench = Bench(home)
    with ScriptedProvider() as server:
        monkeypatch.setattr(server, "balance", "not given")
        add(bench, "ollama", url=server.url)
        found = asyncio.run(account.look_up_account(bench.service.settings.provider("ollama"), "any-key"))
    assert (found.key_tested, found.models) == (False, ("deepseek-flash",))


@pytest.mark.slow
def test_the_price_list_is_not_loaded_for_a_model_that_a_tariff_prices():
    script = """
import sys
from nightshift_desktop.api import server
from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.settings.model import Settings
assert Rates(Settings().provider(), "CNY").has_estimate("deepseek-flash")
assert "genai_prices" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_doctor_live_says_the_cost_and_sends_nothing_unasked(config, provider):
    result = cli("doctor", "--live", expect=1)
    assert "30,000 tokens, which cost ¥0.0320 now" in result.stdout
    assert "--yes" in result.stderr
    assert provider.log == []


@pytest.mark.slow
def test_doctor_live_runs_one_task_at_peak_and_none_of_the_users(home, config, folder):
    cli("add", "Wait for the night", cwd=folder)
    config.peak()
    with ScriptedProvider(KEY, stand_ins={PROMPT: "@bash echo ok > live.txt\n@say OK"}) as provider:
        config.set("providers.deepseek", {"anthropic_url": provider.url, "tariff": "test"})
        result = cli_json("doctor", "--live", "--yes")
    found = {finding["check"]: finding for finding in result["findings"]}
    assert [found[part]["result"] for part in ("agent", "gate", "guard", "ledger")] == ["ok"] * 4
    assert f"{2000 * len(provider.log):,} output" in found["ledger"]["detail"]
    assert [task["status"] for task in cli_json("status")["queue"]] == ["queued"]


@pytest.mark.slow
def test_doctor_live_shows_a_failure_without_a_secret(config, provider, private_home):
    token = "a-token-in-the-relays-path"
    config.set("providers.deepseek.anthropic_url", f"{provider.url}/{token}")
    echoed = f"Bad key {KEY} (sk-scr*****5b2d) at /{token} for {private_home.as_posix()}"
    provider.error_reply = ErrorReply(401, f'{{"error": {{"message": "{echoed}"}}}}')
    result = cli("doctor", "--live", "--yes", expect=1)
    assert "Bad key [key]" in result.stdout
    for secret in (KEY, "5b2d", token, str(private_home)):
        assert secret not in result.stdout + result.stderr


def test_doctor_live_does_not_wait_for_a_provider_that_is_down(config, provider):
    provider.unplug()
    result = cli_json("doctor", "--live", "--yes", expect=1)
    [agent] = [finding for finding in result["findings"] if finding["check"] == "agent"]
    assert (agent["result"], "cannot be reached" in agent["detail"]) == ("error", True)
