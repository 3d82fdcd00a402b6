"""The joint check blames the right task, or the base, or nobody."""

import pytest

from tests.support.repositories import commit


def together(bench):
    (view,) = bench.decide("together", wait=True)
    return view


@pytest.mark.slow
def test_a_build_left_by_one_run_does_not_hide_the_culprit(project, bench):
    commit(project.root, {".gitignore": "dist/\n", "src/util.sh": ""})
    check = "mkdir -p dist && cp src/* dist && cd dist && for file in *; do sh $file || exit 1; done"
    commit(project.root, {"src/main.sh": ""})
    user = bench.run("Uses it", {"src/app.sh": ". ./util.sh"}, check=[check])
    remover = bench.run("Deletes it", {"src/util.sh": None}, check=[check])
    last = bench.run("Harmless", {"src/more.sh": ""}, check=[check])
    view = together(bench)
    assert ([one["task"] for one in view["broken"]], view["tasks"]) == ([remover], [user, last])


@pytest.mark.slow
def test_a_base_that_fails_is_named_after_one_run_on_it(project, bench, runs):
    check = f"echo >> '{runs}'; test ! -f broken"
    bench.run("Has no check", {"0": ""})
    for number in "12":
        bench.run(f"Task {number}", {number: ""}, check=[check])
    commit(project.root, {"broken": ""})
    runs.write_text("")
    view = together(bench)
    assert "fails on main itself" in view["problem"]
    assert view["broken"] == []
    # Once on all the branches together, and once on main.
    assert runs.read_text() == "\n" * 2


@pytest.mark.slow
def test_a_base_that_fails_what_a_task_mends_is_not_blamed(project, bench):
    check = "test -f fix && ! test -f other -a -f fix -a -f clash"
    mends = bench.run("Mends", {"fix": "", "other": ""}, check=[check])
    clashes = bench.run("Clashes", {"clash": ""})
    view = together(bench)
    assert (view["problem"], view["breaks"], view["tasks"]) == (None, clashes, [mends])


@pytest.mark.parametrize("failures", [pytest.param(1, marks=pytest.mark.slow), 2])
def test_a_failed_setup_blames_nobody_and_is_tried_again(bench, runs, failures):
    setup = f"test ! -f a -o ! -f b || {{ echo >> '{runs}'; test $(wc -l < '{runs}') -gt {failures}; }}"
    for name in "ab":
        bench.run(name, {name: ""}, check=["true"], setup=setup)
    if failures == 2:
        view = together(bench)
        assert (view["verdict"], view["broken"]) == ("unverified", [])
        assert "could not be run" in view["problem"]
    assert together(bench)["verdict"] == "passed"


@pytest.mark.slow
def test_a_task_that_breaks_the_setup_does_not_hold_up_the_others(bench):
    order = {"check": ["true"], "setup": "test ! -f bad"}
    bad = bench.run("Bad", {"bad": ""}, **order)
    good = bench.run("Good", {"good": ""}, **order)
    assert bench.task(bad)["verdict"] == "unverified"
    view = together(bench)
    assert (view["breaks"], view["tasks"]) == (bad, [good])
