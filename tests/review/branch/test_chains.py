"""A task that builds on another, when that one is edited, pruned or left out."""

import asyncio

import pytest

from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.review.decision_words import held_back_in_words
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.repositories import commit, git, new_repository, write


def stored(bench, task_id):
    return branch_of(bench.store.get(task_id))


def prune(bench):
    asyncio.run(bench.service.reports.publish())
    bench.ask("save_settings", {("queue", "history_days"): 0})
    return bench.parts.retention.prune()


def two_tries(bench):
    order = {"prompt": "Try", "target": {"cwd": str(bench.folder)}, "tries": 2}
    return [task["id"] for task in bench.ask("enqueue_all", order)]


def test_a_chain_follows_its_first_task_to_another_base(bench, project):
    git(project.root, "branch", "release")
    first = bench.queue("First")
    second = bench.queue("Second", after=[first])
    third = bench.queue("Third", after=[second])
    fourth = bench.queue("Fourth", after=[first, third])
    bench.ask("amend", first, {"base": "release"})
    assert {stored(bench, one).base for one in (first, second, third, fourth)} == {"release"}


def test_an_edit_that_would_give_a_chain_two_bases_changes_nothing(bench, project):
    git(project.root, "branch", "release")
    parents = [bench.queue("Left"), bench.queue("Right")]
    child = bench.queue("Both", after=parents)
    with pytest.raises(BadInput, match="same base"):
        bench.ask("amend", parents[0], {"base": "release"})
    assert {stored(bench, one).base for one in (*parents, child)} == {"main"}


def test_a_child_only_waits_for_a_parent_that_has_moved_to_another_repository(bench, tmp_path):
    new_repository(other := tmp_path / "other", {"readme": "other\n"})
    parent = bench.queue("Parent")
    child = bench.queue("Child", after=[parent])
    bench.ask("amend", parent, {"target": {"cwd": str(other)}})
    assert (bench.store.get(child).after, stored(bench, child).parents) == ([parent], [])


@pytest.mark.parametrize(("old", "new"), [("in-place", "branch"), ("branch", "in-place")])
def test_a_parent_changes_its_delivery_only_after_its_child(bench, old, new):
    parent = bench.queue("Parent", delivery=old)
    child = bench.queue("Child", delivery=old, after=[parent])
    with pytest.raises(WrongState, match=f"nightshift edit {child} --{new}"):
        bench.ask("amend", parent, {"delivery": new})
    assert bench.ask("task", parent)["delivery"]["mode"] == old

    bench.ask("amend", child, {"delivery": new})
    bench.ask("amend", parent, {"delivery": new})

    branch = bench.store.get(child).branch
    assert branch is None if new == "in-place" else branch.parents == [parent]


def test_a_try_on_another_base_starts_from_that_base(bench, project):
    git(project.root, "branch", "release")
    commit(project.root, {"new.txt": "only on main\n"}, "Later")
    first, second = two_tries(bench)
    bench.ask("amend", second, {"base": "release"})
    bench.play(first, {"a": ""})
    assert stored(bench, second).from_commit is None


def test_a_try_that_is_only_reworded_starts_where_the_first_did(bench):
    first, second = two_tries(bench)
    bench.play(first, {"a": ""})
    bench.ask("amend", second, {"prompt": "Try harder"})
    assert stored(bench, second).from_commit == stored(bench, first).start


@pytest.mark.slow
def test_a_discarded_parent_is_kept_for_as_long_as_its_child(bench):
    parent = bench.run("Parent", {"a": "1\n"})
    child = bench.run("Child", {"b": "2\n"}, after=[parent])
    bench.decide("discard", parent)
    assert not prune(bench)
    with pytest.raises(WrongState, match="which was discarded"):
        bench.decide("accept", child)
    bench.decide("discard", child)
    assert prune(bench)
    assert bench.ask("state")["history"] == []


@pytest.mark.slow
def test_the_joint_check_names_the_child_of_a_task_that_conflicts(bench, project):
    fits = bench.run("Fits", project.edited(l1="one"))
    parent = bench.run("Clashes", project.edited(l1="uno"))
    child = bench.run("Child", {"b": "2\n"}, after=[parent])
    [joint] = bench.decide("together", wait=True)
    assert joint["tasks"] == [fits]
    assert held_back_in_words(joint) == {
        child: '"Child" builds on "Clashes", and cannot be merged without it.'
    }


def test_the_joint_check_names_the_child_of_a_task_that_is_not_in_it(bench):
    parent = bench.run("Parent", {"a": "1\n"})
    child = bench.run("Child", {"b": "2\n"}, after=[parent])
    bench.decide("discard", parent)
    [joint] = bench.decide("together", wait=True)
    assert joint["heldBack"] == [{"task": child, "parent": parent, "parentTitle": "Parent"}]


def test_accepting_all_names_the_child_of_a_task_that_an_edit_holds_back(bench, project):
    parent = bench.run("Parent", project.edited(l1="one"))
    child = bench.run("Child", {"b": "2\n"}, after=[parent])
    write(project.root, project.edited(l9="the user's"))
    refusals = {one["id"]: one["reason"] for one in bench.decide("accept_all", str(project.root))}
    assert list(refusals) == [parent, child]
    assert 'builds on "Parent"' in refusals[child]


@pytest.mark.parametrize(("outcome", "is_warned_of"), [(None, False), (Outcome.TIME_LIMIT, True)])
def test_work_that_did_not_end_well_lands_with_a_warning(bench, outcome, is_warned_of):
    [landed] = bench.decide("accept", bench.run("Mend", {"a": "1\n"}, outcome))
    assert landed["commit"]
    assert bool(landed["warning"]) == is_warned_of
