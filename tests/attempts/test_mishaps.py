"""The running engine when a part of it fails or must wait. It runs in this process, with shell tasks."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from nightshift_desktop.api.server import running
from nightshift_desktop.attempts.agent_process import AgentProcess
from nightshift_desktop.attempts.clock import Clock
from nightshift_desktop.attempts.runner import AttemptRunner
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.providers.key_store import key_digest
from nightshift_desktop.queue.dispatcher import Dispatcher
from nightshift_desktop.review import inspection
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.tasks.waits import ENDS_BY_ITSELF
from nightshift_desktop.workspaces.in_place import InPlace
from tests.support.config import KEY
from tests.support.engine import reaches, soon

WAITS = "until [ -e go ]; do sleep 0.05; done"


@pytest.fixture
def live(home, config):
    """Runs a story against the running engine."""
    config.set("queue.agent", "shell")

    def run(story):
        async def told():
            async with running(home) as service:
                return await story(service)

        return asyncio.run(told())

    return run


async def add(service, prompt, folder, **order):
    return (await service.enqueue({"prompt": prompt, "target": {"cwd": str(folder)}, **order}))["id"]


def fail(*_, **__):
    raise RuntimeError("a flaw")


@pytest.mark.parametrize(
    ("owner", "name", "command", "status"),
    [
        (AttemptRunner, "__init__", "true", "blocked"),
        (InPlace, "begin", "true", "blocked"),
        (Clock, "_tick", WAITS, "blocked"),
        (AgentProcess, "close", "true", "done"),
        (InPlace, "finish", "true", "done"),
    ],
)
def test_a_flaw_anywhere_in_an_attempt_ends_it_in_order(live, folder, owner, name, command, status):
    async def story(service):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(owner, name, fail)
            task = await reaches(service, await add(service, command, folder), status)
        assert all(run["endedAt"] for run in task["runs"])
        await service.keep(task["id"])
        await reaches(service, await add(service, "true", folder), "done")

    live(story)


def test_a_last_snapshot_that_failed_is_taken_later(live, folder):
    async def story(service):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(InPlace, "finish", fail)
            task_id = (await reaches(service, await add(service, "touch made", folder), "done"))["id"]
        await service.reports.publish()

        async def kinds():
            return [snapshot["kind"] for snapshot in (await service.brief(task_id))["snapshots"]]

        async def is_closed():
            return await kinds() == ["start", "end"]

        await soon(is_closed)

    live(story)


def test_a_locked_database_holds_up_only_what_must_write(live, home, folder):
    async def story(service):
        with closing(sqlite3.connect(home.database, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            adding = [asyncio.create_task(add(service, "true", folder)) for _ in range(8)]
            for _ in range(5):
                assert (await service.tariff())["window"] == "off-peak"
                assert (await service.state())["queue"] == []
            assert not any(task.done() for task in adding)
        assert len(await asyncio.gather(*adding)) == 8

    live(story)


def test_diffs_that_wait_hold_up_neither_the_state_nor_the_guard_nor_a_task(live, folder, monkeypatch):
    released = threading.Event()
    waiting = []

    def slow_diff(*_, **__):
        waiting.append(True)
        released.wait()

    async def story(service):
        first = (await reaches(service, await add(service, "true", folder), "done"))["id"]
        monkeypatch.setattr(inspection, "diff", slow_diff)
        diffs = [asyncio.create_task(service.diff(first)) for _ in range(12)]
        try:
            await soon(lambda: len(waiting) == 12)
            assert (await service.check("ls", str(folder)))["decision"] == "proceed"
            await reaches(service, await add(service, "true", folder), "done")
        finally:
            released.set()
        await asyncio.gather(*diffs)

    live(story)


def test_the_loop_never_touches_the_database(live, folder, monkeypatch):
    from nightshift_desktop.store.database import Database

    on_loop = []
    explained = Database.explained

    def watched(database):
        on_loop.append(threading.current_thread() is threading.main_thread())
        return explained(database)

    async def story(service):
        monkeypatch.setattr(Database, "explained", watched)
        task_id = await add(service, f"touch made; {WAITS}", folder, check=["true"])
        await soon((folder / "made").exists)
        await service.pause(task_id)
        await service.cancel(task_id)
        (folder / "go").touch()
        await service.retry(task_id)
        await reaches(service, task_id, "done")
        await service.brief(task_id)
        await service.rollback(task_id, yes=True)
        await service.reports.report()

    live(story)
    assert on_loop
    assert not any(on_loop)


def test_a_problem_stays_until_the_work_that_met_it_succeeds(live, folder):
    def locked(*_, **__):
        raise StoreError("It is locked.")

    async def story(service):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(TaskStore, "end_attempt", locked)
            patch.setattr(service._parts.retention, "prune", lambda: locked())
            task_id = await add(service, "true", folder)
            await soon(lambda: service.problems)
            await service.runtime.pass_over_queue()
            assert service.problems == ["It is locked."]
        await reaches(service, task_id, "done")
        await service.save_settings({("queue", "gap_s"): 0})
        await soon(lambda: not service.problems)

    live(story)


def test_a_chores_problem_is_not_cleared_by_another_chore(bench):
    async def fails():
        raise NightshiftError("The disk is full.")

    async def story():
        chores = bench.parts.jobs
        seen = []
        for name, work in (("tidy", fails()), ("report", asyncio.sleep(0)), ("tidy", asyncio.sleep(0))):
            chores.start(name, work)
            await soon(lambda: not chores._running)
            seen.append(bench.service.problems)
        return seen

    assert asyncio.run(story()) == [["The disk is full."], ["The disk is full."], []]


def test_an_attempt_that_ends_before_it_reads_its_key_leaves_the_provider_blocked(live, folder, tmp_path):
    (gone := tmp_path / "gone").mkdir()

    async def story(service):
        await service.pause()
        refused = await add(service, "true", folder)
        with service._parts.database.writing() as session:
            blocked = {"status": "blocked", "outcome": "key_refused", "refused_key": key_digest(KEY)}
            session.get_one(Task, refused).sqlmodel_update(blocked)
        early = await add(service, "true", gone)
        waiting = await add(service, "true", folder)
        gone.rmdir()
        await service.run_now(early)
        await reaches(service, early, "blocked")
        await service.resume()
        await service.runtime.pass_over_queue()
        assert (await service.task(waiting))["reasonCode"] == "provider_blocked"

    live(story)


def plan_of(parts):
    owners = (parts.config, parts.database, parts.store, parts.events, parts.queue_reader, parts.quiet)
    return Dispatcher(*owners, fail, fail).plan()


def test_a_task_paused_for_the_daily_budget_is_worth_staying_awake_for(bench):
    task_id = bench.add()
    bench.end(task_id, bench.claim(task_id), Outcome.PAUSED_FOR_DAILY_BUDGET)
    bench.ask("save_settings", {("queue", "daily_budget"): 0})
    outlook = plan_of(bench.parts).outlook
    assert outlook.has(*ENDS_BY_ITSELF)
    assert outlook.next_due is not None
