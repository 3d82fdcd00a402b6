"""What the user hears of an outage."""

import asyncio
from dataclasses import asdict

from nightshift_desktop.gate.probe import Probe
from nightshift_desktop.providers.network import proxy_refusal
from nightshift_desktop.runtime.events import Topic
from nightshift_desktop.system.proxies import Proxy
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.provider_words import provider_states_in_words
from nightshift_desktop.text.language import in_english, set_language
from tests.support.engine import Bench

with in_english():
    FAILURE = Ending(Outcome.UNREACHABLE, proxy_refusal(Proxy.parse("proxy.test:8"), 502))
PROBE = asdict(Probe("openai", "/chat/completions", "deepseek-flash", False))


def test_an_outage_is_told_once_when_it_lasts_and_in_the_users_language(home, config):
    async def scene():
        outages.note_failure("deepseek", FAILURE, PROBE, "")
        told_after = []
        with in_english():
            for _ in range(5):
                outages.note_failed_probe("deepseek", FAILURE, "")
                told_after.append(sum(event.topic is Topic.PROVIDER for event in events))
        return told_after, await bench.service.state()

    bench = Bench(home)
    outages = bench.parts.outages
    events = []
    bench.parts.events.subscribe(events.append)
    set_language("zh")
    told_after, state = asyncio.run(scene())
    assert told_after == [0, 0, 1, 1, 1]
    assert "代理 http://proxy.test:8 返回了 HTTP 502" in state["problems"][0]
    (in_the_tray,) = provider_states_in_words(state)
    assert "无法连接" in in_the_tray
    assert "proxy.test" not in in_the_tray
