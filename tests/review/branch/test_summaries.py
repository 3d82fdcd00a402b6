"""What the agent said of its work outlasts what it says of later changes."""

import pytest

from tests.support.app import cli
from tests.support.repositories import commit


@pytest.mark.slow
def test_the_first_summary_stays_after_an_update_and_a_reply(bench, project, remote):
    task_id = bench.play(bench.queue("Add a"), {}, answer="NEEDS ANSWER: Which letter?")
    bench.ask("reply", task_id, "The first")
    bench.play(task_id, {"a": "a\n"}, answer="Added a.")
    commit(project.root, {"b": "b\n"})
    bench.decide("update", task_id)
    bench.play(task_id, {}, answer="Merged main.")
    assert [one["text"] for one in bench.ask("thread", task_id)[3:]] == ["Added a.", "Merged main."]
    assert "Added a.\n\nMerged main." in cli("show", task_id).stdout

    bench.ask("reply", task_id, "In capitals")
    bench.play(task_id, {"a": "A\n"}, answer="Now a capital.")
    body = bench.decide("pr", task_id)["body"]
    assert body.startswith("Added a.\n\n## Later changes\n\nMerged main.\n\nNow a capital.")
