"""The log that a user follows."""

import pytest

from nightshift_desktop.attempts.task_log import TextLog


@pytest.mark.parametrize("piece", [1, 7, 1000])
@pytest.mark.parametrize(
    ("words", "logged"),
    [
        ("Now a < b.\n<commit-message>\nFix a\n</commit-message>\nWhich?", "Now a < b.\n\nWhich?"),
        ("I read `<commit-message>` now.", "I read `<commit-message>` now."),
        ("It ends in <com", "It ends in <com"),
    ],
)
def test_a_commit_message_is_left_out_however_the_words_arrive(tmp_path, words, logged, piece):
    log = TextLog(tmp_path / "log", lambda: None)
    for start in range(0, len(words), piece):
        log.write(words[start : start + piece])
    log.note("■", "done")
    assert (tmp_path / "log").read_text(encoding="utf-8").splitlines()[:-1] == logged.splitlines()
