"""What a task gets when nothing is chosen: its place, its budget, its checks and its contract."""

import asyncio
from functools import partial

import pytest

from nightshift_desktop.api import routes
from nightshift_desktop.api.dispatch import answer
from nightshift_desktop.contract.file import find_contract
from nightshift_desktop.errors import BadInput, Forbidden
from nightshift_desktop.git import program
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.toml_file import parse_model
from nightshift_desktop.tasks.lifecycle import progress
from tests.support.app import cli
from tests.support.branch_bench import BranchBench
from tests.support.repositories import git, new_repository, write

CONTRACT = """
[[acceptance]]
run = "git ls-files --error-unmatch top.txt"
[[forbidden]]
path = "web/keep.txt"
[[forbidden]]
path = "*.lock"
[[forbidden]]
path = "/top.txt"
[intent]
deliverables = ["web/made.txt"]
[budget]
cost = 2
"""
FILES = dict.fromkeys(["top.txt", "web/top.txt", "web/keep.txt", "web/a/b.lock", "api/c.lock"], "text")


def added(bench, folder, **order):
    return bench.ask("task", bench.add("Mend it", folder, **order))


def checks_of(task):
    return [check["run"] for check in task["contract"]["acceptance"]]


def test_an_agent_gets_a_branch_in_a_repository_and_a_shell_task_does_not(bench, config, folder):
    new_repository(folder, FILES)
    assert added(bench, folder)["delivery"]["base"] == "main"
    assert added(bench, folder, agent="shell")["delivery"]["mode"] == "in-place"
    assert added(bench, folder, delivery="in-place")["warnings"] == []

    config.set("queue.delivery", "in-place")
    bench.ask("follow_settings")
    assert added(bench, folder)["delivery"]["mode"] == "in-place"


def test_where_no_branch_can_be_made_it_works_in_place_and_says_why(bench, folder):
    def reason(place, **order):
        task = added(bench, place, **order)
        assert task["delivery"]["mode"] == "in-place"
        return " ".join(task["warnings"])

    assert reason(folder) == ""
    git(folder, "init")
    assert "has no commit yet" in reason(folder)
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    write(folder, {"new/a.txt": "a"})
    assert "is committed" in reason(folder / "new")
    (folder / ".git" / "config").write_text("[broken")
    assert "It works in place" in reason(folder)


def test_with_an_old_git_or_in_a_conversation_it_works_in_place_and_says_why(bench, folder, monkeypatch):
    new_repository(folder, FILES)
    earlier = bench.add("Mend it", folder, delivery="in-place")
    bench.note(earlier, bench.claim(earlier), partial(progress.conversation_opened, session_id="talk"))
    continued = bench.ask("enqueue", {"prompt": "Go on", "target": {"mode": "continue", "sessionId": "talk"}})
    assert continued["delivery"]["mode"] == "in-place"
    assert "A conversation stays" in continued["warnings"][0]

    monkeypatch.setattr(program, "OLDEST_VERSION", (99, 0))
    monkeypatch.setattr(program, "_program", program._program.__wrapped__)
    with_old_git = added(bench, folder)
    assert with_old_git["delivery"]["mode"] == "in-place"
    assert "too old" in with_old_git["warnings"][0]


def test_the_default_budget_is_an_agent_s_and_is_not_divided_among_tries(bench, config, folder):
    new_repository(folder, FILES)
    assert added(bench, folder, tries=3)["maxCost"] == 35
    assert added(bench, folder, tries=3, maxCost=6)["maxCost"] == 2
    assert added(bench, folder, agent="shell")["maxCost"] is None
    unpriced = added(bench, folder, model="unpriced")
    assert (unpriced["maxCost"], unpriced["budgetApplies"]) == (35, False)
    assert bench.ask("brief", unpriced["id"])["budget"]["cost"]["limit"] == 35

    config.set("currency", "USD")
    bench.ask("follow_settings")
    assert added(bench, folder)["maxCost"] == 5
    config.set("queue.task_budget", 0)
    bench.ask("follow_settings")
    assert added(bench, folder)["maxCost"] is None
    assert bench.ask("amend", unpriced["id"], {"priority": 1})["maxCost"] == 35
    assert bench.store.claim(unpriced["id"], "USD").max_cost == 5


def test_tonight_shows_the_default_budgets_and_does_not_hold_them_against_the_balance(bench, folder):
    for _ in range(10):
        bench.add("Mend it", folder)
    tonight = bench.ask("tonight")
    assert tonight["balance"] < tonight["ceiling"] == 350
    assert "balance" not in [finding["check"] for finding in tonight["findings"]]

    bench.add("Mend it", folder, model="unpriced")
    assert bench.ask("tonight")["ceiling"] is None


@pytest.mark.slow
def test_the_default_budget_stops_what_is_priced_and_never_what_is_not(stopped_app, config):
    config.set("queue.task_budget", 0.000001)
    app = stopped_app.start()
    steps = [f"@bash echo {number}" for number in range(4)]
    assert app.run(*steps, model="unpriced")["unpricedRequests"] > 3
    assert app.run(*steps, ends="blocked")["reasonCode"] == "budget_spent"


def test_an_agent_s_task_with_no_check_gets_those_remembered(bench, folder):
    asyncio.run(bench.service.projects.remember(str(folder), {"check": ["git --version"]}))
    said = cli("add", "Mend it", cwd=folder).stderr
    assert "Check: git --version" in said and "last used" in said and "Budget: ¥35.00" in said
    assert "No check" in cli("add", "Mend it", "--check", "", cwd=folder).stderr
    assert checks_of(added(bench, folder)) == ["git --version"]
    assert checks_of(added(bench, folder, check=["git status"])) == ["git status"]
    assert checks_of(added(bench, folder, agent="shell")) == []


def test_no_agent_works_in_the_home_folder_or_above_it(bench, folder, private_home):
    for place in (private_home, private_home.parent):
        with pytest.raises(BadInput, match="contains your whole home folder"):
            bench.add("Mend it", place)
        with pytest.raises(BadInput, match="contains your whole home folder"):
            bench.ask("amend", bench.add("Mend it", folder), {"target": {"cwd": str(place)}})
    script = added(bench, private_home, agent="shell")
    assert "contains your whole home folder" in script["warnings"][0]
    with pytest.raises(BadInput, match="contains your whole home folder"):
        bench.ask("amend", script["id"], {"agent": "dsh"})


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("rm keep.txt", True),
        ("rm -r a", True),
        ("rm -r ../api", True),
        ("rm ../top.txt", True),
        ("rm top.txt", False),
    ],
)
def test_in_a_subfolder_the_paths_of_the_contract_above_stay_its_own(bench, folder, command, is_refused):
    new_repository(folder, FILES | {"nightshift.toml": CONTRACT})
    verdict = bench.ask("check", command, str(folder / "web"))
    assert ("forbid" in verdict["reason"]) == is_refused


@pytest.mark.slow
def test_in_a_subfolder_the_checks_of_the_contract_above_run_in_its_folder(home, config, folder):
    files = {name: text for name, text in FILES.items() if name != "web/top.txt"}
    new_repository(folder, files | {"nightshift.toml": CONTRACT})
    bench = BranchBench(home, folder / "web")
    own_check = "git ls-files --error-unmatch keep.txt"
    task = bench.task(bench.run("Make it", {"made.txt": "made"}, check=[own_check]))
    assert (task["verdict"], task["maxCost"]) == ("passed", 2)

    saved = asyncio.run(bench.service.projects.save(str(folder / "web"), [own_check], None, None))
    assert saved["contractFile"] == str(folder / "nightshift.toml")
    assert saved["contractChecks"][1] == own_check


@pytest.mark.slow
def test_in_a_subfolder_the_copy_and_the_set_up_of_the_contract_above_are_its_own(home, config, folder):
    terms = """
    acceptance = {run = "git hash-object .env web/.env local/a.json made.log"}
    delivery = {copy = [".env", "local/"], setup = "echo made> made.log"}
    """
    new_repository(folder, FILES | {"nightshift.toml": terms, ".gitignore": ".env\nlocal/\n*.log\n"})
    write(folder, {".env": "top", "web/.env": "web", "local/a.json": "{}"})
    bench = BranchBench(home, folder / "web")
    task_id = bench.add(
        "Make it", folder / "web", contract=find_contract(folder / "web").model_dump(mode="json")
    )
    assert bench.task(bench.play(task_id, {"made.txt": "made"}))["verdict"] == "passed"


def test_a_step_in_a_subfolder_is_under_the_contract_above(bench, folder):
    new_repository(folder, FILES | {"nightshift.toml": CONTRACT})
    with pytest.raises(Forbidden):
        bench.service.runs.step(folder / "web", "rm keep.txt", None)
    assert (folder / "web/keep.txt").exists()


def test_a_contract_outside_the_repository_does_not_apply(bench, folder):
    write(folder, {"nightshift.toml": CONTRACT, "inner/a.txt": "a", "plain/a.txt": "a"})
    new_repository(folder / "inner", {"a.txt": "a"})
    assert added(bench, folder / "inner")["maxCost"] == 35
    assert added(bench, folder / "plain")["maxCost"] == 2


def test_true_is_no_number(bench, folder):
    for setting in ("port = true", "queue.task_budget = true", "queue.max_retries = false"):
        with pytest.raises(BadInput, match="number"):
            parse_model(setting, Settings, "config.toml")
    for field in ("maxCost", "priority", "tries", "timeLimit", "notBefore"):
        with pytest.raises(BadInput, match="number"):
            bench.add("Mend it", folder, **{field: True})
    with pytest.raises(BadInput, match="number"):
        asyncio.run(answer(bench.service, routes.retry, {"taskId": "a", "maxCost": True}))
    for term in ("budget.cost = true", "budget.steps = true", 'acceptance = {run = "a", exit = false}'):
        write(folder, {"nightshift.toml": term})
        with pytest.raises(BadInput, match="number"):
            bench.add("Mend it", folder)
