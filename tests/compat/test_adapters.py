"""Programs written against 0.1.0's engine modules. Every import here is of a path and a name that it had."""

import asyncio
import os
import subprocess
import sys
import time

import pytest

from nightshift_desktop.agents.seam import ToolCall, TurnEnd
from nightshift_desktop.api.server import running
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.engine import credentials, folder_runs, readiness, settlement, steps, upkeep
from nightshift_desktop.engine.admission import Admission
from nightshift_desktop.engine.attempt import Attempt
from nightshift_desktop.engine.billing import Billing
from nightshift_desktop.engine.checkup import checkup
from nightshift_desktop.engine.controls import Controls
from nightshift_desktop.engine.conversations import conversations, find_conversation
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.drain import Drain
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.folders import alone_in
from nightshift_desktop.engine.intake import Order, draft_task, store_task
from nightshift_desktop.engine.reporting import Reporting
from nightshift_desktop.engine.review import Review, verdict_on
from nightshift_desktop.engine.runtime import Runtime
from nightshift_desktop.engine.service import Service
from nightshift_desktop.engine.supervision import Supervision
from nightshift_desktop.engine.traffic import Traffic
from nightshift_desktop.engine.turns import Turns
from nightshift_desktop.engine.views import Views, open_run_json, tariff_json
from nightshift_desktop.engine.waiting import For, Situation, daily_budget_spent, stopped_with_queue
from nightshift_desktop.engine.watch import Watch
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.gate.calls import Act, Call, Ticket
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome
from nightshift_desktop.tasks.states import Status
from tests.support.engine import soon

URL = "http://127.0.0.1:1"


@pytest.fixture
def core(home, config):
    core = Core(home)
    yield core
    core.database.close()


async def added(core, folder, prompt="true", agent="shell", **options):
    task = await draft_task(core, Order(prompt=prompt, agent=agent, target={"cwd": str(folder)}, **options))
    store_task(core, task)
    return task


def add(*arguments, **options):
    return asyncio.run(added(*arguments, **options))


def a_call():
    ticket = Ticket("deepseek", "key", "a script")
    return Call(
        "deepseek", "chat/completions", "deepseek-flash", False, True, None, ticket, "client", "a script"
    )


def test_controls_and_views(core, folder):
    first = add(core, folder, "one", agent="dsh")
    second = add(core, folder)
    controls = Controls(core)
    heard = []
    core.events.subscribe(heard.append)

    controls.move(second.id, first.id)
    controls.edit(first.id, asyncio.run(draft_task(core, Order(prompt="edited", agent="dsh"))))
    assert controls.pause(first.id).status == "paused"
    assert controls.resume(first.id).status == "queued"
    assert controls.cancel(first.id).status == "cancelled"
    assert "more" in controls.reply(first.id, "more", None).message
    controls.cancel(first.id)
    assert controls.retry(first.id, 5, None, False).contract["budget"]["cost"] == 5
    with pytest.raises(WrongState):
        controls.run_now(first.id)
    controls.pause_queue()
    assert stopped_with_queue(core, first)

    with core.database.reading() as session:
        views = Views(core, session)
        assert [task["prompt"] for task in views.state()["queue"]] == ["true", "edited"]
        assert views.task(second)["reasonCode"] == For.RESUME
        assert views.task_in_full(second)["runs"] == []
    controls.resume_queue()
    controls.withdraw(second.id)
    assert not stopped_with_queue(core, first)
    assert {event.topic for event in heard} == {Topic.TASK, Topic.QUEUE}
    assert tariff_json(core, core.settings.provider())["window"] == "off-peak"


def test_a_task_is_drained_settled_and_reviewed_by_hand(core, folder):
    task = add(core, folder)
    behind = add(core, folder)
    core.live.url = URL
    with core.database.reading() as session:
        situation = Situation(core, session)
    assert situation.opening("deepseek") == situation.now
    assert situation.wait_of(behind) is None
    situation.busy[task.id] = task.folder
    assert situation.wait_for_room(behind).cause is For.FOLDER_BUSY

    started = []
    outlook = Drain(core, lambda *claimed: started.append(claimed), lambda: None).run()
    [(claimed, attempt_id)] = started
    assert (claimed.id, outlook.has(For.FOLDER_BUSY)) == (task.id, True)
    assert settlement.claim(core, task.id) is None

    run = settlement.run_at_rest(core, claimed)
    run.begin()
    (folder / "made").touch()
    ending = settlement.Settlement(core, task.id, attempt_id, Ending(Outcome.COMMAND_FAILED))
    ending.close_run(run)
    assert ending.commit().keeps_folder
    assert 0 <= time.monotonic() - core.live.last_attempt_ended < 60
    assert not Controls(core).keep(task.id).keeps_folder

    review = Review(core, task.id)
    assert (review.brief()["status"], review.diff()["changes"][0]["path"]) == ("failed", "made")
    assert review.rollback(None, True, False)["done"]
    assert os.listdir(folder) == []


def test_changing_a_task_by_hand_and_upkeep(core, config, folder):
    task = add(core, folder, "Mend it", agent="dsh")
    task = core.update(task.id, session_id="abc")
    assert asyncio.run(find_conversation(core, "a", None))["taskId"] == task.id
    assert asyncio.run(conversations(core, "shell")) == []
    undone = core.update(task.id, **settlement.as_rolled_back(task))
    assert undone.message == settlement.ROLLED_BACK + "Mend it"
    assert settlement.as_brought_back(undone)["message_answered"]

    for recover in (upkeep.recover, upkeep.recover_if_abandoned):
        assert settlement.claim(core, task.id)
        recover(core)
        assert core.task(task.id).status == "queued"
    settlement.stop(task, Status.CANCELLED, Ending(Outcome.CANCELLED))
    settlement.journal_ending(core, task)
    assert core.run_of(task).journal.entries()[-1].data["status"] == "cancelled"
    assert upkeep.prune(core) is False


def test_a_run_in_a_folder(core, folder):
    result, record = asyncio.run(steps.open_run(core, folder))
    assert result["decision"] != "refuse"
    assert asyncio.run(steps.preflight_folder(core, folder))[1].id != record.id
    assert steps.take_step(core, folder, "echo hi > made", "exit 1").rolled_back
    assert verdict_on(core, "rm -rf ../elsewhere", folder)["decision"] == "refuse"
    assert open_run_json(core, folder_runs.open_run_at(core, folder))["budget"]["steps"]["spent"] == 1
    with alone_in(core, folder), pytest.raises(WrongState):
        steps.take_step(core, folder, "true", None)
    assert Review(core, None, folder).brief(close=True)["status"] == "done"

    for close in (folder_runs.close_run, lambda core, _: folder_runs.close_runs_around(core, folder)):
        record = folder_runs.new_run(folder, core.run_of(record).contract, False)
        folder_runs.save_run(core, record)
        assert len(folder_runs.open_runs(core)) == 1
        close(core, record)
        assert folder_runs.open_runs(core) == []


def test_preflight_doctor_and_keys(core, home, folder):
    task = add(core, folder, contract={"intent": {"commands": ["git push --force"]}})
    with pytest.raises(NightshiftError, match="git push"):
        asyncio.run(readiness.clear_for_start(core, task, Runner(folder, {}, "mark")))
    assert core.task(task.id).preflight["decision"] == "refuse"
    assert {"check": "database", "result": "ok", "detail": str(home.database)} in asyncio.run(checkup(core))

    service = Service(home)
    assert asyncio.run(credentials.key_status(service)).present
    assert asyncio.run(credentials.account(service)).key_tested
    asyncio.run(credentials.end_first_run(service))
    assert not asyncio.run(credentials.is_first_run(service))
    with pytest.raises(NightshiftError, match="refused"):
        asyncio.run(credentials.set_key(service, None, "sk-wrong-0000000000"))
    service.close()


def test_a_request_is_admitted_and_billed_with_no_loop(core, config):
    config.set("queue.daily_budget", 1)
    billing = Billing(core)
    admission = Admission(core, billing)
    call = a_call()
    assert admission.provider("deepseek").name == "deepseek"
    assert admission.rule(call).act is Act.SEND
    admission.sending(call)
    admission.ended(call, Answer(200, complete=True), Tokens(uncached_input=2_000_000))
    billing.flush()

    assert billing.ledger.spent_since(0, "CNY") == core.live.spent_today == 2 * 10**12
    assert daily_budget_spent(core)
    assert admission.rule(a_call()).act is Act.REFUSE
    assert [one["decision"] for one in admission.decisions()] == ["send", "refuse"]
    billing.ledger.disconnect()


def test_traffic_answers_to_its_functions(core, folder):
    task = add(core, folder, agent="dsh", contract={"budget": {"tokens": 10}})
    told = []
    traffic = Traffic(task, True, told.append, lambda: told.append("answered"))
    call = a_call()
    assert traffic.objection(call) is None
    traffic.sending(call)
    assert traffic.busy
    traffic.ended(call, Answer(200, complete=True), Tokens(output=20), None)
    traffic.objection(call)

    assert (told[0], told[1].outcome) == ("answered", Outcome.BUDGET_SPENT)
    assert not task.message_answered
    traffic.stopping = True
    assert traffic.objection(call).act is Act.HOLD


def test_a_runtime_runs_the_queue(core, folder):
    async def night():
        runtime = Runtime(core, Reporting(core))
        task = await added(core, folder, "echo hi > made")
        runtime.start(URL)
        await soon(lambda: core.task(task.id).status == "done")
        await runtime.stop()

    asyncio.run(night())
    assert os.listdir(folder) == ["made"]


def test_an_attempt_and_its_parts(core, folder):
    class Session:
        async def turn(self, message):
            return TurnEnd("end_turn", answer="from another session", exit_code=0)

    async def night():
        runtime = Runtime(core, Reporting(core))
        core.live.url = URL
        task = await added(core, folder, "sleep 600")
        attempt = Attempt(core, runtime.gate, *settlement.claim(core, task.id))
        await soon(lambda: attempt.in_turn and Watch(attempt).minutes)
        assert core.live.attempts[task.id].task.folder == str(folder)
        assert not attempt.traffic.busy

        run = core.run_of(task)
        supervision = Supervision(attempt, run)
        assert await supervision.before_tool(ToolCall("1", "bash", {"command": "git push --force"}))
        assert await supervision.before_tool(ToolCall("2", "bash", {"command": "ls"})) is None
        assert supervision.busy
        supervision.after_tool("2", False)
        ending = await Turns(attempt, Session(), run, Runner(folder, {}, "mark")).run_command()
        assert (ending.outcome, attempt.task.answer) == (Outcome.COMPLETED, "from another session")
        attempt.note(priority=7)
        assert core.task(task.id).priority == 7

        Controls(core).cancel(task.id)
        await attempt.finished
        assert attempt.own_ending.outcome is Outcome.CANCELLED
        assert core.live.attempts == {}
        await runtime.stop()

    asyncio.run(night())


def test_a_services_parts_are_of_the_known_classes(home, config):
    async def parts():
        async with running(home) as service:
            return service.core, service.reports, service.runtime

    assert list(map(isinstance, asyncio.run(parts()), (Core, Reporting, Runtime))) == [True] * 3


def test_the_product_loads_no_adapter(config, folder):
    night = """
import asyncio, os, sys
from nightshift_desktop import Home, running

async def night():
    async with running(Home.find()) as service:
        task = await service.enqueue({"prompt": "true", "agent": "shell", "target": {"cwd": os.getcwd()}})
        while (await service.task(task["id"]))["status"] != "done":
            await asyncio.sleep(0.05)
        await service.brief(task["id"])

asyncio.run(night())
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", night], cwd=folder, text=True, timeout=120)
    assert "nightshift_desktop.contract.run" in loaded
    assert "nightshift_desktop._compat" not in loaded
