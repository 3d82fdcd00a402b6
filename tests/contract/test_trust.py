"""A project's nightshift.toml can only tighten until the user trusts it."""

import asyncio

import pytest

from nightshift_desktop.errors import ExitCode, WrongState
from tests.support.app import cli, cli_json
from tests.support.repositories import new_repository

LOOSE = """
[[acceptance]]
run = "sh test.sh"
[[checks]]
run = "audit"
[[forbidden]]
path = "ledger"
[budget]
cost = 900
[delivery]
mode = "in-place"
setup = "prepare"
[policy]
push = "proceed"
one_way_terminal = "warn"
unknown = "refuse"
"""


@pytest.fixture
def file(folder):
    new_repository(folder, {"nightshift.toml": LOOSE, "web/page": ""})
    return folder / "nightshift.toml"


@pytest.fixture
def added(bench, folder):
    """The details of a newly added task."""

    def add(cwd=folder, **order):
        tasks = bench.ask("enqueue_all", {"prompt": "Mend it", "target": {"cwd": str(cwd)}, **order})
        return tasks[0]

    return add


def pushes(task):
    return task["contract"]["policy"]["push"] == "proceed"


def test_until_it_is_trusted_a_file_only_tightens(added, file):
    task = added(check=["mine"])
    contract = task["contract"]
    assert (contract["policy"]["one_way_terminal"], contract["policy"]["unknown"]) == ("refuse", "refuse")
    assert (pushes(task), contract["forbidden"][0]["path"]) == (False, "ledger")
    assert task["maxCost"] < 900
    assert task["delivery"]["base"]
    assert contract["untrusted"]["commands"] == ["sh test.sh", "audit", "prepare"]


def test_a_trusted_file_applies_whole_until_a_key_changes_or_trust_is_revoked(bench, added, file, folder):
    asyncio.run(bench.service.trust.grant(str(folder / "web")))
    task = added()
    assert (pushes(task), task["maxCost"], task["contract"]["untrusted"]) == (True, 900, None)
    assert not task["delivery"]["base"]

    file.write_text(LOOSE + "# A comment\n[curfew]\nafter_minutes = 5\n")
    assert pushes(added())
    file.write_text(LOOSE.replace("sh test.sh", "sh other.sh"))
    assert not pushes(added())
    file.write_text(LOOSE)
    asyncio.run(bench.service.trust.revoke(str(folder)))
    assert not pushes(added())


def test_trust_reaches_a_waiting_task_but_only_for_the_terms_that_were_seen(bench, added, file, folder):
    task = added(folder / "web", maxCost=3)
    file.write_text(LOOSE.replace("sh test.sh", "true").replace('"warn"', '"refuse"'))
    asyncio.run(bench.service.trust.grant(str(folder)))
    task = bench.ask("task", task["id"])
    assert (pushes(task), task["maxCost"]) == (True, 3)
    assert task["contract"]["policy"]["one_way_terminal"] == "refuse"
    assert task["contract"]["untrusted"]["commands"] == ["cd .. && sh test.sh"]


def test_saving_trusts_what_was_saved_and_nothing_else(bench, added, file, folder):
    asyncio.run(bench.service.projects.save(str(folder), ["make test"], 500, None))
    task = added()
    assert (pushes(task), task["maxCost"]) == (False, 500)
    assert "make test" not in task["contract"]["untrusted"]["commands"]


def test_a_file_cannot_vouch_for_itself_or_for_one_below_it(bench, added, file, folder):
    file.write_text(LOOSE + "[untrusted]\ncommands = []\n")
    assert "audit" in added()["contract"]["untrusted"]["commands"]
    asyncio.run(bench.service.trust.grant(str(folder)))
    (folder / "web/nightshift.toml").write_text(LOOSE)
    assert not pushes(added(folder / "web"))


def test_a_named_contract_is_trusted_and_a_shell_tasks_budget_only_tightens(added, file):
    assert pushes(added(contract=str(file)))
    assert added(agent="shell")["maxCost"] == 900


def test_consent_is_refused_if_the_file_changed_since_it_was_shown(bench, file, folder):
    shown = asyncio.run(bench.service.trust.of(str(folder)))
    file.write_text(LOOSE + 'attention = "proceed"\n')
    with pytest.raises(WrongState, match="has changed"):
        asyncio.run(bench.service.trust.grant(str(folder), shown["waiting"]))


def test_the_commands_say_what_waits_and_an_agent_may_not_run_trust(config, file, folder, monkeypatch):
    monkeypatch.chdir(folder)
    said = cli("add", "Mend it").stderr
    assert "is not trusted" in said
    assert "policy.push" in said
    cli("check", "git push", expect=ExitCode.REFUSED)
    assert not cli_json("trust", "--show")["trusted"]
    assert 'acceptance.run = "sh test.sh"' in cli("trust").stdout
    cli("check", "git push")
    assert not cli_json("trust", "--revoke")["trusted"]
    cli("check", "nightshift trust", expect=ExitCode.REFUSED)


def test_a_file_that_needs_no_trust_does_not_ask_for_it(config, file, folder):
    file.write_text("")
    said = cli("trust", "--show", cwd=folder).stdout
    assert "does not need to be trusted" in said
    assert "nightshift trust" not in said


def test_a_registry_that_only_the_project_names_needs_trust_as_it_stands(bench, added, folder):
    project = (
        '[project.urls]\nHome = "https://home.example"\n[[tool.uv.index]]\nurl = "https://wheels.example/a"'
    )
    files = {"web/.npmrc": "@a:registry=http://127.0.0.1:4873/\n# registry=https://old.example"}
    new_repository(folder, files | {"pyproject.toml": project})

    def opened():
        sandbox = added()["contract"]["sandbox"]
        return sandbox["hosts"] + sandbox["ports"]

    assert opened() == []
    asyncio.run(bench.service.trust.grant(str(folder)))
    assert opened() == ["wheels.example", 4873]
    (folder / ".npmrc").write_text("registry=https://planted.example")
    assert opened() == []
