"""Ten tasks meet an outage, a quota wall, a dropped network and a proxy that goes away."""

import asyncio
import threading

import pytest

from nightshift_desktop.demo import provider as scripted
from nightshift_desktop.demo.provider import ErrorReply
from tests.gate.proxies import LoopbackProxy
from tests.providers.test_outages import CLIENT, quota, until_it_stands
from tests.support.app import cli_json
from tests.support.checks import WAIT_FOR_GO, begun, go, step, steps

PASSWORD = "hunter22-of-the-proxy"
SCRIPT = f"echo one >> steps; {WAIT_FOR_GO.removeprefix('@bash ')}; {CLIENT} @say hi && echo two >> steps"
CONVERSATION = (step("one"), WAIT_FOR_GO, step("two"), "@say finished")


class SwitchedProxy:
    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        self.proxy = LoopbackProxy()

    def on(self):
        asyncio.run_coroutine_threadsafe(self.proxy.__aenter__(), self.loop).result()

    def off(self):
        asyncio.run_coroutine_threadsafe(self.proxy.__aexit__(), self.loop).result()


@pytest.fixture
def proxy(monkeypatch, config, provider):
    switched = SwitchedProxy()
    switched.on()
    for name in ("http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("all_proxy", f"socks5h://me:{PASSWORD}@127.0.0.1:{switched.proxy.port}")
    # Only the proxy knows the way: it leads every address to 127.0.0.1.
    url = provider.url.replace("127.0.0.1", "127.0.0.2")
    config.set("providers.deepseek.openai_url", url)
    config.set("providers.deepseek.anthropic_url", f"{url}/anthropic")
    yield switched
    switched.off()
    switched.loop.call_soon_threadsafe(switched.loop.stop)


@pytest.fixture
def copies_of_prompt(monkeypatch):
    """In each request that the provider gets."""
    counts = []
    step_due = scripted.step_due

    def counting(messages, stand_ins):
        counts.append(str(messages).count("@say finished"))
        return step_due(messages, stand_ins)

    monkeypatch.setattr(scripted, "step_due", counting)
    return counts


@pytest.mark.slow
def test_a_bad_night(proxy, stopped_app, config, provider, tmp_path, copies_of_prompt):
    def answer_with(trouble):
        return lambda: setattr(provider, "error_reply", trouble)

    outage = ("busy", answer_with(ErrorReply(503)), answer_with(None))
    wall = ("out_of_quota", answer_with(quota(resets_in_seconds=1)), answer_with(None))
    no_network = ("unreachable", provider.unplug, provider.plug_in)
    no_proxy = ("unreachable", proxy.off, proxy.on)
    scripts = [outage, wall, no_network, no_proxy, None, None, None, None]
    night = [("dsh", None), *(("shell", trouble) for trouble in scripts), ("dsh", wall)]
    config.set("queue.max_retries", 0)
    config.set("queue.retry_max_s", 0.4)
    app = stopped_app.start()
    folders = [tmp_path / f"task {number}" for number in range(10)]

    def add(number):
        folders[number].mkdir()
        agent = night[number][0]
        return app.add(*(CONVERSATION if agent == "dsh" else [SCRIPT]), agent=agent, cwd=folders[number])

    # The first task meets its trouble before the model has heard its prompt.
    provider.unplug()
    ids = [add(0)]
    app.until(ids[0], lambda task: task["nextRetryAt"])
    provider.plug_in()
    begun(folders[0])
    ids += map(add, range(1, 10))
    for folder, (_, trouble) in zip(folders, night, strict=True):
        begun(folder)
        if trouble:
            expected, begin, end = trouble
            begin()
            go(folder)
            until_it_stands(app, expected)
            end()
        go(folder)

    tasks = [app.until(task_id, "done") for task_id in ids]
    assert [task["attempts"] for task in tasks] == [0] * 10
    assert [steps(folder) for folder in folders] == [["one", "waited", "two"]] * 10
    assert max(copies_of_prompt) == 1
    sent = [(row["status"], row["output"] or None) for row in app.ledger() if row["status"]]
    assert sent == [(seen.status, seen.usage and seen.usage.output) for seen in provider.log]
    assert {row["cost"] for row in app.ledger() if not row["status"]} == {0}
    outages = [one["standing"] for one in cli_json("report")["outages"]]
    assert outages == ["unreachable", *(trouble[0] for _, trouble in night if trouble)]
    for file in (app.home.database, *app.home.root.glob("*-wal"), *app.home.logs.rglob("*.log")):
        assert PASSWORD.encode() not in file.read_bytes()
