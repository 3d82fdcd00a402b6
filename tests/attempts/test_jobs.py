"""Jobs that an agent leaves running in the background."""

import pytest

from tests.support.checks import task_processes


@pytest.mark.slow
def test_the_agent_goes_on_once_its_job_has_ended(app, folder):
    task = app.run(
        "@bash (sleep 2; echo 42 > tally.txt) &",
        "@say It is running.",
        "@bash cp tally.txt seen.txt",
        "@say It is 42.",
    )
    assert (folder / "seen.txt").read_text() == "42\n"
    assert (task["answer"], task["result"]) == ("It is 42.", "changed")


@pytest.mark.slow
def test_a_job_that_outlasts_the_wait_is_cut_off_and_the_answer_says_so(app, config, provider):
    config.set("queue.job_wait_s", 0.1)
    task = app.run("@bash sleep 600 &", "@say It is running.", "@say It still is.")
    assert (
        task["answer"]
        == "[Nightshift] A background job was stopped before it finished: sleep 600 &\n\nIt still is."
    )
    assert len(provider.log) == 3
    assert not task_processes(app.home)


def test_a_tools_own_daemon_is_not_waited_for(app, folder):
    (folder / "build.sh").write_text("setsid sleep 600 &\nsleep 0.2\n")
    assert app.run("@bash sh build.sh", "@say Built.")["answer"] == "Built."
