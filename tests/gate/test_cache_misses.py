"""The share of cached input, and the warning about a conversation that keeps missing the cache."""

import json
import time
from dataclasses import dataclass, field, replace

import pytest

from nightshift_desktop.demo.cache import PrefixCache
from nightshift_desktop.gate.cache_misses import Answered, Conversations
from nightshift_desktop.gate.calls import Call, Grant
from nightshift_desktop.gate.meter import Meter
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.providers.cache_use import Misses, cached_share, misses_in_words, misses_view
from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.outcomes import Answer
from tests.support.app import cli
from tests.support.checks import assert_ledger_equals_log
from tests.support.waiting import eventually

LONG = "x" * 40_000
"""10,000 tokens."""
OFF_PEAK = time.mktime((2026, 12, 26, 12, 0, 0, 0, 0, -1))


@dataclass
class Chat:
    """One conversation, which grows by a tool call with each request."""

    name: str = "main"
    wire: str = "anthropic"
    system: str = LONG
    tools: list = field(default_factory=lambda: [{"name": "bash"}])
    prompt: str = "Fix it."
    steps: list = field(default_factory=list)

    def request(self):
        first = {"role": "user", "content": f"{self.prompt} {self.name}"}
        if self.wire == "responses":
            return {"tools": self.tools, "instructions": self.system, "input": [first, *self.steps]}
        if self.wire == "chat":
            system = {"role": "system", "content": self.system}
            return {"tools": self.tools, "messages": [system, first, *self.steps]}
        return {"tools": self.tools, "system": self.system, "messages": [first, *self.steps]}

    def grow(self, output="ok"):
        call_id = f"{self.name}{len(self.steps)}"
        self.steps += {
            "anthropic": [
                {"role": "assistant", "content": [{"type": "tool_use", "id": call_id}]},
                {"role": "user", "content": [{"type": "tool_result", "content": output}]},
            ],
            "chat": [
                {"role": "assistant", "content": None, "tool_calls": [{"id": call_id}]},
                {"role": "tool", "tool_call_id": call_id, "content": output},
            ],
            "responses": [
                {"type": "function_call", "call_id": call_id},
                {"type": "function_call_output", "call_id": call_id, "output": output},
            ],
        }[self.wire]


class Night:
    """One task's requests, against a provider with a cache."""

    def __init__(self, remembers=True, model="deepseek-flash", reports=True):
        self.cache = PrefixCache(remembers)
        self.conversations = Conversations()
        self.task = Task(currency="CNY", reports_cache=reports)
        providers = {"p": {"openai_url": "http://127.0.0.1:9"}}
        provider = "deepseek" if model.startswith("deepseek") else "p"
        self.rates = Rates(Settings(providers=providers).provider(provider), "CNY")
        self.model = model
        self.now = OFF_PEAK

    def send(self, chat, output="ok", **more):
        request = chat.request() | {"model": self.model} | more
        tokens = self.cache.usage_of(request)
        self.task.uncached_input += tokens.uncached_input
        self.task.cache_read += tokens.cache_read
        if "cache_control" in more:
            tokens = replace(tokens, uncached_input=0, cache_write=tokens.uncached_input)
        call = Call("p", "", self.model, True, True, None, Grant("p", None, "", "task"), "", "")
        call.sent_at = self.now
        answer = Answer(200, reports_cache=self.task.reports_cache)
        answered = Answered(call, answer, tokens, self.rates, self.now)
        found = self.conversations.follow(json.dumps(request).encode(), answered)
        self.task.cache_misses = (Misses.of(self.task) + found).to_json()
        chat.grow(output)

    def talk(self, chat, times, **more):
        for _ in range(times):
            self.send(chat, **more)
        return self

    @property
    def causes(self):
        return Misses.of(self.task).causes

    @property
    def warning(self):
        misses = misses_view(self.task)
        return misses and misses_in_words(misses)


@pytest.mark.parametrize("wire", ["anthropic", "chat", "responses"])
@pytest.mark.parametrize(
    ("cause", "words"),
    [("tools", "list of tools"), ("system", "system prompt"), ("messages", "an earlier message")],
)
def test_an_agent_that_changes_its_start_is_told_where(wire, cause, words):
    night = Night()
    chat = Chat(wire=wire, system="Be brief.")
    chat.grow(LONG)
    for minute in range(5):
        changes = {"tools": {"tools": [{"name": f"t{minute}"}]}, "system": {"system": f"It is 02:0{minute}."}}
        night.send(replace(chat, **changes.get(cause, {"prompt": f"It is 02:0{minute}."})))
    assert night.causes == {cause: 4}
    # 40,000 tokens at ¥1 a million, in place of ¥0.02.
    assert night.warning.startswith("4 requests missed the cache, which cost ¥0.039")
    assert night.warning.endswith(f"{words} between requests.")


@pytest.mark.parametrize("wire", ["anthropic", "chat", "responses"])
def test_a_provider_that_misses_an_unchanged_start_is_named_and_so_is_a_pause(wire):
    chat = Chat(wire=wire)
    night = Night(remembers=False).talk(chat, 3)
    assert night.warning is None
    night.talk(chat, 1)
    assert night.warning.endswith("the provider missed them, though the agent kept their start unchanged.")
    night.now += 3600
    night.talk(chat, 1)
    assert night.causes == {"provider": 3, "pause": 1}
    assert night.warning.endswith("after a pause of over 5 minutes (1 of them).")


def test_a_change_at_the_very_end_does_not_excuse_the_provider():
    night = Night(remembers=False)
    chat = Chat()
    for minute in range(5):
        night.send(replace(chat, prompt=f"It is 02:0{minute}."))
    assert set(night.causes) == {"provider"}


def test_subagents_side_requests_retries_compaction_and_restarts_are_no_misses():
    night = Night()
    main = Chat()
    for turn in range(4):
        helpers = [Chat(f"helper {turn} {number}", system="Explore." + LONG) for number in range(3)]
        for chat in (main, *helpers, *helpers, main, *helpers):
            night.send(chat, LONG)
        retry = replace(main, steps=main.steps.copy())
        night.send(retry)
        night.send(main, LONG)
        summary = replace(main, system=f"Summarise {turn}.", steps=main.steps.copy())
        night.send(summary)
        main = Chat(f"summary {turn}", steps=main.steps[-2:] + summary.steps[-2:])
        night.talk(main, 2)
        night.conversations = Conversations()
    assert night.causes == {}


def test_a_few_misses_in_a_very_long_conversation_are_not_told():
    night = Night()
    chat = Chat()
    for _ in range(4):
        night.cache = PrefixCache()
        night.talk(chat, 20)
    assert (night.causes, night.warning) == ({"provider": 3}, None)


def test_a_provider_that_does_not_report_its_cache_has_no_share_and_no_misses():
    night = Night(remembers=False, reports=False).talk(Chat(), 5)
    assert (cached_share(night.task), night.causes) == (None, {})


def test_with_no_price_the_cost_is_unknown_and_a_model_that_never_hits_may_have_no_cache():
    chat = Chat()
    night = Night(remembers=False, model="mystery").talk(chat, 5)
    assert night.warning is None
    night.task.cache_read = 1
    assert "missed the cache for 40,1" in night.warning
    assert "at an unknown cost" in night.warning


def test_claude_caches_only_when_asked_and_writing_again_costs_more_than_input():
    def extra_and_causes(**marker):
        night = Night(False, "claude-sonnet-4-5").talk(Chat(), 5, **marker)
        assert "which cost about $" in night.warning
        return round(misses_view(night.task)["extra"]["estimate"]["cost"], 2), night.causes

    # 40,000 tokens at $3 or $3.75 a million, in place of $0.30.
    assert extra_and_causes() == (0.11, {"not_asked": 4})
    assert extra_and_causes(cache_control={"type": "ephemeral"}) == (0.14, {"provider": 4})


@pytest.mark.parametrize(
    ("reply", "reports"),
    [
        ({"usage": {"prompt_tokens": 9}}, False),
        ({"usage": {"prompt_tokens": 9, "prompt_tokens_details": None}}, False),
        ({"usage": {"prompt_tokens": 9, "prompt_cache_hit_tokens": 0}}, True),
        ({"usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 0}}}, True),
        ({"object": "response", "usage": {"input_tokens": 9}}, False),
        ({"usage": {"input_tokens": 9, "input_tokens_details": {"cached_tokens": 0}}}, True),
        ({"type": "message", "usage": {"input_tokens": 9, "cache_read_input_tokens": None}}, False),
        ({"type": "message", "usage": {"input_tokens": 9, "cache_read_input_tokens": 0}}, True),
    ],
)
def test_no_hits_and_no_word_of_the_cache_are_told_apart(reply, reports):
    meter = Meter(streamed=False)
    meter.feed(json.dumps(reply | {"usage": reply["usage"] | {"output_tokens": 1}}).encode())
    meter.end()
    assert (meter.tokens, meter.reports_cache) == (Tokens(9, output=1), reports)


def test_the_morning_has_the_share_and_the_warning(app, provider):
    script = ("@bash true",) * 4
    provider.cache = PrefixCache()
    hitting = app.run(f"Hits\n{LONG}", *script)
    provider.cache = PrefixCache(remembers=False)
    missing = app.run(f"Misses\n{LONG}", *script)

    assert (0.75 < hitting["cachedShare"] < 0.8, hitting["cacheMisses"]) == (True, None)
    eventually(lambda: app.task(missing["id"])["cacheMisses"]["causes"] == {"provider": 4})
    missing = app.task(missing["id"])
    extra = missing["cacheMisses"]["extra"]["cost"]
    assert extra == pytest.approx(missing["cost"] - hitting["cost"], rel=0.01)
    [warning] = missing["warnings"]
    for command in (["morning"], ["show", missing["id"]]):
        printed = cli(*command).stdout
        assert warning in printed
        assert " 0% of input cached" in printed.replace("(", " ")
    assert "% of input cached" in cli("brief", hitting["id"]).stdout
    assert_ledger_equals_log(app, provider)
