"""A green tick is about the whole of a task's work."""

from functools import partial

from nightshift_desktop.tasks._lifecycle import progress
from nightshift_desktop.wording import is_verified
from tests.support.engine import Bench


def test_undoing_a_part_of_the_work_takes_the_tick_away(home, config, folder):
    bench = Bench(home)
    task_id = bench.add(folder=folder, check=["git --version"])
    attempt_id = bench.claim(task_id)
    workspace = bench.workspace(task_id)
    workspace.begin()
    (folder / "first").write_text("1")
    halfway = workspace.run.snapshot("step", "halfway")
    (folder / "second").write_text("2")
    bench.note(task_id, attempt_id, partial(progress.judged, verdict="passed"))
    bench.end(task_id, attempt_id, workspace=workspace)
    assert is_verified(bench.ask("task", task_id))

    bench.ask("rollback", task_id, to=halfway.id, yes=True)

    assert (folder / "first").exists()
    assert not (folder / "second").exists()
    assert not is_verified(bench.ask("task", task_id))
    assert not is_verified(bench.ask("brief", task_id))
    bench.service.close()
