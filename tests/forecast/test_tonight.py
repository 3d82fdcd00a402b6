import asyncio

import pytest
from sqlmodel import update

from nightshift_desktop.api.server import running
from nightshift_desktop.forecast import warnings as spoilers
from nightshift_desktop.forecast.words import estimate_in_words, tonight_headline
from nightshift_desktop.store.tables import Task, to_pico
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.app import cli
from tests.support.engine import reaches
from tests.support.repositories import git


@pytest.fixture
def tonight(bench, monkeypatch):
    """Asks as the running app would."""
    monkeypatch.setattr(spoilers, "on_mains_power", lambda: True)
    bench.parts.address.url = "http://127.0.0.1:1"
    monkeypatch.setattr(bench.parts.jobs, "start", lambda name, work: work.close())

    def ask():
        bench.ask("follow_settings")
        return bench.ask("tonight", afresh=True)

    return ask


def found(night):
    return {finding["check"]: finding for finding in night["findings"]}


def finished(bench, folder, cost, seconds):
    task_id = bench.add(folder=folder)
    bench.end(task_id, bench.claim(task_id))
    with bench.parts.database.writing() as session:
        session.exec(update(Task).where(Task.id == task_id).values(cost=to_pico(cost), run_s=seconds))


def test_the_forecast_comes_from_the_user_s_own_history(bench, tonight, config, folder):
    off_peak_at = config.peak()
    for _ in range(2):
        bench.add(folder=folder, check=["true"], maxCost=3)
    bench.add(folder=folder, notBefore="in 3d")
    night = tonight()
    assert (night["tasks"], night["later"], night["startsAt"]) == (2, 1, off_peak_at * 1000)
    assert (night["estimate"], night["endsAbout"], night["ceiling"], night["balance"]) == (None, None, 6, 110)
    assert (night["ready"], night["findings"]) == (True, [])

    finished(bench, folder, 0.5, 100)
    finished(bench, folder, 4, 500)
    night = tonight()
    assert (night["estimate"], night["endsAbout"]) == ({"low": 1, "high": 6}, (off_peak_at + 600) * 1000)
    assert "About ¥1.00 to ¥6.00  ·  at most ¥6.00  ·  balance ¥110.00" in cli("tonight").stdout


def test_an_end_is_not_given_beside_words_that_deny_any_history(bench, tonight, folder):
    finished(bench, folder, 0, 100)
    with bench.parts.database.writing() as session:
        session.exec(update(Task).values(unknown_requests=1))
    bench.add(folder=folder)
    night = tonight()
    assert "until about" in tonight_headline(night)
    assert estimate_in_words(night).startswith("Cost unknown")


def test_an_end_in_the_minute_of_the_start_is_not_given():
    night = {"tasks": 1, "startsAt": 4_000_000_020_000, "endsAbout": 4_000_000_030_000}
    assert "until" not in tonight_headline(night)


def test_each_thing_that_would_spoil_the_night_has_a_remedy(
    bench, tonight, config, provider, folder, tmp_path, monkeypatch
):
    (gone := tmp_path / "gone").mkdir()
    config.set("agents.mine.command", ["no-such-agent"])
    config.set("desktop.keep_awake", "always")
    bench.ask("follow_settings")
    expected = {
        "tool": bench.add(folder=folder, check=["no-such-tool --all"], maxCost=5),
        "model": bench.add(folder=folder, check=["true"], maxCost=5, model="deepseek-flush"),
        "agent": bench.add(folder=folder, check=["true"], maxCost=5, agent="mine"),
        "folder": bench.add(folder=gone, check=["true"], maxCost=5),
        "checks": bench.add(folder=folder, maxCost=5),
    }
    gone.rmdir()
    provider.balance = "24.00"
    monkeypatch.setattr(spoilers, "on_mains_power", lambda: False)
    bench.parts.problems.report("awake", "It cannot.")
    bench.ask("pause")

    night = tonight()
    assert set(found(night)) == {*expected, "balance", "budget", "battery", "sleep", "queue"}
    assert {check: found(night)[check]["taskIds"] for check in expected} == {
        check: [task_id] for check, task_id in expected.items()
    }
    assert all(one["remedy"] and one["detail"].endswith(one["remedy"]) for one in night["findings"])
    assert not night["ready"]

    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-not-the-right-one")
    assert "refused this key" in found(tonight())["key"]["detail"]
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    assert "DEEPSEEK_API_KEY" in found(tonight())["key"]["remedy"]


@pytest.mark.parametrize(
    ("text", "is_a_mistake"),
    [
        ('[[checks]]\nrun = "./all.sh"', True),
        ('[Checks]\nrun = "./all.sh"\n[[acceptance]]\nrun = "true"', True),
        ('[[checks]]\nrun = "true || npm test"\nexit_codes = { 0 = "ok", 3 = "attention" }', True),
        ('[[checks]]\nrun = "true --ci"\nexit_codes = { 0 = "ok", 3 = "attention" }', False),
        ('[[checks]]\nrun = "true"\n[[acceptance]]\nrun = "true"', False),
    ],
)
def test_a_check_that_was_written_as_a_preflight_tool_is_pointed_out(
    bench, tonight, folder, text, is_a_mistake
):
    (folder / "nightshift.toml").write_text(text)
    task = bench.ask("enqueue", {"prompt": "Do it", "target": {"mode": "fresh", "cwd": str(folder)}})
    project = asyncio.run(bench.service.projects.of(str(folder)))
    for said in (task["warnings"], project["contractWarnings"], tonight()["findings"]):
        assert ("[[acceptance]]" in str(said)) == is_a_mistake


def test_doctor_points_out_a_check_that_was_written_as_a_preflight_tool(config, folder):
    (folder / "nightshift.toml").write_text('[[checks]]\nrun = "pytest"')
    assert "change [[checks]] to [[acceptance]]" in cli("doctor", cwd=folder).stdout


def test_tasks_behind_a_failed_one_are_not_counted_even_while_they_wait_for_off_peak(
    bench, tonight, config, folder
):
    failed = bench.add("Half done", folder)
    bench.end(failed, bench.claim(failed), Outcome.ACCEPTANCE_FAILED)
    with bench.parts.database.writing() as session:
        session.exec(update(Task).values(keeps_folder=True))
    config.peak()
    behind = bench.add(folder=folder)

    night = tonight()
    assert (night["tasks"], night["later"], found(night)["waiting"]["taskIds"]) == (0, 1, [behind])
    assert "Half done" in found(night)["waiting"]["detail"]


def test_a_night_that_crosses_midnight_may_spend_two_daily_budgets(berlin, bench, tonight, config, folder):
    config.set("queue.daily_budget", 7)
    config.set("tariffs.test.peak", [])
    bench.add(folder=folder)
    assert tonight()["ceiling"] == 14
    config.set("queue.hours", "01:00-07:00")
    assert (tonight()["ceiling"], tonight()["startsAt"]) == (7, berlin("2026-10-20 01:00") * 1000)


def test_hours_that_are_never_off_peak_are_named(berlin, bench, tonight, config, folder):
    config.set("tariffs.test.peak", ["20:00-08:00"])
    config.set("queue.hours", "23:00-07:00")
    task_id = bench.add(folder=folder)
    assert found(tonight())["hours"]["taskIds"] == [task_id]
    assert "queue.hours" in bench.ask("task", task_id)["reason"]


def test_tasks_start_only_in_the_user_s_hours_unless_run_now(berlin, home, config, folder):
    config.set("tariffs.test.peak", [])
    config.set("queue.hours", "11pm - 7am")

    async def evening():
        async with running(home) as service:
            order = {"prompt": "true\ntrue", "each": True, "agent": "shell", "target": {"cwd": str(folder)}}
            waits, hurried = await service.enqueue_all(order)
            await service.run_now(hurried["id"])
            await reaches(service, hurried["id"], "done")
            waits = await service.task(waits["id"])
            assert (waits["reasonCode"], waits["startsAt"]) == ("outside_hours", bedtime * 1000)

            berlin.move_to("2026-10-19 22:59:59.8")
            assert (await reaches(service, waits["id"], "done"))["startedAt"] >= bedtime * 1000

    bedtime = berlin("2026-10-19 23:00")
    asyncio.run(evening())


def test_a_set_up_that_failed_is_named_with_the_tasks_that_share_it(home, config, folder):
    git(folder, "init")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")

    async def evening():
        async with running(home) as service:
            order = {"prompt": "true", "agent": "shell", "setup": "exit 3", "target": {"cwd": str(folder)}}
            blocked = await service.enqueue(order)
            await reaches(service, blocked["id"], "blocked")
            waiting = await service.enqueue(order | {"notBefore": "in 2h"})
            assert found(await service.tonight())["setup"]["taskIds"] == [blocked["id"], waiting["id"]]

    asyncio.run(evening())
