"""The checks of a queued task are run on its base in the evening, and the night reuses that."""

import pytest

from tests.support.app import cli
from tests.support.repositories import commit, new_repository
from tests.support.waiting import eventually


@pytest.fixture
def evening(app, config, folder):
    new_repository(folder, {"a.txt": "one\n"})
    config.peak()

    def add(check, **order):
        return app.add("echo two > b.txt", agent="shell", delivery="branch", check=[check], **order)

    return add


def rehearsed(app):
    def ended():
        night = app.get("tonight")
        return night if all(one["result"] != "running" for one in night["rehearsals"]) else None

    return eventually(ended)


@pytest.mark.slow
def test_a_base_is_rehearsed_once_unasked_at_low_priority_and_the_night_reuses_it(
    app, evening, folder, tmp_path
):
    runs = tmp_path / "runs"
    first, second = (evening(f"sleep 0.2; nice >> '{runs}'") for _ in range(2))
    eventually(runs.exists)
    (rehearsal,) = rehearsed(app)["rehearsals"]
    assert (rehearsal["result"], rehearsal["taskIds"]) == ("passed", [first, second])
    assert "passes in " in cli("tonight").stdout
    assert runs.read_text().split() == ["19"]

    app.control("run-now", first)
    app.until(first, "done")
    assert len(runs.read_text().split()) == 2

    commit(folder, {"a.txt": "moved\n"})
    rehearsed(app)
    assert runs.read_text().split().count("19") == 2


def test_what_fails_on_the_base_is_a_warning_with_its_output(app, evening):
    failing = evening("echo 'not ok 1 - the sum'; false")
    unprepared = evening("true", setup="echo no database; false")
    night = rehearsed(app)
    warnings = {one["taskIds"][0]: one["detail"] for one in night["findings"] if one["check"] == "rehearsal"}
    assert not night["ready"]
    assert "already fails before the task (the sum)" in warnings[failing]
    assert "echo no database" in warnings[unprepared]
    assert "\nno database" in cli("tonight").stdout
