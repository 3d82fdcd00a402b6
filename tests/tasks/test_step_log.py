import pytest

from nightshift_desktop.tasks.step_log import MAX_OUTPUT_CHARACTERS, StepLog, read_steps


@pytest.fixture
def path(tmp_path):
    return tmp_path / "task.steps"


def attempt_at(path):
    return StepLog(path, lambda write: write())


def test_a_crash_fails_the_step_under_way_and_spoils_no_other(path):
    attempt_at(path).begin("1", "command", "cut off")
    with path.open("ab") as file:
        file.write(b'\n{"attempt": "torn')
    second = attempt_at(path)
    second.begin("1", "command", "again")

    steps = read_steps(path, second.attempt)

    assert [(step["text"], step["state"]) for step in steps] == [("cut off", "failed"), ("again", "running")]


def test_output_is_bounded_and_only_text(path):
    log = attempt_at(path)
    log.begin("1", "command", "noisy")
    log.end("1", failed=False, exit_code=0, output="x" * 100_000 + "\x1b[31m\ud800\u2028end")
    [step] = read_steps(path)
    assert step["output"].endswith("x\ufffd\u2028end")
    assert len(step["output"]) <= MAX_OUTPUT_CHARACTERS + 1


def test_between_steps_the_current_one_is_the_place_in_the_plan(path):
    log = attempt_at(path)
    log.plan([{"text": "Read", "status": "completed"}, {"text": "Mend", "status": "in_progress"}])
    log.begin("1", "command", "make")
    assert log.current == "make"
    log.end("1", failed=False)
    assert log.current == "Mend"
