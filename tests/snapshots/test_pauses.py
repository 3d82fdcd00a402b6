"""What changes between `pause` and `resume` is the user's."""

from tests.snapshots.folders import attempt, texts, write
from tests.snapshots.repositories import Checkout


def test_the_users_files_lines_and_commits_survive_a_rollback(history, folder):
    repo = Checkout.new(folder)
    repo.commit({"page": "1\n2\n3\n4\n5\n"})
    with attempt(history):
        write(folder, {"page": "task\n2\n3\n4\n5\n", "first": "task"})
        history.pause()
        write(folder, {"page": "task\n2\n3\n4\nuser\n", "mine": "user"})
        repo.git("add", "mine")
        repo.git("commit", "-m", "mine")
        tip = repo.git("rev-parse", "HEAD")
        history.resume()
        write(folder, {"second": "task"})
        history.pause()
        write(folder, {"late": "user"})

    assert [snapshot.kind for snapshot in history.snapshots()] == ["start", "end"]
    plan = history.rollback()
    assert ([step.path for step in plan.steps], plan.partial) == (["first", "page", "second"], False)
    assert (folder / "page").read_text() == "1\n2\n3\n4\nuser\n"
    assert repo.git("rev-parse", "HEAD") == tip


def test_a_cancelled_pause_is_the_tasks_time(history, folder):
    with attempt(history):
        history.pause()
        write(folder, {"unasked": "task"})
        history.cancel_pause()
    history.rollback()
    assert texts(folder) == {}


def test_after_a_crash_in_a_pause_nothing_is_in_doubt(history, folder):
    history.take("start")
    write(folder, {"work": "task"})
    history.pause()
    write(folder, {"mine": "user"})
    history.take("end", last_alive=0)
    assert not history.work().caveats.uncertain
    history.rollback()
    assert texts(folder) == {"mine": "user"}
