"""Estimates, the flex tier and a stream's usage, through the running gate."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from nightshift_desktop.gate import added_fields
from nightshift_desktop.gate.added_fields import AddedFields, UsageFilter
from nightshift_desktop.gate.calls import Call, Grant
from nightshift_desktop.gate.probe import Probe
from nightshift_desktop.pricing.words import cost_of, saved_of
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.tasks.outcomes import Answer
from tests.support.app import cli, cli_json
from tests.support.waiting import eventually

# GPT-4o's list price is $2.50 and $10 for a million tokens, and a reply has 10,000 and 1,000.
LISTED = "gpt-4o"
ONE_REPLY = 0.035


@pytest.fixture
def config(config, strict):
    config.set("currency", "USD")
    config.set("providers.other", {"openai_url": f"{strict.url}/v1", "model": LISTED})
    return config


def test_a_listed_model_is_estimated_and_a_budget_in_dollars_counts_it(app, lent_task, config):
    config.set("queue.daily_budget", 5)
    task = lent_task("other", maxCost=4.5 * ONE_REPLY)
    # More than the three that a budget lets through when it cannot count them.
    assert [task.chat(LISTED)[0] for _ in range(5)] == [200] * 5
    shown = app.until(task.id, lambda shown: shown["requests"] == 5)
    assert (shown["cost"], shown["knownCost"], shown["unpricedRequests"]) == (None, 0, 5)
    assert shown["estimate"] == {"cost": 0.175, "saved": 0, "currency": "USD", "requests": 5}
    assert shown["warnings"] == []
    assert task.chat(LISTED)[0] != 200
    assert app.until(task.id, "blocked")["reasonCode"] == "budget_spent"

    config.set("queue.daily_budget", 0.17)
    app.stop()
    app.start()
    waiting = app.add("echo hello", agent="shell", cwd=app.folder.parent)
    app.until(waiting, lambda shown: shown["reasonCode"] == "daily_budget")
    state = app.get("state")
    assert (state["spentToday"], state["estimateToday"]["cost"]) == (0, 0.175)
    report = eventually(lambda: app.request("report")[1].get("estimate"))
    assert report["cost"] == 0.175
    assert "Cost: about $0.1" in cli("report").stdout


def test_an_estimate_is_shown_in_dollars_whatever_the_currency(app, lent_task, config):
    config.set("currency", "CNY")
    task = lent_task("other", maxCost=1)
    assert [task.chat(model)[0] for model in (LISTED, "unheard-of")] == [200, 200]
    shown = task.finish()
    assert (shown["cost"], shown["currency"]) == (None, "CNY")
    assert shown["estimate"] == {"cost": ONE_REPLY, "saved": 0, "currency": "USD", "requests": 1}
    assert cost_of(shown) == "about $0.0350 + unknown"


@pytest.mark.slow
def test_flex_is_asked_for_waited_for_and_priced_by_the_tier_that_served(app, lent_task, config, strict):
    config.set("providers.other.flex", True)
    config.set("providers.other.tariff", "flat")
    config.set("tariffs.flat.prices.big", {"uncached_input": 1, "output": 10})
    task = lent_task("other")
    strict.full_for = 1
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(task.chat, "big")
        app.until(task.id, lambda shown: shown["reason"] == "Waiting for capacity on the flex tier.")
    assert waiting.result()[0] == 200
    assert task.chat(LISTED, stream=True)[0] == 200
    strict.tier = "default"
    assert task.chat("big")[0] == 200
    assert [asked["service_tier"] for asked in strict.asked] == ["flex"] * 4

    strict.unknown_fields = {"service_tier"}
    assert task.chat("big")[0] == 200
    assert task.chat("big", token="an-outside-key")[0] == 200
    assert ["service_tier" in asked for asked in strict.asked[4:]] == [True, False, False]

    shown = task.finish()
    assert shown["attempts"] == 0
    rows = [row for row in app.ledger() if row["task_id"]]
    assert [row["status"] for row in rows] == [429, 200, 200, 200, 400, 200]
    priced = [(row["cost"] / 1e12, row["saved"] / 1e12) for row in rows if row["cost"]]
    assert priced == [(0.01, 0.01), (0.02, 0), (0.02, 0)]
    assert (shown["estimate"]["cost"], shown["estimate"]["saved"]) == (ONE_REPLY / 2, ONE_REPLY / 2)
    assert saved_of(shown) == "about $0.0175"


@pytest.mark.slow
def test_an_agent_never_hears_that_flex_had_no_room(app, config, provider):
    config.set("queue.max_retries", 0)
    config.set("providers.other", {"openai_url": provider.url, "model": LISTED, "flex": True})
    config.set("providers.other.key_env", "DEEPSEEK_API_KEY")
    # A Retry-After this long would otherwise stop the attempt.
    task = app.run("@fail 429 1 3", "@say There was room.", provider="other")
    assert (task["answer"], len(task["runs"])) == ("There was room.", 1)
    assert [seen.status for seen in provider.log if seen.has_tools] == [429, 200]


@pytest.mark.slow
def test_a_tasks_stream_is_metered_and_the_client_gets_only_what_it_asked_for(app, lent_task, strict):
    task = lent_task("other")
    _, outsiders = task.chat(LISTED, token="an-outside-key", stream=True)
    assert "stream_options" not in strict.asked[0]
    assert task.chat(LISTED, stream=True) == (200, outsiders)
    _, with_usage = task.chat(LISTED, stream=True, stream_options={"include_usage": True})
    assert '"usage"' in with_usage
    strict.unknown_fields = {"stream_options"}
    assert task.chat(LISTED, stream=True) == (200, outsiders)
    task.finish()
    assert [row["output"] for row in app.ledger()] == [None, 1000, 1000, 0, None]
    assert cli_json("show", task.id)["tokens"]["output"] == 2000


@pytest.mark.parametrize("end", ["\n\n", "\r\n\r\n"])
@pytest.mark.parametrize("size", [1, 7, 10_000])
def test_the_usage_chunk_is_found_however_the_bytes_are_split(end, size):
    events = [
        ": keep-alive",
        'data: {"choices": [], "prompt_filter_results": []}',
        'data: {"choices": [{"delta": {"content": "\\"usage\\": {"}}], "usage": null}',
        'data: {"choices": [{"finish_reason": "stop"}], "usage": {"prompt_tokens": 1}}',
        "data: [DONE]",
    ]
    only_usage = 'data: {"choices": [], "usage": {"prompt_tokens": 1}}'
    stream = end.join([*events[:-1], only_usage, events[-1]]).encode()
    sieve = UsageFilter()
    passed = b"".join(sieve.passed(stream[at : at + size]) for at in range(0, len(stream), size))
    assert passed + sieve.rest == end.join(events).encode()


def call_of_a_task(path="/chat/completions", wire="openai"):
    return Call(
        "other", path, LISTED, True, True, None, Grant("other", None, "task", "t1"), "", "", wire=wire
    )


def test_a_long_want_of_capacity_is_passed_on_and_the_probe_asks_for_flex_too():
    call = call_of_a_task()
    extras = AddedFields(call, b"{}", flex=True)
    tries = 1
    while extras.are_to_blame(Answer(429, error="Resource Unavailable")):
        tries += 1
    assert 5 < tries < added_fields.WAITS_FOR_CAPACITY_S / 10
    settings = Settings(providers={"other": {"openai_url": "http://127.0.0.1:1", "flex": True}})
    _, exchange = Probe.like(call).prepare(settings.provider("other"), None)
    assert json.loads(exchange.body)["service_tier"] == "flex"


@pytest.mark.parametrize(
    ("call", "body"),
    [
        (call_of_a_task("/v1/messages", "anthropic"), b'{"stream": true}'),
        (call_of_a_task("/responses"), b'{"stream": true,  "service_tier": "priority"}'),
        (call_of_a_task(), b"not JSON"),
        (call_of_a_task(), b'{"stream_options": 3}'),
    ],
)
def test_other_requests_go_as_they_came(call, body):
    assert AddedFields(call, body, flex=True).body == body
