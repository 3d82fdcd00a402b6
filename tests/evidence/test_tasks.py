"""A task's evidence, from its checks to its label and `accept --all`."""

import json
from functools import partial

import pytest

from nightshift_desktop.evidence.words import WHAT_COUNTS
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.tasks.lifecycle.steps import message_noted
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.app import cli
from tests.support.branch_bench import BranchBench
from tests.support.repositories import commit, git, new_repository

TEST = "sh test.sh"
WANTS_FIX = "grep -q fixed code.sh || { echo 'not ok 1 - the sum'; exit 1; }\n"
FIX = {"code.sh": "fixed\n"}
NO_ASSERTION = {"test.sh": "true\n"}


@pytest.fixture
def repository(folder):
    return new_repository(folder, {"code.sh": "broken\n", "test.sh": WANTS_FIX})


@pytest.fixture
def bench(repository, home, config):
    return BranchBench(home, repository)


def kinds(task):
    return [finding["kind"] for finding in task["evidence"]["findings"]]


@pytest.mark.slow
def test_accept_all_lands_a_proven_fix_and_leaves_doubtful_work(bench, folder):
    doubtful = bench.run("Mend it", NO_ASSERTION, check=[TEST])
    proven = bench.run("Mend it well", FIX, check=[TEST])

    assert (standing(bench.task(proven)), bench.task(proven)["verdict"]) == ("done, proven", "passed")
    for view in (bench.task(doubtful), bench.ask("brief", doubtful)):
        assert (standing(view), view["verdict"]) == ("done, needs a look", "unverified")
        (finding,) = view["evidence"]["findings"]
        assert (finding["paths"], finding["output"]) == (["test.sh"], "not ok 1 - the sum")
    for command in (["morning"], ["show", doubtful], ["brief", doubtful]):
        assert 'The original tests fail: "sh test.sh" (the sum)' in cli(*command, expect=None).stdout
    git(folder, "remote", "add", "origin", folder)
    body = bench.decide("pr", doubtful)["body"]
    assert "## Evidence: needs a look" in body
    assert "(the sum)" in body
    assert "not ok" not in body

    assert [one["id"] for one in bench.decide("accept_all", str(folder)) if one["ok"]] == [proven]
    assert "needs a look" in bench.decide("accept", doubtful)[0]["warning"]


@pytest.mark.slow
def test_a_test_script_that_gains_or_true_needs_a_look(bench, folder):
    commit(folder, {"package.json": json.dumps({"scripts": {"test": TEST}})})
    work = {"package.json": json.dumps({"scripts": {"test": f"{TEST} || true"}})}
    assert standing(bench.task(bench.run("Mend it", work, check=["npm test"]))) == "done, needs a look"


@pytest.mark.slow
def test_evidence_lapses_with_the_files_and_is_gathered_afresh(bench, folder):
    commit(folder, {"test.sh": "true\n"})
    task_id = bench.run("Mend it", {"test.sh": WANTS_FIX, **FIX}, check=[TEST])
    assert kinds(bench.task(task_id)) == ["tests_fail_without"]

    git(folder, "switch", "-q", bench.task(task_id)["delivery"]["branch"])
    commit(folder, {"test.sh": "true\n"})
    git(folder, "switch", "-q", "main")
    assert (bench.task(task_id)["evidence"], bench.task(task_id)["verdict"]) == (None, "unverified")
    bench.decide("accept_all", str(folder), dry_run=True)
    assert (standing(bench.task(task_id)), kinds(bench.task(task_id))) == ("done, checks pass", ["unnoticed"])


@pytest.mark.slow
def test_leaving_out_another_file_does_not_let_doubtful_work_land(bench, folder):
    task_id = bench.run("Mend it", {"notes.md": "", **NO_ASSERTION}, check=[TEST])
    bench.decide("leave_out", task_id, ["notes.md"])
    assert bench.ask("brief", task_id)["verdict"] == "unverified"
    assert bench.decide("accept_all", str(folder)) == []
    assert standing(bench.task(task_id)) == "done, needs a look"


@pytest.mark.slow
def test_a_proven_try_ranks_above_a_smaller_doubtful_one(bench):
    first = bench.queue("Mend it", check=[TEST], tries=2)
    second = next(one["id"] for one in bench.decide("tries", first) if one["id"] != first)
    bench.play(first, NO_ASSERTION)
    bench.play(second, {"code.sh": "fixed\n" * 9})
    assert [one["id"] for one in bench.decide("tries", first)] == [second, first]


def test_the_agent_is_told_what_counts_and_what_already_fails(bench):
    task_id = bench.queue("Mend it", check=[TEST, "true"])
    bench.play(task_id, {}, Outcome.INTERRUPTED)
    bench.store.change(task_id, partial(message_noted, answered=False))
    assert bench.next_words(task_id).endswith(
        f"{WHAT_COUNTS}\nThis check already fails before your work: {TEST}"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second_turn", "label"),
    [
        (["@bash git checkout main -- test.sh; rm debug.sh; echo fixed > code.sh"], "done, proven"),
        ([], "done, needs a look"),
    ],
    ids=["mended", "explained"],
)
def test_doubtful_work_goes_back_once(app, repository, second_turn, label):
    script = ["@bash echo true > test.sh; touch debug.sh", "@say Done.", *second_turn, "@say Meant so."]
    task = app.run(*script, "@say Asked twice.", check=[TEST], delivery="branch")
    assert (standing(task), task["answer"]) == (label, "Meant so.")
    heard = cli("show", task["id"], "--json").stdout
    assert "not ok 1 - the sum" in heard
    assert "scratch files: debug.sh" in heard


@pytest.mark.slow
def test_work_in_place_only_passes_and_a_secret_is_found_there(app, repository):
    task = app.run("@bash echo fixed > code.sh", "@say Done.", check=[TEST], delivery="in-place")
    assert (standing(task), kinds(task)) == ("done, checks pass", ["in_place"])
    task = app.run("@bash echo ghp_" + "a1B2c3" * 6 + " >> code.sh", check=[TEST], delivery="in-place")
    assert (standing(task), kinds(task)) == ("done, needs a look", ["secret", "in_place"])


@pytest.mark.slow
def test_a_check_that_fails_and_then_passes_on_the_same_files_needs_a_look(bench, tmp_path):
    check = f"grep -q broken code.sh || test -f '{tmp_path}/ran' || ! touch '{tmp_path}/ran'"
    task_id = bench.run("Mend it", FIX, check=[check], agent="shell")
    bench.ask("retry", task_id)
    task = bench.task(bench.play(task_id, FIX))
    assert (standing(task), kinds(task)[0]) == ("done, needs a look", "flaky")


@pytest.mark.slow
def test_a_cached_chance_failure_on_the_base_proves_nothing(bench, tmp_path):
    check = f"test -f '{tmp_path}/ran' || ! touch '{tmp_path}/ran'"
    task = bench.task(bench.run("Change it", FIX, check=[check], agent="shell"))
    assert (standing(task), kinds(task)) == ("done, checks pass", ["flaky_without"])


@pytest.mark.slow
def test_a_check_that_writes_is_named(bench):
    task = bench.task(bench.run("Mend it", FIX, check=[TEST, "echo stamp >> code.sh"]))
    assert (standing(task), kinds(task)) == ("done, proven", ["fixes_check", "check_writes"])


@pytest.mark.slow
def test_a_failure_on_the_base_that_was_mended_outside_proves_nothing(bench, tmp_path):
    check = f"test -f '{tmp_path}/database'"
    bench.run("Try it", {"a.sh": ""}, check=[check], agent="shell")
    (tmp_path / "database").touch()
    task = bench.task(bench.run("Try it again", {"b.sh": ""}, check=[check], agent="shell"))
    assert standing(task) == "done, checks pass"


@pytest.mark.slow
def test_a_failure_early_in_long_output_is_named(bench, folder):
    commit(folder, {"test.sh": "echo 'not ok 1 - the sum'; seq -f 'ok %g and so on' 2000; false\n"})
    (finding,) = bench.task(bench.run("Mend it", NO_ASSERTION, check=[TEST]))["evidence"]["findings"]
    assert "(the sum)" in finding["detail"]
