"""A month in Berlin, with China's National Day week and the end of summer time, in a few seconds."""

import asyncio
import random
import shlex
import sys
import time
from datetime import date, datetime
from zoneinfo import ZoneInfo

import aiohttp
import pytest

from nightshift_desktop.api.server import running
from nightshift_desktop.engine import scheduler
from tests.support.config import FLASH, KEY

pytestmark = pytest.mark.slow

BERLIN, BEIJING = ZoneInfo("Europe/Berlin"), ZoneInfo("Asia/Shanghai")
START, END = datetime(2026, 9, 28, tzinfo=BERLIN), datetime(2026, 10, 29, tzinfo=BERLIN)
ASK_THRICE = """import json, os, time, urllib.request as web
for _ in range(3):
    body = json.dumps({"model": "deepseek-flash", "input": "hi"}).encode()
    url, key = os.environ["OPENAI_BASE_URL"], os.environ["OPENAI_API_KEY"]
    web.urlopen(web.Request(url + "/responses", body, {"x-api-key": key})).read()
    time.sleep(0.03)
"""


def is_peak(path, at):
    """Written apart from the tariff code, as a check on it."""
    if path.startswith("/berlin"):
        clock = datetime.fromtimestamp(at, BERLIN)
        return (2, 30) <= (clock.hour, clock.minute) < (5, 0) or clock.hour >= 22
    clock = datetime.fromtimestamp(at, BEIJING)
    holiday = clock.month == 10 and clock.day <= 7
    return clock.weekday() < 5 and not holiday and clock.hour in (9, 10, 11, 14, 15, 16, 17)


async def finish_what_is_cheap(service):
    """Returns the state, once the queue is empty or a peak holds it up."""
    while True:
        state = await service.state(everything=True)
        is_held_up = is_peak("/berlin", time.time()) or is_peak("/", time.time())
        if is_held_up or not (state["queue"] or state["running"]):
            return state
        await asyncio.sleep(0.05)


async def live_the_month(app, scratch, clock):
    chance, asked, held = random.Random(1), [], set()
    days_reported = set()
    async with running(app.home) as service, aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as client:

        async def jump(seconds):
            # With a request on its way, the provider would log the time after the jump.
            while app.rows("SELECT id FROM request WHERE ended_at IS NULL"):
                await asyncio.sleep(0.005)
            clock.shift(seconds)
            await asyncio.sleep(0.05)
            held.update(call["id"] for call in (await service.state())["held"])

        async def ask(name):
            url, body = (
                f"{service.url}/gate/{name}/openai/responses",
                {"model": "deepseek-flash", "input": "hi"},
            )
            async with client.post(url, json=body, headers={"x-api-key": KEY}) as response:
                return response.status

        async def report_once_a_day():
            # On a busy machine the days would pass faster than their tasks, and share one report.
            if datetime.now().astimezone().date() in days_reported:
                return
            await finish_what_is_cheap(service)
            overview = await service.reports.overview()
            days_reported.update(date.fromisoformat(report["date"]) for report in overview["reports"])

        while time.time() < END.timestamp():
            name, roll = chance.choice(["deepseek", "berlin"]), chance.random()
            if roll < 0.15:
                (folder := scratch / str(time.time())).mkdir()
                command = shlex.join([sys.executable, "-Sc", ASK_THRICE])
                await service.enqueue({"prompt": command, "provider": name, "target": {"cwd": str(folder)}})
            elif roll < 0.6:
                asked.append(asyncio.create_task(ask(name)))
            await asyncio.sleep(0.01)
            sleep, clock_set_back, hours = chance.uniform(8, 14), -chance.uniform(0, 3), chance.uniform(0, 3)
            await jump(3600 * chance.choices([sleep, clock_set_back, hours], [1, 1, 10])[0])
            await report_once_a_day()

        await jump(datetime(2026, 10, 31, 12, tzinfo=BERLIN).timestamp() - time.time())
        assert set(await asyncio.gather(*asked)) == {200}
        state = await finish_what_is_cheap(service)
        assert state["queue"] == state["running"] == []
        assert {task["status"] for task in state["history"]} == {"done"}
        assert len(held) > 10
        return (await service.reports.overview())["reports"]


def test_no_request_leaves_at_peak_and_the_reports_add_up(
    stopped_app, config, provider, tmp_path, time_machine, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_S", 0.01)
    config.set("queue", {"agent": "shell", "quiet_s": 0, "gap_s": 0, "history_days": 90, "max_parallel": 2})
    config.set("gate", {"max_hold_s": 10**7})
    config.set("providers.deepseek.tariff", "deepseek")
    config.set(
        "providers.berlin",
        {"openai_url": f"{provider.url}/berlin", "tariff": "berlin", "key_env": "DEEPSEEK_API_KEY"},
    )
    night = {"timezone": "Europe/Berlin", "peak": ["02:30-05:00", "22:00-24:00"]}
    config.set("tariffs.berlin", night | {"prices": {"deepseek-flash": FLASH}})
    time_machine.move_to(START, tick=True)

    reports = asyncio.run(live_the_month(stopped_app, tmp_path, time_machine))

    assert [seen for seen in provider.log if is_peak(seen.path, seen.at)] == []
    assert len(reports) > 20
    lines = [line for report in reports for line in (report, report["outside"])]
    assert sum(line["requests"] for line in lines) == len(stopped_app.ledger()) == len(provider.log)
    assert sum(line["cost"] for line in lines) == pytest.approx(0.0198 * len(provider.log))
