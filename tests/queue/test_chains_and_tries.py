"""`--after`, `--tries` and `edit`, on the running engine with shell tasks and a real repository."""

import asyncio

import pytest

from nightshift_desktop.api.server import running
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.tasks.outcomes import Outcome
from tests.review.test_inbox import work
from tests.support.app import cli, cli_json
from tests.support.engine import Bench, reaches
from tests.support.repositories import commit, git, new_repository, subjects


@pytest.fixture
def plain(home, config):
    bench = Bench(home)
    bench.parts.address.url = "http://127.0.0.1:1"
    yield bench
    bench.service.close()


@pytest.fixture
def live(home, config, folder):
    """Runs a story, which gets the service and a way to add tasks in a repository."""
    config.set("queue.agent", "shell")
    new_repository(folder, {"notes": "start\n"})

    async def told(story):
        async with running(home) as service:

            async def add(prompt, **order):
                tasks = await service.enqueue_all({"prompt": prompt, "target": {"cwd": str(folder)}, **order})
                return [task["id"] for task in tasks]

            await story(service, add)

    return lambda story: asyncio.run(told(story))


@pytest.mark.slow
def test_a_chain_builds_on_its_parents_and_lands_them_first(live, folder):
    async def story(service, add):
        await service.pause()
        first = await add("echo one > one", delivery="branch")
        idle = await add("test -e one", after=first)
        [last] = await add("cat one > three", after=idle, priority=9)
        await service.resume()
        await reaches(service, last, "done")
        assert [one["path"] for one in (await service.diff(last))["changes"]] == ["three"]
        decisions = await service.branches.accept(last)
        assert [one["id"] for one in decisions] == [*first, last]

    live(story)
    assert subjects(folder, "main") == ["Start", "echo one > one", "cat one > three"]


@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({"outcome": Outcome.TIME_LIMIT}, "after_failed"),
        ({"answer": "COULD NOT FINISH: no network"}, "after_failed"),
        ({"answer": "Oak or ash?"}, "after_question"),
    ],
)
def test_a_child_waits_and_says_why_until_its_parent_is_dealt_with(plain, folder, how, code):
    def reason():
        return plain.ask("task", child)["reasonCode"]

    parent = plain.add("Fell the tree", folder)
    child = plain.add("Saw the planks", folder, after=[parent[:5]])
    assert reason() == "after"
    with pytest.raises(WrongState, match="not done"):
        plain.ask("run_now", child)
    with pytest.raises(WrongState, match="Other tasks wait"):
        plain.ask("withdraw", parent)
    work(plain, parent, **how)
    assert (reason(), plain.ask("task", child)["waitsFor"]) == (code, parent)
    assert "“Fell the tree”" in plain.ask("task", child)["reason"]
    asyncio.run(plain.service.branches.discard(parent))
    assert reason() == "after_discarded"

    asyncio.run(plain.service.reports.publish())
    plain.ask("save_settings", {("queue", "history_days"): 0})
    assert not plain.parts.retention.prune()
    asyncio.run(plain.service.branches.restore(parent))
    asyncio.run(plain.service.branches.accept(parent))
    assert reason() == "gap"


def test_a_cycle_is_refused(plain, folder):
    first = plain.add(folder=folder)
    second = plain.add(folder=folder, after=[first])
    third = plain.add(folder=folder, after=[second])
    for parent in (first, third):
        with pytest.raises(BadInput, match="cycle"):
            plain.ask("amend", first, {"after": [parent]})
    assert plain.ask("task", first)["after"] == []


@pytest.mark.slow
def test_tries_start_from_one_commit_are_ranked_and_one_is_chosen(live, folder, tmp_path):
    counter = tmp_path / "tries"
    # The first try fails its check, and the second makes a larger change than the third.
    script = f"echo >> '{counter}'; n=$(wc -l < '{counter}'); seq $n 5 > made"

    async def story(service, add):
        await service.pause()
        tries = await add(script, tries=3, check=["! grep 1 made"], maxCost=3)
        await service.run_now(tries[0])
        await reaches(service, tries[0], "failed")
        commit(folder, {"notes": "the user goes on\n"}, "Meanwhile")
        await service.resume()
        await reaches(service, tries[2], "done")
        ranked = await service.branches.tries(tries[0])
        assert [(one["id"], one["rank"]) for one in ranked] == list(zip(tries[::-1], (1, 2, 3), strict=True))
        assert len({(one["group"], one["delivery"]["start"], one["maxCost"]) for one in ranked}) == 1
        assert ranked[0]["maxCost"] == 1
        assert [one["tasks"] for one in await service.branches.together()] == [[tries[2]]]

        await service.branches.accept(tries[1])

        reviews = [(await service.task(one))["review"] for one in tries]
        assert reviews == ["discarded", "accepted", "discarded"]

    live(story)
    assert (folder / "made").read_text().split() == ["2", "3", "4", "5"]
    assert git(folder, "branch", "--list", "nightshift/*") == ""


@pytest.mark.slow
def test_choosing_a_try_early_stops_the_rest(live, tmp_path):
    first = tmp_path / "first"

    async def story(service, add):
        tries = await add(f"touch made; test ! -e '{first}' || sleep 600; touch '{first}'", tries=3)
        await reaches(service, tries[1], "running")
        await service.branches.accept(tries[0])
        for rival in tries[1:]:
            task = await service.task(rival)
            assert (task["status"], task["review"]) == ("cancelled", "discarded")

    live(story)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"tries": 2, "delivery": "in-place"}, "its own branch"),
        ({"tries": 6}, "tries"),
        ({"after": ["zz"]}, "no task"),
        ({"review": True, "agent": "shell"}, "--review"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_queued(plain, folder, order, words):
    with pytest.raises(BadInput, match=words):
        plain.add(folder=folder, **order)
    assert plain.ask("state")["queue"] == []


def test_edit_changes_what_is_named_and_keeps_the_rest(plain, folder):
    options = {"check": ["true"], "forbid": ["rm"], "maxCost": 2, "notBefore": "in 2h", "review": True}
    task_id = plain.add("Mend the gate", folder, env={"WOOD": "oak"}, **options)
    before = plain.ask("task", task_id)

    edited = cli_json("edit", task_id, "Paint the gate", "--check", "ls", "--priority", "4")

    assert (edited["title"], edited["priority"]) == ("Paint the gate", 4)
    assert [check["run"] for check in edited["contract"]["acceptance"]] == ["ls"]
    for kept in ("maxCost", "notBefore", "target", "secondOpinion", "delivery"):
        assert edited[kept] == before[kept]
    assert edited["contract"]["forbidden"] == before["contract"]["forbidden"]
    assert plain.store.get(task_id).environment["WOOD"] == "oak"
    assert "what to change" in cli("edit", task_id, expect=2).stderr


def test_once_begun_only_checks_and_budget_change_and_new_checks_take_the_tick(plain, folder):
    task_id = work(plain, plain.add(folder=folder, check=["true"]), writes={"a": ""})["id"]
    with pytest.raises(WrongState, match="only its checks and its budget"):
        plain.ask("amend", task_id, {"prompt": "Another"})
    assert plain.ask("amend", task_id, {"maxCost": 9})["verdict"] == "passed"
    task = plain.ask("amend", task_id, {"check": ["false"]})
    assert (task["status"], task["verdict"], task["maxCost"]) == ("done", "unverified", 9)
    assert plain.ask("brief", task_id)["verdict"] == "unverified"
